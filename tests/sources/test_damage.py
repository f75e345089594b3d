"""Recordings with holes in them, and whole ones that look a little like those."""

import re
import struct
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import av
import numpy as np
import pytest

from streamtext.errors import SourceError
from streamtext.geometry import resized
from streamtext.sources import open_source
from tests.clips import intra_refresh, write_clip

SECONDS, RATE = 24, 25
KINDS = {
    "plain.mp4": {"movflags": "faststart"},
    "fragmented.mp4": {"movflags": "frag_keyframe+empty_moov"},
    "mjpeg.mov": {"movflags": "faststart", "codec": "mjpeg", "pixels": "yuvj420p"},
    "plain.mkv": {},
    "unfinished.mkv": {"live": "1"},
    "vp8.webm": {"codec": "libvpx"},
    "mpeg4.avi": {"codec": "mpeg4"},
    "broadcast.ts": {},
    "dvd.mpg": {"codec": "mpeg2video"},
    "plain.flv": {},
    "plain.wmv": {"codec": "wmv2"},
    "bare.h264": {},
}
TIMED = [kind for kind in KINDS if kind != "bare.h264"]


@cache
def pan():
    scene = resized(np.random.default_rng(0).integers(0, 256, (16, 330, 3), np.uint8), 2 * SECONDS * RATE + 96, 64)
    return [scene[:, 2 * step : 2 * step + 96].copy() for step in range(SECONDS * RATE)]


def keyframe_each_second(stream):
    stream.options = {"g": str(RATE), "preset": "veryfast", "deadline": "realtime", "crf": "20", "b": "200k"}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return cache(lambda kind: write_clip(folder / kind, pan(), prepare=keyframe_each_second, **KINDS[kind]))


@pytest.fixture
def damaged(recording, tmp_path):
    def damaged(kind, *holes, filling=bytes):
        data = bytearray(recording(kind).read_bytes())
        for start, end in (np.array(holes) * len(data)).astype(int).tolist():
            data[start:end] = filling(end - start)
        (tmp_path / kind).write_bytes(data)
        return tmp_path / kind

    return damaged


def read(path, **span):
    """The times of the frames, and the spans that the error names."""
    times = []
    try:
        with open_source(path, **span) as source:
            times.extend(frame.time for frame in source)
    except SourceError as error:
        assert str(error).startswith(f"{path} is damaged"), error
        spans = re.findall(r"from ([\d.]+) s to ([\d.]+|the end)", str(error))
        return np.array(times), [(float(start), SECONDS if end == "the end" else float(end)) for start, end in spans]
    return np.array(times), []


def is_accounted_for(times, spans):
    """Every moment has a frame or lies in a span."""
    moments = np.arange(0.1, SECONDS - 0.1, 0.1)
    return all(abs(times - at).min() < 0.15 or any(a - 0.1 <= at <= b + 0.1 for a, b in spans) for at in moments)


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_recording_has_no_unreadable_span(recording, kind):
    times, spans = read(recording(kind))
    assert (len(times), spans) == (SECONDS * RATE, [])


@pytest.mark.parametrize("kind", TIMED)
def test_what_follows_a_zeroed_middle_is_read_at_its_true_time(damaged, kind):
    times, spans = read(damaged(kind, (0.25, 0.75)))  # longer than the gap that counts as a splice in a broadcast
    assert spans == [pytest.approx((6, 18.5), abs=1.6)] and is_accounted_for(times, spans)
    assert times[-1] == pytest.approx(SECONDS, abs=0.15) and min(np.diff(times)) > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_zeroed_second_half_is_named(damaged, kind):
    times, spans = read(damaged(kind, (0.5, 1)))
    assert spans == [pytest.approx((12, SECONDS), abs=1.6)] and is_accounted_for(times, spans)


def test_a_hole_in_a_bare_stream_is_named_by_where_it_begins(damaged):
    times, ((start, _),) = read(damaged("bare.h264", (0.25, 0.5)))
    assert start == pytest.approx(6, abs=1) and len(times) > 0.7 * SECONDS * RATE


@pytest.mark.parametrize("kind", ["plain.mp4", "fragmented.mp4", "plain.mkv", "mpeg4.avi", "broadcast.ts"])
@pytest.mark.parametrize("filling", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_each_of_several_holes_is_named(damaged, kind, filling):
    times, spans = read(damaged(kind, (0.2, 0.3), (0.6, 0.7), filling=filling))
    assert len(spans) == 2 and is_accounted_for(times, spans)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
def test_no_hole_in_a_film_with_sound_and_few_keyframes_goes_unnamed(tmp_path, suffix):
    with av.open(path := tmp_path / f"a{suffix}", "w", container_options={"movflags": "faststart"}) as film:
        video, sound = (
            film.add_stream("libx264", RATE, {"g": "150", "preset": "veryfast"}),
            film.add_stream("aac", 8000),
        )
        video.width, video.height = 96, 64
        for index, picture in enumerate(pan()):
            silence = av.AudioFrame.from_ndarray(np.zeros((2, 320), np.float32), "fltp", "stereo")
            silence.rate, silence.pts = 8000, index * 320
            film.mux(video.encode(av.VideoFrame.from_ndarray(picture, "bgr24")) + sound.encode(silence))
        film.mux(video.encode() + sound.encode())
    whole, chance = path.read_bytes(), np.random.default_rng(0)
    for start in (0.8, *chance.uniform(0.3, 0.8, 5)):
        start, size = int(start * len(whole)), int(chance.uniform(0.1, 0.18) * len(whole))
        path.write_bytes(whole[:start] + bytes(size) + whole[start + size :])
        assert is_accounted_for(*read(path))


def test_only_damage_in_the_part_that_was_asked_for_counts(damaged):
    path = damaged("plain.mp4", (0.4, 0.6))
    assert read(path, end=5)[1] == read(path, start=18)[1] == []
    assert len(read(path, start=5, end=12)[1]) == 1
    assert read(path, start=12, end=20)[1] == [pytest.approx((12, 15), abs=1.1)]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".avi"])
def test_pauses_in_a_screen_recording_are_no_damage(tmp_path, suffix):
    stamps = np.cumsum(np.random.default_rng(0).choice([0.04, 0.04, 0.6, 3], 40)).tolist()
    assert read(write_clip(tmp_path / f"a{suffix}", pan()[:40], times=stamps))[1] == []


def test_zeros_that_keep_a_broadcasts_bit_rate_up_are_no_damage_even_across_a_splice(tmp_path):
    def constant_rate(stream):
        stream.options = dict.fromkeys(("b", "minrate", "maxrate"), "2M") | {"bufsize": "400k"}

    part = write_clip(tmp_path / "part.vob", pan()[:50], codec="mpeg2video", prepare=constant_rate)
    bare = write_clip(tmp_path / "part.ts", pan()[:50], codec="mpeg2video", prepare=constant_rate).read_bytes()
    (tmp_path / "both.ts").write_bytes(bare * 2)
    assert bare.count(0) > 0.8 * len(bare)
    assert [(len(times), spans) for times, spans in map(read, (part, tmp_path / "both.ts"))] == [(50, []), (100, [])]


def test_padding_after_the_last_frame_is_no_damage(recording, tmp_path):
    padding = struct.pack(">I4s", 100_008, b"free") + bytes(100_000)
    (tmp_path / "dashcam.mp4").write_bytes(recording("plain.mp4").read_bytes() + padding)
    assert read(tmp_path / "dashcam.mp4")[1] == []


@pytest.mark.parametrize("flags", ["frag_keyframe+empty_moov", "frag_keyframe", "frag_keyframe+dash+global_sidx"])
def test_zeros_anywhere_in_a_fragments_header_are_named_and_cost_only_that_fragment(tmp_path, flags):
    whole = write_clip(path := tmp_path / "a.mp4", pan()[:125], movflags=flags).read_bytes()
    headers = [found.start() - 4 for found in re.finditer(b"moof", whole)]
    for at, complaint in (
        (headers[0], "beginning|1.0 s to 2.0 s"),
        (headers[-3], "2.0 s to 3.0 s"),
        (headers[-1], "4.0 s to the end"),
    ):
        size = int.from_bytes(whole[at : at + 4])
        for start, end in (
            (0, size),
            (0, 8),
            (8, size),
            (24, size),
            (size // 2, size),
            (0, size + 8),
            (size, size + 8),
        ):
            path.write_bytes(whole[: at + start] + bytes(end - start) + whole[at + end :])
            frames = []
            with pytest.raises(SourceError, match=f"is damaged: .*({complaint})"), open_source(path) as source:
                frames.extend(source)
            assert len(frames) == 100


@pytest.mark.parametrize("rate", [Fraction(1, 2), Fraction(1, 10)])
@pytest.mark.parametrize(("name", "codec"), [("a.wmv", "wmv2"), ("a.flv", "flv")])
def test_a_slow_recording_is_whole(tmp_path, name, codec, rate):
    times, spans = read(write_clip(tmp_path / name, pan()[:12], rate, codec=codec))
    assert (len(times), spans) == (12, [])


def test_a_slow_recording_that_lacks_its_last_frames_is_still_cut_short(tmp_path):
    path = write_clip(tmp_path / "a.flv", pan()[:12], Fraction(1, 2), codec="flv")
    with av.open(path) as video:
        cut = list(video.demux())[9].pos
    path.write_bytes(path.read_bytes()[:cut])
    with pytest.raises(SourceError, match="cut short"), open_source(path) as source:
        list(source)


def test_an_avi_that_was_written_to_a_pipe_is_whole(tmp_path):
    with (tmp_path / "a.avi").open("wb") as file, av.open(SimpleNamespace(write=file.write), "w", "avi") as pipe:
        stream = pipe.add_stream("mpeg4", RATE, width=96, height=64)
        for picture in pan()[:50]:
            pipe.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        pipe.mux(stream.encode())
    times, spans = read(tmp_path / "a.avi")
    assert (len(times), spans) == (50, [])


@pytest.mark.parametrize("name", ["a.ts", "a.m2ts"])
def test_null_packets_that_fill_a_pause_are_no_damage(tmp_path, caplog, name):
    stamps = [index / RATE + 3 * (index >= 25) for index in range(50)]
    times, spans = read(write_clip(tmp_path / name, pan()[:50], times=stamps, muxrate="1000000"))
    assert (list(times), spans, caplog.text) == (pytest.approx(stamps, abs=1e-3), [], "")


def test_a_loss_too_short_to_fail_is_told(recording, tmp_path, caplog):
    whole = recording("broadcast.ts").read_bytes()
    with av.open(recording("broadcast.ts")) as video:
        at = next(packet.pos for packet in list(video.demux())[300:] if packet.is_keyframe) + 188
    (tmp_path / "a.ts").write_bytes(whole[:at] + whole[at + 188 :])
    assert read(tmp_path / "a.ts")[1] == []
    assert "has damaged frames, the first near 12.0 s" in caplog.text


def test_times_that_are_not_the_recordings_own_are_told(damaged, tmp_path, caplog):
    read(write_clip(tmp_path / "a.ts", pan()[:50], times=[index / RATE + 60 * (index >= 25) for index in range(50)]))
    assert "jump at 1.0 s" in caplog.text
    with (
        pytest.raises(SourceError, match="later times are early"),
        open_source(damaged("bare.h264", (0.25, 0.5))) as bare,
    ):
        list(bare)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.flv", "a.avi"])
def test_with_intra_refresh_reading_begins_at_the_start_that_was_asked_for(tmp_path, caplog, name):
    path = write_clip(tmp_path / name, pan()[:500], prepare=intra_refresh)
    for start in (1, 3.2, 6, 10.4, 15, 19.6):
        times, spans = read(path, start=start, end=start + 0.2)
        assert (list(times), spans) == (pytest.approx(start + np.arange(5) / RATE, abs=1e-3), [])
    assert not caplog.text
