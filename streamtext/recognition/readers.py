"""The networks that turn a strip into a lattice, and the user's own reader."""

import math
import re
from collections.abc import Hashable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

import cv2
import numpy as np

from streamtext.binarisation.learnt import tone_of
from streamtext.errors import ModelError, UsageError
from streamtext.geometry import Image, resized
from streamtext.inference import WEIGHTS, Network, shared_network
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT, Lattice
from streamtext.recognition.scripts import HALF_SPACE, HAN, KANA, LATIN, reordered, scripts_in

LONGEST = 160  # in heights; a longer strip is squeezed, which bounds time and memory
STRETCH = 1.3
QUICK_FILE = "reader.onnx"
BEYOND_PPOCR = re.compile(f"[Ạ-ỹ{OTHER_SCRIPT}]")  # the tones of Vietnamese

Kind: TypeAlias = Literal["quick", "wide", "ppocr", "displays", "custom"]


class Reader(Hashable, Protocol):
    @property
    def kind(self) -> Kind:
        """Under which name its say was fitted."""

    @property
    def alphabet(self) -> frozenset[str] | None:
        """The characters that it can tell; None if it may say anything."""

    def read(self, strip: Image) -> Lattice:
        """`strip` is one level line, BGR or grey, with a little margin."""


class CustomReader(Protocol):
    """What a user passes as `reader=`. It may be called from several threads."""

    def read(self, strip: Image) -> tuple[str, float] | Lattice:
        """The text of one level line in BGR, in reading order, and a confidence from 0 to 1; or a lattice."""


def can_say(reader: Reader, text: str) -> bool:
    return reader.alphabet is None or reader.alphabet.issuperset(text)


def at_height(strip: Image, height: int, step: int) -> Image:
    """Scaled to `height`, its width a multiple of `step`."""
    width = height * min(max(strip.shape[1] / strip.shape[0], 0.5), LONGEST)
    return resized(strip, math.ceil(width / step) * step, height)


def in_colour(strip: Image) -> Image:
    return cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR) if strip[0, 0].size == 1 else strip


@cache
def characters_of(network: Network) -> tuple[str, ...]:
    return BLANK, *network.metadata["character"].split("\n")


class BuiltinReader:
    """The quick network in the wheel: Latin letters and digits. It reads other scripts as OTHER_SCRIPT.

    `folder` holds its file, which a user may have fine-tuned.
    """

    kind: Kind = "quick"
    _file, _height, _step = QUICK_FILE, 32, 4

    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._path = folder / self._file

    @cached_property
    def _network(self) -> Network:
        network = shared_network(self._path)
        if "character" not in network.metadata or network.input_shape[1:3] != [1, self._height]:
            raise ModelError(f"{self._path} is not a recognizer that models.reader.tune or models.reader.train wrote")
        return network

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return frozenset(characters_of(self._network))

    def read(self, strip: Image) -> Lattice:
        tone = at_height(tone_of(strip), self._height, self._step)
        if not np.ptp(tone):  # the network never saw a strip without grain, and makes up a letter
            return Lattice.of_text("", 1)
        return Lattice.of(characters_of(self._network), self._network(tone.astype(np.float32)[None, None])[0])


class WideReader(BuiltinReader):
    """The network in the wheel that knows the world's main scripts, at four times the cost."""

    kind: Kind = "wide"
    _file, _height, _step = "wide-reader.onnx", 40, 6


class Stretched:
    """A reader errs differently on a wider strip, which is a second opinion where there is no other reader."""

    def __init__(self, reader: Reader) -> None:
        self.kind, self.alphabet, self._reader = reader.kind, reader.alphabet, reader

    def read(self, strip: Image) -> Lattice:
        return self._reader.read(resized(strip, STRETCH * strip.shape[1], len(strip)))


class PpocrReader:
    """PP-OCRv6 recognition: most Latin letters, Chinese and Japanese, at about twenty times the cost."""

    kind: Kind = "ppocr"
    SAME_MARK = str.maketrans("’‘“”–―\u3000", "''\"\"-— ")  # the built-in readers know only these forms
    UNRELIABLE = frozenset("Ạồ♪♫“”⁰⁷⁹⁺⁻₽₩₺₫₱₪₴₦")  # it lists them, and then reads something else

    def __init__(self, network: Network, characters: Sequence[str]) -> None:
        self._network = network
        self._characters = [BLANK, *characters, " "]
        self.alphabet = frozenset(self._characters) - self.UNRELIABLE

    @staticmethod
    def knows(text: str) -> bool:
        """Whether it is worth asking about such a text. It lists Greek letters too, and reads them poorly."""
        return scripts_in(text) <= {LATIN, HAN, KANA} and not BEYOND_PPOCR.search(text)

    def read(self, strip: Image) -> Lattice:
        batch = cv2.dnn.blobFromImage(at_height(in_colour(strip), 48, 8), 1 / 127.5, mean=(127.5,) * 3)
        probabilities = self._network(batch)[0]
        if probabilities.shape[1] != len(self._characters):
            raise ModelError(f"the PP-OCR model has {probabilities.shape[1]} classes but lists {len(self._characters)}")
        lattice = Lattice.of(self._characters, probabilities)
        return lattice.renamed([character.translate(self.SAME_MARK) for character in lattice.characters])


class AdaptedReader:
    """A user's reader, made to give lattices."""

    kind: Kind = "custom"
    alphabet = None

    def __init__(self, reader: CustomReader) -> None:
        if not callable(getattr(reader, "read", None)):
            raise UsageError(f"a reader needs a method read(strip), and {type(reader).__name__} has none")
        self._reader = reader

    def read(self, strip: Image) -> Lattice:
        match self._reader.read(in_colour(strip)):
            case Lattice() as lattice:
                return lattice
            case (str(text), float() | int() | np.floating() as confidence) if 0 <= confidence <= 1:
                plain = "".join(c for c in " ".join(text.split()) if c.isprintable() or c == HALF_SPACE)
                return Lattice.of_text(reordered(plain), max(float(confidence), np.finfo(np.float32).eps.item()))
            case answer:
                raise UsageError(
                    f"read(strip) must give (text, confidence from 0 to 1) or a Lattice, not {answer!r:.80}"
                )
