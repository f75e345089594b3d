"""The reader's page in real Chromium, with a clip as its camera."""

import re
import shutil
import signal

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.clips import blank, with_text, write_clip
from tests.scenes import moved

# Chromium without a desktop has no voices. This one notes its words, and ends an utterance when the test says so.
VOICE = """
window.spoken = [];
speechSynthesis.speak = (utterance) => utterance.text && spoken.push(utterance);
"""
WORDS = "#utterances :is(.text, .change)"


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    """Its camera looks, shakily, at one sign and then at another, over and over."""
    wall = blank(640, 360)
    signs = with_text(with_text(wall, "Fire exit", (150, 90), 48), "Keep clear", (150, 150), 48)
    views = [signs] * 15 + [wall] * 13 + [with_text(wall, "Ticket office", (200, 200), 48)] * 15 + [wall] * 13
    pictures = (moved(view, index % 5, index % 3) for index, view in enumerate(views))
    clip = write_clip(tmp_path_factory.mktemp("camera") / "walk.y4m", pictures, 10, codec="wrapped_avframe")
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={clip}"]
    flags += ["--allow-loopback-in-peer-connection", "--disable-features=WebRtcHideLocalIpsWithMdns"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags) as phone:
        yield phone


def violations(page):
    found = Axe().run(page).response["violations"]
    return [(rule["id"], node["target"]) for rule in found for node in rule["nodes"]]


def test_a_phones_camera_is_read_into_the_live_region_once_and_a_helper_can_watch(phone, start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    process = start("speak", "browser", "--https", "--token", "open-sesame", "--port", 0, "--reader", "builtin")
    link = next(found[0] for line in process.stderr if (found := re.search(r"https://[^?\s]+", line)))
    size = {"width": 360, "height": 700}
    with phone.new_context(ignore_https_errors=True, permissions=["camera"], viewport=size) as context:
        user, helper = context.new_page(), context.new_page()
        user.goto(f"{link}?token=open-sesame")
        expect(user.get_by_role("button", name="Start the camera")).to_be_focused()
        user.keyboard.press("Enter")
        expect(user.get_by_role("log")).to_contain_text("Camera on.")
        for text in ("Fire exit", "Ticket office"):  # until each has come into view a second time, and gone
            expect(user.locator("#history li:not(.open)", has_text=text).nth(1)).to_be_attached()
        heard = user.locator(WORDS).all_text_contents()
        assert sorted(" ".join(heard).split()) == sorted(["Fire", "exit", "Keep", "clear", "Ticket", "office"])
        assert user.evaluate("document.documentElement.scrollWidth") <= 360
        assert violations(user) == []

        helper.goto(link)
        expect(helper.locator("video")).to_have_js_property("videoWidth", 640)
        user.get_by_role("button", name="Stop the camera").press("Enter")
        expect(user.get_by_role("log")).to_contain_text("Camera off.")
    process.send_signal(signal.SIGINT)
    assert [line for line in process.communicate()[0].splitlines() if not line.endswith(".")] == heard
    assert process.returncode == 0


def test_the_browsers_voice_sets_the_pace_and_every_control_works_by_keyboard(serve, page, tmp_path):
    def press(name):
        while not page.get_by_role("button", name=name, exact=True).evaluate("e => e === document.activeElement"):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")

    def hears(text):
        page.wait_for_function("text => spoken.at(-1)?.text === text", arg=text)

    picture = with_text(with_text(blank(), "Bakery", (20, 15)), "Gate 12", (20, 125))
    process, url = serve("speak", write_clip(tmp_path / "a.mp4", [picture] * 900, 5), "--serve", "--voice", "none")
    assert process.stdout.readline() + process.stdout.readline() == "Bakery\nGate 12\n"
    page.add_init_script(VOICE)
    page.goto(url)
    press("Read all")
    hears("Bakery")
    page.wait_for_timeout(600)
    assert page.evaluate("spoken.length") == 1
    page.evaluate("spoken[0].onend()")
    hears("Gate 12")
    press("Spell")
    hears("G, A, T, E, space, 1, 2")
    press("Faster")
    hears("Speed 1.25.")
    press("Repeat")
    hears("Gate 12")
    assert page.evaluate("spoken.at(-1).rate") == 1.25
    press("Pause")
    expect(page.locator("#pause")).to_have_text("Resume")
    page.get_by_label("Tell me when you see").press_sequentially("bakery\n")
    hears("Found Bakery, top left.")

    page.get_by_role("checkbox").press("Space")
    count = page.evaluate("spoken.length")
    press("Resume")
    expect(page.get_by_role("log")).to_contain_text("Reading.")
    assert page.evaluate("spoken.length") == count
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []


def test_a_blocked_camera_is_explained(phone, serve):
    with phone.new_context(permissions=[]) as context:
        page = context.new_page()
        page.goto(serve("run", "browser")[1])
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#notice")).to_contain_text("The camera is blocked")
        assert violations(page) == []
