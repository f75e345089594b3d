"""Marks that are no writing: lamps, which are counted, and arrows, which must not be read as digits."""

import cv2
import numpy as np

from streamtext.geometry import Image

MIN_LIT_CONTRAST = 95  # grey levels, in any channel; a mark that is switched off is fainter
MIN_LIT_SHARE = 0.65  # of the brightest mark's contrast
MIN_LAMP_SIZE = 0.2  # of the crop's height
MIN_FILL = 0.78  # of a lamp's outline; a ring is not lit
MIN_ARROW_FILL = 0.8  # of the smallest triangle around it


def count_lit(crop: Image) -> int:
    """The solid marks in a BGR `crop` that stand out from its background. Those that reach its edge are not its own."""
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    contrast = cv2.absdiff(cv2.blur(crop, (3, 3)), (*np.median(rim, axis=0).tolist(), 0)).max(2)
    is_lit = (contrast > max(MIN_LIT_CONTRAST, MIN_LIT_SHARE * contrast.max())).view(np.uint8)
    count = 0
    for outline in cv2.findContours(is_lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        is_inside = min(x, y) > 0 and x + width < crop.shape[1] and y + height < len(crop)
        hull = cv2.fillConvexPoly(np.zeros_like(is_lit), cv2.convexHull(outline), 1)
        is_solid = cv2.mean(is_lit, hull)[0] > MIN_FILL
        count += is_inside and is_solid and max(width, height) > MIN_LAMP_SIZE * len(crop)
    return count


def is_triangle(outline: np.ndarray) -> bool:
    _, _, width, height = cv2.boundingRect(outline)
    if min(width, height) < 6 or not 0.5 < width / height < 2.2:
        return False
    return cv2.contourArea(outline) > MIN_ARROW_FILL * cv2.minEnclosingTriangle(outline.astype(np.float32))[0]


def arrows_in(mask: Image) -> Image:
    """The solid triangles of `mask`, such as those that mark the half of an inning, or the server."""
    arrows = np.zeros_like(mask)
    outlines, links = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, outline in enumerate(outlines):
        has_no_hole = links[0, at, 2] < 0 and links[0, at, 3] < 0  # as an A and a 4 have
        if has_no_hole and is_triangle(outline):
            cv2.drawContours(arrows, [outline], -1, 1, -1)
    return arrows
