"""`streamtext batch` on this machine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import cv2
import psutil
import pytest

from tests.batches import by_stem, texts_in, write_signs
from tests.boards import LAYOUT, RATE, TIP_OFF, draw
from tests.clips import blank, with_text, write_clip
from tests.mediamtx import PASSWORD, free_port, wait_until

# Stands in for a decoder's segmentation fault, and notes which process opens each picture.
BOOBY_TRAP = """
import os, signal, sys

def on_open(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".png"):
        print(os.getpid(), file=openers, flush=True)
        if "poison" in str(arguments[0]):
            os.kill(os.getpid(), signal.SIGKILL)

openers = open("openers", "a")
sys.addaudithook(on_open)
"""
AS_TEXT = ("-o", "out", "--format", "txt")


pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


def summary(run):
    return run.returncode, run.stderr.splitlines()[-1].removeprefix("streamtext: ")


@pytest.mark.parametrize("job", ["run", "subtitles", "scoreboard", "image"])
def test_an_output_is_what_the_command_itself_gives(command, gate_clip, job):
    Path("gym.toml").write_text(LAYOUT.to_toml())
    file, options, own, output = {
        "run": lambda: (shutil.copy(gate_clip, "-é 1.mp4"), ["--words", "Gate 13"], [], "-é 1.jsonl"),
        "subtitles": lambda: (gate_clip, ["--region", "0,0,320,180"], [], "gate.srt"),
        "scoreboard": lambda: (write_clip("a.mp4", [draw(TIP_OFF)] * 9, RATE), ["--layout", "gym.toml"], [], "a.jsonl"),
        "image": lambda: (*write_signs(".", 1), ["--line"], ["--json"], "sign 22.json"),
    }[job]()
    assert summary(command("batch", job, "-o", "out", *options, "--", file)) == (0, "1 written")
    assert Path("out", output).read_text("utf-8") == command(job, *options, *own, "--", file).stdout != ""


def test_only_what_is_missing_or_stale_is_done_again(command):
    first, second, third, fourth = signs = write_signs("in", 4)
    assert summary(command("batch", "image", *signs, *AS_TEXT)) == (0, "4 written")
    assert texts_in("out") == by_stem(signs)

    shutil.copy(second, first)
    Path("out", f"{second.stem}.txt").unlink()
    Path("out", f"{third.stem}.txt").write_text("")
    Path("out", f"{fourth.stem}.txt").write_text("corrected")
    assert summary(command("batch", "image", *signs, first.absolute(), *AS_TEXT)) == (0, "3 written, 1 up to date")
    assert texts_in("out") == by_stem(signs | {first: signs[second], fourth: "corrected"})

    assert summary(command("batch", "image", *signs, *AS_TEXT, "--stride", 2)) == (0, "3 written, 1 kept")


def test_what_a_person_wrote_or_proofread_is_replaced_only_on_request(command):
    own, proofread = signs = write_signs("lib", 2)
    own.with_suffix(".txt").write_text("mine")
    call = "batch", "image", *signs, "-o", "lib", "--format", "txt"
    assert summary(command(*call)) == (0, "1 written, 1 kept")
    proofread.with_suffix(".txt").write_text("proofread")
    proofread.touch()
    assert summary(run := command(*call)) == (0, "0 written, 2 kept")
    assert "has been edited" in run.stderr and "was not written by a batch" in run.stderr
    assert texts_in("lib") == {own.stem: "mine", proofread.stem: "proofread"}
    assert summary(command(*call, "--overwrite")) == (0, "2 written") and texts_in("lib") == by_stem(signs)


def test_bad_files_are_named_and_the_rest_are_done_by_the_same_few_processes(command):
    signs, stream = write_signs("in", 30), f"rtsp://user:{PASSWORD}@127.0.0.1:{free_port()}/a"
    Path("sitecustomize.py").write_text(BOOBY_TRAP)
    Path("junk.png").write_text("no picture")
    shutil.copy(next(iter(signs)), "poison.png")
    files = ["poison.png", "junk.png", "gone.png", stream, *signs]
    modules = os.pathsep.join([str(Path.cwd()), *filter(None, [os.getenv("PYTHONPATH")])])
    run = command("batch", "image", *files, *AS_TEXT, "--workers", 2, env=os.environ | {"PYTHONPATH": modules})
    assert summary(run) == (1, "30 written, 4 failed") and texts_in("out") == by_stem(signs)
    causes = ("poison.png: it crashed its worker", "junk.png: it is not a picture", "gone.png: No such", "not streams")
    assert all(cause in run.stderr for cause in causes) and run.stderr.count("\n") == 5, run.stderr
    assert PASSWORD not in run.stderr + Path("out/.streamtext-batch.jsonl").read_text()
    assert len(set(Path("openers").read_text().split())) <= 4


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_batch_leaves_no_process_and_is_resumed(start, command, number):
    signs = write_signs("in", 70)
    process = start("batch", "image", *signs, *AS_TEXT, "--workers", 1)
    wait_until(lambda: len(texts_in("out")) > 1)
    process.send_signal(number)
    errors = process.communicate()[1]  # returns only once the worker, which shares the pipe, has gone too
    assert number == signal.SIGKILL or (process.returncode, errors.count("\n")) == (1, 1), errors
    assert texts_in("out").items() < by_stem(signs).items()

    status, said = summary(command("batch", "image", *signs, *AS_TEXT))
    assert status == 0 and "up to date" in said and texts_in("out") == by_stem(signs)


def test_no_worker_waits_on_standard_input(start):
    """On Windows, a thread that does can deadlock the loading of SciPy."""
    process = start("batch", "image", *write_signs("in", 70), *AS_TEXT, "--workers", 1, stdin=subprocess.PIPE)
    wait_until(lambda: texts_in("out"))
    workers = psutil.Process(process.pid).children()
    inputs = {Path(f"/proc/{pid}/fd/0").readlink() for pid in (process.pid, *(worker.pid for worker in workers))}
    assert workers and len(inputs) == 1  # they were given none of their own, and ours stays open and silent
    assert process.wait() == 0


def test_inputs_of_one_stem_keep_apart_and_keep_their_names(command):
    files = [next(iter(write_signs(folder, 1))) for folder in ("north", "south", "west")]
    command("batch", "image", files[0], "-o", "out")
    assert summary(command("batch", "image", *files, "-o", "out")) == (0, "2 written, 1 up to date")
    sources = {output.stem: json.loads(output.read_text())["file"] for output in Path("out").glob("*.json")}
    assert sources == dict(zip(["sign 22", "south-sign 22", "west-sign 22"], map(str, files), strict=True))


def test_a_missing_reader_is_mentioned_once(command):
    for name in (files := ["a.png", "b.png", "c.png"]):
        cv2.imwrite(name, cv2.GaussianBlur(with_text(blank(), "Qzx 4kvw Jq7"), (0, 0), 2.2))  # so that it is needed
    assert command("batch", "image", *files, *AS_TEXT, "--reader", "auto").stderr.count("built-in reader") == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("scoreboard",), 2, "needs --layout"),
        (("run", "--format", "srt"), 2, "its formats are: jsonl"),
        (("image", "--pattern", "("), 2, "not a regular expression"),
        (("image", "--format", "txt", "a.txt"), 2, "it is an input"),
        (("image", "--reader", "ppocr", "--models", "nowhere"), 1, "holds neither"),
    ],
)
def test_a_mistake_is_named_once(command, arguments, status, cause):
    Path("a.txt").write_text("mine")
    run = command("batch", *arguments, *write_signs("in", 3), "-o", ".")
    assert (run.returncode, run.stderr.count("\n")) == (status, 1) and cause in run.stderr, run.stderr
    assert Path("a.txt").read_text() == "mine"
