"""A recording that is read in parts."""

import random
import threading

import pytest

from streamtext.errors import SourceError
from streamtext.jobs.subtitles.stream import CueStream
from streamtext.settings import Settings
from streamtext.sources import keyframes, open_source
from tests.clips import blank, with_text, write_clip

TEXTS = "Good morning", "Gate 12", "Gate 13", "Who is there?", "No."


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Its cues begin and end at all distances from the seams, and one outlasts a part."""
    chance, pictures, cues = random.Random(0), [], []
    for number in range(24):
        pictures += [blank(240, 96)] * chance.choice([0, 3, 10] if number else [5])
        text, count = TEXTS[number % len(TEXTS)], 150 if number == 7 else chance.randint(15, 40)
        cues.append((text, len(pictures), len(pictures) + count))
        pictures += [with_text(blank(240, 96), text, (20, 50), 22)] * count
    return write_clip(tmp_path_factory.mktemp("films") / "film.mp4", pictures, movflags="faststart"), cues


def stream_of(path, monkeypatch):
    monkeypatch.setattr(keyframes, "SHORTEST_PART", 3)
    return CueStream(open_source(path, draft=True), Settings(reader="builtin"))


def in_frames(cues):
    return [(cue.text, round(25 * cue.start), round(25 * cue.end)) for cue in cues]


@pytest.mark.parametrize("cores", [1, 2])
def test_any_number_of_cores_gives_every_cue_once(film, monkeypatch, cores):
    stream, reached = stream_of(film[0], monkeypatch), []
    assert len(stream.parts) > 8
    stream.read_parts(cores, reached.append)
    assert in_frames(stream.capture.take_cues(final=True)) == film[1]
    assert reached


def test_a_stop_keeps_what_was_read(film, monkeypatch):
    stream, stopped = stream_of(film[0], monkeypatch), threading.Event()
    stream.read_parts(1, lambda time: time > 10 and stopped.set(), stopped)
    cues = in_frames(stream.capture.take_cues(final=True))
    assert cues[:5] == film[1][:5]
    assert len(cues) < 12


def test_a_file_that_is_cut_short_gives_its_cues_and_then_fails(film, monkeypatch, tmp_path):
    whole, cues = film[0].read_bytes(), []
    (broken := tmp_path / "broken.mp4").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SourceError, match="cut short"):
        cues.extend(stream_of(broken, monkeypatch))
    assert in_frames(cues)[:5] == film[1][:5]
