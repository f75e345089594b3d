"""What the recipes of the two region detectors share: labels for regions and lines, derived from word boxes."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from models import svm
from models.real import is_held_out
from streamtext.detection.papers.grouping import Characters, Floats, Indices
from streamtext.detection.papers.lines import Lines, padded, regularity
from streamtext.detection.papers.svm import Svm
from streamtext.errors import StreamtextError, UsageError
from streamtext.evaluation.deteval import shares
from streamtext.evaluation.icdar import labelled_pictures
from streamtext.frame import Frame
from streamtext.geometry import Box, Image

TEXT, OTHER, UNCLEAR = 1, 0, -1
Labelled = tuple[Frame, list[Box]]


def load(path: Path) -> Frame:
    return Frame.from_array(np.array(Pillow.open(path).convert("RGB"))[..., ::-1])


def labelled(folder: Path, wanted: Callable[[Path], bool] = lambda _: True) -> Iterator[Labelled]:
    pictures = {path: words for path, words in labelled_pictures(folder).items() if wanted(path)}
    if not pictures:
        raise UsageError(f"too few pictures in {folder} have a gt_<name>.txt file beside them")
    for path, words in pictures.items():
        yield load(path), [word.box for word in words]


def is_bright(luma: Image, word: Box) -> bool:
    """Whether the text is brighter than its ground, which is taken to hold most of the box's border."""
    pixels = luma[word.grown(2, 2).slices]
    if not pixels.size:
        return False
    bright = cv2.threshold(pixels, 0, 1, cv2.THRESH_OTSU)[1]
    return bool(np.concatenate([bright[0], bright[-1], bright[:, 0], bright[:, -1]]).mean() < 0.5)


def character_labels(characters: Characters, words: Sequence[Box], luma: Image) -> Indices:
    """Text lies in a word, has its polarity and much of its height. The holes of letters and all outside is not."""
    inside = shares(words, characters.boxes.tolist())[1]
    labels = np.where(inside.sum(0) < 0.2, OTHER, UNCLEAR)
    for word, members in zip(words, inside > 0.85, strict=True):
        same_polarity = (characters.contrasts > 0) == is_bright(luma, word)
        labels[members & ~same_polarity] = OTHER
        labels[members & same_polarity & (characters.heights > 0.45 * word.height)] = TEXT
    return labels


def line_labels(lines: Lines, words: Sequence[Box]) -> Indices:
    """Text is mostly whole words. A line with a good part of a word is unclear: another line may complete it."""
    covered, filled = shares(words, [padded(Box(*box)) for box in lines.boxes.tolist()])
    labels = np.where((filled.sum(0) < 0.3) | (covered.max(0, initial=0) < 0.3), OTHER, UNCLEAR)
    return np.where((filled * (covered > 0.75)).sum(0) > 0.45, TEXT, labels)


def sample(labels: Indices, text: int, other: int) -> Indices:
    """At most so many rows of each class, chosen at random."""
    random = np.random.default_rng(0)
    classes = [np.flatnonzero(labels == label) for label in (TEXT, OTHER)]
    if not all(map(len, classes)):
        raise UsageError(f"too little to learn from: {len(classes[0])} examples of text, {len(classes[1])} of the rest")
    return np.concatenate([random.permutation(classes[0])[:text], random.permutation(classes[1])[:other]])


def fit(features: Floats, labels: Indices, text: int, other: int, **options: float) -> Svm:
    chosen = sample(labels, text, other)
    truth: NDArray[np.bool_] = labels[chosen] == TEXT
    return svm.fit(features[chosen], truth, **options)


def train_regularity(lines: Sequence[Lines], words: Sequence[Sequence[Box]]) -> Svm:
    """From the candidate lines and the labelled words of each picture."""
    labels = np.concatenate([line_labels(*picture) for picture in zip(lines, words, strict=True)])
    return fit(np.vstack([regularity(found) for found in lines]), labels, 3000, 6000, penalty=2, sharpness=0.5)


def run_recipe(train: Callable[[Iterator[Labelled], Path], None], description: str | None) -> None:
    """The command line of a recipe that takes labelled pictures and writes its files into a folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="+", type=Path, help="pictures beside ICDAR label files")
    parser.add_argument("--no-text", type=Path, metavar="FOLDER", help="JPEG pictures that hold no text")
    parser.add_argument("--output", type=Path, default=Path("streamtext/weights"))
    options = parser.parse_args()

    def pictures() -> Iterator[Labelled]:
        for folder in options.folders:
            yield from labelled(folder, lambda path: not is_held_out(path))
        photos = sorted(options.no_text.glob("*.jpg")) if options.no_text else []
        yield from ((load(path), []) for path in photos if not is_held_out(path))

    try:
        train(pictures(), options.output)
    except (StreamtextError, OSError) as error:
        parser.error(str(error))
