"""What `mser` and `ccswt` both promise."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np
import pytest

from streamtext.detection import create_detector
from streamtext.detection.papers.limits import warn_once
from streamtext.errors import ModelError
from streamtext.frame import Frame
from streamtext.geometry import Box, resized
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage

TEXT, AT = "Harbour Road", (40, 70)
SIGN, INK = with_text(blank(400, 180), TEXT, AT, 40), Box(*text_box(TEXT, AT, 40))


@pytest.fixture(scope="module", params=["mser", "ccswt"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def detector(name):
    return create_detector(name)


def assert_is_the_sign(lines, ink=INK):
    [line] = lines
    assert list(line.quad.box) == pytest.approx(list(ink), abs=0.35 * ink.height)
    assert len(line.words) == 2
    assert 0.5 < line.score <= 1


@pytest.mark.parametrize(
    "picture",
    [SIGN, ~SIGN, SIGN[..., 0], with_text(foliage(400, 180) // 2, TEXT, AT, 40, outline=2)],
    ids=["bright", "dark", "grey", "outlined"],
)
def test_finds_a_line_and_its_words(detector, picture):
    assert_is_the_sign(detector.detect(Frame.from_array(picture)))


def test_boxes_are_in_the_pixels_of_a_picture_that_was_shrunk(detector, caplog):
    warn_once.cache_clear()
    lines = detector.detect(Frame.from_array(resized(SIGN, 2400, 1080)))
    assert_is_the_sign(lines, INK.scaled(6))
    assert "may miss their small text" in caplog.text


def test_all_of_a_dense_page_is_found(detector):
    page, row = (
        blank(900, 800, (240, 240, 240)),
        "Harbour Road market opens before the ferry leaves and closes after dark",
    )
    for y in range(10, 770, 32):
        page = with_text(page, row, (10, y), 24, (20, 20, 20))
    found = sum(line.quad.length for line in detector.detect(Frame.from_array(page)))
    assert found > 0.9 * 24 * Box(*text_box(row, size=24)).width


def test_boxes_stay_inside_a_narrow_band(detector):
    band = Frame.from_array(SIGN).cropped(Box(10, INK.y0 - 2, 390, INK.y1 + 2))
    [line] = lines = detector.detect(band)
    assert_is_the_sign(lines, INK.moved(-10, 2 - INK.y0))
    assert line.quad.box.clipped(band.box) == line.quad.box


def test_threads_may_share_a_detector(detector):
    frame = Frame.from_array(with_text(foliage(400, 180), TEXT, AT, 40, outline=2))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(detector.detect, [frame] * 3)) == [detector.detect(frame)] * 3


@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (1, 3000), (3000, 1), (9, 9), (240, 320)])
@pytest.mark.parametrize("brightest", [0, 255], ids=["blank", "noise"])
def test_blank_tiny_and_noisy_pictures_hold_no_text(detector, shape, brightest):
    frame = Frame.from_array(np.random.default_rng(0).integers(0, brightest, (*shape, 3), np.uint8, endpoint=True))
    assert detector.detect(frame) == []
    assert all(picture.size for picture in detector.explain(frame).values())


def test_8k_noise_takes_bounded_memory(detector):
    coarse = np.random.default_rng(0).integers(0, 256, (540, 960, 3), np.uint8)  # coarse enough to survive shrinking
    frame = Frame.from_array(coarse.repeat(8, 0).repeat(8, 1))
    detector.detect(Frame.from_array(SIGN))  # so that compiling is not counted
    tracemalloc.start()
    try:
        lines, peak = detector.detect(frame), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(lines) < 5
    assert peak < 150e6


def test_explain_draws_each_stage(name, detector):
    stages = detector.explain(Frame.from_array(SIGN))
    expected = {
        "mser": ["dark-regions", "bright-regions", "verified", "lines"],
        "ccswt": ["colours", "stroke-widths", "cut", "lines"],
    }
    assert list(stages) == expected[name]
    assert all(picture.dtype == np.uint8 and picture.shape[2] == 3 and picture.std() for picture in stages.values())


def test_missing_weights_are_named(detector, tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        type(detector)(tmp_path)


def test_the_recipe_gives_weights_that_work(name, detector, tmp_path):
    def picture(seed):
        drawn, boxes = foliage(320, 200, seed), []
        for line, word in enumerate(["Station", "MUSEUM", "Bridge"]):
            at, size = (20 + 9 * seed, 10 + 60 * line), 28 + 2 * seed
            drawn = with_text(drawn, word, at, size, (255 * (seed % 2),) * 3)
            boxes.append(Box(*text_box(word, at, size)))
        return Frame.from_array(drawn), boxes

    import_module(f"models.{name}.train").train(map(picture, range(6)), tmp_path)
    frame, words = picture(7)
    found = [line.quad.box for line in type(detector)(tmp_path).detect(frame)]
    assert all(any(word.clipped(box).area > 0.7 * word.area for box in found) for word in words)
