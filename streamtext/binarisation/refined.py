"""The `auto` binariser at leisure: the network also chooses the mix of colours that it looks at."""

import numpy as np
from numpy.typing import NDArray

from streamtext.binarisation.clutter import without_clutter
from streamtext.binarisation.enhancing import sharpened
from streamtext.binarisation.learnt import at_network_size, colour_axes, mixed, stroke_odds
from streamtext.geometry import Image

SHARPENING = 1.5
LEAST_ODDS = 1  # at even odds, sharpened strokes come out bolder than they are
COLOURFUL = 0.01  # the second axis's variance over the first's; below it, that axis is the camera's noise
RIDGE, NOISE = 0.02, 4  # added to the scatter, as a share of it and in squared levels


def strokes(crop: Image) -> NDArray[np.bool_]:
    tone = crop if crop.ndim == 2 else mixed(crop, plainest_axis(at_network_size(crop)))
    return without_clutter(sharp_odds(tone) > LEAST_ODDS)


def sharp_odds(tone: Image) -> NDArray[np.float32]:
    return stroke_odds(tone, sharpened(tone, SHARPENING))


def plainest_axis(small: Image) -> NDArray[np.floating]:
    """The mix of blue, green and red in which the strokes differ most from everything else.

    On raised letters or a brick wall, the first axis of change is light and shade, and the text is in the second.
    """
    variances, axes = colour_axes(small)
    drafts = [sharp_odds(mixed(small, axis)) for axis in axes[: 1 + int(variances[1] > COLOURFUL * variances[0])]]
    draft = max(drafts, key=certainty) > 0
    if not 1 < draft.sum() < draft.size - 1:
        return np.asarray(axes[0])
    axis = discriminant(small[draft], small[~draft])
    return axis if axis.any() else axes[0]


def certainty(odds: NDArray[np.float32]) -> float:
    """The mean of 2p - 1 over the pixels taken for strokes."""
    taken = odds[odds > 0]
    return float(np.tanh(taken / 2).sum() / max(len(taken), 1))


def discriminant(text: Image, ground: Image) -> NDArray[np.floating]:
    """Fisher's direction between two `(count, 3)` lists of colours: (S_text + S_ground)^-1 (m_text - m_ground)."""
    scatter = np.cov(text.T) + np.cov(ground.T)
    return np.linalg.solve(scatter + np.eye(3) * (RIDGE * scatter.trace() + NOISE), text.mean(0) - ground.mean(0))
