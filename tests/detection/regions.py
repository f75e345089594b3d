"""Character candidates made from boxes alone, for tests of the region detectors."""

import numpy as np

from streamtext.detection.papers.grouping import Characters


def row(count, left=0, top=0, gap=2):
    """Boxes 10 wide and 20 high, side by side."""
    return [(x, top, x + 10, top + 20) for x in range(left, left + count * (10 + gap), 10 + gap)]


def characters(boxes, **columns):
    boxes, ones = np.array(boxes, float), np.ones(len(boxes))
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1) / 2
    usual = Characters(boxes, np.zeros(len(boxes), np.intp), areas, 2 * ones, 50 * ones, ones)
    return usual._replace(**{name: np.array(values) for name, values in columns.items()})
