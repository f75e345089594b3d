"""Over random pairs of signs that share lines, no utterance is a proper part of its sign."""

import random
from itertools import count

import numpy as np
import pytest

from streamtext import Box, Event, Frame, Pipeline, Result, Track
from streamtext.geometry import straightened
from streamtext.jobs.speech.narrator import Narrator
from streamtext.recognition.view import MARGINS
from tests.clips import blank, text_box, with_text
from tests.signs import RATE, WAYS, Film, is_proper_part, pair

WALL = blank(400, 300)
SIZE, PITCH = 28, 38


def tardy_results(pick, rows, ids, start):
    """A tracker at its worst. Each line stays tentative for long, and is lost for a while and found under a new id."""
    rise, pace = pick.choice([(0, 1), (-210, 8), (210, 8), (-210, 3)])
    lateness = [pick.uniform(0, 0.8) for _ in rows]
    lost = [(at := pick.uniform(0, 4), at + pick.choice([0, 0.3, 0.8])) for _ in rows]
    tracked, shown_at = {}, {}
    for step in range(abs(rise) // pace + 4 * RATE):
        time, top = step / RATE, 90 + np.sign(rise) * max(abs(rise) - pace * step, 0)
        places = [(70, top + PITCH * number) for number in range(len(rows))]
        if pace * (step - 1) <= abs(rise):
            picture = WALL
            for row, place in zip(rows, places, strict=True):
                picture = with_text(picture, row, place, SIZE)
        tracks, events, tentative = [], [], []
        for number, (row, place) in enumerate(zip(rows, places, strict=True)):
            box = Box(*text_box(row, place, SIZE)).grown(2, 2)
            age = time - shown_at.setdefault(number, time) if box.clipped(Box.of(WALL)) == box else -1
            if age < lateness[number] or lost[number][0] < age < lost[number][1]:
                if tracked.pop(number, None) is None and age < lateness[number] and box.clipped(Box.of(WALL)).area:
                    crop = straightened(picture, box.quad.padded(*MARGINS))
                    unsure = {"text": None, "confidence": 0, "state": "tentative", "clipped": age < 0}
                    tentative.append(Track(quad=box.quad, id=0, start=start + time, crop=crop, mask=crop, **unsure))
                continue
            fields = {"quad": box.quad, "text": row, "confidence": 0.99, "moving": bool(rise)}
            if number not in tracked:
                crop = straightened(picture, box.quad.padded(*MARGINS))
                tracked[number] = {"id": next(ids), "start": start + time, "crop": crop, "mask": crop}
                events.append(Event(type="appeared", source="", time=start + time, **fields, **tracked[number]))
            tracks.append(Track(**fields, **tracked[number]))
        yield Result(Frame.from_array(picture, start + time), tuple(tracks), tuple(events), tentative=tuple(tentative))


@pytest.mark.parametrize("seed", range(25))
def test_each_sign_is_said_once_and_whole_however_its_lines_are_reported(seed):
    pick, ids, time = random.Random(seed), count(1), 0.0
    narrator = Narrator(guidance=False)
    for rows in pair(pick):
        said, busy_until = [], time + pick.choice([0, 0, 2])
        for result in tardy_results(pick, rows, ids, time):
            narrator.observe(result)
            time = result.frame.time
            said += (utterance.text for utterance in iter(narrator.next, None)) if time >= busy_until else ()
        assert said == [" ".join(rows)]
        for time in time + np.array([0.1, 1.2, 1.3]):  # noqa: B020
            narrator.observe(Result(Frame.from_array(WALL, time), (), ()))
        time += pick.choice([0.1, 42])


@pytest.mark.parametrize(
    "seed", [*range(len(WAYS)), 8062, 9061, 14174, 15025], ids=[*WAYS, "freed", "retyped", "shortened", "moved up"]
)
def test_a_filmed_sign_is_said_and_no_part_of_it(seed):
    pipeline, narrator, said = Pipeline(reader="builtin"), Narrator(guidance=False), []
    for index, (picture, rows) in enumerate(Film(seed)):
        narrator.observe(pipeline.process(picture, index / RATE))
        said += ((utterance.text, rows) for utterance in iter(narrator.next, None))
    assert {rows for _, rows in said} == set(Film(seed).signs)
    assert not [text for text, rows in said if is_proper_part(text, rows)]
