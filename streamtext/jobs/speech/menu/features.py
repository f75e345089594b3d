"""What tells a highlight that has moved from a shadow or a hand.

When a highlight moves, two lines swap their styles at once, and the rest stay. The one that has received it is now
unlike the rest. Its `partner` is the one that has given it up.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.jobs.speech.menu.history import Change
from streamtext.jobs.speech.menu.style import PARTS, Styles

MAX_LINES, MAX_PAIRS = 12, 5  # those that have changed most
MIN_SHARE_OF_BEST = 0.35  # of the strongest swap, for another to be considered
MIN_SWAP = 1.5  # times the noise, in the part that was swapped most
LEAST_NOISE = np.array([{"background": 3, "ink": 3, "height": 15}.get(part, 8) for part in PARTS], np.float32)  # levels
IS_MARK = np.array([part != "background" for part in PARTS])

CELLS_OF = {side: np.array([part.startswith("cell") and side in part for part in PARTS]) for side in ("left", "margin")}

Features = dict[str, float]


class Candidate(NamedTuple):
    """A line that may have received the highlight from its `partner`."""

    line: Change
    partner: Change
    features: Features


def size(colours: Styles) -> NDArray[np.float32]:
    """The length of each BGR vector."""
    return np.sqrt(np.einsum("...i,...i", colours, colours))


def candidates(changes: list[Change]) -> Iterator[Candidate]:
    if len(changes) < 2:
        return
    styles = np.array([[sample.style for sample in change] for change in changes])
    steps = styles[:, 0] - styles[:, 2]
    noise = noise_of(styles)
    if len(changes) > 3:
        steps -= np.median(steps, 0)  # what a change of light does to them all
    steps /= noise[:, None]
    for line, partner, swaps in swapped_pairs(steps):
        if not changes[line].now.line.hidden:
            order = [line, partner, *(other for other in range(len(changes)) if other not in (line, partner))]
            features = style_features(styles[order], steps[order], noise, swaps)
            features |= line_features(changes[line], changes[partner], changes)
            yield Candidate(changes[line], changes[partner], features)


def swapped_pairs(steps: Styles) -> Iterator[tuple[int, int, NDArray[np.float32]]]:
    """The pairs of lines whose steps are most opposed, both ways round, and how far each part was swapped."""
    lines = np.argsort(-(steps * steps).sum((1, 2)))[:MAX_LINES]
    first, second = lines[np.array(np.triu_indices(len(lines), 1))]
    swaps = (size(steps[first] - steps[second]) - size(steps[first] + steps[second])) / 2
    strengths = np.linalg.norm(swaps.clip(0), axis=1)
    for pair in np.argsort(-strengths)[:MAX_PAIRS]:
        if swaps[pair].max() >= MIN_SWAP and strengths[pair] >= MIN_SHARE_OF_BEST * strengths.max():
            yield first[pair], second[pair], swaps[pair]
            yield second[pair], first[pair], swaps[pair]


def noise_of(styles: Styles) -> NDArray[np.float32]:
    """For each part, how much it wavers from one sample to the next, in most lines."""
    wavering = size(styles[:, ::2] - styles[:, 1::2]).reshape(-1, len(PARTS))
    return LEAST_NOISE + np.sort(wavering, 0)[len(wavering) // 2]


def style_features(styles: Styles, steps: Styles, noise: NDArray[np.float32], swaps: NDArray[np.float32]) -> Features:
    """Of the first line, whose partner is the second.

    `styles` are in the order of a `Change`, and `steps` are in units of the noise.
    Most features weigh the parts by how far they were swapped, and are shares of the line's own change.
    """
    weights = swaps.clip(0) ** 2
    weights /= weights.sum()
    changes = size(steps) @ weights
    scaled = styles / (noise[:, None] * changes[0])
    line, partner, rest = scaled[0], scaled[1], scaled[2:]
    gains = size(scaled[:2, 0]) - size(scaled[:2, 2])
    unsteadiness = size(scaled[:, ::2] - scaled[:, 1::2]) @ weights
    others = np.sort(changes[2:]) / changes[0] if len(rest) else np.array([-1])
    features = {
        "change": changes[0],
        "swap": swaps @ weights,
        "share swapped": swaps @ weights / changes[0],
        "cosine of the steps": cosine(steps[0], steps[1]),
        "share of all change": (steps[0] ** 2).sum() / (steps**2).sum(),
        "unlike the partner's old style": size(line[0] - partner[2]) @ weights,
        "partner unlike its old style": size(partner[0] - line[2]) @ weights,
        "gain in marks": gains[0] @ (weights * IS_MARK),
        "rest's largest change": others[-1],
        "rest's median change": others[(len(others) - 1) // 2],
        "rest's largest unsteadiness": unsteadiness[2:].max(initial=0),
        "not explained by light": not_explained_by_light(styles[0], noise, weights),
        "partner not explained by light": not_explained_by_light(styles[1], noise, weights),
        "unsteady now": unsteadiness[0, 0],
        "unsteady then": unsteadiness[0, 1],
        "partner unsteady now": unsteadiness[1, 0],
        "partner unsteady then": unsteadiness[1, 1],
    }
    now, then, partner_now, partner_then = (
        prominence(styles[number, at]) | oddness(scaled[number, at], rest[:, at], weights)
        for number in (0, 1)
        for at in (0, 2)
    )
    for name in now:
        features[name], features[f"partner's {name}"] = now[name], partner_now[name]
        features[f"gain in {name}"] = now[name] - then[name]
        features[f"gain in {name} over the partner"] = now[name] - then[name] - partner_now[name] + partner_then[name]
    for part, swap, gain, loss in zip(PARTS, (swaps / swaps.max()).tolist(), *gains.tolist(), strict=True):
        if not part.startswith("cell"):
            features |= {f"swap of {part}": swap, f"gain of {part}": gain, f"partner's gain of {part}": loss}
    for side, cells in CELLS_OF.items():
        features[f"share of swap in cells {side}"] = weights @ cells
    return features


def not_explained_by_light(styles: Styles, noise: NDArray[np.float32], weights: NDArray[np.float32]) -> float:
    """The share of a line's change that is left when all its colours are scaled alike, as a shadow scales them."""
    now, then = styles[0, :-1], styles[2, :-1]
    gain = (now * then).sum(0) / ((then * then).sum(0) + 1)
    shares = weights[:-1] / noise[:-1]
    return float(size(now - gain * then) @ shares / (size(now - then) @ shares + 0.1))


def cosine(step: Styles, other: Styles) -> float:
    return float((step * other).sum() / max(np.linalg.norm(step) * np.linalg.norm(other), 1e-6))


def oddness(style: Styles, rest: Styles, weights: NDArray[np.float32]) -> Features:
    """How unlike the other lines it is."""
    distances = np.sort(size(style - rest) @ weights).tolist() or [-1]
    return {"distance from the nearest": distances[0], "distance from most": distances[(len(distances) - 1) // 2]}


def prominence(style: Styles) -> Features:
    """What makes a line stand out by itself. Between two buttons there is no majority to compare with."""
    parts = dict(zip(PARTS, style.tolist(), strict=True))
    background, strokes = parts["background"], parts["ink"]
    ink = [a + b for a, b in zip(background, strokes, strict=True)]
    return {
        "contrast": math.hypot(*strokes),
        "saturation of ink": max(ink) - min(ink),
        "saturation of background": max(background) - min(background),
        "brightness of ink": sum(ink),
        "background against that above": math.hypot(*parts["band above"]),
        "contrast over brightness": math.hypot(*strokes) / max(math.hypot(*background), math.hypot(*ink), 1),
        "rules above and below": min(
            max(math.hypot(*parts[f"{half} rule {side}"]) for half in ("upper", "lower")) for side in ("above", "below")
        ),
    }


def line_features(line: Change, partner: Change, changes: list[Change]) -> Features:
    """Of size and place."""
    quad, other = line.now.line.quad, partner.now.line.quad
    (x, y), (other_x, other_y) = quad.box.centre, other.box.centre
    features = {
        "lines": len(changes),
        "share of lines hidden": sum(change.now.line.hidden for change in changes) / len(changes),
        "partner hidden": partner.now.line.hidden,
        "height over the partner's": quad.height / max(other.height, 1),
        "partner across": abs(x - other_x) / max(quad.height, 1),
        "partner down": abs(y - other_y) / max(quad.height, 1),
    }
    for name, change in ("line", line), ("partner", partner):
        now, then = change.now.line.quad, change.then.line.quad
        features[f"{name} growth in height"] = now.height / max(then.height, 1)
        features[f"{name} growth in length"] = now.length / max(then.length, 1)
    return features
