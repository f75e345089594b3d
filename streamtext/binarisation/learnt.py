"""The `auto` binariser: a small network chooses the threshold and the polarity around every pixel.

It sees the line 32 pixels high and gives two smooth maps, gain and offset. A pixel of the crop itself is a stroke
where gain * tone + offset > 0, so the mask keeps detail that the network never saw.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, resized
from streamtext.inference import WEIGHTS, shared_network

HEIGHT = 32
COLUMNS = 8  # the network's widest step
WIDEST = 4096
LUMA = np.array([0.114, 0.587, 0.299], np.float32)


def tone_of(crop: Image) -> Image:
    """The one mix of blue, green and red that changes most along the rows. Red on green is plain in it."""
    if crop.ndim == 2:
        return crop
    small = at_network_size(crop).astype(np.float32)
    steps = (small[:, 2:] - small[:, :-2]).reshape(-1, 3)
    axis = np.linalg.eigh(steps.T @ steps)[1][:, -1]
    axis = axis / np.abs(axis).sum() * (1 if axis @ LUMA > 0 else -1)
    return cv2.transform(crop, np.append(axis, -255 * axis.clip(max=0).sum())[None])


def at_network_size(crop: Image) -> Image:
    width = min(crop.shape[1] * HEIGHT / len(crop), WIDEST)
    return resized(crop, max(round(width / COLUMNS), 2) * COLUMNS, HEIGHT)


def standardised(tone: Image, like: Image) -> NDArray[np.float32]:
    """`tone` on the scale where `like` has mean 0 and a deviation of about 1."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(like))
    return (tone.astype(np.float32) - mean) / (deviation + 2)


def strokes(crop: Image) -> NDArray[np.bool_]:
    tone = tone_of(crop)
    small = at_network_size(tone)
    maps = shared_network(WEIGHTS / "binariser.onnx")(standardised(small, small)[None, None])[0]
    gain, offset = (cv2.resize(plane, tone.shape[::-1]) for plane in maps)
    if len(tone) >= 2 * HEIGHT:  # grain that shrinking hid from the network would speckle the mask
        tone = cv2.blur(tone, (len(tone) // (2 * HEIGHT) * 2 + 1,) * 2)
    return gain * standardised(tone, small) + offset > 0
