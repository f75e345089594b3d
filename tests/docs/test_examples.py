"""Runs the manual's examples, in a folder in which drawn clips stand in for the reader's films and cameras."""

import json
import re
import shlex
import shutil
import signal
import tomllib
from glob import glob
from pathlib import Path

import cv2
import jsonschema
import pytest

from streamtext import Settings, cli
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.sources.cameras import cameras_in
from tests.bags import raw, write_bag
from tests.boards import LAYOUT, TIP_OFF, draw
from tests.clips import blank, captions, text_box, with_text, write_clip
from tests.docs.pages import ROOT, code_blocks
from tests.mosquitto import Mosquitto
from tests.ros.moving_sign import calibration_file

CAMERA = r"camera:0|rtsp://[^\s\"]+"
BEYOND_THIS_MACHINE = {"--scheduler", "--host", "--webhook", "--obs", "--ros-args"}
"""Lines with these options are only parsed."""
SIGN = with_text(blank(), "Gate 12")


def each(*languages):
    return pytest.mark.parametrize("text", [pytest.param(text, id=place) for place, text in code_blocks(*languages)])


def command_lines():
    blocks = "".join(text for _, text in code_blocks("", "sh", "ini"))
    lines = re.findall(r"^(?:uv run |ExecStart=\S+/)?streamtext (.*)", blocks.replace("%d/", ""), re.MULTILINE)
    return list(dict.fromkeys(shlex.join(shlex.split(line, comments=True)) for line in lines))


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """Each file that an example names."""
    folder = tmp_path_factory.mktemp("examples")
    for name in ("films", "games", "scans", "signs", "other-signs"):
        (folder / name).mkdir()
    for name in ("camera.mp4", "talk.mp4", "a.mp4", "b.mp4", "films/a.mp4"):
        write_clip(folder / name, captions(("Gate 12", 8), width=640, height=480))
    for name in ("match.mp4", "games/a.mp4"):
        write_clip(folder / name, [draw(TIP_OFF)] * 8)
    write_clip(folder / "film.mkv", captions(("", 91), ("Gate 12", 2)), rate=1)
    for name in ("sign.jpg", "letter.jpg", "banner.png", "poster.png", "line.png", "scans/a.png"):
        cv2.imwrite(folder / name, SIGN)
    for name in ("signs", "other-signs"):
        cv2.imwrite(folder / name / "a.jpg", SIGN)
        (folder / name / "gt_a.txt").write_text('{}, {}, {}, {}, "Gate 12"'.format(*text_box("Gate 12")))
    for name in ("gym.toml", "bug.toml"):
        (folder / name).write_text(LAYOUT.to_toml())
    (cameras,) = (text for _, text in code_blocks("toml") if "[cameras." in text)
    (folder / "cameras.toml").write_text(re.sub(CAMERA, "camera.mp4", cameras))
    (folder / "camera.yaml").write_text(calibration_file(*SIGN.shape[1::-1]))
    pictures = [raw(SIGN, "bgr8")] * 2
    write_bag(folder / "drive.bag", {"/front/image_raw": pictures})
    write_bag(folder / "drive", {"/front/image_raw": pictures, "/rear/compressed": pictures}, storage="MCAP")
    shutil.copy(*folder.glob("drive/*.mcap"), folder / "drive_0.mcap")
    return folder


@pytest.fixture(autouse=True)
def among_stand_ins(stand_ins, tmp_path, monkeypatch, builtin_reader):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True))
    monkeypatch.setenv("STREAMTEXT_PORT", "0")
    monkeypatch.setenv("STREAMTEXT_VOICE", "none")


@pytest.fixture(scope="module")
def broker():
    with Mosquitto() as broker:
        yield broker


@pytest.mark.parametrize("line", command_lines())
def test_a_command_line(line, start, broker):
    name, *words = shlex.split(line)
    # It raises if the call is wrong. Click caches a command's help option, so the settings must be the real ones.
    cli.streamtext.commands[name].make_context(name, [*words], **cli.streamtext.context_settings)
    if BEYOND_THIS_MACHINE & {*words}:
        return
    words = [re.sub(CAMERA, "camera.mp4", word).replace("mqtt://broker/", broker.url()) for word in words]
    assert all(word.startswith(broker.url()) for word in words if "://" in word), "an address has no stand-in"
    process = start(name, *(match for word in words for match in (glob(word) or [word])))  # noqa: PTH207 (as a shell)
    said = ""
    for message in process.stderr:
        said += message
        if "watch at" in message:
            process.send_signal(signal.SIGINT)
    assert process.wait() == 0, said
    assert "Traceback" not in said


@each("python")
def test_a_program(text, serve, capsys):
    text = re.sub(CAMERA, "camera.mp4", text).replace("port=8765", "port=0")
    if "ws://" in text:
        # The example would listen for ever, so it is made to leave after the first event.
        _, url = serve("run", write_clip("stays.mp4", [SIGN] * 600, rate=1), "--serve")
        text = text.replace("ws://127.0.0.1:8765/", url).replace(
            "print(message.json())", "return print(message.json())"
        )
    exec(text, {"frames": [(SIGN, index / 10) for index in range(5)], "steer": lambda tracks, seen_at: None})
    assert capsys.readouterr().out or "print(" not in text


@each("toml")
def test_a_settings_file_or_layout(text):
    (path := Path("example.toml")).write_text(text)
    if "fields" in (document := tomllib.loads(text)):
        assert list(Layout.load(path).fields) == list(document["fields"])
    else:
        assert list(cameras_in(path, Settings.load(path))) == list(document.get("cameras", ()))


@each("json")
def test_a_record(text):
    if "type" in (record := json.loads(text)):
        jsonschema.validate(record, json.loads((ROOT / "streamtext/event.schema.json").read_text()))
