"""The search page and the History, in real Chromium."""

import json
import shutil
import signal
import time

import pytest
import urllib3
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from streamtext.batch.indexing import index
from streamtext.jobs.search.entry import Entry, Row
from streamtext.jobs.search.query import search
from streamtext.jobs.search.store import Index
from streamtext.sources import open_source
from tests.apps import running_app
from tests.clips import blank, with_text, write_clip

SIGN = with_text(with_text(blank(), "DENTAL", (40, 40)), "SURGERY", (40, 80))
FILM = [blank()] * 10 + [SIGN] * 20
PHONE = {"width": 360, "height": 700}
LISTEN = """() => new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}/events`);
    socket.onmessage = ({ data }) => JSON.parse(data).type === "found" && resolve(data);
})"""


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert not [(found["id"], found["nodes"][0]["html"]) for found in violations]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_the_start_page_a_hit_is_found_and_played_by_keyboard_on_a_phone(page, tmp_path):
    page.set_viewport_size(PHONE)
    with running_app(tmp_path / "results") as app:
        page.goto(f"{app.url}start")
        expect(page.locator("#limit")).to_have_text("Up to 100 GB")
        page.set_input_files("#file", write_clip(tmp_path / "street.mp4", FILM, rate=5))
        expect(page.locator("#chosen")).to_contain_text("×")
        page.get_by_role("radio", name="Search").press("Space")
        page.get_by_role("button", name="Start", exact=True).press("Enter")
        expect(page.locator("#summary")).to_have_text("Texts in the index: 1")
        page.keyboard.type("dental surgery")
        expect(page.locator("#hits mark")).to_have_text(["DENTAL", "SURGERY"])
        page.wait_for_function("() => document.querySelector('#hits img').naturalWidth === 320")
        page.locator("video").evaluate("video => { video.onplaying = () => video.pause(); }")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        page.wait_for_function("() => document.querySelector('video').paused")
        assert page.locator("video").evaluate("video => video.currentTime") == pytest.approx(2.5, abs=0.7)
        expect(page.locator("#player rect")).to_be_visible()
        assert_accessible(page)
        part = app.call("GET", "search/entries/1/video", Range="bytes=4-7")
        assert (part.status, part.data) == (206, b"ftyp")
        assert app.jobs()[0]["files"] == ["street.db"]


def test_a_file_that_the_browser_cannot_play_shows_its_frame_behind_the_guard(start, page, tmp_path):
    index(film := write_clip(tmp_path / "a.avi", FILM, rate=5, codec="mpeg4"), tmp_path / "a.db", reader="builtin")
    process = start("search", "--index", tmp_path / "a.db", "--serve", "--port", 0, "--token", "open-sesame", "dental")
    url = process.stderr.readline().split()[-1]
    for path in ("search/hits?q=dental", "search/entries/1/video", "pictures/1.jpg"):
        assert urllib3.request("GET", url + path).status == 401
    page.goto(f"{url}?token=open-sesame")
    assert page.request.get(f"{url}search/entries/2/video").status == 404
    page.locator("#hits button").click()
    expect(page.locator("#remark")).to_contain_text("cannot play")
    expect(page.locator("#player img")).to_have_js_property("naturalWidth", 320)
    shutil.move(film, tmp_path / "elsewhere.avi")
    page.reload()
    page.locator("#hits button").click()
    expect(page.locator("#remark")).to_contain_text("no longer where")


def test_a_cameras_history_is_its_index_and_a_found_sign_stands_out(serve, page, mediamtx, tmp_path):
    with mediamtx.publishing(write_clip(tmp_path / "a.mp4", [SIGN] * 25), "open-1") as stream:
        with Index(tmp_path / "a.db", create=True) as earlier:
            vans = [Entry(rows=(Row(f"Van {days}", 0, 1),), epoch=time.time() - days * 86400) for days in (1, 3)]
            earlier.revise(earlier.source_id(open_source(stream).name), [(None, van) for van in vans])
        options = "--index", tmp_path / "a.db", "--keep-days", 2, "--find", "dental surgery"
        process, url = serve("run", stream, "--serve", *options)
        page.set_viewport_size(PHONE)
        page.route("**/whep", lambda route: route.abort())
        page.goto(url)
        expect(page.locator("#history .found.open .words")).to_have_text(["DENTAL\nSURGERY"])
        page.reload()
        expect(page.locator("#alert")).to_contain_text("Found “dental surgery”")
        assert json.loads(page.evaluate(LISTEN))["text"] == "DENTAL SURGERY"
        page.keyboard.type("/surgery")
        expect(page.locator("#history mark")).to_have_text(["SURGERY"])
        expect(page.locator("#history mark")).to_be_in_viewport()
        assert_accessible(page)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    (hit,) = search("dental surgery", tmp_path / "a.db")
    assert hit.captured == pytest.approx((tmp_path / "a.mp4").stat().st_mtime, abs=120)
    assert [hit.text for hit in search("van", tmp_path / "a.db")] == ["Van 1"]
