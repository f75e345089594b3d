"""The jobs as Python programs call them. tests/cli/test_batch.py holds their results to those of the commands."""

import threading

import PIL.Image
import pytest

import streamtext
from tests.boards import LAYOUT, RATE, TIP_OFF, draw
from tests.clips import blank, captions, text_box, with_text, write_clip
from tests.mediamtx import wait_until

pytestmark = pytest.mark.usefixtures("builtin_reader")


def cue(text):
    return [with_text(blank(480, 270), text, ((480 - text_box(text, (0, 0), 24)[2]) // 2, 220), 24)] * 10


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    pictures = [picture for text in ("", "Good morning", "", "How are you?", "", "") for picture in cue(text)]
    return write_clip(tmp_path_factory.mktemp("films") / "film.mp4", pictures, 10, movflags="faststart")


def test_subtitles_of_a_part_keep_their_times(film):
    (only,) = streamtext.subtitles(film, start=2.5)
    assert isinstance(only, streamtext.Cue) and only.text == "How are you?"
    assert (only.start, only.end) == pytest.approx((3, 4))


def test_a_damaged_film_gives_its_cues_and_then_raises(film, tmp_path):
    (cut := tmp_path / "cut.mp4").write_bytes(film.read_bytes()[: film.stat().st_size * 3 // 4])
    cues = streamtext.subtitles(cut)
    assert next(cues).text == "Good morning"
    with pytest.raises(streamtext.SourceError):
        list(cues)


def test_live_subtitles_come_as_they_end_and_closing_frees_the_source(film, mediamtx):
    before = set(threading.enumerate())
    with mediamtx.publishing(film, "open"), streamtext.subtitles(mediamtx.url("open")) as cues:
        assert next(cues).text in ("Good morning", "How are you?")
    wait_until(lambda: not [thread for thread in {*threading.enumerate()} - before if "streamtext" in thread.name])


def test_a_live_scoreboard_goes_stale_when_its_camera_is_lost(tmp_path, mediamtx):
    (layout := tmp_path / "gym.toml").write_text(LAYOUT.to_toml())
    with streamtext.scoreboard(mediamtx.url("open"), layout=layout) as states:
        with mediamtx.publishing(write_clip(tmp_path / "a.mp4", [draw(TIP_OFF)] * 9, RATE), "open"):
            assert next(state for state in states if not state.stale).fields == TIP_OFF
        assert next(state for state in states if len(state.stale) == len(TIP_OFF)).fields == TIP_OFF


def test_a_phrase_is_found_with_settings_given_at_once(gate_clip):
    events = streamtext.events(gate_clip, find="gate 13", settings=streamtext.Settings(reader="none"), reader="builtin")
    assert [(event.phrase, event.text) for event in events if event.type == "found"] == [("gate 13", "Gate 13")]


def test_a_job_without_a_reader_is_refused_at_the_call(film):
    with pytest.raises(streamtext.UsageError, match="needs a reader"):
        streamtext.subtitles(film, reader="none")


def test_every_page_of_a_file_is_read(tmp_path):
    first, second = (PIL.Image.fromarray(picture) for picture in captions(("Gate 12", 1), ("Closed", 1)))
    first.save(tmp_path / "a.tif", save_all=True, append_images=[second])
    lines = streamtext.read_image(tmp_path / "a.tif", reader="builtin")
    assert [(line.page, line.text) for line in lines] == [(1, "Gate 12"), (2, "Closed")]
