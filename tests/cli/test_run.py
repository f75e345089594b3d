import json
import os
import pty
import shutil
import signal
import socket
import subprocess
import termios
from collections import Counter
from contextlib import suppress

import cv2
import pytest

from streamtext.sources import open_source
from tests.clips import captions, write_clip
from tests.mediamtx import PASSWORD, USER

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


@pytest.fixture(scope="module")
def long_clip(tmp_path_factory):
    cues = [(f"Gate {number}", 20) for number in range(10, 99)]
    return write_clip(tmp_path_factory.mktemp("long") / "long.mkv", captions(*cues, width=192, height=112))


def finished_texts(lines):
    """The texts in an event log, which must have one `appeared` and one `ended` for each."""
    events = [json.loads(line) for line in lines.splitlines()]
    appeared, ended = ([e for e in events if e["type"] == kind] for kind in ("appeared", "ended"))
    assert Counter((e["source"], e["id"]) for e in appeared) == Counter({(e["source"], e["id"]) for e in ended})
    return [event["text"] for event in ended]


def frames_in(path):
    with open_source(path) as source:
        return sum(1 for _ in source)


def fails_with(run, status, cause):
    assert run.returncode == status and cause in run.stderr and run.stderr.count("\n") == 1, run.stderr


def test_with_no_output_named_events_are_printed(command, gate_clip):
    run = command("run", gate_clip)
    assert (run.returncode, run.stderr, finished_texts(run.stdout)) == (0, "", ["Gate 12", "Gate 13"])


def test_several_sources_into_every_output(command, gate_clip, tmp_path):
    other = write_clip("other.mp4", captions(("Platform", 20)))
    run = command("run", gate_clip, other, "--events", "log.jsonl", "--video", "out.mp4", "--crops", "crops")
    assert (run.returncode, run.stdout) == (0, "")
    assert run.stderr == (
        f"streamtext: {len((tmp_path / 'log.jsonl').read_text().splitlines())} events written to log.jsonl; "
        "annotated video written to out-1.mp4; annotated video written to out-2.mp4; "
        "crops of 3 texts written to crops\n"
    )
    assert sorted(finished_texts((tmp_path / "log.jsonl").read_text())) == ["Gate 12", "Gate 13", "Platform"]
    assert (frames_in("out-1.mp4"), frames_in("out-2.mp4")) == (50, 20)
    mask, crop = (cv2.imread(path) for path in sorted((tmp_path / "crops/2").iterdir()))
    assert mask.shape == crop.shape and crop[mask == 0].mean() > crop[mask == 255].mean() + 80


def test_a_run_that_cannot_start_destroys_no_earlier_output(command, gate_clip, tmp_path):
    for name in ("log.jsonl", "out-1.mp4"):
        (tmp_path / name).write_text("earlier")
    fails_with(command("run", gate_clip, "gone.mp4", "--events", "log.jsonl", "--video", "out.mp4"), 1, "gone.mp4")
    fails_with(command("run", gate_clip, "--events", "log.jsonl", "--region", "900,900,999,999"), 2, "outside")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"earlier"}


def test_an_input_is_never_overwritten(command, gate_clip, tmp_path):
    shutil.copy(gate_clip, "film.mp4")
    fails_with(command("run", "film.mp4", "--video", tmp_path / "film.mp4"), 2, "it is an input")
    assert (tmp_path / "film.mp4").read_bytes() == gate_clip.read_bytes()
    cv2.imwrite("text-000001.png", captions(("Exit", 1))[0])
    fails_with(command("run", ".", "--crops", "."), 2, "it is an input")


def test_a_port_in_use(command, gate_clip):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        fails_with(command("run", gate_clip, "--serve", "--port", taken.getsockname()[1]), 1, "is in use")


def test_what_was_read_before_a_file_broke_off_is_kept(command, long_clip, tmp_path):
    (tmp_path / "cut.mkv").write_bytes(long_clip.read_bytes()[: long_clip.stat().st_size // 20])
    run = command("run", "cut.mkv", "--events", "-", "--video", "out.mp4")
    fails_with(run, 1, "cut.mkv broke off at")
    assert finished_texts(run.stdout)[:2] == ["Gate 10", "Gate 11"] and frames_in("out.mp4") > 40


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_the_events_and_the_video_of_a_live_run(start, mediamtx, gate_clip, number):
    with mediamtx.publishing(gate_clip, "locked"):
        url = mediamtx.url("locked", login=f"{USER}:{PASSWORD}@")
        process = start("run", url, "--events", "-", "--video", "out.mp4")
        lines = process.stdout.readline()
        process.send_signal(number)
        lines, errors = lines + process.stdout.read(), process.stderr.read()
    assert process.wait() == 0 and finished_texts(lines) and frames_in("out.mp4")
    assert PASSWORD not in lines + errors and "Traceback" not in errors


def test_an_interrupted_file_is_finished_but_is_no_success(start, long_clip):
    process = start("run", long_clip)
    lines = process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert 0 < len(finished_texts(lines + process.stdout.read())) < 89
    assert process.wait() == 1 and "stopped at" in process.stderr.read()


def test_a_closed_pipe_ends_the_run_quietly(start, long_clip):
    process = start("run", long_clip, "--events", "-", "--video", "out.mp4")
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == "" and 0 < frames_in("out.mp4") < 89 * 20


def test_a_terminal_shows_progress_with_speed_and_time_left(start, long_clip):
    terminal, inside = pty.openpty()
    termios.tcsetwinsize(inside, (24, 100))
    start("run", long_clip, stdout=subprocess.DEVNULL, stderr=inside)
    os.close(inside)
    shown = b""
    with os.fdopen(terminal, "rb", buffering=0) as screen, suppress(OSError):
        while b"real time" not in shown:
            shown += screen.read(1000)
    assert b"long.mkv" in shown and b"%|" in shown and b" left, " in shown
