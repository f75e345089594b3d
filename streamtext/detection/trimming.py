"""Parts a long line from other lettering that it runs into, as a subtitle does with a logo."""

import cv2
import numpy as np

from streamtext.binarisation import quick_mask
from streamtext.frame import Frame
from streamtext.geometry import Quad, straightened

LONG = 12  # line heights; in a shorter line, odd letters are usually design
OTHER_COLOUR = 45  # distance in the plane of Cr and Cb
OTHER_LEVEL = 0.14  # line heights
MOST_TRIMMED = 0.25


def trimmed(frame: Frame, quad: Quad) -> Quad:
    """Without an end whose ink has both another colour and another level. A highlighted word has only the first."""
    if quad.length < LONG * quad.height:
        return quad
    strip = straightened(*frame.bgr_around(quad.padded(0, 0.15)))
    chroma = cv2.cvtColor(strip, cv2.COLOR_BGR2YCrCb)[..., 1:]
    if np.ptp(chroma.reshape(-1, 2)[::7], axis=0).max() < OTHER_COLOUR:
        return quad
    ink = quick_mask(strip) == 0
    columns = np.flatnonzero(ink.any(0))
    if len(columns) < LONG:
        return quad
    ink = ink[:, columns]
    colours = (chroma[:, columns] * ink[..., None]).sum(0) / ink.sum(0)[:, None]
    odd = np.linalg.norm(colours - np.median(colours, 0), axis=1) > OTHER_COLOUR
    levels = np.arange(len(ink)) @ ink / ink.sum(0) / quad.height

    def foreign_columns(order: slice) -> int:
        votes = np.cumsum(np.where(odd[order], 1, -2))[: int(MOST_TRIMMED * len(odd))]
        count = int(votes.argmax()) + 1
        apart = abs(levels[order][:count].mean() - levels.mean()) > OTHER_LEVEL
        return count if votes.max() >= 3 and apart else 0

    first, last = foreign_columns(slice(None)), foreign_columns(slice(None, None, -1))
    width = strip.shape[1]
    return quad.part(columns[first] / width if first else 0, columns[-last - 1] / width if last else 1)
