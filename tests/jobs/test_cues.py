"""From rows to cues, without pictures."""

import random

import cv2
import numpy as np
import pytest

from streamtext.geometry import Box
from streamtext.jobs.subtitles.collector import Collector
from streamtext.jobs.subtitles.font import Lettering
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.row import Row


def row(text, start, end, top, centre=640, height=32, **others):
    half = height * len(text or "unread") / 4
    return Row(text, 1.0, Placement(centre - half, centre + half, top + height / 2, height), start, end, **others)


def captured(lines):
    """`lines` are rows, or `(text, start, end, top)` for centred ones."""
    collector = Collector()
    collector.picture = Box(0, 0, 1280, 720)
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
    watermark = row("example.org", 0, 30, 685, switched_on=False, switched_off=False)
    assert captured([watermark, ("Hello there", 4, 6, 600), *clock]) == [("Hello there", 4, 6)]


def test_a_doubtful_letter_is_the_one_that_it_looks_like_elsewhere_in_the_film():
    def lettered(shown, read, start, **others):
        pixels = np.full((30, 20 * len(shown)), 40, np.uint8)
        for at, letter in enumerate(shown):
            cv2.putText(pixels, letter, (20 * at + 3, 23), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 2)
        lettering = Lettering(pixels, 0, 24, read, [20 * at + 10 for at in range(len(shown))])
        return row(read, start, start + 1, 650, lettering=lettering, **others)

    def last_of(shown):
        doubt = lettered(shown, "cat", 5, rivals=(("oat", -0.3),))
        return captured([lettered("once", "once", 1), lettered("echo", "echo", 3), doubt])[-1][0]

    assert (last_of("oat"), last_of("cat")) == ("oat", "cat")


def test_a_film_keeps_to_the_arabic_or_the_persian_letters():
    def last_of(*texts):
        return captured([(text, 2 * n, 2 * n + 1, 650) for n, text in enumerate(texts)])[-1][0]

    assert last_of("إلى المدينة", "كيف حالك", "هي في المدرسة", "سامي و لیلی") == "سامي و ليلى"
    assert last_of("چه کسی گفت", "پدر یک کار", "چرا گریه", "آن كتاب") == "آن کتاب"


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("II ne sait pas I'anglais.", "Il ne sait pas l'anglais."),
        ("- lls arrivent.", "- Ils arrivent."),
        *((text, text) for text in ("II wojna światowa.", "II edición del premio.", "II is the best part.")),
        ("II treno è partito.", "Il treno è partito."),
        ("Henry II said I'm late, and I'll go.", "Henry II said I'm late, and I'll go."),
    ],
)
def test_capital_i_and_small_l_are_told_by_their_place(read, meant):
    assert captured([(read, 1, 2, 650)]) == [(meant, 1, 2)]


def test_the_film_tells_the_language_of_a_row_too_short_to_tell_its_own():
    def last_of(first):
        return captured([(first, 1, 2, 650), ("II a ri.", 3, 4, 650)])[-1][0]

    assert last_of("Nous avons toujours quelque chose pour vous.") == "Il a ri."
    assert last_of("Zawsze mamy dla ciebie coś dobrego.") == "II a ri."


def test_a_row_whose_reading_wavered_is_one_cue():
    assert captured([("Sing along", 1, 2, 650), ("Sing along", 2, 3, 650)]) == [("Sing along", 1, 3)]
