"""The review page in Chromium, on cues that are made up."""

import re

import pytest
from playwright.sync_api import expect

from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row
from streamtext.outputs.review import review_page
from streamtext.outputs.subtitle_file import FORMATS, rendered

PICTURE = Box(0, 0, 640, 360)


def cue(text, start, confidence=1.0):
    rows = (Row(row or None, confidence, Placement(100, 300, 215, 30), start, start + 2) for row in text.split("\n"))
    return Cue(tuple(rows), start, start + 2)


@pytest.fixture
def show(page, tmp_path):
    def show(cues, left_out=()):
        (path := tmp_path / "review.html").write_text(review_page(cues, left_out, "</title>$film", PICTURE), "utf-8")
        page.goto(path.as_uri())

    return show


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page, format_="txt"):
    page.select_option("#format", format_)
    with page.expect_download() as download:
        page.click("[data-do=save]")
    page.locator("li.current").focus()
    return download.value.path().read_text("utf-8")


def test_it_saves_what_the_command_writes_and_markup_stays_text(show, page):
    texts = ["</script><img src=x>", r"<i>a</i> {\b1}b\Nc --> d &amp; $&", "Tom قال مرحبا.\nשלום!", "", "你好\nHello"]
    show(cues := [cue(text, 1234.567 * number) for number, text in enumerate(texts)])
    for format_ in FORMATS:
        assert saved(page, format_) == rendered(cues, format_, PICTURE)
    assert page.locator("img").count() == 0


def test_every_edit_by_keyboard(show, page):
    texts = "Hello Torn", "Tornado ahead", "TV 5", "Where is", "Torn?", "One two"
    show([cue(text, 3 * n, 0.3 if n in (2, 5) else 1) for n, text in enumerate(texts)], [cue("Missed", 20)])
    press(page, "d m n s l t r")  # it opens on the first doubt
    press(page, "T o r n Tab T o m Tab Space Enter")
    corrected = "Hello Tom\n\nTornado ahead\n\nWhere is\nTom?\n\nOne\n\ntwo\n\nMissed\n"
    assert saved(page) == corrected
    assert "00:00:09,000 --> 00:00:14,000\nWhere is" in (subrip := saved(page, "srt"))
    assert "00:00:16,000 --> 00:00:17,000\ntwo" in subrip
    press(page, "u u u u Control+z")
    assert saved(page) == "\n\n".join(texts) + "\n"
    press(page, "y y y y y")
    assert saved(page) == corrected


def test_typing_is_kept_however_it_ends_unless_cancelled(show, page):
    show([cue("a", 0), cue("b", 3), cue("c", 6)])
    texts = page.locator("textarea")
    texts.nth(0).fill("clicked away")
    texts.nth(1).click()
    texts.nth(1).fill("cancelled")
    press(page, "Escape")
    page.locator("[name=end]").nth(1).fill("0:04.5")
    press(page, "Enter")
    texts.nth(2).fill("reloaded")
    page.reload()
    assert saved(page) == "clicked away\n\nb\n\nreloaded\n"
    assert "00:00:03,000 --> 00:00:04,500" in saved(page, "srt")


def test_edits_outlast_a_reload_that_finds_the_storage_empty(show, page):
    show([cue("a", 0), cue("b", 3)])
    press(page, "d")
    page.evaluate("localStorage.clear()")
    page.reload()
    assert saved(page) == "b\n"


def test_it_fits_a_phone(show, page):
    page.set_viewport_size({"width": 360, "height": 640})
    show([cue("A line that is a good deal wider than any phone", 0)])
    press(page, "r")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tab_out_of_a_changed_field_goes_on_to_the_next(show, page):
    show([cue("a", 0), cue("b", 3)])
    press(page, "Enter End x Tab")
    for time in ("4", "9.5"):  # the new start also moves the cue down the list
        page.evaluate("new Promise(setTimeout)")
        page.keyboard.type(time)
        press(page, "Tab")
    assert saved(page, "srt") == "1\n00:00:03,000 --> 00:00:05,000\nb\n\n2\n00:00:04,000 --> 00:00:09,500\nax\n\n"


def test_two_tabs_keep_each_others_corrections(show, page):
    show([cue("a", 0), cue("b", 3), cue("c", 6)])
    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")
    other = opened.value
    other.locator("li.current").wait_for()
    for tab, watcher, number in ((page, other, 0), (other, page, 1), (page, other, 2)):
        tab.locator("textarea").nth(number).fill(f"right {number}")
        press(tab, "Enter")
        expect(watcher.locator("textarea").nth(number)).to_have_value(f"right {number}", timeout=10_000)
    press(other, "u")  # its own edit is no longer the last, so undoing it would take the other's along
    page.reload()
    assert saved(page) == saved(other) == "right 0\n\nright 1\n\nright 2\n"


@pytest.mark.parametrize(
    ("name", "typed", "times", "remark"),
    [
        ("start", "0:07", "00:00:07,000 --> 00:00:09,000", "the end has moved"),
        ("end", "0:01", "00:00:03,000 --> 00:00:05,000", "must be after the start"),
        ("end", "soon", "00:00:03,000 --> 00:00:05,000", "is not a time"),
    ],
)
def test_no_typed_time_is_dropped_without_a_word(show, page, name, typed, times, remark):
    show([cue("a", 3)])
    page.fill(f"[name={name}]", typed)
    press(page, "Enter")
    assert remark in page.inner_text("li")
    assert times in saved(page, "srt")


def test_times_past_ten_and_a_hundred_hours_are_shown_and_saved_whole(show, page):
    show([cue("a", 10 * 3600 - 0.001), cue("b", 100 * 3600 - 1)])
    assert page.locator("[name=end]").last.input_value() == "100:00:01.000"
    assert page.evaluate("[...document.querySelectorAll('li input')].every((at) => at.scrollWidth <= at.clientWidth)")
    assert "99:59:59,000 --> 100:00:01,000" in saved(page, "srt")
    assert "99:59:59.000 --> 100:00:01.000" in saved(page, "vtt")
    assert re.findall(r"0,([\d:.]+,[\d:.]+),D", saved(page, "ass")) == [
        "10:00:00.00,10:00:02.00",
        "99:59:59.00,100:00:01.00",
    ]
