"""The reader's page in real Chromium, with a clip as its camera."""

import os
import pty
import re
import shutil
import signal
from functools import partial

import cv2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.chromium import REFUSE_WEBSOCKETS
from tests.clips import blank, with_text, write_clip
from tests.letters import PARAGRAPHS, on_a_desk
from tests.mediamtx import wait_until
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


def press_on(page, name):
    """By keyboard alone."""
    while not page.get_by_role("button", name=name, exact=True).evaluate("e => e === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def heard_on(page, text):
    page.wait_for_function("text => spoken.at(-1)?.text === text", arg=text)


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
        wait_until(lambda: press_on(user, "Read all") or "The camera is off." in user.get_by_role("log").inner_text())
    process.send_signal(signal.SIGINT)
    assert [line for line in process.communicate()[0].splitlines() if not line.endswith(".")][: len(heard)] == heard
    assert process.returncode == 0


def test_the_browsers_voice_sets_the_pace_and_every_control_works_by_keyboard(serve, page, tmp_path):
    press, hears = partial(press_on, page), partial(heard_on, page)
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


def test_two_pages_show_the_true_state_and_only_one_speaks(start, page, tmp_path):
    def run(*options):
        process = start("speak", clip, "--serve", "--voice", "none", "--reader", "builtin", *options, stdin=terminal)
        url = re.search(r"http://[^?\s]+", process.stderr.readline())[0]
        return process, url, process.stdout.readline()

    def shows(tab, pause, speed, sought):
        expect(tab.locator("#pause")).to_have_text(pause)
        expect(tab.locator("#speed")).to_have_text(speed)
        expect(tab.locator("#sought")).to_have_value(sought)

    keyboard, terminal = pty.openpty()
    clip = write_clip(tmp_path / "a.mp4", [with_text(blank(), "Gate 12", (90, 70))] * 600, 5)
    process, url, said = run("--port", 0)
    assert said == "Gate 12\n"
    page.context.add_init_script(VOICE)
    first, second = page, page.context.new_page()
    for tab in first, second:
        tab.goto(url)
        expect(tab.locator(WORDS)).to_have_text(["Gate 12"])  # from before it opened, so not to be announced
        expect(tab.locator(WORDS)).to_have_attribute("aria-live", "off")

    press_on(first, "Listen here")
    expect(first.locator("#listen")).to_have_text("Stop listening")
    press_on(second, "Spell")  # a helper does not take the voice by accident
    heard_on(first, "G, A, T, E, space, 1, 2")
    press_on(second, "Listen here")
    heard_on(first, "Another page is listening now.")
    for button, reply in ("Repeat", "Gate 12"), ("Faster", "Speed 1.25."), ("Repeat", "Gate 12"):
        press_on(second, button)
        heard_on(second, reply)
    expect(first.locator("#listen")).to_have_text("Listen here")
    assert (first.evaluate("spoken.length"), second.evaluate("spoken.length")) == (2, 3)

    for typed in "pause", "find lift, stairs":
        os.write(keyboard, f"{typed}\n".encode())
    shows(second, "Resume", "speed 1.25", "lift, stairs")
    first.reload()
    shows(first, "Resume", "speed 1.25", "lift, stairs")
    expect(first.get_by_role("log")).to_contain_text("Gate 12G, A, T, E")

    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    expect(second.locator("#listen")).to_have_text("Listen here")
    run("--port", url.strip("/").rpartition(":")[2], "--rate", 2)
    for tab in first, second:
        shows(tab, "Pause", "speed 2", "")
        expect(tab.locator(WORDS)).to_have_text(["Gate 12", "Gate 12"])
    expect(second.locator("#listen")).to_have_text("Stop listening")
    expect(first.locator("#listen")).to_have_text("Listen here")
    os.close(keyboard)
    os.close(terminal)


def test_a_text_has_its_language_and_the_end_of_the_video_is_announced(serve, page, tmp_path):
    picture = with_text(blank(480), "Sortie de secours", (110, 70))
    _, url = serve("speak", write_clip(tmp_path / "a.mp4", [picture] * 8, 5), "--serve", "--voice", "none")
    page.add_init_script(VOICE)
    page.goto(url)
    expect(page.locator("#utterances p")).to_have_text(["Sortie de secours", "The video has ended."])
    expect(page.locator("#utterances span").first).to_have_attribute("lang", "fr")
    for button, reply in ("Repeat", "Sortie de secours"), ("Read all", "The video has ended."):
        press_on(page, button)
        heard_on(page, reply)
    assert page.evaluate("spoken.map((utterance) => utterance.lang)") == ["fr", "en"]


def test_the_listener_is_told_once_that_a_language_has_no_voice(serve, page, tmp_path):
    page.add_init_script(VOICE + "speechSynthesis.getVoices = () => [{ lang: 'de-DE' }];")
    page.goto(serve("speak", write_clip(tmp_path / "a.mp4", [blank()] * 8, 5), "--serve", "--voice", "none")[1])
    page.evaluate("""async () => {
        const { say } = await import(new URL("voice.js", document.querySelector("script[src]").src));
        for (const text of ["出口", "入口"]) say([{ text, language: "ja" }], 1, () => {});
    }""")
    said = page.evaluate("spoken.map((utterance) => utterance.text)")
    assert said == ["This device has no voice for Japanese.", "出口", "入口"]


def test_a_page_is_read_and_stepped_through_by_keyboard(serve, page, tmp_path):
    clip = write_clip(tmp_path / "a.mp4", [on_a_desk()] * 240, 2)
    page.add_init_script(VOICE)
    page.goto(serve("speak", clip, "--serve", "--voice", "none")[1])
    press_on(page, "Read the page")
    for reply in "Hold the camera over the page.", "Got it. Reading.", "3 paragraphs.":
        heard_on(page, reply)
        page.evaluate("spoken.at(-1).onend()")
    heard_on(page, PARAGRAPHS[0])
    for button, paragraph in ("Next", 1), ("Next", 2), ("Back", 1):
        press_on(page, button)
        heard_on(page, PARAGRAPHS[paragraph])
    expect(page.locator("#paragraph")).to_have_text("paragraph 2 of 3")
    assert violations(page) == []
    press_on(page, "Close page")
    expect(page.get_by_role("button", name="Read the page")).to_be_focused()


@pytest.mark.parametrize("refusal", ["", REFUSE_WEBSOCKETS], ids=["websocket", "polling"])
def test_a_reload_keeps_the_place_in_a_letter(serve, page, tmp_path, refusal):
    cv2.imwrite(letter := tmp_path / "letter.png", on_a_desk())
    process, url = serve("speak", letter, "--serve", "--voice", "none")
    assert [process.stdout.readline().strip() for _ in PARAGRAPHS] == list(PARAGRAPHS)
    page.add_init_script(VOICE + refusal)
    page.goto(url)
    press_on(page, "From the start")
    heard_on(page, PARAGRAPHS[0])
    page.evaluate("spoken.at(-1).onend()")
    heard_on(page, PARAGRAPHS[1])
    page.reload()
    page.wait_for_timeout(300)  # in which a letter that nobody hears would have been read to its end
    expect(page.locator("#paragraph")).to_have_text("paragraph 2 of 3")
    press_on(page, "Listen here")
    heard_on(page, PARAGRAPHS[1])
    expect(page.get_by_role("log")).to_contain_text("Listening here.")

    press_on(page, "Repeat")
    page.wait_for_function("() => spoken.length === 2")
    expect(page.locator("#utterances p").last).to_have_class("reply")
    last_two = page.locator("#utterances p").all_text_contents()[-2:]
    assert last_two == [PARAGRAPHS[1], f"{PARAGRAPHS[1]}\N{NO-BREAK SPACE}"]  # or Orca would pass over the second


def test_a_blocked_camera_is_explained(phone, serve):
    with phone.new_context(permissions=[]) as context:
        page = context.new_page()
        page.goto(serve("run", "browser")[1])
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#notice")).to_contain_text("The camera is blocked")
        assert violations(page) == []
