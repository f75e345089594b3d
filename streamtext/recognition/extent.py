"""Where a line ends. A detector may run on into a hedge, or stop short of a dash, so the lattice has the last word.

The strip is read with room at both ends. A fitted model says how likely each character near an end is to belong to
the line, and the ends are put where most of that is inside.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import Perceptron, weights
from streamtext.geometry import Box, Image, Quad
from streamtext.recognition.lattice import EVEN, OTHER_SCRIPT, Lattice
from streamtext.recognition.view import MARGINS

BELONGS = Perceptron("reading.npz", "extent")
ROOM = 0.8  # line heights
MARKS = ("-—_", "♪♫", ".…。", ",?!，？！", "'\"«»()[]「」", OTHER_SCRIPT)


class Extent(NamedTuple):
    """In line heights from the start of the detector's quad; and the lattice's columns that lie there."""

    start: float
    end: float
    columns: slice


def with_room(quad: Quad, picture: Box) -> Quad:
    """Longer by ROOM at each end, or as far as the picture goes: beyond it there are only smears of its edge."""
    margin, share = MARGINS[0], quad.height / max(quad.length, 1)
    first, last, *_ = quad.part(0, 1, 0.5)
    rooms = []
    for end, other in ((first, last), (last, first)):
        steps = [
            ((a - b) * share, a, low, high)
            for a, b, low, high in zip(end, other, picture[:2], picture[2:], strict=True)
        ]
        free = min([ROOM, *(((high if step > 0 else low) - at) / step for step, at, low, high in steps if step)])
        rooms.append(max(free, margin) * share)
    return quad.part(-rooms[0], 1 + rooms[1], -MARGINS[1], 1 + MARGINS[1])


def start_of(quad: Quad, roomy: Quad) -> float:
    """Where `roomy` starts, in pixels from the start of `quad`."""
    return -math.dist(*(whole.part(0, 0, 0.5).top_left for whole in (quad, roomy)))


def places_along(quad: Quad, roomy: Quad, lattice: Lattice) -> NDArray[np.float64]:
    """Of the columns of the lattice of `roomy`, in line heights from the start of `quad`."""
    return (start_of(quad, roomy) + lattice.places * roomy.length) / max(quad.height, 1)


def trimmed(quad: Quad, roomy: Quad, strip: Image, lattice: Lattice) -> tuple[Quad, Image, Lattice]:
    """The line's own quad, and the parts of the strip and lattice of `roomy` that show it with the usual margins."""
    height, places = max(quad.height, 1), places_along(quad, roomy, lattice)
    length = max(quad.length, 1) / height
    start, end, columns = extent_of(lattice, places, length)
    line = quad.part(start / length, end / length)
    left, right = start - MARGINS[0], end + MARGINS[0]
    first, last = (round(at * height - start_of(quad, roomy)) for at in (left, right))
    strip = strip.take(range(first, max(last, first + 1)), axis=1, mode="clip")
    shares = (places[columns] - left) / (right - left)
    return line, strip, Lattice(lattice.characters, lattice.probabilities[columns], shares)


def extent_of(lattice: Lattice, places: NDArray[np.float64], length: float) -> Extent:
    """`places` are those of the lattice's columns, and `length` is the detector's. Both are in line heights."""
    columns = lattice.spelled[1]
    last, first = (outermost(lattice, places, length, way) for way in (1, -1))
    if first is None or last is None or first > last:
        return Extent(0, length, slice(*places.searchsorted([-MARGINS[0], length + MARGINS[0]])))
    # A cut leaves out the next character, and keeps the doubtful columns up to it: one may be a letter too.
    left = columns[first - 1] + 1 if first else 0
    right = columns[last + 1] if last + 1 < len(columns) else len(places)
    start, end = places[columns[first]], places[columns[last]]
    if OTHER_SCRIPT in lattice.best()[first : last + 1]:  # one mark stands for a run of any length
        start, end = min(start, 0), max(end, length)
    else:
        start, end = start - overhang(start, "start"), end + overhang(length - end, "end")
    # A slower recognizer may see a letter that this one missed, or several if it is at a loss: keep those.
    missed = length if lattice.probabilities.max(1).min() < EVEN else ROOM
    start = 0 if first == 0 and 0 < start < missed else start
    end = length if last + 1 == len(columns) and 0 < length - end < missed else end
    inside = places.searchsorted([start - MARGINS[0], end + MARGINS[0]])
    return Extent(float(start), float(end), slice(max(left, inside[0]), min(right, inside[1])))


def overhang(detected: float, side: str) -> float:
    """How far the ink goes on beyond the outermost character's column: as `detected`, if that is at all usual."""
    least, usual, most = weights(BELONGS.file, f"overhang.{side}").tolist()
    return detected if least <= detected <= most else usual


def outermost(lattice: Lattice, places: NDArray[np.float64], length: float, way: int) -> int | None:
    """The index in the best text of the line's last character, or of its first if `way` is -1."""
    doubtful, clues = near_the_end(lattice, places, length, way)
    gains = np.cumsum([0, *BELONGS(clues)]) if doubtful else np.zeros(1)
    letters = [at for at, character in enumerate(lattice.best()) if character != " "][::way]
    kept = len(letters) - len(doubtful) + int(gains.argmax())
    return letters[kept - 1] if kept else None


def near_the_end(
    lattice: Lattice, places: NDArray[np.float64], length: float, way: int
) -> tuple[list[int], list[tuple[float, ...]]]:
    """The characters of the best text from a margin inside the detector's end outwards, and the clues of each."""
    text, columns = lattice.spelled
    beyond = (places[columns] - length if way > 0 else -places[columns]).tolist()
    chances = lattice.probabilities[columns].max(1).tolist() if columns else []
    indices, clues = [], []
    inner, word_from, spaced = None, 0.0, True
    for at in range(len(text))[::way]:
        if (character := text[at]) == " ":
            spaced = True
            continue
        word_from = beyond[at] if spaced else word_from
        if beyond[at] > -MARGINS[0]:
            follows = text[at + way] if 0 <= at + way < len(text) else ""
            indices.append(at)
            clues.append((
                way, beyond[at], max(word_from, -1), chances[at], spaced,
                min(beyond[at] - beyond[inner], ROOM) if inner is not None else ROOM, inner is None,
                follows.isalnum(), inner is not None and text[inner].isalpha(), min(length, 1),
                character.isalpha(), character.isdigit(), character in "Il1|", *(character in kind for kind in MARKS),
            ))  # fmt: skip
        inner, spaced = at, False
    return indices, clues
