import cv2
import numpy as np
import pytest

from streamtext.detection.papers.limits import warn_once
from streamtext.detection.papers.mser.features import COLOUR, GEOMETRY, GRADIENT, STROKE, Description, describe
from streamtext.detection.papers.mser.regions import ExtremalRegion, extract
from streamtext.detection.papers.mser.retrieval import counterpart_lines, grouped, with_single_characters
from streamtext.detection.papers.mser.strokes import FRAME, contour, holes, rays, skeleton
from tests.clips import blank, with_text
from tests.detection.regions import characters, row

BAR = np.ones((32, 5), np.uint8)


def framed(mask):
    return np.pad(mask.astype(np.uint8), FRAME)


def described(mask, ground=None):
    """A white region at 10, 10."""
    picture = blank(100, 100, (0, 0, 0)) if ground is None else ground
    height, width = mask.shape
    picture[10 : 10 + height, 10 : 10 + width][mask > 0] = 255
    return describe([ExtremalRegion(np.array([10, 10, 10 + width, 10 + height], np.int32), mask, 255)], picture)


def regions(boxes, colours=None, holes=None, **columns):
    count = len(boxes)
    colours = np.zeros((count, 3)) if colours is None else np.array(colours, float)
    return Description(characters(boxes, **columns), np.zeros((count, 12)), colours, np.array(holes or [0] * count))


def test_both_polarities_are_found_once_and_low_or_faint_regions_are_not():
    luma = np.full((100, 200), 128, np.uint8)
    luma[20:50, 20:30], luma[20:50, 60:70] = 28, 178
    luma[20:25, 100:120], luma[20:50, 150:160] = 0, 124
    found = [region for region in extract(luma) if region.mask.all()]
    assert [(r.box.tolist(), r.contrast) for r in found] == [([20, 20, 30, 50], -100), ([60, 20, 70, 50], 50)]


def test_the_number_of_regions_is_bounded_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr("streamtext.detection.papers.mser.regions.MAX_REGIONS", 100)
    warn_once.cache_clear()
    assert len(extract(np.random.default_rng(0).integers(0, 256, (300, 300), np.uint8))) == 100
    assert "only part of a crowded picture" in caplog.text


@pytest.mark.parametrize(("letter", "count"), [("L", 0), ("O", 1), ("B", 2), ("8", 2)])
def test_holes(letter, count):
    assert holes(framed(with_text(blank(60, 60, (0, 0, 0)), letter, (10, 5), 40)[..., 0] > 127)) == count


@pytest.mark.parametrize("seed", range(5))
def test_a_skeleton_is_thin_and_keeps_pieces_and_holes(seed):
    shape = framed(cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(40, 40)), (0, 0), 2) > 0)
    bones = skeleton(shape)
    assert (bones <= shape).all()
    assert not cv2.erode(bones, np.ones((3, 3), np.uint8)).any()
    assert (holes(bones), cv2.connectedComponents(bones)[0]) == (holes(shape), cv2.connectedComponents(shape)[0])


def test_rays_cross_a_bar_to_the_opposite_gradient():
    shape = framed(BAR)
    points, directions = contour(shape)
    angles, widths, halves = rays(shape, skeleton(shape), points, directions)
    sides = (points[:, 1] >= FRAME + 3) & (points[:, 1] < FRAME + 29)
    assert len(points) == 2 * 32 + 2 * 3
    assert (directions[16, FRAME], directions[16, FRAME + 4]) == (0, np.pi)
    assert {*zip(angles[sides], widths[sides], halves[sides], strict=True)} == {(0, 5, 2)}


def test_features_of_a_bar():
    found = described(BAR)
    features = found.features[0]
    assert features[GEOMETRY] == pytest.approx([5 / 32, 1, 28 / 70, np.log(160 / 70**2)])
    # The 56 points of the sides that are clear of the corners all span 5 pixels and lie 2 from the skeleton.
    assert (features[STROKE] >= 56 / 70).all()
    assert features[GRADIENT] == pytest.approx(0)
    assert features[COLOUR] == pytest.approx(0)
    assert found.colours.tolist() == [[255, 255, 255]]
    assert found.characters.strokes == pytest.approx(5, abs=0.3)


def test_features_do_not_depend_on_size_but_stroke_width_does():
    small, large = described(BAR), described(np.ones((64, 10), np.uint8))
    assert large.features == pytest.approx(small.features)
    assert large.characters.strokes == pytest.approx(2 * small.characters.strokes)


def test_a_triangle_has_no_opposite_edges():
    features = described(np.tri(32, dtype=np.uint8)).features[0]
    assert features[STROKE][0] < 0.5
    assert features[GRADIENT][[0, 2, 3]] == pytest.approx(1 / 3, abs=0.05), "each side has a third of the contour"


def test_colour_variance_on_a_ground_of_two_colours():
    ground = blank(100, 100, (0, 0, 0))
    ground[26:, :, 2] = 255
    # Half of the differences are 255 sqrt(3), and half 255 sqrt(2).
    variance = (255 * (np.sqrt(3) - np.sqrt(2)) / 2) ** 2
    assert described(BAR, ground).features[0, COLOUR] == pytest.approx(np.log1p(variance))


def test_a_region_with_three_holes_is_not_retrieved():
    found = regions(row(3), holes=[0, 2, 3])
    assert with_single_characters(found, np.arange(3) == 0).tolist() == [True, True, False]


def test_retrieval_spreads_from_retrieved_characters_until_one_is_too_far():
    # (4.3.1) allows centres under 40 apart.
    found = regions([*row(3, gap=29), *row(1, left=118)])
    assert with_single_characters(found, np.arange(4) == 0).tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("second", "columns", "joined"),
    [
        ((24, 0, 34, 20), {}, True),
        ((25, 0, 35, 20), {}, False),  # (4.4.1)
        ((12, 20, 22, 40), {}, False),  # (4.4.2)
        ((12, 10, 22, 20), {}, False),  # (4.4.3)
        ((12, 0, 22, 20), {"colours": [(0, 0, 0), (18, 24, 0)]}, False),  # (4.4.4)
        ((12, 0, 22, 20), {"strokes": [2.0, 4.0]}, False),  # (4.4.5)
        ((12, 0, 22, 20), {"planes": [0, 1]}, False),
    ],
)
def test_each_grouping_rule_can_part_two_characters(second, columns, joined):
    assert grouped(regions([(0, 0, 10, 20), second], **columns)).counts.tolist() == [2] * joined


def test_only_dropped_wide_regions_are_counterpart_lines():
    found = regions([(0, 0, 39, 20), (0, 30, 40, 50), (0, 60, 80, 80)])
    assert counterpart_lines(found, np.array([False, False, True])).tolist() == [1]
