"""From the MGD map to six layer images, so that faint and strong text are both found (thesis 3.1.2, 3.1.3)."""

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image

LAYERS = ((1,), (2,), (3,), (1, 2), (1, 3), (2, 3))
"""(3.1.2): the clusters in each layer. Cluster 0, the weakest, is ground."""

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (7, 3))
LEVELS = np.arange(256)


def cluster_levels(mgd: Image) -> NDArray[np.uint8]:
    """The cluster, 0 to 3 in rising order, of each of the 256 values of an MGD map.

    This is 4-means on the pixels, computed on their histogram: equal values always share a cluster.
    """
    counts = cv2.calcHist([mgd], [0], None, [256], [0, 256]).ravel().astype(np.float64)
    means = np.linspace(0, LEVELS[counts > 0].max(), 9)[1::2]
    clusters = np.zeros(256, np.intp)
    for _ in range(100):
        before, clusters = clusters, np.searchsorted((means[:-1] + means[1:]) / 2, LEVELS)
        if np.array_equal(before, clusters):
            break
        sizes = np.bincount(clusters, counts, 4)
        means = np.divide(np.bincount(clusters, counts * LEVELS, 4), sizes, out=means, where=sizes > 0)
    return clusters.astype(np.uint8)


def layer_image(mgd: Image, levels: NDArray[np.bool_]) -> Image:
    """1 where the MGD value is one of `levels`, opened to drop what is under 3 pixels high or 7 wide."""
    return cv2.morphologyEx(cv2.LUT(mgd, levels.view(np.uint8)), cv2.MORPH_OPEN, CROSS)
