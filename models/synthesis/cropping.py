"""Where a line's crop falls: what it catches beside the text, and how it is skewed."""

import random
from random import uniform

import cv2
import numpy as np

from models.synthesis.camera import chance
from streamtext.geometry import Box, Image, resized

HEIGHT = 40


def framed(picture: Image, box: Box, border: int, *, wobble: float, loose: float, rows: int = HEIGHT) -> Image:
    """`box` of `picture`, as an imperfect detector would cut it: uneven margins, slant, tilt and perspective."""
    size = box.height
    left, right = (size * uniform(-0.02, 0.45) * loose for _ in "lr")
    top, bottom = (size * uniform(-0.04, 0.3) * loose for _ in "tb")
    outer = Box(box.x0 - left, box.y0 - top, box.x1 + right, box.y1 + bottom)
    corners = np.array(outer.quad, np.float32)
    if chance(wobble):
        corners[:2, 0] += (slant := size * uniform(-0.2, 0.12))
        corners[2:, 0] -= slant
        corners[[0, 3], 0] -= abs(slant)
        corners[[1, 2], 0] += abs(slant)
    if chance(wobble):  # text that runs uphill, or into the distance, leaves wedges of margin
        corners[:, 1] += [size * sign * uniform(0, 0.45) * chance(0.5) for sign in (-1, -1, 1, 1)]
    height = (corners[2:, 1].sum() - corners[:2, 1].sum()) / 2
    width = max(round((corners[1, 0] - corners[0, 0]) * rows / height * 1.3 ** uniform(-0.8, 1)), 12)
    fine = 2 if height > 1.7 * rows else 1
    transform = cv2.getPerspectiveTransform(corners, np.array(Box(0, 0, width * fine, rows * fine).quad, np.float32))
    return resized(cv2.warpPerspective(picture, transform, (width * fine, rows * fine), borderMode=border), width, rows)


def with_neighbours(ink: Image) -> tuple[Image, Box]:
    """`ink` amid what a crop often catches: the edges of the lines above and below, a rule, a frame."""
    height, width = ink.shape
    margin = max(height, 24)
    sheet = cv2.copyMakeBorder(ink, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
    box = Box(margin, margin, margin + width, margin + height)
    mirrored = sheet[:, ::-1].copy()
    for side in (-1, 1):
        if chance(0.15):
            shift = np.array([[1, 0, uniform(-40, 40)], [0, 1, side * (height + margin * uniform(0.1, 0.4))]])
            sheet |= cv2.warpAffine(mirrored, shift, sheet.shape[::-1], flags=cv2.INTER_NEAREST)
    if chance(0.1):
        x0, y0, x1, y1 = map(int, box.grown(margin * uniform(0.25, 0.8), margin * uniform(0.12, 0.35)))
        cv2.rectangle(sheet, (x0, y0 - margin * chance(0.5)), (x1, y1), random.randint(100, 255), random.randint(1, 4))
    if chance(0.07):  # an arch
        columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in sheet.shape[::-1]))
        rise = uniform(-0.4, 0.4) * height
        sheet = cv2.remap(
            sheet, columns, rows + rise * ((2 * columns / sheet.shape[1] - 1) ** 2 - 0.3), cv2.INTER_LINEAR
        )
        box = box.grown(0, abs(rise) / 3)
    return sheet, box.grown(0, max(20 - height, 0) / 2)


def bent(sheet: Image, box: Box) -> tuple[Image, Box]:
    """Askew in its box, or on an arch."""
    sheet = cv2.copyMakeBorder(sheet, 30, 30, 0, 0, cv2.BORDER_CONSTANT)
    columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in sheet.shape[::-1]))
    along, reach = (columns - box.centre[0]) / (box.width / 2), min(box.height, box.width / 4)
    slope, arch = reach * uniform(-0.4, 0.4), reach * uniform(-0.5, 0.7) * chance(0.5)
    lift = slope * along + arch * (along**2 - 0.5)
    lean = (slope + 2 * arch * along) / (box.width / 2) * (rows - 30 - box.centre[1] - lift)
    sheet = cv2.remap(sheet, (columns + lean).astype(np.float32), (rows - lift).astype(np.float32), cv2.INTER_LINEAR)
    return sheet, box.moved(0, 30).grown(0, 0.9 * abs(slope) + abs(arch) / 2)
