import json
import shutil
from pathlib import Path

import cv2
import pytest

from streamtext.jobs.subtitles.parts import parts_of
from streamtext.sources import open_source
from tests.clips import blank, captions, with_text, write_clip

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")

EARLIER = '{"decision": "new", "time": 0, "text": "Earlier", "box": [0, 0, 1, 1]}\n'
COMMANDS = [["run"], ["subtitles"], ["speak", "--voice", "none"]]


def records(path="trace.jsonl"):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def texts(*decisions):
    return [record["text"] for record in records() if record["decision"] in decisions]


@pytest.mark.parametrize("job", COMMANDS, ids=lambda job: job[0])
def test_a_trace_explains_each_text_and_replaces_the_earlier_trace(command, gate_clip, job):
    Path("trace.jsonl").write_text(EARLIER)
    run = command(*job, gate_clip, "--trace", "trace.jsonl")
    assert run.returncode == 0 and f"{len(records())} decisions written to trace.jsonl" in run.stderr
    assert texts("ended") == ["Gate 12", "Gate 13"] and "Earlier" not in texts("new")
    assert all({"decision", "time", "text", "box"} <= set(record) for record in records())
    assert list(Path().iterdir()) == [Path("trace.jsonl")]


def test_a_long_film_is_traced_whole_up_to_the_choice_of_subtitles(command):
    words = ["Good morning", "How are you", "Very well", "See you later"] * 2
    pictures = [with_text(blank(), text, (60, 140), 24) if text else blank() for word in words for text in (word, "")]
    film = write_clip("film.mp4", [picture for picture in pictures for _ in range(20)], rate=1, prepare=short_gop)
    assert parts_of(open_source(film))
    assert command("subtitles", film, "--trace", "trace.jsonl").returncode == 0
    assert texts("subtitle", "not a subtitle") == words


def short_gop(stream):
    stream.codec_context.gop_size = 10


def test_a_video_without_text_has_an_empty_trace(command):
    run = command("run", write_clip("blank.mp4", captions(("", 5))), "--trace", "trace.jsonl")
    assert (run.returncode, records()) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(([*job, "gate.mp4", "--trace", "gate.mp4", "--overwrite"], "it is an input") for job in COMMANDS),
        (["run", "gate.mp4", "--trace", "events.jsonl"], "it is not a trace"),
        (["run", "gate.mp4", "--trace", "new.jsonl", "--events", "new.jsonl"], "another output goes there"),
        (["run", "gate.mp4", "--trace", "missing/trace.jsonl"], "there is no folder"),
        (["run", "gate.mp4", "--trace", "-"], "standard output"),
        (["run", "gate.mp4", "gate.mp4", "--trace", "trace.jsonl"], "one source at a time"),
        (
            ["run", "gate.mp4", "--trace", "trace.jsonl", "--scheduler", "unused"],
            "--trace cannot be used with --scheduler",
        ),
        (["run", "missing.mp4", "--trace", "trace.jsonl"], "missing.mp4"),
        (["speak", "sign.png", "--voice", "none", "--trace", "trace.jsonl"], "not tracked"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_no_file(command, gate_clip, arguments, cause):
    shutil.copy(gate_clip, "gate.mp4")
    cv2.imwrite("sign.png", blank())
    Path("events.jsonl").write_text('{"version": 1, "type": "appeared"}\n')
    Path("trace.jsonl").write_text(EARLIER)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = command(*arguments)
    assert run.returncode and cause in run.stderr and run.stderr.count("\n") == 1, run.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a device that is always full")
def test_a_full_disk_stops_the_run_and_every_text_still_ends(command, gate_clip):
    run = command("run", gate_clip, "--trace", "/dev/full")
    assert (run.returncode, run.stderr) == (1, "streamtext: cannot write /dev/full: No space left on device\n")
    types = [json.loads(line)["type"] for line in run.stdout.splitlines()]
    assert types.count("appeared") == types.count("ended")


def test_a_live_run_keeps_the_earlier_trace_and_stops_at_its_end_time(command, mediamtx, gate_clip):
    Path("trace.jsonl").write_text(EARLIER)
    with mediamtx.publishing(gate_clip, "open"):
        run = command("run", mediamtx.url("open"), "--end", 4, "--trace", "trace.jsonl")
    assert run.returncode == 0 and "decisions written to trace.2.jsonl" in run.stderr
    assert Path("trace.jsonl").read_text() == EARLIER
    assert "appeared" in [record["decision"] for record in records("trace.2.jsonl")]
