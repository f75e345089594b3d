"""Each job in real Chromium, from the start page to its result."""

import json
import re
import shlex
import shutil
from pathlib import Path

import cv2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.apps import LINES, film, running_app
from tests.boards import TIP_OFF, draw
from tests.chromium import FLAGS
from tests.clips import blank, with_text, write_clip


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("results")) as app:
        yield app


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert not [(found["id"], found["nodes"][0]["html"]) for found in violations]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def choose(page, app, file, job):
    page.goto(f"{app.url}start")
    expect(page.locator("#limit")).to_have_text("Up to 100 GB")
    page.set_input_files("#file", file)
    expect(page.locator("#chosen")).to_contain_text("×")
    page.get_by_role("radio", name=job).check()


def start(page):
    page.get_by_role("button", name="Start", exact=True).click()


def card(page, title):
    return page.locator("#jobs li", has_text=title)


def downloaded(page, link):
    with page.expect_download() as download:
        link.press("Enter")
    return download.value.path().read_text("utf-8")


def video_time(page):
    return page.locator("video").evaluate("video => video.currentTime")


def test_subtitles_from_a_drawn_region_end_in_the_editor_and_the_command_gives_the_same(app, page, command, tmp_path):
    choose(page, app, write_clip(tmp_path / "my film é.mp4", film()), "Capture subtitles")
    page.get_by_text("3. Region and languages").click()
    page.get_by_label("Language", exact=True).select_option(label="English")
    page.wait_for_function("() => document.querySelector('#frame img').naturalWidth === 480")
    page.locator("#frame").scroll_into_view_if_needed()
    frame = page.locator("#frame").bounding_box()
    page.mouse.move(frame["x"] + 40, frame["y"] + 200)
    page.mouse.down()
    page.mouse.move(frame["x"] + 600, frame["y"] + 300)
    page.mouse.up()
    expect(shown := page.locator("#equivalent code")).to_contain_text(
        re.compile(r"--region 40,20\d,480,270 --language en")
    )
    line = shown.inner_text()
    start(page)
    expect(job := card(page, "my film")).to_be_visible()
    page.reload()
    expect(job).to_contain_text("2 cues written to my film é.srt")
    expect(job.locator(".state")).to_have_text("Done")
    assert_accessible(page)
    subrip = downloaded(page, job.get_by_role("link", name="Download my film é.srt"))
    assert all(text in subrip for text in LINES) and job.locator("code").inner_text() == line
    assert command(*shlex.split(line)[1:], cwd=tmp_path).returncode == 0
    assert (tmp_path / "my film é.srt").read_text("utf-8") == subrip

    job.get_by_role("link", name="Open the editor").click()
    expect(page.locator("video")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    expect(page.locator("#caption")).to_have_text(LINES[1])
    assert video_time(page) == pytest.approx(1.4, abs=0.01)
    page.keyboard.press("p")
    expect(page.locator("#caption")).to_have_text("")
    expect(page.locator("video")).to_have_js_property("paused", True)
    assert video_time(page) == pytest.approx(2.4, abs=0.01)
    for key in ("ArrowRight", "]", "ArrowRight", "i", *"Missed", "Enter"):
        page.keyboard.press(key)
    corrected = downloaded(page, page.get_by_role("button", name="Save"))
    assert corrected.endswith(f"00:00:02,440\n{LINES[1]}\n\n3\n00:00:02,480 --> 00:00:04,480\nMissed\n\n")
    page.get_by_role("link", name="Start page").click()
    expect(job).to_be_visible()

    page.goto((tmp_path / "my film é.html").as_uri())  # the command's own page finds the film beside it
    expect(page.locator("video")).to_have_js_property("videoWidth", 480)


def test_the_editor_shows_single_frames_of_a_film_that_the_browser_cannot_play(app, page, tmp_path):
    choose(page, app, write_clip(tmp_path / "old.avi", film(), codec="mpeg4"), "Capture subtitles")
    start(page)
    card(page, "old.avi").get_by_role("link", name="Open the editor").click()
    expect(page.locator("#unplayable")).to_contain_text("single frames")
    page.keyboard.press("ArrowDown")
    expect(frame := page.locator("#player img")).to_have_attribute("src", re.compile(r"time=1\.4"))
    expect(frame).to_have_js_property("naturalWidth", 480)


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the Tab key does not reach it")


def test_text_is_read_by_keyboard_alone_at_phone_width(app, page, gate_clip):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(app.url)
    expect(page.locator("#connection")).to_have_text("Connected")
    with page.expect_file_chooser() as chooser:
        tab_to(page, page.locator("#file"))
        page.keyboard.press("Space")
    chooser.value.set_files(gate_clip)
    expect(page.locator("#chosen")).to_have_text("gate.mp4 · 320×180 · 0:02")
    tab_to(page, page.locator("summary"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Bottom"))
    page.keyboard.type("120")
    tab_to(page, page.locator("#start"))
    page.keyboard.press("Enter")
    expect(job := card(page, "Read text: gate.mp4")).to_be_focused()
    expect(job.locator(".text")).to_have_text("0:00:00  Gate 12\n0:00:01  Gate 13")
    expect(job.locator("code")).to_contain_text("--region 0,0,320,120")
    tab_to(page, link := job.get_by_role("link", name="Download gate.txt"))
    assert downloaded(page, link) == "0:00:00  Gate 12\n0:00:01  Gate 13\n"
    assert_accessible(page)


def test_a_dropped_file_that_is_no_video_gets_a_plain_message_and_a_picture_is_read(app, page, tmp_path):
    page.goto(f"{app.url}start")
    expect(page.locator("#connection")).to_have_text("Connected")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["Dear Sir"], "<b>letter.mp4"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }""")
    expect(page.locator("#source-problem")).to_contain_text("Cannot open _b_letter.mp4: it is not a video")
    start(page)
    expect(page.locator("#order-problem")).to_have_text("Choose a source first.")
    cv2.imwrite(sign := tmp_path / "sign.png", with_text(blank(), "Gate 12"))
    page.get_by_label("a file's path").fill(str(sign))
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio")).to_have_count(2)
    start(page)
    expect((job := card(page, "sign.png")).locator(".text")).to_have_text("Gate 12")
    page.on("dialog", lambda dialog: dialog.accept())
    job.get_by_role("button", name="Delete").click()
    expect(job).to_have_count(0)
    assert sign.exists() and not list(app.folder.glob("*/sign.txt"))


def test_a_scoreboard_is_served_at_the_apps_address_and_its_layout_is_handed_on(app, page, tmp_path):
    choose(page, app, write_clip(tmp_path / "match.mp4", [draw(TIP_OFF)] * 360, rate=4), "Scoreboard")
    start(page)
    expect(page.locator("#fields")).to_contain_text("103")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#save")).to_have_text("Saved")
    assert_accessible(page)
    assert app.call("GET", "scoreboard.json").status == app.call("GET", "overlay").status == 200
    page.get_by_role("link", name="Start page").click()
    (job := card(page, "match.mp4")).get_by_role("button", name="Stop").click()
    expect(job.locator(".state")).to_have_text("Stopped")
    log = downloaded(page, job.get_by_role("link", name="Download match.jsonl"))
    assert any(json.loads(line)["fields"].get("home") == "103" for line in log.splitlines())

    source = app.call("POST", "start/sources", {"spec": str(tmp_path / "match.mp4")}).json()
    second = app.start(source, "scoreboard", watch=True).json()
    assert "scoreboard.toml" in second["files"]
    assert app.call("POST", f"start/jobs/{second['id']}/stop").json()["state"] == "stopped"


def test_the_demo_leads_on_to_this_browsers_camera_being_read_aloud(browser, tmp_path):
    clip = write_clip(tmp_path / "sign.y4m", [with_text(blank(), "Gate 12")] * 2, codec="wrapped_avframe")
    flags = [*FLAGS, "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={clip}"]
    with (
        running_app(Path(tmp_path, "results"), command="demo") as demo,
        browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags) as phone,
    ):
        page = phone.new_context(permissions=["camera"]).new_page()
        page.goto(demo.url)
        page.get_by_role("link", name="Open your own video").click()
        expect(page.locator("#connection")).to_have_text("Connected")
        page.get_by_role("button", name="This browser's camera").click()
        expect(page.locator("#equivalent")).to_be_visible()
        page.get_by_role("radio", name="Read aloud").check()
        start(page)
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#utterances")).to_contain_text("Gate 12")
        assert_accessible(page)
        page.get_by_role("link", name="Start page").click()
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#jobs .text")).to_contain_text("Gate 12")
        expect(page.locator("#jobs .state")).to_have_text("Stopped")
