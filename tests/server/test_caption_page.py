"""The live caption in real Chromium."""

import json

from playwright.sync_api import expect

from tests.apps import LINES, film
from tests.chromium import REFUSE_WEBSOCKETS
from tests.clips import write_clip


def test_captions_arrive_when_the_websocket_is_refused(serve, page, tmp_path):
    page.add_init_script(REFUSE_WEBSOCKETS)
    page.goto(serve("subtitles", write_clip(tmp_path / "a.mp4", film()), "--serve", "-o", tmp_path / "a.srt")[1])
    expect(page.locator("#connection")).to_have_text("Connected")
    expect(page.locator("#transcript .words")).to_have_text([LINES[1], LINES[0]])


def test_a_screen_reader_is_given_each_caption_once_and_not_letter_by_letter(serve, page, gate_clip):
    def shows(text, milliseconds):
        sockets[-1].send(json.dumps({"type": "caption", "rows": text.splitlines()}))
        expect(page.locator("#caption")).to_have_text(text)
        page.clock.run_for(milliseconds)

    def types(text):
        for length in range(1, len(text) + 1):
            shows(text[:length], 100)

    sockets = []
    page.route_web_socket("**/messages", lambda socket: sockets.append(socket))
    page.clock.install(time=0)
    page.goto(serve("run", gate_clip, "--serve")[1])
    expect(page.locator("#connection")).to_have_text("Connected")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
    types("Take the lamp")
    shows("", 100)  # it never stood, and is not lost
    for text, milliseconds in ("Not tliat", 200), ("Not that", 1000), ("", 100), ("Not that", 1000):
        shows(text, milliseconds)
    shows("Not that one.\nHurry.", 1000)
    expect(page.locator("#captions [aria-live] > *")).to_have_text(["Take the lamp", "Not that", "one. Hurry."])
