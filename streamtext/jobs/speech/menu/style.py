"""The style of a line: its size, and the colours in it and around it, where a menu may draw its highlight."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Quad

# A zone runs along the line between two landmarks, each shifted by so many line heights. Then come its top and bottom.
COLUMN, START, END = np.eye(3)
ZONES = {
    "inside": (START, 0, END, 0, 0.1, 0.9),
    "above": (START, 0, END, 0, -0.9, 0.1),
    "below": (START, 0, END, 0, 0.9, 1.9),
    "left": (START, -1.8, START, 1, 0.3, 0.7),
    "margin": (COLUMN, -2.6, COLUMN, 0.9, 0.3, 0.7),
    "right": (END, 0.1, END, 1.5, 0.3, 0.7),
}
ROWS, COLUMNS, CELLS = 14, 21, 7  # of the samples of a zone; its columns are pooled in cells
PARTS = [
    "background", "ink", "weight",
    *(f"{kind} {side}" for side in ("above", "below") for kind in ("upper rule", "lower rule", "band")),
    *(f"{kind} {side}" for side in ("left", "margin", "right") for kind in ("blob", "band")),
    *(f"cell {number} {side}" for side in ("left", "margin") for number in range(CELLS)),
    "height",
]  # fmt: skip
INK_SHARE = 0.1  # of the samples inside, those least like the background
HEIGHT_LEVELS = 150  # for a factor of e in height, so that it can be weighed against colours
COLUMN_REACH = 16  # line heights above and below, within which lines may share a column

Styles = NDArray[np.float32]
"""`(..., parts, BGR)`. Colours other than the background are given as differences from it."""


def sample_grid() -> NDArray[np.float32]:
    """For each sample of each zone: the weights of the landmarks, and the line heights to go along and down."""
    across, down = (each.reshape(-1, 1) for each in np.meshgrid(np.arange(COLUMNS), np.linspace(0, 1, ROWS)))
    across = (across + 5 * down % 1) / COLUMNS  # staggered, so that columns do not keep step with the letters
    zones = [
        np.hstack([first + across * (last - first), start + across * (end - start), top + down * (bottom - top)])
        for first, start, last, end, top, bottom in ZONES.values()
    ]
    return np.vstack(zones, dtype=np.float32)


GRID = sample_grid()


def styles_of(quads: Sequence[Quad], frame: Frame) -> Styles:
    """The style of the line under each quad."""
    corners = np.array(quads, np.float32)
    start, end, down = corners[:, 0], corners[:, 1], corners[:, 3] - corners[:, 0]
    heights, lengths = (np.linalg.norm(each, axis=1, keepdims=True).clip(1) for each in (down, end - start))
    along = (end - start) / lengths
    column = start - along * indents(start, end, along, heights)
    x, y = np.moveaxis(GRID @ np.stack([column, start, end, along * heights, down], 1), -1, 0)
    pixels = cv2.remap(frame.bgr, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colours = zone_colours(pixels.reshape(len(quads), len(ZONES), ROWS, COLUMNS, 3))
    return np.concatenate([colours, HEIGHT_LEVELS * np.log(heights[..., None]).repeat(3, 2)], 1)


def indents(
    starts: NDArray[np.float32], ends: NDArray[np.float32], along: NDArray[np.float32], heights: NDArray[np.float32]
) -> NDArray[np.float32]:
    """How far each line starts after the first in its column. Beside centred items, a pointer keeps to the margin."""
    to_starts, to_ends = (np.einsum("ijk,ik->ij", points - starts[:, None], along) for points in (starts, ends))
    is_near = np.linalg.norm(starts - starts[:, None], axis=2) < COLUMN_REACH * heights
    return -(to_starts * (is_near & (to_ends > heights))).min(1, keepdims=True)


def zone_colours(pixels: NDArray[np.generic]) -> Styles:
    """All parts but the height, from `(lines, zones, rows, columns, BGR)`."""
    count = len(pixels)
    inside = pixels[:, 0].reshape(count, -1, 3).astype(np.float32)
    background = np.sort(inside, 1)[:, None, ROWS * COLUMNS // 2]
    inside -= background
    parts = [background, strongest(inside, round(INK_SHARE * ROWS * COLUMNS)), inside.mean(1, keepdims=True)]

    # The median of a row passes over the letters of a neighbour, and keeps an underline or the edge of a box.
    rows = np.sort(pixels[:, 1:3].astype(np.float32), 3)[:, :, :, COLUMNS // 2] - background[:, None]
    for side in rows.swapaxes(0, 1):
        parts += [strongest(side[:, : ROWS // 2]), strongest(side[:, ROWS // 2 :]), side.mean(1, keepdims=True)]

    columns = pixels[:, 3:].sum(2, dtype=np.float32) / ROWS - background[:, None]
    cells = columns.reshape(count, 3, CELLS, -1, 3).mean(3)
    for side in columns.swapaxes(0, 1):
        parts += [strongest(side, COLUMNS // CELLS), side.mean(1, keepdims=True)]
    return np.concatenate([*parts, cells[:, 0], cells[:, 1]], 1)


def strongest(colours: Styles, count: int = 1) -> Styles:
    """The mean of the `count` colours that are furthest from zero, for each line."""
    order = np.argsort(np.einsum("ijk,ijk->ij", colours, colours))
    return np.take_along_axis(colours, order[:, -count:, None], 1).mean(1, keepdims=True)
