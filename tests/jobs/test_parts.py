"""A recording that is read in parts."""

import random
import re
import threading
from itertools import islice

import pytest

from streamtext.errors import SourceError, StreamtextError
from streamtext.jobs.subtitles import parts
from streamtext.jobs.subtitles.stream import CueStream
from streamtext.settings import Settings
from streamtext.sources import keyframes, open_source
from tests.clips import blank, intra_refresh, with_text, write_clip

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


def test_a_stop_keeps_what_was_read_and_names_the_time(film, monkeypatch):
    stream, stopped = stream_of(film[0], monkeypatch), threading.Event()
    with pytest.raises(StreamtextError, match=r"stopped at 10\.0 s of .*film\.mp4; what was read is kept$"):
        stream.read_parts(1, lambda time: time > 10 and stopped.set(), stopped)
    cues = in_frames(stream.capture.take_cues(final=True))
    assert cues[:5] == film[1][:5]
    assert len(cues) < 12


@pytest.mark.parametrize("seed", range(3))
def test_parts_that_stop_anywhere_give_each_cue_that_they_saw_once(film, monkeypatch, seed):
    stream, chance, read_part = stream_of(film[0], monkeypatch), random.Random(seed), parts.read_part

    def stopping(part, settings, keep_pictures, _, **options):
        stop = part.start + chance.choice([0, 0.5, 1.5, 2.5, 3.5, 4.5, 99])
        return read_part(part, settings, keep_pictures, lambda time: time < stop, **options)

    monkeypatch.setattr(parts, "read_part", stopping)
    with pytest.raises(StreamtextError, match="stopped at") as error:
        stream.read_parts(1)
    spans = [(0, *re.findall(r"stopped at ([\d.]+)", str(error.value)))]
    spans += re.findall(r"from ([\d.]+) s to ([\d.]+)", str(error.value).replace("the end", "99"))
    seen = [
        cue for cue in film[1] if any(float(a) + 0.1 < cue[1] / 25 < cue[2] / 25 < float(b) - 0.1 for a, b in spans)
    ]
    cues = in_frames(stream.capture.take_cues(final=True))
    assert seen and [cue for cue in cues if cue in seen] == seen


def test_intra_refresh_loses_no_cue_at_the_joins(film, monkeypatch, tmp_path):
    """The wave takes 14 frames to cross this picture, which at 5 a second is longer than the parts overlap."""
    with open_source(film[0]) as source:
        pictures = [frame.bgr for frame in islice(source, film[1][15][2])]
    stream = stream_of(write_clip(tmp_path / "refresh.mp4", pictures, 5, prepare=intra_refresh), monkeypatch)
    assert len(stream.parts) > 4
    assert [(cue.text, round(5 * cue.start), round(5 * cue.end)) for cue in stream] == film[1][:16]


def test_a_file_that_is_cut_short_gives_its_cues_and_then_fails(film, monkeypatch, tmp_path):
    whole, cues = film[0].read_bytes(), []
    (broken := tmp_path / "broken.mp4").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SourceError, match="cut short"):
        cues.extend(stream_of(broken, monkeypatch))
    assert in_frames(cues)[:5] == film[1][:5]
