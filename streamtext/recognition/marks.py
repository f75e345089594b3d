"""Small marks that the detector misses: underscores and dashes beside a line, and a table's lone signs.

On plain paper they are easy to find as connected components. This gives their boxes, for the recognizer.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from streamtext.geometry import Box, Image, Quad, quantile, touching

MAX_RISE_HEIGHTS = 0.25  # from one end of a level line to the other
ROW_MARGIN_HEIGHTS = 0.45  # above and below a line: an underscore hangs under letters with no descender
MIN_PAPER_SHARE = 0.5  # of the pixels around a line, on plain paper
PAPER_CONTRAST, INK_CONTRAST = 0.02, 0.25  # as shares of the line's own: the most of paper, and the least of ink
MAX_SPACE_HEIGHTS = 1.1  # a monospaced font's space, with the bearings on both sides
MAX_OVERHANG_HEIGHTS = 0.15  # by which ink may pass the end of a line that was detected whole
MAX_MISSED_HEIGHTS = 4  # a longer run of dashes is a rule or a leader
MAX_DASH_HEIGHTS, MIN_DASH_ASPECT = 0.25, 1.8


def ink_in_row(luma: Image, line: Quad) -> list[Box]:
    """The blobs of ink that are level with `line`, from left to right. None unless it is level and on plain paper."""
    box = line.box
    if line.rise > MAX_RISE_HEIGHTS * line.height or line.top_right[0] <= line.top_left[0]:
        return []
    row = Box(0, box.y0, luma.shape[1], box.y1).grown(0, ROW_MARGIN_HEIGHTS * box.height).snapped()
    row = row.clipped(Box.of(luma))
    around = luma[Box(box.x0, row.y0, box.x1, row.y1).slices]
    if not around.size:
        return []
    paper = quantile(around.ravel(), 0.5)
    deviations = np.abs(around - np.float32(paper))
    contrast = float(deviations.max())
    if np.mean(deviations < PAPER_CONTRAST * contrast) < MIN_PAPER_SHARE:
        return []
    ink = ~cv2.inRange(luma[row.slices], paper - INK_CONTRAST * contrast, paper + INK_CONTRAST * contrast)
    x, y, width, height = cv2.connectedComponentsWithStats(ink)[2][1:, :4].T
    is_inside = (y > 0) & (y + height < row.height) & (width < MAX_MISSED_HEIGHTS * box.height)
    corners = np.column_stack([x, y + row.y0, x + width, y + height + row.y0])[is_inside]
    return sorted(map(Box._make, corners.tolist()))


def is_dash(blob: Box, line_height: float) -> bool:
    is_flat = blob.width >= MIN_DASH_ASPECT * blob.height
    return is_flat and blob.height <= MAX_DASH_HEIGHTS * line_height <= blob.width


def outside(blobs: list[Box], lines: Sequence[Box]) -> list[Box]:
    """Those whose centre is in none of the `lines`."""
    centres = [Box(*blob.centre, *blob.centre) for blob in blobs]
    return [blobs[at] for at in np.flatnonzero(~touching(centres, lines).any(1))]


def gap_between(first: Box, second: Box) -> float:
    return max(second.x0 - first.x1, first.x0 - second.x1)


def with_dashes(line: Box, blobs: list[Box]) -> Box:
    """`line`, lengthened at each end over the `blobs` that follow on from it, if one is a dash or an underscore."""
    whole, slack = line, MAX_OVERHANG_HEIGHTS * line.height
    leftwards = [blob for blob in reversed(blobs) if blob.x0 < line.x0 - slack]
    rightwards = [blob for blob in blobs if blob.x1 > line.x1 + slack]
    for beyond in (leftwards, rightwards):
        reach, has_dash = line, False
        for blob in beyond:
            if gap_between(reach, blob) > MAX_SPACE_HEIGHTS * line.height:
                break
            reach, has_dash = Box.around([reach, blob]), has_dash or is_dash(blob, line.height)
        if has_dash and reach.width - line.width < MAX_MISSED_HEIGHTS * line.height:
            whole = Box.around([whole, reach])
    return whole


def lone_marks(line: Box, blobs: list[Box]) -> Iterator[Box]:
    """Each short run of `blobs` that stands apart from `line`, in a box as high as the line."""
    runs: list[Box] = []
    for blob in blobs:
        if runs and gap_between(runs[-1], blob) < MAX_SPACE_HEIGHTS * line.height:
            runs[-1] = Box.around([runs[-1], blob])
        else:
            runs.append(blob)
    for run in runs:
        is_short = MAX_DASH_HEIGHTS / 2 < run.width / line.height < MAX_MISSED_HEIGHTS
        if is_short and line.y0 < run.centre[1] < line.y1 and gap_between(line, run) > line.height:
            yield Box(run.x0, line.y0, run.x1, line.y1)
