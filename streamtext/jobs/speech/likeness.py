"""Whether a line that was seen a while ago is what the picture shows now, judged by its strokes."""

from contextlib import suppress

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Image, Quad, grey, resized, straightened
from streamtext.recognition.view import MARGINS

Plane = NDArray[np.float32]

HEIGHT = 20  # pixels of a line, while it is compared
CHARACTER = 12  # and of the stretch in which one differing character stands out
SCALES = np.geomspace(0.72, 1.39, 15)  # two detections of one line differ this much in height
UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


def likeness(crop: Image, frame: Frame, quad: Quad) -> float:
    """From 0 to 1: how well the line in `crop` matches the picture at or across `quad`, where it matches worst.

    `crop` has the reader's margins. With both aligned and band-passed, each stretch a character wide scores
    1 - sum (a - b)^2 / sum (a^2 + b^2). What lies beyond the picture does not count.
    """
    scale = HEIGHT * (1 + 2 * MARGINS[1]) / len(crop)
    old = strokes(resized(grey(crop), crop.shape[1] * scale, len(crop) * scale))
    surroundings = quad.padded(old.shape[1] / HEIGHT, 0.7)
    new = strokes(strip_of(frame, surroundings, HEIGHT / quad.height))
    ends, sides = (round(margin * HEIGHT) for margin in MARGINS)
    # The steps of SCALES are too coarse for a long line, but that is most often found again from end to end.
    end_to_end = HEIGHT * quad.length / quad.height / max(old.shape[1] - 2 * ends, 1)
    if (warp := alignment(old, new, [*SCALES, min(max(end_to_end, SCALES[0]), SCALES[-1])])) is None:
        return 0.0
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    found = cv2.warpAffine(new, warp, old.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    columns = np.arange(ends, old.shape[1] - ends)
    shares = (warp[0, 0] * columns + warp[0, 1] * len(old) / 2 + warp[0, 2]) / new.shape[1]
    start, end = np.array(surroundings.part(0, 1, 0.5, 0.5)[:2])
    places = start + shares[:, None] * (end - start)
    columns = columns[((places >= 0) & (places < frame.luma.shape[::-1])).all(1)]
    if len(columns) < CHARACTER:
        return 0.0
    a, b = (plane[sides:-sides, columns] / (plane[sides:-sides, columns].std() + 1e-3) for plane in (old, found))
    difference, energy = (np.convolve(x.mean(0), np.ones(CHARACTER), "valid") for x in ((a - b) ** 2, a * a + b * b))
    # The floor keeps the space between two words, which holds only noise, from counting as a difference.
    return max(1 - float((difference / np.maximum(energy, 0.7 * energy.mean() + 1e-3)).max()), 0)


def strip_of(frame: Frame, quad: Quad, scale: float) -> Image:
    halvings = max(int(-np.log2(scale)), 0)
    strip = straightened(frame.level(halvings), quad.scaled(0.5**halvings))
    return resized(strip, quad.length * scale, quad.height * scale)


def strokes(picture: Image) -> Plane:
    """Without the noise, which is finer than strokes, and the lighting, which is coarser."""
    plane = picture.astype(np.float32)
    return cv2.GaussianBlur(plane, (0, 0), 1) - cv2.GaussianBlur(plane, (0, 0), 4)


def alignment(old: Plane, new: Plane, scales: list[float]) -> Plane | None:
    """The affine map from `old` into `new`: by correlation over scales, then ECC (Evangelidis and Psarakis, 2008)."""
    placings = []
    dithered = new + np.resize(np.array([1, -1], np.float32), new.shape)  # a flat patch would correlate with anything
    for scale in scales:
        scaled = cv2.resize(old, None, fx=scale, fy=scale)
        if scaled.shape[1] <= new.shape[1] and len(scaled) <= len(new):
            _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(dithered, scaled, cv2.TM_CCOEFF_NORMED))
            placings.append((score, [[scale, 0, x], [0, scale, y]]))
    if not placings:
        return None
    warp = np.array(max(placings)[1], np.float32)
    with suppress(cv2.error):  # it gives up on pictures that have little in common
        warp = cv2.findTransformECC(old, new, warp.copy(), cv2.MOTION_AFFINE, UNTIL, None, 1)[1]
    return warp
