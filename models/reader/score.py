"""Score the readers' files alone, with no lexicon: on held-out crops, and on sentences that libass draws."""

import argparse
import random
import subprocess
import tempfile
import unicodedata
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import pysubs2

from models import packed
from models.packed import Sample
from models.reader.batches import letters
from models.reader.samples import REAL
from models.synthesis import camera
from streamtext.geometry import Box, resized, straightened
from streamtext.inference import WEIGHTS, Network
from streamtext.recognition.scripts import reordered

READERS = {"reader": (32, 4), "wide-reader": (40, 6)}  # height, and width of a column
WIDTH, HEIGHT, SENTENCES = 1024, 96, 150
FONTS = {
    "cmn": ["Noto Sans CJK SC", "Noto Serif CJK SC"],
    "jpn": ["Noto Sans CJK JP", "Noto Serif CJK JP"],
    "kor": ["Noto Sans CJK KR", "NanumMyeongjo"],
    "hin": ["Noto Sans Devanagari", "Noto Serif Devanagari"],
    "tha": ["Noto Sans Thai", "Garuda"],
    "heb": ["Liberation Sans", "Noto Serif Hebrew"],
    **{language: ["Noto Naskh Arabic", "Noto Sans Arabic"] for language in ("ara", "pes")},
}
OTHERWISE = ["Noto Sans", "Noto Serif", "Noto Sans Display"]
SQUARE = ("cmn", "jpn", "kor")


def subtitles(sentences: list[str], fonts: list[str]) -> list[Sample]:
    """White and outlined, on photographs, and compressed. The texts are turned to run from left to right."""
    script = pysubs2.SSAFile()
    script.info.update(PlayResX=str(WIDTH), PlayResY=str(HEIGHT), WrapStyle="2")
    script.styles["Default"] = pysubs2.SSAStyle(shadow=0, encoding=-1, alignment=pysubs2.Alignment.MIDDLE_CENTER)
    for second, sentence in enumerate(sentences):
        size, bold = random.uniform(24, 48), int(camera.chance(0.25))
        style = rf"{{\fn{random.choice(fonts)}\fs{size:.0f}\b{bold}\bord{size * random.uniform(0.03, 0.09):.1f}}}"
        script.append(pysubs2.SSAEvent(1000 * second, 1000 * second + 500, style + sentence))
    with tempfile.TemporaryDirectory() as folder:
        script.save(f"{folder}/text.ass")
        source = f"color=blue:{WIDTH}x{HEIGHT}:1:d={len(sentences)},format=bgr24,ass=text.ass"
        command = f"ffmpeg -v error -f lavfi -i {source} -f rawvideo -".split()
        drawn = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    samples = []
    for frame, sentence in zip(np.frombuffer(drawn, np.uint8).reshape(-1, HEIGHT, WIDTH, 3), sentences, strict=True):
        blue, ink = frame[..., 0].astype(np.float32), frame[..., 2]
        picture = camera.patch(packed.photos(), WIDTH, HEIGHT, 2) * (blue - ink) / 255 + ink
        x, y, width, height = cv2.boundingRect((ink > 60).view(np.uint8))
        crop = straightened(camera.degraded(picture, 1, 0.3), Box(x, y, x + width, y + height).quad.padded(0.3, 0.15))
        samples.append((crop, reordered(sentence)))
    return samples


def as_seen(text: str) -> str:
    """Without what a picture does not show: the width of a mark, the order of stacked ones, Persian's own ی and ک."""
    return unicodedata.normalize("NFKC", text).translate(str.maketrans("یک’‘“”–", "يك''\"\"-"))


def accuracy(path: Path, samples: list[Sample], plain: Callable[[str], str]) -> float:
    network, (height, column), right = Network(path), READERS[path.stem], 0
    characters = ["", *network.metadata["character"].split("\n")]
    for crop, text in samples:
        strip = resized(crop, max(round(crop.shape[1] * height / len(crop) / column), 3) * column, height)
        likeliest = network(strip.astype(np.float32)[None, None])[0].argmax(1)
        right += plain("".join(characters[number] for number, _ in groupby(likeliest))) == plain(text)
    return right / len(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="a folder of files such as ara.txt, with a sentence on each row")
    parser.add_argument("weights", type=Path, nargs="*", default=[WEIGHTS], help="folders of .onnx files to compare")
    options = parser.parse_args()
    random.seed(0)
    trials = {name: (packed.crops(name, held_out=True), letters) for name in REAL}
    for file in sorted(options.sentences.glob("???.txt")):
        short = [row for row in file.read_text("utf-8").splitlines() if len(row) <= (22 if file.stem in SQUARE else 40)]
        trials[file.stem] = subtitles(short[:SENTENCES], FONTS.get(file.stem, OTHERWISE)), as_seen
    for name, (samples, plain) in trials.items():
        paths = [folder / f"{reader}.onnx" for reader in READERS for folder in options.weights]
        print(
            f"| {name} | {len(samples)} |", *(f"{accuracy(path, samples, plain):.3f} |" for path in paths), flush=True
        )


if __name__ == "__main__":
    main()
