"""From lines' events to cues, without pictures."""

import random

import numpy as np

from streamtext.event import Event, Result
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.subtitles.capture import Capture

LUMA = np.zeros((720, 1280), np.uint8)


def captured(lines, *, live=False, confidence=1):
    """`lines` are `(text, start, end, top)`, centred."""
    events = []
    for number, (text, start, end, top) in enumerate(lines):
        quad = Box(640 - 8 * len(text), top, 640 + 8 * len(text), top + 32).quad
        line = {"id": number, "text": text, "start": start, "quad": quad, "crop": LUMA, "mask": LUMA}
        line["confidence"] = confidence
        events += [
            Event(type=kind, time=time, source="", **line) for kind, time in (("appeared", start), ("ended", end))
        ]
    capture, cues = Capture(), []
    capture.add(Result(Frame(LUMA, 0), (), ()))
    for event in sorted(events, key=lambda event: event.time):
        capture.add(Result(Frame(LUMA, event.time), (), (event,)))
        cues += capture.take_cues(final=False) if live else []
    return [(cue.text, cue.start, cue.end) for cue in cues + capture.take_cues(final=True)]


def test_a_film_of_several_hours_loses_no_cue():
    chance, lines, time = random.Random(0), [], 1.0
    while time < 4 * 3600:
        text = "".join(chance.choices("abcdefghij klmnop", k=chance.randint(2, 40))).strip() or "x"
        lines.append((text, time, time := time + chance.uniform(1.1, 6), 650))
        time += chance.choice([0, 0.1, 2, 9])
    assert captured(lines) == [line[:3] for line in lines]
    assert captured(lines[:400], live=True) == [line[:3] for line in lines[:400]]


def test_two_languages_keep_their_order_whichever_is_found_first():
    assert captured([("Hello", 1, 3, 660), ("你好", 1, 3, 620)]) == [("你好\nHello", 1, 3)]


def test_a_row_that_stays_belongs_to_both_cues():
    lines = [("Take the train to", 1, 5, 610), ("Paris", 1, 3, 650), ("Berlin", 3, 5, 650)]
    assert captured(lines) == [("Take the train to\nParis", 1, 3), ("Take the train to\nBerlin", 3, 5)]


def test_a_centred_watermark_and_a_centred_clock_are_left_out():
    clock = [(f"12:00:{second:02}", second, second + 1, 40) for second in range(1, 30)]
    assert captured([("example.org", 0, 30, 685), ("Hello there", 4, 6, 600), *clock]) == [("Hello there", 4, 6)]


def test_a_doubtful_accent_does_not_split_a_cue_but_a_sure_one_or_another_letter_does():
    lines = [("à Noël", 1, 2, 650), ("à Noel", 2, 3, 650)]
    assert [cue[1:] for cue in captured(lines, confidence=0.7)] == [(1, 3)]
    assert len(captured(lines)) == 2
    assert len(captured([lines[0], ("à Joël", 2, 3, 650)], confidence=0.3)) == 2


def test_one_letter_that_changes_and_changes_back_is_a_slip_but_a_digit_is_not():
    def there_and_back(text, other):
        return captured([(text, 1, 2, 650), (other, 2, 3, 650), (text, 3, 4, 650)])

    assert there_and_back("Come along", "Gome along") == [("Come along", 1, 4)]
    assert len(there_and_back("Gate 12", "Gate 13")) == 3
