import wave
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import pytest

from streamtext.errors import SourceError, UsageError
from streamtext.geometry import Box, resized, straightened
from streamtext.sources import open_source
from tests.clips import blank, with_text, write_clip

SIGN = with_text(blank(160, 96, (150, 60, 20)), "Exit", (8, 4))


def read(path, **span):
    with open_source(path, **span) as source:
        return list(source)


def times(path, **span):
    return [frame.time for frame in read(path, **span)]


def shows(frame, picture):
    """Both in colour and in brightness."""
    assert frame.bgr.shape == picture.shape
    likeness = np.corrcoef(frame.luma.ravel(), picture[..., 1].ravel())[0, 1]
    return likeness > 0.95 and np.abs(frame.bgr.astype(int) - picture).mean() < 6


def numbered(count):
    """Pictures whose brightness tells their place."""
    return [blank(32, 32, (index % 50 * 5,) * 3) for index in range(count)]


def test_a_file_describes_itself_and_its_luma_is_not_copied(gate_clip):
    with open_source(gate_clip) as source:
        frames = list(source)
    assert (source.name, source.live, source.duration, source.rate) == (str(gate_clip), False, 2, 25)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(50) / 25)
    assert not frames[0].luma.flags.owndata and frames[0].captured is None


def test_colour_can_be_had_later_from_other_threads(tmp_path):
    frames = read(write_clip(tmp_path / "a: ñ %d.mp4", [SIGN] * 20))
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(shows, frames, [SIGN] * 20))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotated_and_mirrored_video_comes_upright(tmp_path, turns, mirrored):
    stored = np.rot90(SIGN[:, ::-1] if mirrored else SIGN, -turns).copy()
    path = tmp_path / "a.mp4"
    write_clip(path, [stored] * 2, prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored))
    assert shows(read(path)[-1], SIGN)


def test_wide_pixels_are_made_square(tmp_path):
    def squeeze(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    picture = with_text(blank(160, 96), "Exit", (8, 4), 72)
    assert shows(read(write_clip(tmp_path / "a.mp4", [resized(picture, 80, 96)], prepare=squeeze))[0], picture)


@pytest.mark.parametrize(
    ("codec", "pixels"),
    [("libx264", "yuv420p10le"), ("ffv1", "yuv420p"), ("ffv1", "bgr0"), ("rawvideo", "yuyv422"), ("mjpeg", "yuvj422p")],
)
def test_pixel_formats_and_odd_sizes(tmp_path, codec, pixels):
    picture = SIGN[:95, :159].copy() if codec == "ffv1" else SIGN
    assert shows(read(write_clip(tmp_path / "a.nut", [picture], codec=codec, pixels=pixels))[0], picture)


@pytest.mark.parametrize(("transfer", "graphics_white"), [(16, 0.58), (18, 0.75)])
def test_hdr_captions_come_out_white(tmp_path, transfer, graphics_white):
    def tag(stream):
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9

    picture = with_text(blank(160, 96, (30,) * 3), "Exit", (8, 4), 60, (round(255 * graphics_white),) * 3)
    (frame,) = read(write_clip(tmp_path / "a.mkv", [picture], pixels="yuv420p10le", prepare=tag))
    for image in (frame.luma, frame.bgr):
        assert np.percentile(image, 97) > 210 and np.median(image) < 40


def test_interlaced_video_loses_its_combs_but_no_frames(tmp_path):
    def interlace(stream):
        stream.codec_context.options = {"flags": "+ildct+ilme", "crf": "10"}

    pictures = [blank(320, 64, (0, 0, 0)) for _ in range(8)]
    for index, picture in enumerate(pictures):
        picture[0::2, 32 * index : 32 * index + 16] = picture[1::2, 32 * index + 16 : 32 * index + 32] = 255
    frames = read(write_clip(tmp_path / "a.ts", pictures, prepare=interlace))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(8) / 25, abs=1e-4)
    assert np.abs(np.diff(frames[4].luma.astype(int), axis=0)).mean() < 2


def test_variable_rate_keeps_its_times_and_a_part_starts_with_the_frame_on_screen(tmp_path):
    stamps = [0, 0.04, 0.5, 0.52, 20, 20.1]
    path = write_clip(tmp_path / "a.mp4", numbered(6), times=stamps)
    assert times(path) == pytest.approx(stamps)
    assert times(path, start=10) == pytest.approx(stamps[3:])


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4"])
def test_a_late_first_timestamp_is_time_zero(tmp_path, suffix):
    path = write_clip(tmp_path / f"a{suffix}", numbered(5), times=[16 + index / 25 for index in range(5)])
    assert times(path) == pytest.approx(np.arange(5) / 25, abs=1e-3)


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4", ".avi", ".h264"])
def test_any_part_has_the_frames_and_times_that_it_has_in_the_whole(tmp_path, suffix):
    path = write_clip(tmp_path / f"a{suffix}", numbered(400))
    whole = [(frame.time, frame.luma[0, 0]) for frame in read(path)]
    assert [time for time, _ in whole] == pytest.approx(np.arange(400) / 25, abs=1e-3)
    for first in np.random.default_rng(0).integers(0, 390, 6).tolist():
        part = read(path, start=first / 25, end=(first + 7) / 25)
        assert [(frame.time, frame.luma[0, 0]) for frame in part] == whole[first : first + 7]


def test_a_span_must_lie_in_the_video(gate_clip):
    with pytest.raises(UsageError, match="start < end"):
        open_source(gate_clip, start=2, end=1)
    with pytest.raises(SourceError, match="ends before 5 s"):
        read(gate_clip, start=5)


def test_a_splice_may_change_the_size_and_restart_the_clock(tmp_path):
    large = write_clip(tmp_path / "large.ts", [SIGN] * 50).read_bytes()
    small = write_clip(tmp_path / "small.ts", [SIGN[:48, :80].copy()] * 10).read_bytes()
    (tmp_path / "both.ts").write_bytes(large + small)
    frames = read(tmp_path / "both.ts")
    assert [frame.time for frame in frames] == pytest.approx(np.arange(60) / 25, abs=1e-3)
    assert shows(frames[49], SIGN) and shows(frames[50], SIGN[:48, :80])


@pytest.mark.parametrize("codec", ["libx264", "libx265", "mpeg2video"])
def test_joining_between_keyframes_waits_for_a_whole_picture(tmp_path, codec):
    def keyframe_each_second(stream):
        stream.codec_context.options = {"g": "25", "bf": "0", "x265-params": "log-level=none"}

    whole = write_clip(tmp_path / "whole.ts", [SIGN] * 50, codec=codec, prepare=keyframe_each_second)
    with av.open(whole) as container:
        tenth = [packet.pos for packet in container.demux()][10]
    (tmp_path / "joined.ts").write_bytes(whole.read_bytes()[tenth:])
    frames = read(tmp_path / "joined.ts")
    assert len(frames) == 25 and frames[0].time == pytest.approx(0.6) and shows(frames[0], SIGN)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_truncated_file_gives_what_it_has_and_then_says_so(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 255, (100, 32, 32, 3), np.uint8)
    path = write_clip(tmp_path / f"a{suffix}", noise, movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = []
    with pytest.raises(SourceError, match=r"broke off at .* cut short"), open_source(path) as source:
        frames.extend(source)
    assert len(frames) > 30


def test_sound_that_outlasts_the_picture_is_no_truncation(tmp_path):
    def add_sound(video):
        video.container.add_stream("pcm_s16le", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 40000), np.int16), "s16", "mono")
        silence.rate, silence.pts = 8000, 0
        video.container.mux(video.container.streams.audio[0].encode(silence))

    assert len(read(write_clip(tmp_path / "a.mkv", numbered(5), prepare=add_sound))) == 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.mp4", "No such file"),
        ("empty.mp4", "the file is empty"),
        ("headless.mp4", "cut short"),
        ("sound.wav", "only sound"),
        ("notes.txt", "not a video"),
    ],
)
def test_what_is_no_video_is_refused_with_its_cause(tmp_path, gate_clip, name, cause):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "headless.mp4").write_bytes(gate_clip.read_bytes()[:2000])
    (tmp_path / "notes.txt").write_text("Remember the milk.\n" * 500)
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(SourceError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_draft_has_every_frame_and_hardly_drifts(tmp_path, codec):
    def starve(stream):
        stream.options = {"crf": "34", "g": "250", "x265-params": "log-level=none"}

    scene = resized(np.random.default_rng(0).integers(0, 256, (20, 60, 3), np.uint8), 600, 192)
    pan = [with_text(scene[:, step * 3 : step * 3 + 320].copy(), "Exit") for step in range(90)]
    clip = write_clip(tmp_path / "pan.mp4", pan, codec=codec, prepare=starve)
    pairs = list(zip(read(clip), read(clip, draft=True), strict=True))
    assert all(exact.time == draft.time for exact, draft in pairs)
    assert 0 < max(np.abs(exact.luma.astype(int) - draft.luma).mean() for exact, draft in pairs) < 3


@pytest.mark.parametrize(("colorspace", "color_range"), [(5, 1), (1, 1), (1, 2), (9, 1)])
def test_a_part_put_in_colour_alone_is_as_in_the_whole(tmp_path, colorspace, color_range):
    def tag(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = colorspace, color_range

    random = np.random.default_rng(0)
    scene = resized(random.integers(0, 256, (24, 40, 3), np.uint8), 160, 96)
    clip = write_clip(tmp_path / "colours.mp4", [scene], prepare=tag)
    whole = read(clip)[0].bgr
    for x, y in random.integers(-50, 165, (60, 2)).tolist():  # some lie partly or wholly outside
        quad = Box(x, y, x + 41, y + 13).quad
        assert np.array_equal(straightened(*read(clip)[0].bgr_around(quad)), straightened(whole, quad))
    assert read(clip)[0].bgr_around(Box(20, 20, 40, 30).quad)[0].size < whole.size / 10


def test_video_tracks_that_are_not_read_are_told(tmp_path, caplog):
    with av.open(tmp_path / "a.mkv", "w") as film:
        for stream in [film.add_stream("mpeg4", 25, width=64, height=48) for _ in range(2)]:
            film.mux(stream.encode(av.VideoFrame.from_ndarray(blank(64, 48), "bgr24")) + stream.encode())
    with open_source(tmp_path / "a.mkv"):
        assert "several video tracks; only stream 0 is read" in caplog.text
