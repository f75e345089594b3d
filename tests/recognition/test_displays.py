import numpy as np
import pytest
from PIL import Image as Pillow

from streamtext import Pipeline, read_image
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_recognizer
from streamtext.recognition.displays import DisplayReader, is_numeric, shows_display
from streamtext.settings import Settings
from tests.boards import Design, draw, lamps
from tests.clips import blank, text_box, with_text

NUMBERS = Settings(reader="builtin", charset="0123456789.:")
WITHOUT_IT = Settings(reader="builtin", charset="0123456789.:€")


def read(strip, settings=NUMBERS):
    recognizer = create_recognizer(settings)
    return recognizer.refine(recognizer.read_crop(strip, Box.of(strip).quad)).reading


def worn_meter(text, seed):
    """Its segments darken green alone, under dust whose specks are as strong as they are."""
    ink = lamps(Design(unlit=0, slant=0.1), text, 6, 270, 72)
    dust = np.random.default_rng(seed).normal(0, 8, (18, 45)).repeat(4, 0).repeat(6, 1)
    return ((110, 120, 110) + dust[..., None] - ink[..., None] * (0, 22, 0)).astype(np.uint8)


def printed(text):
    return with_text(blank(480, 120), text)[Box(*text_box(text)).grown(8, 4).slices]


def test_most_meters_whose_digits_differ_only_in_colour_are_read():
    values = np.random.default_rng(0).uniform(0, 30_000, 20)
    texts = [f"{value:07.1f}" if index % 2 else f"{value:06.0f}" for index, value in enumerate(values)]
    meters = {text: worn_meter(text, seed) for seed, text in enumerate(texts)}
    assert sum(read(meter).text == text for text, meter in meters.items()) >= 12
    assert sum(read(meter, WITHOUT_IT).text == text for text, meter in meters.items()) < 6


@pytest.mark.parametrize("text", ["2047", "12:35", "98.6", "7", "Gate B", "SOLO BOSS"])
def test_print_is_left_to_the_other_readers(text):
    assert not shows_display(DisplayReader().read(printed(text)))
    assert read(printed(text)) == read(printed(text), WITHOUT_IT)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900, 3), (400, 2, 3), (32, 100)])
def test_an_empty_strip_of_any_shape_holds_no_number(shape):
    assert not read(np.full(shape, 90, np.uint8)).text


def test_a_display_is_read_in_video():
    pipeline, picture = Pipeline(NUMBERS), draw({"clock": "12:47"}, Design(unlit=0))
    events = [event for index in range(20) for event in pipeline.process(picture, time=index / 25).events]
    assert "12:47" in [event.text for event in events]


def test_only_a_charset_of_numerals_calls_for_it():
    assert is_numeric("0123456789.") and is_numeric("01,-")
    assert not any(map(is_numeric, [None, "", "0123456789ABC", "0123456789%"]))


@pytest.mark.parametrize("angle", [-26, 26])
def test_a_crop_whose_number_runs_from_corner_to_corner_is_read(angle):
    crops = {text: Pillow.fromarray(printed(text)) for text in ("118", "72", "36.5", "104")}
    turned = {
        text: np.array(crop.rotate(angle, Pillow.BICUBIC, True, fillcolor=(60, 40, 30))) for text, crop in crops.items()
    }
    for text, crop in turned.items():
        assert [line.text for line in read_image(crop, line=True, reader="builtin", charset="0123456789.")] == [text]
