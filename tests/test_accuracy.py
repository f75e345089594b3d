"""Accuracy on a few clips from the benchmarks' generators, with the built-in recognizers.

The limits lie about a tenth below the usual scores, to leave room for a retrained model. A failure prints each error.
"""

from collections import Counter

import cv2
import numpy as np
import pytest

from benchmarks.captions import speech
from benchmarks.captions.__main__ import scored as scored_captions
from benchmarks.captions.clip import Clip
from benchmarks.filming import filmed
from benchmarks.scenes import world
from benchmarks.scenes.__main__ import scored as scored_scene
from benchmarks.scenes.camera import Shot
from benchmarks.scenes.score import summary
from models.clips import Labels
from streamtext import Pipeline
from tests.docs.pages import ROOT

FONTS = ROOT / "streamtext/outputs/fonts"
CAPTION_SEEDS = (14, 22, 25, 27, 42)  # short clips: one word at a time, bilingual, film and phrases
SCENE_SEEDS = (2, 18, 21, 28)  # changing screens and a caption, under a still, panning or shaking camera


@pytest.fixture(autouse=True)
def bundled_fonts(monkeypatch):
    """The generators draw with the package's own fonts, so the clips do not depend on what is installed."""
    european, ideographs = [str(FONTS / "european.ttf")], [str(FONTS / "ideographs.ttf")]
    monkeypatch.setattr(world, "FONTS", european)
    for script, fonts in {"latin": european, "cyrillic": european, "han": ideographs}.items():
        monkeypatch.setitem(speech.FONTS, script, fonts)


@pytest.fixture
def backgrounds(tmp_path):
    """A folder for the generators, with coloured noise at several scales in place of photographs."""
    random = np.random.default_rng(0)
    for folder in ("photos", "scene"):
        (tmp_path / folder).mkdir()
        for number in range(2):
            octaves = [cv2.resize(random.normal(0, 25, (side, side, 3)), (640, 480)) for side in (4, 16, 64)]
            picture = np.clip(120 + sum(octaves), 0, 255).astype(np.uint8)
            cv2.imwrite(tmp_path / folder / f"{number}.jpg", picture)
    return tmp_path


def test_subtitles_are_exact_and_on_time(backgrounds, tmp_path):
    counts = Counter()
    for seed in CAPTION_SEEDS:
        video = filmed(seed, tmp_path, lambda seed: Clip(seed, backgrounds))
        score = scored_captions(video, Labels(video), "builtin")
        print(Labels(video).name, *score.faults, sep="\n    ")
        counts += score.counts
    assert counts["exact"] >= 0.72 * counts["cues"] > 0
    assert counts["on_time"] >= 0.7 * counts["cues"]
    assert counts["extra"] <= 3


def test_scene_text_is_read_and_keeps_its_id(backgrounds, tmp_path):
    counts = Counter()
    for seed in SCENE_SEEDS:
        video = filmed(seed, tmp_path, lambda seed: Shot(seed, backgrounds))
        score = scored_scene(video, Pipeline(reader="builtin"))
        print(Labels(video).name, *score.faults, sep="\n    ")
        counts += score.counts
    figures = summary(counts)
    print(figures)
    assert figures["read_f"] >= 0.85
    assert figures["idf1"] >= 0.83
    assert figures["switches"] + figures["false_changes"] <= 6
    assert figures["missed_changes"] <= figures["changes"] / 2
