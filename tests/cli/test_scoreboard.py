"""`streamtext scoreboard`: its files, its routes, MQTT, and its pages in real Chromium."""

import asyncio
import csv
import json
import signal
import tomllib
from xml.etree import ElementTree

import aiohttp
import pytest
from playwright.sync_api import expect

from tests.boards import HEIGHT, LAYOUT, RATE, TIP_OFF, WIDTH, draw
from tests.clips import write_clip
from tests.mediamtx import wait_until
from tests.mosquitto import Mosquitto

FINAL = TIP_OFF | {"away": "10"}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A second and a half, in the middle of which the guests score."""
    return write_clip(tmp_path_factory.mktemp("boards") / "gym.mp4", [draw(TIP_OFF)] * 30 + [draw(FINAL)] * 15, RATE)


@pytest.fixture
def layout(tmp_path):
    (path := tmp_path / "gym.toml").write_text(LAYOUT.to_toml())
    return path


async def until(socket, condition):
    while not condition(state := await socket.receive_json(timeout=60)):
        pass
    return state


def test_a_line_is_printed_at_each_change(command, clip, layout):
    done = command("scoreboard", clip, "--layout", layout)
    assert (done.returncode, done.stderr) == (0, "")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert lines[0] == {"version": 1, "time": 0, "fields": dict.fromkeys(TIP_OFF), "stale": [*TIP_OFF]}
    assert [(line["fields"], line["stale"]) for line in lines[1:]] == [(TIP_OFF, []), (FINAL, [])]
    assert 1 <= lines[-1]["time"] < 1.1


def test_files_and_topics_hold_the_latest_values(command, clip, layout, tmp_path):
    with Mosquitto() as broker:
        done = command("scoreboard", clip, "--layout", layout, "--files", tmp_path / "obs", "--mqtt", broker.url("gym"))
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        with broker.listening() as heard:
            wait_until(lambda: len(heard) == len(FINAL) + 2)
    assert {name: heard.on(f"gym/scoreboard/{name}")[0] for name in FINAL} == FINAL
    assert json.loads(heard.on("gym/scoreboard")[0])["fields"] == FINAL
    assert {file.stem: file.read_text() for file in (tmp_path / "obs").iterdir()} == FINAL | {"stale": ""}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('[fields.home]\nkind = "score"\nbox = [900, 20, 990, 60]', [], "field 'home': its box"),
        ("", [], "has no fields; add --serve"),
        (LAYOUT.to_toml(), ["--events", "gym.toml"], "it is an input"),
        (LAYOUT.to_toml(), ["--events", "home.txt", "--files", "."], "will not write to home.txt"),
        (LAYOUT.to_toml(), ["--reader", "none"], "needs a reader"),
    ],
    ids=["box outside", "no fields", "over the layout", "over the log", "no reader"],
)
def test_a_wrong_call_gets_one_line_and_harms_nothing(command, clip, layout, text, options, cause):
    layout.write_text(text)
    done = command("scoreboard", clip, "--layout", layout, *options, cwd=layout.parent)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert layout.read_text() == text


async def test_graphics_tools_get_the_values_and_the_operator_has_the_last_word(serve, clip, layout):
    process, url = await asyncio.to_thread(serve, "scoreboard", clip, "--layout", layout, "--serve")
    async with aiohttp.ClientSession(url) as http, http.ws_connect("/scoreboard/changes") as socket:

        async def get(path):
            return await (await http.get(path)).text()

        # When the frames stop, the values are held and go stale.
        await until(socket, lambda state: state["fields"] == FINAL and state["stale"] == [*FINAL])
        await http.patch("/scoreboard/overrides", json={"home": 99, "clock": "=<b>&,", "period": None})
        state = await until(socket, lambda state: "overridden" in state)
        assert (state["overridden"], state["stale"]) == (["clock", "home"], ["away", "period"])
        row = FINAL | {"home": "99", "clock": "=<b>&,", "stale": "away period"}
        assert json.loads(await get("/scoreboard.json")) == [row]
        assert {node.tag: node.text for node in ElementTree.fromstring(await get("/scoreboard.xml"))} == row
        assert list(csv.DictReader((await get("/scoreboard.csv")).splitlines())) == [row | {"clock": "'=<b>&,"}]

        for body, cause in (('{"hom": "1"}', "no field 'hom'"), ('{"home": "\\u0000"}', "printable"), ("{", "JSON")):
            refusal = await http.patch("/scoreboard/overrides", data=body)
            assert refusal.status == 400 and cause in await refusal.text()
        assert (await http.delete("/scoreboard/overrides", headers={"Origin": "http://other.example"})).status == 403
        await http.delete("/scoreboard/overrides")
        assert json.loads(await get("/scoreboard"))["fields"] == FINAL
    process.send_signal(signal.SIGINT)
    assert await asyncio.to_thread(process.wait) == 0


def drag(page, x0, y0, x1, y1):
    area = page.locator("#boxes").bounding_box()
    for (x, y), act in (((x0, y0), page.mouse.down), ((x1, y1), page.mouse.up)):
        page.mouse.move(area["x"] + area["width"] * x / WIDTH, area["y"] + area["height"] * y / HEIGHT, steps=2)
        act()


def test_a_field_drawn_and_saved_is_on_the_overlay_after_a_restart(serve, clip, page, tmp_path):
    arguments = "scoreboard", clip, "--layout", tmp_path / "new.toml", "--serve"
    process, url = serve(*arguments)
    page.goto(url)
    expect(page.locator("#save")).to_have_text("Save")
    drag(page, *LAYOUT.fields["home"].box)
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("2 lions\n")
    expect(page.locator("#problem")).to_contain_text("starts with a letter")
    page.get_by_label("Name").fill("lions")
    page.keyboard.press("Enter")
    row = page.locator('#fields [data-name="lions"]')
    row.get_by_label("Kind").select_option("score")
    expect(row.locator(".value")).to_have_text("103")
    page.wait_for_function("() => document.querySelector('.mask').naturalWidth > 0")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#save")).to_have_text("Saved")
    saved = tomllib.loads((tmp_path / "new.toml").read_text())
    box = pytest.approx(LAYOUT.fields["home"].box, abs=2)
    assert saved == {"version": 1, "size": [WIDTH, HEIGHT], "fields": {"lions": {"kind": "score", "box": box}}}
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0

    _, url = serve(*arguments, "--token", "only-for-obs")
    page.goto(f"{url}overlay?token=only-for-obs&fields=lions")
    expect(page.locator('[data-name="lions"] dd')).to_have_text("103")
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert page.url == f"{url}overlay?fields=lions"
    page.add_style_tag(content="dt { display: none }")  # as OBS adds its Custom CSS
    expect(page.locator("dt")).to_be_hidden()
    page.goto(url)
    expect(page.locator(".status")).to_have_text("stale")


def test_a_sport_is_set_up_from_proposals_and_tried_with_test_values(serve, clip, page, tmp_path):
    _, url = serve("scoreboard", clip, "--layout", tmp_path / "new.toml", "--serve")
    page.goto(url)
    expect(page.locator("#save")).to_have_text("Save")
    page.get_by_label("Sport").select_option("Soccer")
    expect(page.locator("#advice")).to_contain_text("around clock")
    drag(page, *LAYOUT.fields["clock"].box)
    expect(page.locator('#fields [data-name="clock"] .value')).to_have_text("1:02")
    page.get_by_role("button", name="Find fields").click()
    home = page.locator('#fields [data-name="home"]')
    expect(home.locator(".value")).to_have_text("103")

    page.get_by_role("button", name="Send test values").click()
    expect(home.locator(".status")).to_have_text("by hand")
    home.get_by_label("Override").fill("<i>7")
    page.keyboard.press("Enter")
    expect(home.locator(".value")).to_have_text("<i>7")
    page.get_by_role("button", name="Back to the camera").click()
    expect(home.locator(".value")).to_have_text("103")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#save")).to_have_text("Saved")
    assert tomllib.loads((tmp_path / "new.toml").read_text())["fields"]["home"]["steps"] == [1]
