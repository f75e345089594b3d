"""`streamtext scoreboard`: its files, its routes and MQTT."""

import asyncio
import csv
import json
import signal
from xml.etree import ElementTree

import aiohttp
import pytest

import streamtext
from tests.boards import LAYOUT, RATE, TIP_OFF, draw
from tests.clips import write_clip
from tests.jobs.scoreboard.test_sports import both, table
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


def test_auto_needs_no_layout_and_says_why_it_publishes_nothing(command, clip, gate_clip):
    done = command("scoreboard", clip, "--auto")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout.splitlines()[-1])["fields"] == FINAL
    done = command("scoreboard", gate_clip, "--auto")
    assert done.stdout == "" and "no scoreboard was found: no pair of scores is in view" in done.stderr


def test_the_command_and_python_take_a_sport_and_swap_sides(command, tmp_path):
    clip = write_clip(tmp_path / "tennis.mp4", [table("5 AD", "4 40")] * 5, 10)
    done = command("scoreboard", clip, "--auto", "--sport", "tennis", "--swap-sides", "--reader", "builtin")
    *_, last = streamtext.scoreboard(clip, sport="tennis", swap_sides=True, reader="builtin")
    swapped = both(games=(4, 5), points=(40, "AD")) | {"home_name": "OKAFOR", "away_name": "DE VRIES"}
    assert json.loads(done.stdout.splitlines()[-1])["fields"] == last.fields == swapped


def test_files_and_topics_hold_the_latest_values(command, clip, layout, tmp_path):
    with Mosquitto() as broker:
        done = command("scoreboard", clip, "--layout", layout, "--files", tmp_path / "obs", "--mqtt", broker.url("gym"))
        assert (done.returncode, done.stdout) == (0, "")
        assert done.stderr == f"streamtext: fields written to {tmp_path / 'obs'}\n"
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
        (LAYOUT.to_toml(), ["--auto"], "--auto reads no layout"),
        (LAYOUT.to_toml(), ["--sport", "chess"], "sport must be one of american-football"),
    ],
    ids=["box outside", "no fields", "over the layout", "over the log", "no reader", "auto too", "no such sport"],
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
