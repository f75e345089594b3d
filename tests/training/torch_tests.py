"""Training from the shipped networks. These need PyTorch, so only tests/run-training collects them."""

import random
import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch
from torch import nn

import streamtext
from models.binariser.train import Thresholder
from models.gather.pictures import line_crops
from models.gather.sets import Annotation
from models.locator.network import Published, Pyramid
from models.reader import network
from models.restore import Weights, freeze_statistics, restore
from streamtext.geometry import Box
from streamtext.inference import WEIGHTS, Network
from streamtext.recognition.displays import NOT_A_DISPLAY, NUMERALS, PLANES
from streamtext.recognition.readers import at_height
from tests.lettering import ink_of


def crop_of(text):
    ink = ink_of(text, 28, (38, 400), (8, 2))
    x, _, width, _ = cv2.boundingRect(ink)
    return 255 - ink[:, : x + width + 8]


def as_batch(picture, planes=1):
    return np.repeat(picture.astype(np.float32)[None, None], planes, 1)


def shipped_characters(name):
    return Weights(WEIGHTS / f"{name}.onnx").characters


def tune(*arguments):
    command = [sys.executable, "-m", "models.reader.tune", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(("name", "design", "step"), [("reader", network.quick, 4), ("wide-reader", network.wide, 6)])
def test_a_restored_recognizer_reads_as_its_8_bit_file_does(name, design, step):
    reader = design().eval()
    restore(reader, WEIGHTS / f"{name}.onnx")
    batch = as_batch(at_height(crop_of("Gate 12, quickly"), reader.height, step))
    classes = [0, *(reader.characters.index(character) + 1 for character in shipped_characters(name))]
    restored = reader(torch.from_numpy(batch)).softmax(2)[0, :, classes].detach().numpy()
    assert np.abs(restored - Network(WEIGHTS / f"{name}.onnx")(batch)[0]).max(1).mean() < 0.02


def test_the_other_networks_are_restored_too():
    displays = network.quick(NUMERALS + NOT_A_DISPLAY, len(PLANES), (16, 32, 48, 96, 56))
    locator, binariser, crop = Pyramid(), Thresholder(), cv2.resize(crop_of("12:45"), (96, 32))
    for name, core, whole, batch in [
        ("locator", locator, Published(locator), as_batch(np.pad(crop, 32, "edge"))),
        ("binariser", binariser, binariser, as_batch(crop) / 64 - 2),
        ("displays", displays, nn.Sequential(displays, nn.Softmax(2)), as_batch(crop, len(PLANES)) / 64 - 2),
    ]:
        restore(core, WEIGHTS / f"{name}.onnx")
        restored = whole.eval()(torch.from_numpy(batch)).detach().numpy()
        assert np.abs(restored - Network(WEIGHTS / f"{name}.onnx")(batch)).mean() < 0.02, name


def test_restored_statistics_stay_frozen_through_a_checkpoint():
    reader, resumed, fresh = network.quick(), network.quick(), network.quick()
    restore(reader, WEIGHTS / "reader.onnx")
    resumed.load_state_dict(reader.state_dict())
    for each in (resumed, fresh):
        freeze_statistics(each.train())
    assert not resumed.stem[1].training
    assert fresh.stem[1].training


def test_tuning_teaches_a_new_character_and_models_loads_the_result(tmp_path):
    """Pillow's own font has no diameter sign, so # is labelled as one."""
    rng, rows = random.Random(0), []
    for number in range(40):
        text = f"{rng.randrange(1000)} {rng.choice(['k#', '#', 'M#', 'V', 'mA'])}"
        cv2.imwrite(str(tmp_path / f"{number}.png"), crop_of(text))
        rows.append(f"{number}.png\t{text.replace('#', '⌀')}\n")
    (tmp_path / "labels.tsv").write_text("".join(rows), "utf-8")
    done = tune(tmp_path, "--steps", 100, "--batch", 3, "--rate", 6e-3, "--output", tmp_path / "tuned")
    assert done.returncode == 0, done.stderr

    def read(text, **options):
        return streamtext.read_image(crop_of(text), line=True, reader="builtin", **options)[0].text

    assert read("472 k#") == "472 k#"
    assert read("472 k#", models=tmp_path / "tuned") == "472 k⌀", done.stdout
    assert read("Gate 12", models=tmp_path / "tuned") == "Gate 12"


def test_a_row_without_a_tab_is_named(tmp_path):
    (tmp_path / "labels.tsv").write_text("a.png Gate 12\n")
    done = tune(tmp_path, "--steps", 1, "--output", tmp_path / "tuned")
    assert done.returncode
    assert "row 1: a tab must stand" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_real_line_is_cut_whole_and_never_beside_an_illegible_word():
    words = [(20, 20, "FIRE"), (90, 20, "EXIT"), (20, 80, "KEEP"), (85, 80, None)]
    labels = [Annotation(np.array(Box(x, y, x + 60, y + 20).quad, float), text) for x, y, text in words]
    [(crop, text)] = line_crops(np.zeros((120, 200, 3), np.uint8), labels, tight=True)
    assert text == "FIRE EXIT"
    assert crop.shape[1] > 140


def test_a_favoured_character_has_its_odds_multiplied():
    reader, strips = network.quick().eval(), torch.rand(1, 1, 32, 64)
    before = reader(strips)
    reader.favour(" ", 3)
    gains = (reader(strips) - before).exp()[0, 0].tolist()
    assert gains == pytest.approx([3 if c == " " else 1 for c in ["", *reader.characters]], rel=1e-4)
