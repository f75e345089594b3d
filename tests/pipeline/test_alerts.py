"""Alerts over a scripted core, whose lines come and go as each test says."""

import random
from typing import NamedTuple

import pytest

from streamtext import Box, Event, Frame, Pipeline, Result
from streamtext.layout.phrase import Phrase
from streamtext.pipeline.alerts import Alerts
from tests.clips import blank, with_text

PICTURE = blank(640, 480)


class Shown(NamedTuple):
    """From one frame to another, at ten a second."""

    text: str | None
    row: int
    first: int = 0
    last: int = 30
    replaces: int | None = None
    climb: int = 0
    lingers: int = 0
    """Frames between leaving the view and ending."""


class Script:
    def __init__(self, lines):
        self.lines, self.number = dict(enumerate(lines, 1)), -1

    def each(self, kind, when):
        return tuple(
            Event(
                type=kind,
                id=id_,
                text=line.text,
                replaces=line.replaces,
                moving=bool(line.climb),
                source="a",
                time=self.number / 10,
                start=line.first / 10,
                confidence=0.9,
                quad=Box(100, 30 * line.row, 260, 30 * line.row + 24).moved(0, -line.climb * self.number).quad,
                crop=PICTURE,
                mask=PICTURE,
            )
            for id_, line in self.lines.items()
            if when(line)
        )

    def process(self, frame):
        self.number = now = self.number + 1
        events = self.each("ended", lambda line: line.last + line.lingers == now) + self.each(
            "appeared", lambda line: line.first == now
        )
        return Result(frame, self.each("appeared", lambda line: line.first <= now < line.last), events)

    def finish(self):
        return self.each("ended", lambda line: line.last + line.lingers > self.number)


def found(phrase, *lines):
    alerts = Alerts(Script(lines), [Phrase(phrase)], "a")
    events = [event for n in range(40) for event in alerts.process(Frame.from_array(PICTURE, n / 10)).events]
    events += alerts.finish()
    for id_ in range(1, len(lines) + 1):
        life = [event.type for event in events if event.id == id_]
        assert (life[0], life[-1]) == ("appeared", "ended")
    return [event.text for event in events if event.type == "found"]


@pytest.mark.parametrize("seed", range(30))
def test_a_sign_is_given_once_and_whole_however_its_lines_come_and_go(seed):
    chance = random.Random(seed)
    rows = chance.sample(["DO NOT", "KEEP", "LEFT", "EXCEPT BUSES", "AT NIGHT"], chance.randint(2, 4))
    end, lingers = chance.choice([5, 20, 38]), chance.choice([0, 10])
    lines = [
        Shown(text, 3 + at, chance.randint(0, 4), end + chance.randint(0, 9), lingers=lingers)
        for at, text in enumerate(rows)
    ]
    phrase = " ".join(rows[(at := chance.randrange(len(rows))) : at + 2]).lower()
    assert found(phrase, *lines) == [" ".join(rows)]


def test_each_appearance_counts_and_two_signs_are_not_one():
    assert found("exit", Shown("EXIT", 2, 0, 10), Shown("EXIT", 2, 20, 22), Shown("NO EXIT", 9)) == [
        "EXIT",
        "NO EXIT",
        "EXIT",
    ]
    assert found("fire exit", Shown("FIRE", 2), Shown("EXIT", 9)) == []


def test_on_a_board_only_a_new_row_with_the_phrase_is_news():
    rows = Shown("Oslo delayed", 2), Shown("Rome 9:10", 3, 0, 10), Shown("Rome 9:20", 3, 10, 20, 2)
    assert found("delayed", *rows, Shown("Rome delayed", 3, 20, 30, 3)) == [
        "Oslo delayed Rome 9:10",
        "Oslo delayed Rome delayed",
    ]


def test_a_line_that_is_typed_out_is_given_when_it_stands():
    lines = Shown("Fire", 2, 0, 3), Shown("Fire drill", 2, 3, 6, 1), Shown("Fire drill over", 2, 6, 30, 2)
    assert found("fire", *lines) == ["Fire drill over"]


def test_a_sign_that_slides_into_the_picture_is_waited_for():
    assert found("parking", Shown("PARKING", 15, climb=1), Shown("PROHIBITED", 16, 18, climb=1)) == [
        "PARKING PROHIBITED"
    ]


def test_a_line_that_was_not_read_is_owned_up_to():
    assert found("enter", Shown(None, 2), Shown("ENTER", 3)) == ["[unread] ENTER"]
    assert found("unread", Shown(None, 2)) == []


def test_a_sign_that_has_left_is_no_part_of_the_next():
    assert found("enter", Shown("DO NOT", 2, 0, 10, lingers=10), Shown("ENTER", 3, 10)) == ["ENTER"]


def test_a_ticker_gives_an_alert_each_time_that_it_brings_the_phrase():
    text = "Fireworks banned - no fire at the harbour - markets close higher, rain on Monday and Tuesday - fire drill"
    strip, alerts = (
        with_text(blank(2000, 90), text, (300, 30), 24),
        Alerts(Pipeline(reader="builtin"), [Phrase("fire")], "a"),
    )
    frames = (Frame.from_array(strip[:, x : x + 400], x / 150) for x in range(0, 1600, 6))
    first, second = (event for frame in frames for event in alerts.process(frame).events if event.type == "found")
    assert "no fire at" in first.text and "drill" not in first.text and "fire drill" in second.text
