"""The page in real Chromium."""

import json
import signal

from playwright.sync_api import expect

SNAPSHOT = """() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 36 });
    canvas.getContext("2d").drawImage(document.querySelector("video"), 0, 0, 64, 36);
    return canvas.toDataURL();
}"""


def test_the_demo_shows_moving_video_and_its_text(serve, page):
    process, url = serve("demo")
    requests = []
    page.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
    page.goto(url)
    expect(page.locator("video")).to_have_js_property("videoWidth", 1280)
    page.wait_for_function("() => document.querySelector('video').getVideoPlaybackQuality().totalVideoFrames > 10")
    page.wait_for_function(f"before => ({SNAPSHOT})() !== before", arg=page.evaluate(SNAPSHOT))
    expect(page.locator(".screen img")).to_be_hidden()
    expect(page.locator("#texts")).to_contain_text("FERRY")
    expect(page.locator("#texts")).to_contain_text("フェリー乗り場")
    page.wait_for_function("() => document.querySelector('.mask')?.naturalWidth > 0")
    expect(page.locator("#history")).to_contain_text("Welcome to the harbour")
    expect(page.locator(".rate")).to_contain_text("fps")
    assert all(request.startswith(url) for request in requests)

    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    expect(page.locator("#connection")).to_contain_text("Disconnected")


def test_on_a_phone_with_a_token_and_no_webrtc_the_history_is_searched_and_copied_by_keyboard(serve, page, gate_clip):
    _, url = serve("run", gate_clip, "--serve", "--token", "open-sesame")
    page.set_viewport_size({"width": 360, "height": 700})
    page.route("**/whep", lambda route: route.abort())
    page.goto(f"{url}?token=open-sesame")
    expect(page.locator(".rate")).to_have_text("ended")
    expect(page.locator(".problem, #now-empty")).to_have_text(["The video has ended."] * 2)
    expect(page.locator(".screen img")).to_be_visible()
    expect(page.locator("#history .words")).to_have_text(["Gate 13", "Gate 12"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("button", name="Copy all").click()
    expect(page.locator("#toast")).to_have_text("Copied 2 lines")
    assert page.evaluate("navigator.clipboard.readText()") == "Gate 12\nGate 13"
    page.keyboard.type("/gate 12")
    expect(page.locator("#past-count")).to_have_text("1 of 2")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Gate 12"


def test_text_that_looks_like_markup_stays_text(serve, page, gate_clip):
    text = {"id": 1, "text": "<b>Gate</b> &amp;", "confidence": 1, "mask": 1}

    def inject(socket):
        socket.send(json.dumps({"type": "texts", "view": 1, "texts": [text]}))

    entry = {"id": 1, "view": 1, "start": 0, "end": 1, "parts": ["", text["text"], ""]}
    page.route("**/history?*", lambda route: route.fulfill(json={"total": 1, "entries": [entry]}))
    page.route_web_socket("**/messages", inject)
    page.goto(serve("run", gate_clip, "--serve")[1])
    expect(page.locator(".words")).to_have_text([text["text"]] * 2)


LEFT_EDGES = """(element, words) => words.map((word) => {
    const node = [...element.children].map((row) => row.firstChild).find((text) => text.data.includes(word));
    const range = new Range();
    range.setStart(node, node.data.indexOf(word));
    range.setEnd(node, node.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().left;
})"""


def test_each_row_runs_the_way_of_most_of_its_letters(serve, page, gate_clip):
    leftwards, rightwards = ["DNA", "هو", "الحمض", "النووي", "!"], ["שלום", "means", "peace", "?"]
    rows = [" ".join(leftwards), " ".join(rightwards)]
    text = {"id": 1, "text": rows[0], "confidence": 1, "mask": 1}

    def inject(socket):
        socket.send(json.dumps({"type": "texts", "view": 1, "texts": [text]}))
        socket.send(json.dumps({"type": "caption", "rows": rows}))
        socket.send(json.dumps({"type": "cue", "number": 1, "start": 0, "text": "\n".join(rows)}))

    page.route_web_socket("**/messages", inject)
    page.goto(serve("run", gate_clip, "--serve")[1])
    for selector in ("#texts .words", "#caption", "#transcript .words"):
        edges = page.locator(selector).evaluate(LEFT_EDGES, leftwards)
        assert edges == sorted(set(edges), reverse=True), selector
    for selector in ("#caption", "#transcript .words"):
        edges = page.locator(selector).evaluate(LEFT_EDGES, rightwards)
        assert edges == sorted(set(edges)), selector
