"""Many cameras in one process, and their grid in real Chromium."""

import json
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from streamtext.inference import WEIGHTS, shared_network
from tests.clips import blank, with_text, write_clip
from tests.mediamtx import PASSWORD, USER

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.fixture(scope="module")
def two_signs(tmp_path_factory):
    picture = with_text(with_text(blank(), "Dock", (20, 20)), "Gate 23", (20, 110))
    return write_clip(tmp_path_factory.mktemp("signs") / "two signs.mp4", [picture] * 10, rate=10)


def write_cameras(**tables):
    lines = ['reader = "builtin"']
    for name, table in tables.items():
        lines += [f"[cameras.{name}]", *(f"{key} = {json.dumps(value, default=str)}" for key, value in table.items())]
    Path("cameras.toml").write_text("\n".join(lines))
    return "cameras.toml"


def test_each_camera_has_its_own_settings_and_outputs(command, two_signs):
    config = write_cameras(
        top={"source": two_signs, "region": [0, 0, 320, 90]}, gates={"source": two_signs, "pattern": r"Gate \d+"}
    )
    run = command(
        "run", "--config", config, "--events", "-", "--video", "out.mp4", "--crops", "crops", "--reader", "auto"
    )
    *warnings, summary = run.stderr.splitlines()
    assert run.returncode == 0 and summary.endswith("crops of 2 texts written to crops")
    assert len(warnings) == run.stderr.count("going on with the built-in reader") <= 1
    ended = [event for event in map(json.loads, run.stdout.splitlines()) if event["type"] == "ended"]
    assert sorted((event["source"], event["text"]) for event in ended) == [("gates", "Gate 23"), ("top", "Dock")]
    assert all(Path(f"out-{name}.mp4").exists() and any(Path("crops", name).iterdir()) for name in ("top", "gates"))


def test_failing_cameras_disturb_no_other(start, mediamtx, gate_clip):
    with mediamtx.publishing(gate_clip, "locked"), socket.create_server(("127.0.0.1", 0)) as mute:
        good = mediamtx.url("locked", login=f"{USER}:{PASSWORD}@")
        config = write_cameras(
            silent={"source": f"rtsp://{USER}:{PASSWORD}@127.0.0.1:{mute.getsockname()[1]}/a"},
            refused={"source": mediamtx.url("locked", login=f"{USER}:not{PASSWORD}@")},
            missing={"source": "gone.mp4"},
            askew={"source": good, "region": [900, 900, 999, 999]},
            good={"source": good},
        )
        process, errors = start("run", "--config", config), ""
        causes = ("refused: the user name or password is wrong", "missing: No such file", "askew: the region")
        while not all(cause in errors for cause in causes):
            errors += (line := process.stderr.readline())
            assert line, errors
        events = [json.loads(process.stdout.readline()) for _ in range(6)]
        process.send_signal(signal.SIGINT)
        errors += process.communicate()[1]
    assert {event["source"] for event in events} == {"good"} and process.returncode == 1
    assert PASSWORD not in errors and "Traceback" not in errors


def test_cameras_that_start_together_share_one_model(tmp_path):
    (model := tmp_path / "reader.onnx").write_bytes((WEIGHTS / "reader.onnx").read_bytes())
    with ThreadPoolExecutor(8) as together:
        assert len(set(together.map(shared_network, [model] * 8))) == 1


def viewers(page, url):
    return [source["viewers"] for source in page.request.get(f"{url}health").json()["sources"]]


def until_viewers(page, url, expected):
    while viewers(page, url) != expected:
        page.wait_for_timeout(100)


def test_a_large_grid_streams_only_the_camera_that_is_enlarged(serve, page, mediamtx, two_signs):
    with mediamtx.publishing(two_signs, "open-grid") as stream:
        live = {f"bay{number}": {"source": stream, "words": ["Dock"]} for number in range(1, 5)}
        _, url = serve("run", "--serve", "--config", write_cameras(**live, yard={"source": "<b>gone.mp4"}))
        page.goto(url)
        tiles = page.locator("#views figure")
        expect(tiles.locator(".name")).to_have_text([*live, "yard"])
        expect(tiles.locator(".problem")).to_have_text([*[""] * 4, re.compile("cannot open yard")])
        expect(tiles.locator("img:visible")).to_have_count(4)
        for name in live:
            expect(page.locator("#texts li", has_text=name)).to_contain_text("Dock")
        boxes = [tile.bounding_box() for tile in tiles.all()]
        assert len({box["x"] for box in boxes}) == 3 and len({box["y"] for box in boxes}) == 2
        assert viewers(page, url) == [0] * 5

        page.get_by_role("button", name="Enlarge bay2").click()
        expect(page.locator("#views figure:visible .name")).to_have_text(["bay2"])
        expect(tiles.nth(1).locator("video")).to_have_js_property("videoWidth", 320)
        assert viewers(page, url) == [0, 1, 0, 0, 0]
        page.keyboard.press("Escape")
        until_viewers(page, url, [0] * 5)
        expect(tiles.locator("img:visible")).to_have_count(4)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_small_grid_streams_every_camera(serve, page, two_signs):
    _, url = serve("run", "--serve", "--config", write_cameras(a={"source": two_signs}, b={"source": two_signs}))
    page.goto(url)
    expect(page.locator("video")).to_have_count(2)
    for video in page.locator("video").all():
        expect(video).to_have_js_property("videoWidth", 320)
    assert viewers(page, url) == [1, 1]
