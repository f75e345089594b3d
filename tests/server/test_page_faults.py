"""The page in real Chromium, through restarts, freezes, new tokens and many cameras."""

import json
import re
import shutil
import signal

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.chromium import FLAGS
from tests.clips import blank, captions, with_text, write_clip
from tests.mediamtx import free_port

LONG_NAME = "Loading dock 12 north side by the cold store and the ramp - left"


@pytest.fixture
def showing(start):
    """Starts `run --serve` on a live stream that shows a text for good, each time on the same port."""
    port = free_port()

    def showing(stream, *options):
        process = start("run", stream, "--serve", "--port", port, "--reader", "builtin", *options)
        return process, process.stderr.readline().partition("watch at ")[2]

    return showing


def sign(folder, text):
    return write_clip(folder / f"{text}.mp4", captions((text, 25)))


def stop(process):
    process.send_signal(signal.SIGINT)
    return process.communicate()[1]


def test_a_restart_keeps_the_history_shows_its_own_masks_and_asks_for_a_new_token(showing, page, mediamtx, tmp_path):
    def mask_width():
        return page.wait_for_function("() => document.querySelector('.mask')?.naturalWidth").json_value()

    with mediamtx.publishing(sign(tmp_path, "Exit"), "open-1") as first:
        process, link = showing(first, "--token", "open-sesame")
        assert "<" not in link and "sesame" not in link
        page.goto(url := link.split()[0])
        assert not Axe().run(page).violations_count
        for typed in ("a guess", "open-sesame"):
            expect(page.get_by_role("alert")).to_have_text("" if typed == "a guess" else "That is not the token.")
            page.get_by_label("access token").fill(typed)
            page.keyboard.press("Enter")
        expect(page.locator("#texts .words")).to_have_text(["Exit"])
        short = mask_width()
        assert page.url == url
        process.kill()
        process.wait()
    with mediamtx.publishing(sign(tmp_path, "Ticket office"), "open-2") as second:
        showing(second, "--token", "another-one")
        expect(page.locator("#connection")).to_have_text("Waiting for the token")
        elsewhere = page.context.new_page()
        elsewhere.goto(f"{url}overlay?fields=home")
        expect(elsewhere.get_by_role("alert")).to_have_text("The token has changed.")
        expect(elsewhere.locator("[name=fields]")).to_have_value("home")
        elsewhere.close()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_role("button", name="Enter the token").click()
        page.get_by_role("dialog").get_by_label("has changed").fill(f"{url}?token=another-one")
        page.get_by_role("button", name="Connect").click()
        expect(page.locator("#texts .words")).to_have_text(["Ticket office"])
        assert mask_width() > 2 * short
        expect(page.locator("#history .words")).to_have_text(["Ticket office", "Exit"])
        expect(page.locator("#history .note")).to_have_text(["in view", ""])
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_frozen_server_is_not_shown_as_connected(serve, page):
    process, url = serve("demo")
    page.goto(url)
    expect(page.locator(".rate")).to_contain_text("fps")
    process.send_signal(signal.SIGSTOP)
    expect(page.locator("#connection")).to_have_text("Not responding")
    expect(page.locator(".rate")).to_have_text("–")
    process.send_signal(signal.SIGCONT)
    expect(page.locator("#connection")).to_have_text("Connected")
    expect(page.locator(".rate")).to_contain_text("fps")


@pytest.fixture
def feed(serve, page, gate_clip):
    """Opens the page on a stand-in for its WebSocket and its History. Gives the function that adds texts there."""
    sockets, entries = [], []
    page.route("**/history?*", lambda route: route.fulfill(json={"total": len(entries), "entries": entries[::-1]}))
    page.route_web_socket("**/messages", lambda socket: sockets.append(socket))
    page.goto(serve("run", gate_clip, "--serve")[1])
    expect(page.locator("#connection")).to_have_text("Connected")

    def feed(numbers):
        alike = {"view": 1, "start": 0, "end": 1, "in_view": False, "found": False}
        entries.extend({"id": number, "parts": [f"Line {number}"], **alike} for number in numbers)
        sockets[-1].send(json.dumps({"type": "history"}))

    return feed


def test_a_click_copies_the_line_that_was_aimed_at_while_more_arrive(feed, page):
    feed(range(5))
    page.get_by_text("Line 2").hover()
    feed(range(5, 9))
    expect(page.locator("#past-held")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Line 2"
    page.mouse.move(0, 0)
    expect(page.locator("#history .words")).to_have_text([f"Line {number}" for number in range(8, -1, -1)])


def test_the_row_chosen_by_keyboard_stays_in_view_while_more_arrive(feed, page):
    feed(range(3))
    expect(page.locator("#past-count")).to_have_text("3")
    for key in ("/", "ArrowDown"):
        page.keyboard.press(key)
    feed(range(3, 60))
    expect(page.locator("#past-count")).to_have_text("60")
    expect(chosen := page.locator("#history button:focus")).to_contain_text("Line 2")
    expect(chosen).to_be_in_viewport(ratio=0.9, timeout=5000)


def test_a_camera_with_no_frame_is_asked_for_one_only_now_and_then(start, page):
    page.add_init_script("""
        const [realFetch, asked] = [fetch, (window.asked = [])];
        window.fetch = (url, options) => (url.endsWith(".jpg") && asked.push(Date.now()), realFetch(url, options));
    """)
    page.route("**/whep", lambda route: route.abort())
    process = start("run", f"rtsp://127.0.0.1:{free_port()}/away", "--serve", "--port", 0, "--reader", "builtin")
    page.goto(next(line for line in process.stderr if "watch at" in line).split()[-1])
    assert page.wait_for_function("() => asked.length > 1 && asked[1] - asked[0]").json_value() > 1000


def test_cameras_filter_and_find_their_texts_and_a_missing_file_ends_nothing(start, page, tmp_path, mediamtx):
    with mediamtx.publishing(sign(tmp_path, "Exit"), "open-3") as stream:
        sources = {LONG_NAME: stream, "yard": sign(tmp_path, "Bakery")}
        for name, cameras in (("live", sources), ("files", {"yard": sources["yard"], "gone": "gone.mp4"})):
            tables = (f'[cameras."{camera}"]\nsource = "{source}"\n' for camera, source in cameras.items())
            (tmp_path / f"{name}.toml").write_text('reader = "builtin"\n' + "".join(tables))
        live, files = (
            start("run", "--serve", "--port", 0, "--config", tmp_path / f"{n}.toml") for n in ("live", "files")
        )
        page.goto(re.search(r"http\S+", live.stderr.readline())[0])
        history, in_view = page.locator("#history .words:visible"), page.locator("#texts .words:visible")
        expect(history).to_have_count(2)
        expect(in_view).to_have_text(["Exit"])
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 720})
            assert page.locator(".name").first.evaluate("name => name.scrollWidth <= name.clientWidth")

        page.get_by_role("button", name="Enlarge yard").click()
        expect(history).to_have_text(["Bakery"])
        expect(in_view).to_have_count(0)
        expect(page.locator("#now-count")).to_have_text("0")
        page.keyboard.press("Escape")
        expect(in_view).to_have_text(["Exit"])
        page.get_by_role("searchbox").fill("cold STORE")
        expect(history).to_have_text(["Exit"])

    said = ""
    while "the page stays up" not in said:
        said += (line := files.stderr.readline())
        assert line, said
    page.goto(re.search(r"http\S+", said)[0])
    expect(page.locator(".problem")).to_have_text(["The video has ended.", re.compile("cannot open gone")])
    expect(history).to_have_text(["Bakery"])
    assert "gone: No such file" in said and "not every source" in stop(files) and files.returncode == 1


def test_a_scoreboard_takes_the_browsers_camera(serve, browser, tmp_path, in_an_empty_folder):
    clip = write_clip(tmp_path / "board.y4m", [with_text(blank(), "98", (40, 50), 64)] * 2, codec="wrapped_avframe")
    (tmp_path / "gym.toml").write_text('size = [320, 180]\n[fields.home]\nkind = "score"\nbox = [25, 50, 135, 130]\n')
    _, url = serve("scoreboard", "browser", "--layout", "gym.toml")
    flags = [*FLAGS, "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={clip}"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags) as phone:
        page = phone.new_context(permissions=["camera"]).new_page()
        page.goto(url)
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#notice")).to_have_text("Camera on.")
        while page.request.get(f"{url}scoreboard").json()["fields"]["home"] != "98":
            page.wait_for_timeout(100)
