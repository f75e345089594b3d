import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from PIL import Image

from models.ccswt.ksvd import ksvd
from streamtext.detection.papers.ccswt import field
from streamtext.detection.papers.ccswt.components import components, sample
from streamtext.detection.papers.ccswt.levels import MOST_COLOURS, binary_levels, palette, quantised
from streamtext.detection.papers.ccswt.sparse import ATOMS, SPARSITY, Dictionary, error_rates
from streamtext.detection.papers.ccswt.widths import stroke_width, width_image
from streamtext.detection.papers.grouping import Pairs
from streamtext.detection.papers.svm import WEIGHTS
from tests.clips import blank
from tests.detection.regions import characters, row


def chain(count):
    return Pairs(np.arange(count - 1), np.arange(1, count))


def test_a_small_patch_earns_its_own_colour():
    picture = blank(300, 200, (200, 200, 200))
    picture[:, 200:], picture[50:60, 50:60] = (0, 0, 0), (0, 0, 250)
    colours = palette(picture)
    assert len(colours) == 3
    assert np.array_equal(colours.round()[quantised(picture, colours)], picture)


def test_there_are_from_one_to_the_most_colours():
    assert len(palette(blank())) == 1
    assert len(palette(np.random.default_rng(0).integers(0, 256, (90, 90, 3), np.uint8))) == MOST_COLOURS


def test_each_colour_gives_five_levels():
    classes = np.pad(np.zeros((4, 4), np.uint8), 3, constant_values=1)
    areas = [np.count_nonzero(level) for level in binary_levels(classes, 2)]
    assert areas == [16, 84, 36, 96, 64, 84, 16, 96, 36, 4]


def test_components_need_height_contrast_and_a_neighbour():
    luma = np.zeros((120, 200), np.uint8)
    for boxes, brightness in ((row(2, 5, 5), 200), (row(2, 5, 40), 5), (row(1, 5, 80), 200)):
        for x0, y0, x1, y1 in boxes:
            luma[y0:y1, x0:x1] = brightness
    luma[5:10, 150:154] = luma[5:10, 156:160] = 200
    found = components([(luma > 0).view(np.uint8)], luma, 1).characters
    assert found.boxes.tolist() == [[5, 5, 15, 25], [17, 5, 27, 25]]
    assert (found.areas.tolist(), found.contrasts.tolist()) == ([200, 200], [200, 200])


def test_a_sample_is_the_mask_at_16_by_16():
    letter = np.tri(8, dtype=np.uint8)
    assert np.array_equal(sample(np.pad(letter, 1)).reshape(16, 16), letter.repeat(2, 0).repeat(2, 1))


def test_the_papers_example_of_a_width_image():
    """Runs of 14, 2, 2 and 2 through a pixel give 2, and every corner gives 1."""
    widths = width_image(np.pad(np.ones((2, 14), np.uint8), 1))
    assert widths[1:-1, 1:-1].tolist() == [[1, *[2] * 12, 1]] * 2
    assert stroke_width(widths) == 2


@pytest.mark.parametrize("seed", range(5))
def test_widths_are_the_shortest_of_four_runs(seed):
    mask = np.pad(np.random.default_rng(seed).random((12, 15)) < 0.85, 1).view(np.uint8)

    def reach(y, x, dy, dx):
        return 1 + reach(y + dy, x + dx, dy, dx) if mask[y, x] else 0

    expected = np.zeros(mask.shape)
    for y, x in np.argwhere(mask):
        directions = (0, 1), (1, 1), (1, 0), (1, -1)
        expected[y, x] = min(reach(y, x, dy, dx) + reach(y, x, -dy, -dx) - 1 for dy, dx in directions)
    assert np.array_equal(width_image(mask), expected)


@pytest.mark.parametrize(("ones", "expected"), [(14, 3), (15, 2.7), (50, 2), (51, 0), (89, 0), (90, 1.2)])
def test_the_share_of_width_one_decides_how_the_mean_is_taken(ones, expected):
    assert stroke_width(np.array([[0] + [1] * ones + [3] * (100 - ones)], np.int16)) == pytest.approx(expected)


def test_pursuit_matches_least_squares_step_by_step():
    random = np.random.default_rng(0)
    atoms, signals = random.normal(size=(60, 30)), random.normal(size=(5, 30))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    for signal, restored in zip(signals, Dictionary(atoms).restore(signals), strict=True):
        chosen, fitted = [], 0
        for _ in range(SPARSITY):
            chosen.append(abs(atoms @ (signal - fitted)).argmax())
            fitted = np.linalg.lstsq(atoms[chosen].T, signal)[0] @ atoms[chosen]
        assert restored == pytest.approx(fitted, abs=1e-4)


def test_eight_single_pixel_atoms_restore_eight_pixels():
    samples = (np.arange(256) < np.array([[0], [3], [8], [20]])).view(np.uint8)
    assert Dictionary(np.eye(256)).errors(samples).tolist() == [0, 0, 0, 12]


@pytest.mark.parametrize("name", ["font", "background"])
def test_the_shipped_dictionaries_have_the_papers_size(name):
    atoms = Dictionary.load(WEIGHTS / f"ccswt-{name}.npz").atoms
    assert atoms.shape == (ATOMS, 256)
    assert np.linalg.norm(atoms, axis=1) == pytest.approx(1, abs=1e-2)


def test_error_rates():
    assert error_rates(np.array([10, 60, 10]), np.array([10, 70, 9]), np.full(3, 100)).tolist() == [0.2, 1, 1]


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ([0.05, 0.05, 0.9], field.TEXT),
        ([0.05, 0.05, 0.05, 0.9, 0.9], field.PROBABLE),
        ([0.5, 0.9], field.UNDETERMINED),
        ([0.05, 0.9, 0.9], field.NON_TEXT),
    ],
)
def test_group_classes(rates, expected):
    assert field.group_classes(np.array(rates), np.zeros(len(rates), np.intp)).tolist() == [expected]


def test_link_capacities():
    to_text, to_background = field.terminal_links(np.full(4, 0.2), np.arange(4))
    assert to_text == pytest.approx(np.log(5) * np.array([field.CERTAIN, 3.8, 0.8, 0]))
    assert to_background == pytest.approx(np.log(1.25) * np.array([0, 0.8, 3.5, field.CERTAIN]))
    # d1 = 0.5 - 0.2 and d2 = 0.8 - 0.5, so d = 0.3.
    found = characters(row(2), strokes=[2, 5], areas=[100, 160])
    assert field.neighbour_links(found, chain(2)) == pytest.approx([5.7 * np.exp(-3)])


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_has_the_least_energy_of_all_labellings(seed):
    random = np.random.default_rng(seed)
    to_text, to_background, capacities = random.random(8), random.random(8), random.random(7) / 3

    def energy(is_text):
        return np.where(is_text, to_background, to_text).sum() + capacities[np.diff(is_text)].sum()

    least = min(energy(np.array(labels)) for labels in product([False, True], repeat=8))
    assert energy(field.minimum_cut(to_text, to_background, chain(8), capacities)) == pytest.approx(least)


@pytest.mark.parametrize(("stroke", "kept"), [(2, True), (8, False)])
def test_neighbours_save_a_badly_restored_component_if_its_stroke_is_like_theirs(stroke, kept):
    found = characters(row(3), strokes=[2, stroke, 2])
    assert field.labelled_text(found, np.array([0.2, 1, 0.2]), chain(3)).tolist() == [True, kept, True]


def test_a_missing_pymaxflow_is_one_line(tmp_path):
    Image.fromarray(blank()).save(tmp_path / "a.png")
    program = "import sys; sys.modules['maxflow'] = None; from streamtext.cli import main; main()"
    arguments = ["image", tmp_path / "a.png", "--detector", "ccswt", "--reader", "none"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "pip install PyMaxflow" in line


def test_ksvd_restores_sparse_signals_far_better_than_the_samples_it_starts_from():
    random = np.random.default_rng(0)
    weights = random.normal(size=(600, 40)) * (random.random((600, 40)) < 0.08)
    signals = weights @ random.normal(size=(40, 64))
    before, after = (np.square(Dictionary(ksvd(signals, n, 48)).restore(signals) - signals).mean() for n in (0, 12))
    assert after < before / 10
