"""The review page in Chromium, on cues that are made up."""

import pytest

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
