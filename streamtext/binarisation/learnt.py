"""The heart of the `auto` binariser: a small network chooses the threshold and the polarity around every pixel.

It sees the line 32 pixels high and gives two smooth maps, gain and offset. A pixel of the crop itself is a stroke
where gain * tone + offset > 0, so the mask keeps detail that the network never saw.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation.enhancing import without_grain
from streamtext.geometry import Image, resized
from streamtext.inference import WEIGHTS, shared_network

HEIGHT = 32
COLUMNS = 8  # the network's widest step
WIDEST = 4096
LUMA = np.array([0.114, 0.587, 0.299], np.float32)


def tone_of(crop: Image) -> Image:
    """The one mix of blue, green and red that changes most along the rows. Red on green is plain in it."""
    return crop if crop.ndim == 2 else mixed(crop, colour_axes(at_network_size(crop))[1][0])


def colour_axes(small: Image) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Of the changes of colour along the rows: three variances, largest first, and their directions as rows."""
    steps = cv2.subtract(small[::2, 2:], small[::2, :-2], dtype=cv2.CV_32F).reshape(-1, 3)
    _, variances, axes = cv2.eigen(cv2.mulTransposed(steps, aTa=True, scale=2))  # for the rows that were left out
    return variances.ravel(), axes


def mixed(crop: Image, axis: NDArray[np.floating]) -> Image:
    """The colours along `axis`, turned so that light stays light and scaled so that none is clipped."""
    axis = axis / np.abs(axis).sum() * (1 if axis @ LUMA > 0 else -1)
    return cv2.transform(crop, np.append(axis, -255 * axis.clip(max=0).sum())[None])


def at_network_size(crop: Image) -> Image:
    width = min(crop.shape[1] * HEIGHT / len(crop), WIDEST)
    return resized(crop, max(round(width / COLUMNS), 2) * COLUMNS, HEIGHT)


def standardised(tone: Image | NDArray[np.float32], like: Image) -> NDArray[np.float32]:
    """`tone` on the scale where `like` has mean 0 and a deviation of about 1."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(like))
    return (tone.astype(np.float32) - mean) / (deviation + 2)


def stroke_odds(tone: Image, detail: Image | NDArray[np.float32]) -> NDArray[np.float32]:
    """The log odds that each pixel is a stroke. The network sees `tone`, and its maps are applied to `detail`."""
    small = at_network_size(tone)
    maps = shared_network(WEIGHTS / "binariser.onnx")(standardised(small, small)[None, None])[0]
    gain, offset = (cv2.resize(plane, tone.shape[::-1]) for plane in maps)
    return np.asarray(gain * standardised(detail, small) + offset, np.float32)


def strokes(crop: Image) -> NDArray[np.bool_]:
    tone = tone_of(crop)
    return stroke_odds(tone, without_grain(tone)) > 0  # grain that shrinking hid would speckle the mask
