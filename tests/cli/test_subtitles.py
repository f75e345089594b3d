import time
from dataclasses import replace
from fractions import Fraction

import av
import pysubs2
import pytest

from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.kinds import SUBTITLES
from streamtext.outputs.subtitle_file import FORMATS, JOINER, SubtitleFile, rendered
from streamtext.sources import open_source
from tests.clips import blank, text_box, with_text, write_clip

TEXTS = ["Good morning", "How are you?"]


def shown(text):
    return with_text(blank(480, 270), text, ((480 - text_box(text, (0, 0), 24)[2]) // 2, 220), 24)


PICTURES = [shown("")] * 10 + [shown(TEXTS[0])] * 20 + [shown("")] * 5 + [shown(TEXTS[1])] * 25 + [shown("")] * 65


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("films") / "film é.mp4", PICTURES)


def cues(text):
    return [(cue.plaintext, cue.start, cue.end) for cue in pysubs2.SSAFile.from_string(text)]


@pytest.mark.parametrize("suffix", [".srt", ".vtt", ".ASS"])
def test_each_format_holds_the_cues(command, film, tmp_path, suffix):
    assert command("subtitles", film, "-o", output := tmp_path / f"out{suffix}").returncode == 0
    assert cues(output.read_text("utf-8")) == [(TEXTS[0], 400, 1200), (TEXTS[1], 1400, 2400)]


def test_a_part_keeps_its_true_times(command, film):
    assert cues(command("subtitles", film, "--start", "0:01.3", "--end", 3).stdout) == [(TEXTS[1], 1400, 2400)]


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("ntsc.mp4", [Fraction(1001, 30000) * index for index in range(70)]),
        ("variable.mkv", [index / 50 + (index // 7) / 5 for index in range(70)]),
        ("late.ts", [17 + index / 25 for index in range(70)]),
    ],
)
def test_times_are_a_players(command, tmp_path, name, times):
    said = cues(command("subtitles", write_clip(tmp_path / name, PICTURES[:70], times=times)).stdout)
    expected = [1000 * float(times[index] - times[0]) for index in (10, 30, 35, 60)]
    assert [time for _, *span in said for time in span] == pytest.approx(expected, abs=1)


def test_footage_without_text_says_so(command, tmp_path):
    done = command("subtitles", write_clip(tmp_path / "empty.mp4", PICTURES[:10]))
    assert (done.returncode, done.stdout) == (0, "")
    assert "no subtitles were found" in done.stderr


def test_the_input_and_an_earlier_output_are_safe(command, film, tmp_path):
    (link := tmp_path / "link.srt").symlink_to(film)
    assert command("subtitles", film, "-o", link).returncode == 2
    (earlier := tmp_path / "film.srt").write_text("earlier")
    assert command("subtitles", tmp_path / "missing.mp4", "-o", earlier).returncode == 1
    whole = write_clip(tmp_path / "whole.mp4", PICTURES, movflags="faststart").read_bytes()
    (broken := tmp_path / "broken.mp4").write_bytes(whole[: len(whole) * 9 // 10])
    assert command("subtitles", broken, "-o", earlier).returncode == 1
    assert earlier.read_text() == "earlier"
    assert TEXTS[0] in (tmp_path / "film.partial.srt").read_text()


def test_a_live_capture_shows_on_the_page_and_survives_a_kill(serve, page, film, tmp_path):
    process, address = serve("subtitles", film, "--serve", "-o", output := tmp_path / "live.srt")
    page.goto(address)
    page.locator("#transcript li", has_text=TEXTS[0]).wait_for()
    while not output.exists():
        time.sleep(0.05)
    process.kill()
    assert cues(output.read_text("utf-8"))[0] == (TEXTS[0], 400, 1200)


def test_a_cue_is_corrected_on_the_review_page_and_saved_after_a_reload(command, page, film, tmp_path):
    command("subtitles", film, "--review", review := tmp_path / "review.html")
    page.goto(review.as_uri())
    page.wait_for_function("[...document.images].filter(image => image.naturalWidth > 150).length == 2")
    page.locator("li").first.focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Control+a")
    page.keyboard.type("Good morning, Zoë")
    page.keyboard.press("Enter")
    page.reload()
    with page.expect_download() as saved:
        page.keyboard.press("Control+s")
    assert saved.value.suggested_filename == "film é.srt"
    assert cues(saved.value.path().read_text("utf-8")) == [("Good morning, Zoë", 400, 1200), (TEXTS[1], 1400, 2400)]


def cue_of(text, confidence=1.0):
    return Cue((Row(text, confidence, Placement(100, 300, 215, 30), 1, 2),), 1, 2)


@pytest.mark.parametrize("format_", ["srt", "vtt", "ass"])
def test_markup_stays_text(format_):
    written = rendered([cue_of(r"<i>a</i> {\b1}b\Nc --> d")], format_, Box(0, 0, 640, 360))
    (cue,) = pysubs2.SSAFile.from_string(written)
    plain = cue.plaintext.replace(JOINER, "").replace("&lt;", "<").replace("&gt;", ">")
    assert plain == r"<i>a</i> ｛\b1｝b\Nc --> d"


@pytest.mark.parametrize("format_", FORMATS)
def test_a_file_that_grew_over_restarts_is_the_file_written_at_once(tmp_path, format_):
    whole, picture = [cue_of(text) for text in ("One", "2", "3\n00:00:01,000 --> 4", "Four")], Box(0, 0, 640, 360)
    path = tmp_path / f"live.{format_}"
    for parts in ([[]], [whole[:1], [], whole[1:2]], [[]], [whole[2:3], whole[3:]]):
        with Destinations([open_source("rtsp://127.0.0.1/never-opened")]) as destinations:
            file = SubtitleFile(destinations.file(path, SUBTITLES), format_)
            for part in parts:
                file.add(part, picture)
    later = [replace(cue, start=cue.start + 2, end=cue.end + 2) for cue in whole[2:]]
    assert path.read_text("utf-8") == rendered(whole[:2] + later, format_, picture)


def test_ass_has_the_position_and_plain_text_has_only_words():
    assert r"\pos(200,230)" in rendered([cue_of("Hi")], "ass", Box(0, 0, 640, 360))
    assert rendered([cue_of("<Hi>"), cue_of("there")], "txt", Box(0, 0, 640, 360)) == "<Hi>\n\nthere\n"


@pytest.mark.parametrize("format_", ["srt", "vtt", "ass"])
@pytest.mark.parametrize("hours", [10, 100, 1000])
def test_a_capture_of_many_hours_keeps_its_times_also_after_a_restart(tmp_path, format_, hours):
    path, late = tmp_path / f"live.{format_}", 3600 * hours
    for cue in (replace(cue_of("One"), start=late - 0.5, end=late + 1.25), cue_of("Two")):
        with Destinations([open_source("rtsp://127.0.0.1/never-opened")]) as destinations:
            SubtitleFile(destinations.file(path, SUBTITLES), format_).add([cue], Box(0, 0, 640, 360))
    with av.open(path) as player:
        times = [(p.pts * p.time_base, p.duration * p.time_base) for p in player.demux() if p.size]
    assert times == [(late - 0.5, 1.75), (late + 2.25, 1)]
