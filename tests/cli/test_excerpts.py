"""`run --start` and `--end`."""

import json

import pytest

from streamtext.sources import open_source
from tests.clips import captions, write_clip

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


@pytest.mark.parametrize("video", ["out.mp4", "out.mkv"])
def test_events_keep_the_times_of_the_whole_and_the_video_holds_the_excerpt(command, video):
    clip = write_clip("gates.mp4", captions(("Gate 11", 50), ("Gate 12", 25), ("Exit", 25), ("Gate 14", 25)))
    run = command("run", clip, "--start", "0:02.2", "--end", 3.8, "--events", "-", "--video", video)
    ended = [event for event in map(json.loads, run.stdout.splitlines()) if event["type"] == "ended"]
    assert [(event["text"], event["start"], event["time"]) for event in ended] == [
        ("Gate 12", 2.2, 3),
        ("Exit", 3, 3.8),
    ]
    with open_source(video) as source:
        assert [frame.time for frame in source] == pytest.approx([index / 25 for index in range(40)])
        assert source.duration == pytest.approx(1.6, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--start", "soon"], "expected seconds or h:mm:ss"),
        (["--start", 2, "--end", 1], "start < end"),
        (["--start", 60], "it ends before 60 s"),
        (["--end", 1, "--scheduler", "unused"], "cannot be used with --scheduler"),
        (["--end", 1, "browser"], "cannot be used with the browser source"),
    ],
)
def test_an_excerpt_that_cannot_be_had_is_refused(command, gate_clip, arguments, cause):
    run = command("run", gate_clip, *arguments)
    assert run.returncode and cause in run.stderr and "Traceback" not in run.stderr, run.stderr
