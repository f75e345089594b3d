import json
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from streamtext import Box, Event, Frame, OutputError, Result, Track
from streamtext.outputs.annotation import annotated
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.event_log import EventLog
from streamtext.outputs.kinds import LOG, VIDEO
from streamtext.outputs.video_file import VideoFile
from streamtext.sources import open_source
from tests.clips import blank

BOX = Box(40, 60, 160, 90)


def track(text="Exit", box=BOX, kind=Track, **more):
    crop = blank(120, 30)
    return kind(quad=box.quad, text=text, confidence=0.9, id=7, start=0, crop=crop, mask=crop[..., 0], **more)


def result(*tracks, time=0.0, size=(320, 180), events=()):
    return Result(Frame.from_array(blank(*size), time), tracks, events)


@contextmanager
def video_file(path, rate):
    with Destinations() as destinations, VideoFile(destinations.file(path, VIDEO), rate) as video:
        yield video


@contextmanager
def event_log(path):
    with Destinations() as destinations:
        yield EventLog(destinations.file(path, LOG))


def test_annotation_marks_a_copy_and_hides_no_text():
    below = BOX.moved(0, 42)
    marked = result(track(), track("A longer line", below))
    picture = annotated(marked)
    assert (marked.frame.bgr == blank()).all()
    assert all((picture[box.slices] == blank()[box.slices]).all() for box in (BOX, below))
    assert (picture[40:55, 40:70, 1] > 200).mean() > 0.4


def test_any_track_can_be_drawn_at_any_size():
    random = np.random.default_rng(0)
    for _ in range(100):
        size, (width, height) = random.integers(1, 300, (2, 2)).tolist()
        x, y, length, thickness = random.uniform(-50, 300, 4).tolist()
        marked = result(track(box=Box(x, y, x + abs(length), y + abs(thickness))), track(None), size=size)
        assert annotated(marked, (width, height)).shape == (height, width, 3)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".ts"])
def test_the_video_keeps_uneven_times_through_a_change_of_size(tmp_path, suffix):
    path, times = tmp_path / f"out{suffix}", [0, 0.04, 0.5, 0.5, 0.9]
    with video_file(path, 25) as video:
        for time in times:
            video(last := result(track(), time=time, size=(321, 181) if time < 0.9 else (100, 200)))
        video(last)
    with open_source(path) as source:
        frames = list(source)
    assert [frame.time for frame in frames] == pytest.approx(times, abs=0.002)
    assert {frame.bgr.shape for frame in frames} == {(182, 322, 3)}
    assert np.abs(frames[0].bgr[150, 250].astype(int) - blank()[0, 0]).max() < 6


def test_the_video_is_playable_before_it_is_closed(tmp_path):
    with video_file(tmp_path / "out.mp4", 5) as video:
        for index in range(100):
            video(result(time=index / 5))
        with open_source(tmp_path / "out.mp4") as source:
            assert len(list(source)) >= 10


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_the_video_outlasts_a_long_outage(tmp_path, suffix):
    times = [0, 0.04, 50_000, 50_000.04]
    with video_file(path := tmp_path / f"out{suffix}", 25) as video:
        for time in times:
            video(result(time=time))
    with open_source(path) as source:
        assert [frame.time for frame in source][-2:] == pytest.approx(times[-2:], abs=0.002)


def test_events_are_on_disk_at_once_each_on_one_line(tmp_path):
    event = track('Café\n"出口"', kind=Event, type="appeared", source="caf\udce9.mp4", time=1.0)
    with event_log(tmp_path / "log") as log:
        log(result(events=(event, event)))
        assert [json.loads(line) for line in (tmp_path / "log").read_text("utf-8").splitlines()] == [
            event.to_dict()
        ] * 2


def test_a_full_disk_is_one_clear_error(tmp_path):
    event = track(kind=Event, type="appeared", source="a", time=1.0)
    with pytest.raises(OutputError, match="No space left"), event_log(Path("/dev/full")) as log:
        log(result(events=(event,)))
    (tmp_path / "out.mp4").symlink_to("/dev/full")
    with pytest.raises(OutputError, match="No space left"), video_file(tmp_path / "out.mp4", 25) as video:
        for index in range(100):
            video(result(time=index / 25))


def test_a_picture_too_wide_for_the_encoder_is_scaled_to_fit(tmp_path):
    with video_file(tmp_path / "out.mp4", 25) as video:
        video(result(size=(60000, 2)))
    with open_source(tmp_path / "out.mp4") as source:
        assert [frame.box for frame in source] == [(0, 0, 16384, 2)]
