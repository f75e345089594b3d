import json

import cv2
import pytest

from tests.lettering import plain, write


@pytest.fixture
def sign(tmp_path):
    """A picture of one word, light on dark, beside its label."""
    picture = plain(200, 50, 40)
    x0, y0, x1, y1 = write(picture, "Departures", (20, 8), 28, 230)
    (tmp_path / "gt_sign.txt").write_text(f'{x0}, {y0}, {x1 - 1}, {y1 - 1}, "Departures"\n')
    cv2.imwrite(str(tmp_path / "sign.png"), picture)
    return tmp_path / "sign.png"


def test_binarise_goes_on_after_a_bad_file(command, sign, tmp_path):
    done = command("binarise", tmp_path / "missing.jpg", sign, "-o", tmp_path / "new/masks")
    assert (done.returncode, done.stderr.count("\n")) == (1, 2)
    assert "missing.jpg" in done.stderr and "1 mask written to" in done.stderr
    mask = cv2.imread(str(tmp_path / "new/masks/sign.png"), cv2.IMREAD_UNCHANGED)
    assert mask.shape == (50, 200)
    assert ((mask == 0) == (cv2.imread(str(sign))[..., 0] > 135)).mean() > 0.97


def test_binarise_will_not_write_over_an_input(command, sign):
    before = sign.read_bytes()
    done = command("binarise", sign, "-o", sign.parent)
    assert (done.returncode, sign.read_bytes()) == (2, before)
    assert "it is an input" in done.stderr


def test_binarise_refuses_two_inputs_with_one_stem(command, sign, tmp_path):
    cv2.imwrite(str(tmp_path / "sign.jpg"), plain(9, 9, 0))
    done = command("binarise", sign, tmp_path / "sign.jpg", "-o", tmp_path / "masks")
    assert (done.returncode, list((tmp_path / "masks").iterdir())) == (2, [])
    assert "another output goes there" in done.stderr


def test_evaluate_counts_a_found_and_a_missed_word(command, sign, tmp_path):
    cv2.imwrite(str(tmp_path / "blank.png"), plain(60, 40, 0))
    (tmp_path / "gt_blank.txt").write_text('5, 5, 50, 20, "unseen"\n')
    figures = json.loads(command("evaluate", tmp_path, "--detector", "mgd", "--json").stdout)
    assert [figures[name] for name in ("pictures", "words", "precision", "recall", "f")] == [2, 2, 1, 0.5, 0.6667]


def test_evaluate_says_what_a_folder_lacks(command, tmp_path):
    done = command("evaluate", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "gt_NAME.txt" in done.stderr
