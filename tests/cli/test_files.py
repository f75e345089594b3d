"""What each command does to the files that are already there, and when it cannot write."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import cv2
import pysubs2
import pytest

from streamtext import Settings, UsageError
from streamtext.cli import streamtext, wildcards
from tests.boards import LAYOUT, RATE, TIP_OFF, draw
from tests.clips import blank, captions, text_box, with_text, write_clip
from tests.mediamtx import wait_until
from tests.released import RELEASED

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


def cue(text):
    return with_text(blank(480, 270), text, ((480 - text_box(text, (0, 0), 24)[2]) // 2, 220), 24)


def keyframe_each_second(stream):
    stream.options = {"g": "10"}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Twelve seconds, with a cue in each."""
    pictures = [picture for n in range(22, 34) for picture in [cue(f"Meet me at gate {n}")] * 7 + [cue("")] * 3]
    path = tmp_path_factory.mktemp("films") / "film.mp4"
    return write_clip(path, pictures, 10, movflags="faststart", prepare=keyframe_each_second)


def files_here():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def lines_in(name):
    return Path(name).read_text().splitlines() if Path(name).exists() else []


def test_a_live_run_that_is_hung_up_on_and_restarted_keeps_its_record(start, command, mediamtx, gate_clip):
    def run_a_while():
        before = len(lines_in("log.jsonl"))
        process = start("run", mediamtx.url("open"), "--events", "log.jsonl", "--video", "v.mkv", "--crops", "crops")
        wait_until(lambda: len(lines_in("log.jsonl")) > before)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 0 and json.loads(lines_in("log.jsonl")[-1])["type"] == "ended"
        return files_here()

    with mediamtx.publishing(gate_clip, "open"):
        first, second = run_a_while(), run_a_while()
    assert second["log.jsonl"].startswith(first.pop("log.jsonl")) and first.items() < second.items()
    assert {"v.mkv", "v.2.mkv", "crops/text-000001.png", "crops/text-000001-run2.png"} <= second.keys()
    refused = command("run", gate_clip, "--events", "log.jsonl")
    assert refused.returncode == 1 and "record of a live run" in refused.stderr and files_here() == second


def test_live_subtitles_go_on_after_a_restart(start, mediamtx, film):
    Path("x.srt").write_text(earlier := "1\n00:10:00,000 --> 00:10:01,000\nEarlier\n")
    with mediamtx.publishing(film, "open"):
        process = start("subtitles", mediamtx.url("open"), "-o", "x.srt")
        wait_until(lambda: "2" in lines_in("x.srt"))
        process.terminate()
    first, second, *_ = pysubs2.load("x.srt")
    assert process.wait() == 0 and Path("x.srt").read_text().startswith(earlier + "\n2\n")
    assert second.start >= first.end and "gate" in second.text


def test_a_live_scoreboard_adds_to_the_log_of_the_first_release(start, mediamtx):
    Path("gym.toml").write_text(LAYOUT.to_toml())
    earlier = lines_in(shutil.copy(RELEASED / "scoreboard.log", "game.log"))
    with mediamtx.publishing(write_clip("a.mp4", [draw(TIP_OFF)] * 9, RATE), "open"):
        process = start("scoreboard", mediamtx.url("open"), "--layout", "gym.toml", "--events", "game.log")
        wait_until(lambda: lines_in("game.log")[len(earlier) :])
        process.terminate()
    assert process.wait() == 0 and lines_in("game.log")[: len(earlier)] == earlier
    assert json.loads(lines_in("game.log")[-1]).items() > {"version": 1}.items()


def test_a_finished_recording_replaces_its_outputs_and_they_stay_private(command, gate_clip):
    Path("crops").mkdir()
    shutil.copy(RELEASED / "annotated.mkv", "v.mkv")
    for name in ("log.jsonl", "crops/text-000001.png"):
        Path(name).write_text("earlier")
    for name in (before := files_here()):
        Path(name).chmod(0o600)
    assert command("run", gate_clip, "--events", "log.jsonl", "--video", "v.mkv", "--crops", "crops").returncode == 0
    after = files_here()
    assert all(after[name] != before[name] and Path(name).stat().st_mode & 0o777 == 0o600 for name in before)
    assert not [name for name in after if "partial" in name or "run" in name]


def test_finished_subtitles_outlast_an_interruption_and_a_film_without_any(command, serve, film):
    Path("x.srt").write_text("finished")
    process, _ = serve("subtitles", film, "-o", "x.srt", "--serve")
    wait_until(Path("x.partial.srt").exists)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 1 and Path("x.srt").read_text() == "finished"
    done = command("subtitles", silent := write_clip("silent.mp4", [blank()] * 5), "-o", "x.srt")
    assert done.returncode == 1 and "left as it was" in done.stderr and Path("x.srt").read_text() == "finished"
    assert command("subtitles", silent, "-o", "x.srt", "--overwrite").returncode == 0 and not lines_in("x.srt")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("run a.mp4 --config c.toml --events c.toml --overwrite", "it is an input"),
        ("run a.mp4 --events c.toml", "it is not a log"),
        ("run --events a.mp4 b.mp4", "it is not a log"),
        ("run --video a.mp4 b.mp4", "it is not an annotated video"),
        ("subtitles a.mp4 --review b.mp4", "it is not a review page"),
        ("binarise sign.jpg -o .", "it is not a mask"),
    ],
)
def test_a_file_of_another_kind_is_refused(command, gate_clip, call, cause):
    for name in ("a.mp4", "b.mp4"):
        shutil.copy(gate_clip, name)
    for name in ("sign.jpg", "sign.png"):
        cv2.imwrite(name, cue("Exit"))
    Path("c.toml").write_text('reader = "builtin"\n')
    before, done = files_here(), command(*call.split())
    assert done.returncode == 2 and cause in done.stderr and files_here() == before


def test_a_recording_with_a_zeroed_middle_keeps_both_ends_and_is_never_up_to_date(command, film):
    data = bytearray(film.read_bytes())
    start, end = len(data) * 2 // 5, len(data) * 3 // 5
    data[start:end] = bytes(end - start)
    Path("film.mp4").write_bytes(data)
    batch = "batch", "subtitles", "film.mp4", "-o", "out"
    for call in (("subtitles", "film.mp4", "-o", "x.srt"), batch, batch):
        done = command(*call)
        assert done.returncode == 1 and "unreadable from" in done.stderr and "up to date" not in done.stderr
    assert [path.name for path in Path("out").glob("film*")] == ["film.partial.srt"]
    for name in ("x.srt", "out/film.partial.srt"):
        assert {"Meet me at gate 22", "Meet me at gate 33"} < set(lines_in(name))


def test_a_full_disk_leaves_whole_lines(command, gate_clip):
    def with_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    done = command("run", gate_clip, "--events", "log.jsonl", preexec_fn=with_little_room)
    assert done.returncode == 1 and "cannot write log.jsonl" in done.stderr
    assert [json.loads(line)["type"] for line in lines_in("log.jsonl")] == ["appeared"]


def test_a_full_standard_output_is_one_line(command):
    cv2.imwrite("p.png", cue("Exit"))
    with Path("/dev/full").open("w") as full:
        done = command("image", "p.png", stdout=full)
    assert (done.returncode, done.stderr) == (1, "streamtext: cannot write standard output: No space left on device\n")


def test_standard_output_by_its_name_is_added_to_and_a_closed_one_is_a_failure(command, gate_clip):
    Path("all.txt").write_text("earlier\n")
    with Path("all.txt").open("a") as file:
        assert command("run", gate_clip, "--events", "/dev/stdout", stdout=file).returncode == 0
    assert lines_in("all.txt")[0] == "earlier" and lines_in("all.txt")[1:]
    done = command("run", gate_clip, preexec_fn=lambda: os.close(1))
    assert done.returncode == 1 and done.stderr.startswith("streamtext: cannot write standard output")


def test_redirected_output_is_utf8_under_a_windows_code_page(command):
    cv2.imwrite("出口.png", cue("Exit"))
    done = command("image", "出口.png", "入口.png", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout == "出口.png: Exit\n" and "入口.png" in done.stderr


def test_on_windows_only_file_names_are_expanded(monkeypatch):
    monkeypatch.setattr(wildcards, "SHELL_EXPANDS", False)
    monkeypatch.setenv("word", "spoilt")
    for name in ("a.mp4", "b.mp4", "[ab].mp4"):
        Path(name).touch()
    words = ["?.mp4", "[ab].mp4", url := "rtsp://me:pa$$word@127.0.0.1/a", "--pattern", "[a-z]*"]
    # Click builds a command's help option once, so without the group's settings later tests would have no -h.
    given = streamtext.commands["run"].make_context("run", words, **streamtext.context_settings).params
    assert (given["specs"], given["pattern"]) == (("a.mp4", "b.mp4", "[ab].mp4", url), "[a-z]*")


def test_click_is_kept_from_expanding_arguments():
    """Its own code for Windows, with nothing else of that system."""
    program = "import click.core, os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    cv2.imwrite("p.png", cue("exit"))
    call = [sys.executable, "-c", f"{program}; from streamtext.cli import main; main()", "image", "p.png"]
    assert subprocess.run([*call, "--pattern", "[a-z]*"], capture_output=True, text=True).stdout == "exit\n"


def test_settings_open_with_or_without_a_version_but_not_with_a_later_one():
    released = RELEASED / "settings.toml"
    (path := Path("c.toml")).write_text("version = 1\n" + released.read_text())
    assert Settings.load(released) == Settings.load(path) and Settings.load(path).region == (0, 400, 1280, 720)
    path.write_text("version = 2\nnovelty = 1")
    with pytest.raises(UsageError, match="has version 2"):
        Settings.load(path)


def test_the_json_of_a_picture_has_a_version_and_every_key_of_the_first_release(command):
    cv2.imwrite("p.png", captions(("Gate 22", 1))[0])
    old, new = json.loads((RELEASED / "image.json").read_text()), json.loads(command("image", "--json", "p.png").stdout)
    assert new["version"] == 1 and old.keys() < new.keys() and old["lines"][0].keys() <= new["lines"][0].keys()
