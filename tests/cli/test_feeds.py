"""Events as machines get them: over MQTT and a WebSocket, and always as the schema says."""

import asyncio
import json
import signal
from importlib.resources import files

import aiohttp
import pytest
from jsonschema import Draft202012Validator, ValidationError

from streamtext import Box, Event
from tests.clips import blank, captions, with_text, write_clip
from tests.hooks import receiver
from tests.mediamtx import free_port, wait_until
from tests.mosquitto import Mosquitto

SCHEMA = json.loads(files("streamtext").joinpath("event.schema.json").read_text())
# Stricter than for users, so that no key goes undocumented.
validate = Draft202012Validator(SCHEMA | {"additionalProperties": False}).validate
STORY = [(kind, text) for text in ("Gate 12", "Gate 13") for kind in ("appeared", "ended")]


@pytest.fixture(scope="module")
def lasting_clip(tmp_path_factory):
    """Gate 12 for a moment, then Gate 13 for minutes."""
    times = [index / 5 for index in range(5)] + list(range(1, 176))
    return write_clip(
        tmp_path_factory.mktemp("clips") / "a.mp4", captions(("Gate 12", 5), ("Gate 13", 175)), times=times
    )


def story(events):
    for event in events:
        validate(event)
    return [(event["type"], event["text"]) for event in events]


def test_the_schema_covers_every_kind_of_event_and_refuses_broken_ones():
    Draft202012Validator.check_schema(SCHEMA)
    common = {"id": 1, "start": 0, "time": 1, "source": "a", "quad": Box(0, 0, 9, 9).quad, "confidence": 1}
    common |= {"crop": blank(), "mask": blank(), "text": None, "unread": "small", "replaces": 7, "captured": 1e9}
    for kind in ("appeared", "changed", "ended"):
        validate(record := Event(type=kind, **common).to_dict())
    assert "size" not in record  # as in the logs of 0.2.0
    validate(sized := Event(type="appeared", size=(320, 180), **common).to_dict())
    assert (sized["version"], sized["size"]) == (1, [320, 180])
    with pytest.raises(ValidationError):
        validate(sized | {"size": [320]})
    for broken in (record | {"version": 2}, record | {"box": [1]}, {k: v for k, v in record.items() if k != "end"}):
        with pytest.raises(ValidationError):
            validate(broken)


def test_a_run_sends_its_events_over_mqtt_and_leaves_no_texts_behind(command, gate_clip):
    with Mosquitto() as broker, broker.listening("robot/#") as heard:
        done = command("run", gate_clip, "--mqtt", broker.url("robot"), "--reader", "builtin")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        wait_until(lambda: "offline" in heard.on("robot/status"))
    assert story([json.loads(payload) for payload in heard.on("robot/events")]) == STORY
    assert heard.on("robot/texts")[-1] == "[]"


def test_the_texts_in_view_are_retained_through_an_outage_and_a_kill_leaves_the_will(serve, lasting_clip):
    def knows_the_gate(heard):
        return any(story(json.loads(texts)) == [("appeared", "Gate 13")] for texts in heard.on("streamtext/texts"))

    with Mosquitto() as broker:
        process, _ = serve("run", lasting_clip, "--serve", "--mqtt", broker.url())
        with broker.listening() as heard:
            wait_until(lambda: knows_the_gate(heard))
        broker.stop()
        broker.start()
        with broker.listening() as heard:
            wait_until(lambda: knows_the_gate(heard))
            process.kill()
            wait_until(lambda: heard.on("streamtext/status") == ["online", "offline"])


async def test_a_websocket_starts_with_the_texts_in_view_and_ends_with_their_end(serve, lasting_clip):
    process, url = serve("run", lasting_clip, "--serve")
    async with aiohttp.ClientSession(url) as http:
        assert await (await http.get("/event.schema.json")).json() == SCHEMA
        async with http.ws_connect("/events") as early:
            while (await early.receive_json())["text"] != "Gate 13":
                pass
        async with http.ws_connect("/events") as late:
            events = [await late.receive_json()]
            process.send_signal(signal.SIGINT)
            events += [message.json() async for message in late]
    assert story(events) == STORY[2:]


async def test_a_phrase_is_found_once_on_every_output_with_its_whole_sign(serve, tmp_path):
    sign = with_text(with_text(blank(), "NO FIRE", (60, 50)), "EXIT HERE", (60, 84))
    clip = write_clip(tmp_path / "a.mp4", [blank()] * 10 + [sign] * 20, rate=5)
    with Mosquitto() as broker, broker.listening() as heard, receiver() as (address, posts):
        outputs = "--events", "-", "--mqtt", broker.url(), "--webhook", f"http://{address}", "--serve"
        process, url = serve("run", clip, "--find", "fire exit", "--find", "toilet", *outputs)
        async with aiohttp.ClientSession(url) as http, http.ws_connect("/events") as socket:
            while (alert := await socket.receive_json())["type"] != "found":
                pass
        process.send_signal(signal.SIGINT)
        events = [json.loads(line) for line in process.communicate()[0].splitlines()]
        wait_until(lambda: "offline" in heard.on("streamtext/status"))
    assert [text for kind, text in story(events) if kind == "found"] == ["NO FIRE EXIT HERE"]
    assert alert in events and alert["phrase"] == "fire exit" and process.returncode == 0
    assert events == [event for *_, event in posts] == list(map(json.loads, heard.on("streamtext/events")))
    assert not any('"phrase"' in texts for texts in heard.on("streamtext/texts"))


async def test_a_broker_that_is_down_fails_the_health_check_and_the_run(start, gate_clip, tmp_path):
    outputs = "--mqtt", f"mqtt://127.0.0.1:{free_port()}", "--events", (log := tmp_path / "log.jsonl")
    process = start("run", gate_clip, "--serve", *outputs, "--port", port := free_port(), "--reader", "builtin")
    next(line for line in process.stderr if "watch at" in line)
    url = f"http://127.0.0.1:{port}"
    async with aiohttp.ClientSession(url) as http:
        while not (health := await (answer := await http.get("/health")).json())["sources"][0]["ended"]:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    assert answer.status == 503 and "cannot reach" in health["outputs"][0]["problem"]
    process.send_signal(signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 1 and f"{len(log.read_text().splitlines())} events were not delivered" in errors
