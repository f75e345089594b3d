"""Turns the tracker's blocks into signs."""

from dataclasses import replace
from typing import NamedTuple

from streamtext.event import Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.speech.legibility import looks_like_writing
from streamtext.jobs.speech.optics import glare_in, hidden_by
from streamtext.jobs.speech.sign import Sign, SpokenLine
from streamtext.tracking.blocks import BlockTracker, TrackedBlock
from streamtext.tracking.edges import edges_touched

SETTLING_SECONDS = 0.22
REREADING_SECONDS = 0.25  # more, for a doubtful line, in which the pipeline may better its reading


class SignInView(NamedTuple):
    sign: Sign
    block: TrackedBlock
    ready_at: float
    """From when it may be said."""

    def is_ready(self, now: float) -> bool:
        return self.block.stable and now >= self.ready_at


class Signs:
    """Give `update` every result."""

    def __init__(self) -> None:
        self._blocks = BlockTracker(SETTLING_SECONDS)
        self._judged: dict[int, tuple[Track, SpokenLine | None]] = {}
        """For each crop, by its `id`: judging one takes several recognitions."""

    def update(self, result: Result, region: Box) -> list[SignInView]:
        """Those that have a legible line, in reading order."""
        blocks = self._blocks.update(result, region)
        self._judged = {id(track.crop): self._judge(track) for block in blocks for track in block.lines}
        in_view = []
        for block in blocks:
            rows = (tuple(filter(None, (self._line(track, region) for track in row))) for row in block.rows)
            sign = Sign(tuple(filter(None, rows)), block.clipped, block.id)
            if sign.read:
                is_sure = all(line.sure for line in sign.lines)
                in_view.append(SignInView(sign, block, block.stable_at + (0 if is_sure else REREADING_SECONDS)))
        return in_view

    def _judge(self, track: Track) -> tuple[Track, SpokenLine | None]:
        known = self._judged.get(id(track.crop))
        if known and (known[0].text, known[0].confidence, known[0].id) == (track.text, track.confidence, track.id):
            return known
        if track.state == "tentative":  # an emblem or a pattern is not worth a mention
            return track, SpokenLine(track.quad) if looks_like_writing(track.crop) else None
        return track, SpokenLine.of(track.quad, track.text, track.confidence, track.crop)

    def _line(self, track: Track, region: Box) -> SpokenLine | None:
        _, line = self._judged[id(track.crop)]
        is_at_edge = bool(edges_touched(track.quad, region))
        hidden, clipped = track.state == "lost" and not is_at_edge, track.clipped and is_at_edge
        return line and replace(line, quad=track.quad, id=track.id, hidden=hidden, clipped=clipped)


def with_glare(sign: Sign, frame: Frame, region: Box) -> Sign:
    """With an unreadable line wherever a burnt-out spot runs into one of its own."""
    spots = glare_in(frame, region, [line.quad.box for line in sign.read])
    rows = []
    for row in sign.rows:
        gaps = [SpokenLine(box.quad) for line in row for spot in spots if (box := hidden_by(spot, line.quad.box))]
        start = row[0].quad.box.x0
        before, after = (
            [gap for gap in gaps if gap.quad.box.x0 < start],
            [gap for gap in gaps if gap.quad.box.x0 >= start],
        )
        rows.append((*before, *row, *after))
    return replace(sign, rows=tuple(rows))
