"""From rows to cues, without pictures."""

import random

from streamtext.jobs.subtitles.collector import Collector
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row


def row(text, start, end, top, centre=640, height=32, **others):
    half = height * len(text or "unread") / 4
    return Row(text, 1.0, Placement(centre - half, centre + half, top + height / 2, height), start, end, **others)


def captured(lines):
    """`lines` are rows, or `(text, start, end, top)` for centred ones."""
    collector = Collector()
    collector.add(line if isinstance(line, Row) else row(*line) for line in lines)
    return [(cue.text, cue.start, cue.end) for cue in collector.take_cues()]


def test_a_film_of_several_hours_loses_no_cue():
    chance, lines, time = random.Random(0), [], 1.0
    while time < 4 * 3600:
        text = "".join(chance.choices("abcdefghij klmnop", k=chance.randint(2, 40))).strip() or "x"
        lines.append((text, time, time := time + chance.uniform(1.1, 6), 650))
        time += chance.choice([0, 0.1, 2, 9])
    assert captured(lines) == [line[:3] for line in lines]


def test_a_doubtful_name_is_spelt_as_elsewhere_in_the_film_unless_the_pixels_object():
    def last_of(log_ratio):
        doubt = row("Ask Torn", 9, 10, 650, rivals=(("Ask Tom", log_ratio), ("Ask Tern", -0.1)))
        return captured([("Tom is here", 1, 2, 650), ("Where, Tom?", 3, 4, 650), doubt])[-1][0]

    assert (last_of(-1), last_of(-6)) == ("Ask Tom", "Ask Torn")


def test_a_name_caption_that_stays_while_cues_change_is_left_out():
    lines = [(text, 2 * n, 2 * n + 2, 650) for n, text in enumerate(["Good day", "Who are you?", "A friend"])]
    assert captured([*lines, row("JANE DOE", 1, 5, 500, centre=200)]) == [line[:3] for line in lines]
    assert len(captured([*lines, row("Over here!", 7, 8, 300, centre=200)])) == 4


def test_a_cue_that_cannot_be_read_keeps_its_times():
    assert captured([("Hello", 1, 2, 650), (None, 2, 3, 650)]) == [("Hello", 1, 2), ("[unread]", 2, 3)]


def test_two_languages_keep_their_order_whichever_is_found_first():
    assert captured([("Hello", 1, 3, 660), ("你好", 1, 3, 620)]) == [("你好\nHello", 1, 3)]


def test_a_row_that_stays_belongs_to_both_cues():
    lines = [("Take the train to", 1, 5, 610), ("Paris", 1, 3, 650), ("Berlin", 3, 5, 650)]
    assert captured(lines) == [("Take the train to\nParis", 1, 3), ("Take the train to\nBerlin", 3, 5)]


def test_a_centred_watermark_and_a_centred_clock_are_left_out():
    clock = [(f"12:00:{second:02}", second, second + 1, 40) for second in range(1, 30)]
    assert captured([row("example.org", 0, 30, 685, switched=False), ("Hello there", 4, 6, 600), *clock]) == [
        ("Hello there", 4, 6)
    ]
