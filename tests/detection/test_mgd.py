import tracemalloc

import numpy as np
import pytest

from streamtext.detection.gradient import maximum_gradient_difference
from streamtext.detection.papers.mgd import MgdDetector
from streamtext.detection.papers.mgd.candidates import bands, recovered, runs, split
from streamtext.detection.papers.mgd.integration import detection, integrate
from streamtext.detection.papers.mgd.layers import cluster_levels, layer_image
from streamtext.detection.papers.mgd.letters import LetterRow, bounds, fitted
from streamtext.frame import Frame
from streamtext.geometry import Box
from tests.lettering import plain, write
from tests.scenes import foliage

DETECTOR = MgdDetector()


def detect(picture):
    return DETECTOR.detect(Frame.from_array(picture))


def agree(one, other):
    return one.clipped(other).area > 0.6 * Box.around([one, other]).area


def row(lefts, top=0, height=10):
    letters = np.array([(left, top, left + 6, top + height) for left in lefts], float)
    return LetterRow(bounds(letters), letters, ())


def test_mgd_of_one_stroke():
    luma = np.zeros((1, 60), np.uint8)
    luma[0, 30:34] = 100  # g is 100 at x = 29 and -100 at x = 33; the map holds half the difference
    assert maximum_gradient_difference(luma)[0].tolist() == [0] * 19 + [50] * 4 + [100] * 17 + [50] * 4 + [0] * 16


def test_clusters_are_a_fixed_point_of_k_means_on_the_pixels():
    mgd = np.random.default_rng(0).exponential(30, (80, 80)).clip(0, 255).astype(np.uint8)
    labels = cluster_levels(mgd)[mgd]
    means = np.array([mgd[labels == cluster].mean() for cluster in range(4)])
    assert np.all(np.diff(means) > 0)
    assert np.array_equal(np.abs(mgd[..., None] - means).argmin(2), labels)


@pytest.mark.parametrize(("height", "width", "stays"), [(3, 7, True), (2, 30, False), (15, 6, False)])
def test_opening_drops_what_is_under_three_by_seven(height, width, stays):
    mgd = np.pad(np.full((height, width), 9, np.uint8), 5)
    assert layer_image(mgd, np.arange(256) == 9).any() == stays


def test_rows_part_at_a_deep_valley_only():
    assert list(bands(np.array([1, *[10] * 6, 4, *[9] * 5, 2]))) == [(1, 7), (8, 13)]
    assert list(bands(np.array([1, *[10] * 6, 6, *[9] * 5, 2]))) == [(1, 13)]


def test_runs_bridge_small_gaps():
    assert runs(np.array([0, 1, 0, 1, 0, 0, 0, 1], bool), gap=2) == [(1, 4), (7, 8)]
    assert runs(np.zeros(5, bool), gap=2) == []


def test_two_lines_and_a_column_are_split():
    edges = np.zeros((30, 120), np.uint8)
    edges[2:12, 0:41:4] = edges[2:12, 70:111:4] = edges[16:28, 0:61:4] = 1
    assert list(split(edges)) == [Box(0, 2, 41, 12), Box(70, 2, 111, 12), Box(0, 16, 61, 28)]


def test_recovery_stops_at_a_third_or_an_empty_row():
    edges = np.zeros((40, 30), np.uint8)
    edges[0:21, 5] = edges[22:30, 5] = 1
    assert recovered(Box(0, 10, 30, 19), edges) == Box(1, 7, 30, 21)


@pytest.mark.parametrize(("ground", "colour"), [(230, 20), (20, 230)])
def test_a_poor_box_is_fitted_to_its_letters(ground, colour):
    picture = plain(200, 60, ground)
    box = write(picture, "Highway", (40, 15), 24, colour)
    (found,) = fitted(picture[..., 0].copy(), box.grown(-15, -3))
    assert np.abs(np.subtract(found.box, box)).max() <= 2


def test_integration_joins_pieces_and_drops_a_box_over_two_lines():
    rows = [row([0, 8, 16]), row([16, 24, 32]), row([0, 8, 16], top=14), row([0, 8], height=24), row([90, 98])]
    lines = integrate(rows, np.array([1.5, 1.0, 0.9, 0.5, -0.1]))
    assert [(line.box, len(line.letters)) for line in lines] == [(Box(0, 0, 38, 10), 5), (Box(0, 14, 22, 24), 3)]


def test_words_part_at_the_wide_gap():
    (line,) = integrate([row([10, 18, 26, 38, 46], top=5)], np.array([1.0]))
    words = detection(line, Box(0, 0, 99, 99)).words
    assert np.allclose(words, [Box(10, 5, 32, 15).grown(1.3, 1.3), Box(38, 5, 52, 15).grown(1.3, 1.3)])


@pytest.mark.parametrize("size", [12, 24, 60, 130])
@pytest.mark.parametrize(("ground", "colour"), [(240, 10), (30, 220)])
def test_finds_a_line_of_any_size_and_polarity(size, ground, colour):
    picture = plain(9 * size, 3 * size, ground)
    box = write(picture, "Platform change", (size, size), size, colour)
    (found,) = detect(picture)
    assert agree(found.quad.box, box)
    assert 0.5 < found.score <= 1


def test_gives_a_box_for_each_word():
    picture = plain(300, 60, 240)
    first = write(picture, "NEXT", (20, 15), 24, 10)
    second = write(picture, "TRAIN", (first.x1 + 7, 15), 24, 10)
    (found,) = detect(picture)
    assert all(agree(word, box) for word, box in zip(found.words, (first, second), strict=True))


def test_finds_faint_text_beside_strong_text():
    picture = plain(320, 120, 250)
    boxes = write(picture, "Strong headline", (20, 15), 26, 0), write(picture, "a faint footnote", (20, 75), 18, 170)
    assert all(agree(found.quad.box, box) for found, box in zip(detect(picture), boxes, strict=True))


def test_finds_a_caption_in_a_band_cut_close_around_it():
    picture = foliage() // 2
    box = write(picture, "Mind the closing doors", (150, 300), 28, 255)
    band = Box(0, box.y0 - 3, 640, box.y1 + 3)
    (found,) = DETECTOR.detect(Frame.from_array(picture).cropped(band))
    assert agree(found.moved(0, band.y0).quad.box, box)


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 1), (6, 40), (720, 1280)])
def test_blank_and_noise_hold_no_text(shape):
    assert detect(np.full(shape, 128, np.uint8)) == []
    assert detect(np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)) == []


def test_8k_takes_bounded_memory_and_keeps_its_coordinates():
    sign = plain(1500, 400, 255)
    box = write(sign, "Departures", (150, 80), 200, 0).moved(4000, 3000)
    luma = np.random.default_rng(0).integers(0, 256, (4320, 7680), dtype=np.uint8)
    luma[3000:3400, 4000:5500] = sign[..., 0]
    tracemalloc.start()
    found = DETECTOR.detect(Frame(luma))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [agree(line.quad.box, box) for line in found] == [True]
    assert peak < 100e6


def test_boxes_stay_inside_any_picture():
    random, lines = np.random.default_rng(1), 0
    for seed in range(20):
        picture = foliage(*random.integers(20, 240, 2).tolist(), seed) // 2
        write(picture, "Edge of the picture", random.integers(-10, 20, 2).tolist(), int(random.integers(9, 40)), 255)
        for found in detect(picture):
            lines += 1
            assert all(word.area and word.clipped(Box.of(picture)) == word for word in found.words)
    assert lines >= 10


@pytest.mark.parametrize("size", [(1, 1), (200, 60)])
def test_explain_draws_every_stage(size):
    picture = plain(*size, 255)
    write(picture, "Way out", (20, 15), 24, 0)
    stages = DETECTOR.explain(Frame.from_array(picture))
    assert list(stages) == ["mgd", "clusters", *(f"layer-{n}" for n in range(1, 7)), "candidates", "verified", "lines"]
    assert all(stage.shape == picture.shape and stage.dtype == np.uint8 for stage in stages.values())
