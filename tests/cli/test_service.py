"""The commands as services: through outages, signals and kills, and as a supervisor sees them."""

import json
import signal
import urllib.error
import urllib.request

import cv2
import pysubs2
import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from streamtext.sources import open_source
from tests.boards import LAYOUT, RATE, TIP_OFF, draw
from tests.clips import blank, text_box, with_text, write_clip
from tests.faults import Rig
from tests.mediamtx import PASSWORD, USER, free_port, wait_until
from tests.mosquitto import Mosquitto

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


def get(url):
    try:
        reply = urllib.request.urlopen(url)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read().decode()


def health(url):
    return json.loads(get(f"{url}health")[1])["sources"][0]


def subtitled(name, text, width, height):
    at = (width - text_box(text, (0, 0), 24)[2]) // 2, height - 50
    return write_clip(name, [with_text(blank(width, height), text, at, 24)] * 25)


@pytest.fixture
def rig():
    with Rig([subtitled("a.mp4", "Good morning", 320, 180), subtitled("b.mp4", "How are you?", 400, 240)]) as rig:
        yield rig


def test_the_page_the_health_and_the_metrics_show_an_outage_and_no_password(serve, page, rig, tmp_path):
    stream = rig.url.replace("//", f"//{USER}:{PASSWORD}@")
    process, url = serve("run", stream, "--serve", "--events", "log", "--video", "out.mp4")
    page.goto(url)
    expect(page.locator("video")).to_have_js_property("videoWidth", 320)
    expect(page.locator("#texts")).to_contain_text("Good morning")
    assert get(f"{url}health")[0] == 200
    with rig.resized():
        expect(page.locator(".problem")).to_contain_text("nothing at this path")
        expect(page.locator("#texts .words")).to_have_count(0)
        (status, report), (_, metrics), shown = get(f"{url}health"), get(f"{url}metrics"), page.content()
    expect(page.locator("#texts")).to_contain_text("How are you?")
    expect(page.locator("video")).to_have_js_property("videoWidth", 400)
    expect(page.locator(".problem")).to_be_hidden()
    assert (status, json.loads(report)["healthy"], get(f"{url}health")[0]) == (503, False, 200)
    values = {s.name: s.value for family in text_string_to_metric_families(metrics) for s in family.samples}
    assert [values[f"streamtext_{name}"] for name in ("source_up", "outages_total", "texts_total")] == [0, 1, 1]
    assert values["streamtext_frames_total"] > 0 < values["process_resident_memory_bytes"]

    process.terminate()
    errors, events = process.communicate()[1], (tmp_path / "log").read_text()
    assert process.returncode == 0 and errors.count("trying again") == errors.count("is back") == 1
    assert PASSWORD not in errors + events + report + metrics + shown
    with open_source("out.mp4") as video:
        assert {frame.luma.shape for frame in video} == {(180, 320)}


def test_subtitles_and_speech_go_on_after_an_outage(serve, start, rig, tmp_path):
    subtitles, url = serve("subtitles", rig.url, "--serve", "-o", output := tmp_path / "live.srt")
    speech = start("speak", rig.url, "--voice", "none", "--no-guidance")
    assert speech.stdout.readline() == "Good morning\n"
    wait_until(lambda: health(url)["texts"] and health(url)["frames"] > 25)
    with rig.resized():
        wait_until(output.exists)  # the last cue does not wait for the stream's return
    assert speech.stdout.readline() == "How are you?\n"
    frames = wait_until(lambda: health(url)["texts"] == 2 and health(url)["frames"])
    wait_until(lambda: health(url)["frames"] > frames + 25)
    subtitles.terminate()
    assert subtitles.wait() == 0
    first, second = pysubs2.load(output)
    assert (first.text, second.text) == ("Good morning", "How are you?") and first.end < second.start


def test_a_scoreboard_goes_stale_and_is_read_again_at_a_new_size(start, tmp_path):
    (tmp_path / "gym.toml").write_text(LAYOUT.to_toml())
    later = TIP_OFF | {"away": "10"}
    larger = cv2.resize(draw(later), None, fx=1.5, fy=1.5)
    with Rig([write_clip("a.mp4", [draw(TIP_OFF)] * 25, RATE), write_clip("b.mp4", [larger] * 25, RATE)]) as rig:
        states = map(json.loads, start("scoreboard", rig.url, "--layout", "gym.toml").stdout)
        assert any(state["fields"] == TIP_OFF for state in states)
        with rig.resized():
            assert any(state["stale"] == list(TIP_OFF) for state in states)
        assert any(state["fields"] == later and not state["stale"] for state in states)


@pytest.mark.parametrize(
    ("number", "arguments"),
    [(signal.SIGINT, ["subtitles", "-o"]), (signal.SIGTERM, ["run", "--overwrite", "--events"])],
)
def test_a_signal_ends_the_wait_for_a_stream_and_spares_earlier_output(start, tmp_path, number, arguments):
    (earlier := tmp_path / "earlier.txt").write_text("earlier")
    process = start(*arguments, earlier, f"rtsp://127.0.0.1:{free_port()}/a", "--serve", "--port", 0)
    assert "Connection refused; trying again" in process.stderr.readline()
    assert get(process.stderr.readline().split()[-1] + "health")[0] == 503
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode, earlier.read_text()) == ("", 0, "earlier")


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_after_a_kill_every_output_can_be_read(serve, mediamtx, gate_clip, tmp_path, suffix):
    with mediamtx.publishing(gate_clip) as stream:
        process, url = serve("run", stream, "--serve", "--events", "log", "--crops", ".", "--video", f"out{suffix}")
        read = wait_until(lambda: (now := health(url))["texts"] > 2 and now["frames"] > 60 and now["frames"])
        process.kill()
        process.wait()
    assert len([json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]) >= 5
    assert [cv2.imread(crop).ndim for crop in sorted(tmp_path.glob("text-*"))][:2] == [3, 3]
    with open_source(f"out{suffix}") as video:
        assert sum(1 for _ in video) >= read - 40


def test_a_full_disk_ends_a_live_run_with_one_line(command, mediamtx, gate_clip):
    with mediamtx.publishing(gate_clip) as stream:
        run = command("run", stream, "--events", "/dev/full")
    assert run.returncode == 1 and run.stderr.endswith("streamtext: cannot write /dev/full: No space left on device\n")


def test_a_frozen_broker_holds_up_neither_the_reading_nor_the_exit(serve, mediamtx, gate_clip):
    with Mosquitto() as broker, broker.listening() as heard, mediamtx.publishing(gate_clip) as stream:
        process, url = serve("run", stream, "--serve", "--mqtt", broker.url())
        wait_until(lambda: heard.on("streamtext/events"))
        broker.process.send_signal(signal.SIGSTOP)
        texts = health(url)["texts"]
        wait_until(lambda: health(url)["texts"] > texts + 1)
        process.terminate()
        assert process.wait() == 1 and "events were not delivered" in process.stderr.read()
        broker.process.send_signal(signal.SIGCONT)
