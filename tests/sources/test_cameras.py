import random
from pathlib import Path

import pytest

from streamtext.errors import UsageError
from streamtext.settings import Settings
from streamtext.sources.cameras import choose_cameras

PASSWORD = "hunter2secret"
URL = f"rtsp://admin:{PASSWORD}@127.0.0.1:1/live"
CAMERAS = f"""stride = 4
charset = "ABC"

[cameras.dock]
source = "{URL}"
region = [0, 0, 640, 360]
charset = "0123456789"

[cameras."Tür 2"]
source = "old clips/a b.mp4"
models = "ocr"
"""


@pytest.fixture
def load(tmp_path):
    def load(text, *specs, **flags):
        (path := tmp_path / "my cameras.toml").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
        return choose_cameras(specs, str(path), Settings.load(path, **flags))

    return load


def test_a_camera_has_its_own_settings_over_the_shared_ones(load, tmp_path):
    dock, door = load(CAMERAS, charset="XYZ")
    assert (dock.spec, dock.source().name, door.source().name) == (URL, "dock", "Tür 2")
    assert (dock.settings.stride, dock.settings.charset, dock.settings.region) == (4, "0123456789", (0, 0, 640, 360))
    assert (door.settings.stride, door.settings.charset, door.settings.region) == (4, "XYZ", None)
    assert (Path(door.spec), door.settings.models) == (tmp_path / "old clips/a b.mp4", tmp_path / "ocr")
    assert PASSWORD not in repr(dock)


def test_sources_on_the_command_line_choose_among_the_cameras_or_stand_for_themselves(load):
    dock, film = load(CAMERAS, "dock", "film.mp4")
    assert (dock.spec, film.spec, film.name, film.settings.charset) == (URL, "film.mp4", None, "ABC")
    assert (film.portable().spec, film.portable().name) == (str(Path("film.mp4").absolute()), "film.mp4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stride = 2", "name a SOURCE"),
        (CAMERAS.replace("cameras.", "camera."), "'camera' in .*did you mean 'cameras'"),
        (CAMERAS.replace("region", "regoin"), "'regoin' for camera 'dock' in .*did you mean 'region'"),
        (CAMERAS.replace("source", "Source"), "did you mean 'source'"),
        (CAMERAS.replace("640", "0"), "'region' for camera 'dock'"),
        (CAMERAS.replace("Tür 2", "DOCK"), "only in case"),
        (CAMERAS.replace("Tür 2", "../up"), "name of camera 2"),
        (CAMERAS.replace("Tür 2", URL), "name of camera 2"),
        ("[cameras.dock]", "'dock' needs a source"),
        (f'[cameras.dock]\nsource = ["{URL}"]', "'dock' needs a source"),
        (f'[[cameras]]\nsource = "{URL}"', r"as in \[cameras.dock\]"),
        (f'[cameras]\ndock = "{URL}"', r"as in \[cameras.dock\]"),
        (f'[cameras.dock]\n"{URL}" = true', "unknown key"),
        (f'[cameras.dock]\nreader = "{URL}"', "wrong value for 'reader'"),
        (f'[cameras."{URL}"]\n[cameras."{URL}"]', "not TOML.*line 2"),
        (f"[cameras.dock]\nsource = {URL}", "not TOML.*line 2"),
        ('[cameras.dock]\nsource = "C:\\temp\\new.mp4"', "'dock'.*in single quotes"),
    ],
)
def test_a_mistake_is_named_without_the_password(load, text, message):
    with pytest.raises(UsageError, match=message) as refusal:
        load(text)
    assert PASSWORD not in str(refusal.value)


def test_no_slip_of_the_keyboard_shows_the_password_or_a_traceback(load):
    chance, refusals = random.Random(1), []
    for _ in range(500):
        at = chance.randrange(len(CAMERAS))
        try:
            load(CAMERAS[:at] + chance.choice(["", *"\"'[]=.\n\\#{"]) + CAMERAS[at + chance.randrange(2) :])
        except UsageError as refusal:
            refusals.append(str(refusal))
    assert len(refusals) > 100 and not [refusal for refusal in refusals if PASSWORD in refusal]
