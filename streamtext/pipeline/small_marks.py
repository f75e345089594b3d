"""Adds to a still picture's detections the small marks that the detector missed."""

from streamtext.detection import Detection
from streamtext.geometry import Box, Image, Quad
from streamtext.recognition.marks import MAX_SPACE_HEIGHTS, gap_between, ink_in_row, lone_marks, outside, with_dashes

MAX_HEIGHT_RATIO = 1.6  # of two pieces of one line
MAX_MARK_ASPECT = 2.5  # a detection this short may be nothing but marks
MAX_CELL_ASPECT = 15


def with_missed_dashes(detections: list[Detection], luma: Image) -> list[Detection]:
    """Each lengthened over the dashes and underscores beside it, and joined to the pieces that it then reaches."""
    long_boxes = [detection.quad.box for detection in detections if detection.quad.aspect > MAX_MARK_ASPECT]
    lines: list[Detection] = []
    lengthened: list[Detection] = []
    for detection in detections:
        box = detection.quad.box
        others = [other for other in long_boxes if other != box]
        whole = with_dashes(box, outside(ink_in_row(luma, detection.quad), others))
        if whole == box:
            lines.append(detection)
        else:
            lengthened.append(detection._replace(quad=whole.quad))
    for detection in lengthened:
        pieces = [other for other in lines if is_same_line(detection.quad.box, other.quad.box)]
        lines = [*(other for other in lines if other not in pieces), joined([detection, *pieces])]
    return lines


def is_same_line(first: Box, second: Box) -> bool:
    low, high = sorted([first.height, second.height])
    is_level = abs(first.centre[1] - second.centre[1]) < low / 2
    return is_level and high < MAX_HEIGHT_RATIO * low and gap_between(first, second) < MAX_SPACE_HEIGHTS * low


def joined(pieces: list[Detection]) -> Detection:
    box = Box.around(piece.quad.box for piece in pieces)
    words = sorted(word for piece in pieces for word in piece.words)
    return Detection(box.quad, max(piece.score for piece in pieces), tuple(words))


def unread_cells(lines: list[Quad], luma: Image) -> list[Box]:
    """A box for each lone mark level with one of the `lines` and under another, as a cell is under its heading."""
    boxes = [line.box for line in lines]
    cells: list[Box] = []
    for line in (line for line in lines if line.aspect < MAX_CELL_ASPECT):
        for cell in lone_marks(line.box, outside(ink_in_row(luma, line), boxes)):
            has_heading = any(box.x0 < cell.centre[0] < box.x1 and box.y1 < cell.y0 for box in boxes)
            if has_heading and not any(map(cell.overlap, (*cells, *boxes))):
                cells.append(cell)
    return cells
