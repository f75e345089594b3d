"""`--auto`: looks for the board now and then, and says when the layout should change."""

import logging
import math
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.placement import placed
from streamtext.jobs.scoreboard.finding.proposal import UNSURE, Proposal, numbers_in, propose
from streamtext.jobs.scoreboard.labels import may_be_same_side
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.pipeline.background import BackgroundTask
from streamtext.pipeline.search import region_of
from streamtext.recognition.cascade import Cascade
from streamtext.settings import Settings

log = logging.getLogger(__name__)

LOOK_BACK = 1.0  # seconds between the two frames of a search, and the shortest pause between searches
LONGEST_PAUSES = 4.0, 16.0  # seconds: while the board is lost, and while it is being read
SURE = 0.7  # that two numbers are the scores
BREAK_SECONDS = 300.0  # for which a graphic that names other sides is taken for another match's
VITAL = "home", "away", "clock"


class BoardFinder:
    """With an `executor` it searches on another thread, so that a live clock is not held up."""

    def __init__(
        self, settings: Settings, cascade: Cascade, executor: Executor | None, saved: Sequence[Layout] = ()
    ) -> None:
        self.doubt: str | None = "the first search has not ended"
        """Why the scores are not being read, if they are not."""
        self.swapped = False
        self.resumed: Layout | None = None
        """The first of the `saved` layouts that fitted the picture."""
        self._saved = saved
        self._names: tuple[str, ...] = ()
        self._read_at = -math.inf
        self._settings, self._cascade, self._task = settings, cascade, BackgroundTask(executor)
        self._searched, self._pause = -math.inf, LOOK_BACK
        self._earlier: Frame | None = None
        self._proposal: Proposal | None = None
        self._contender: Layout | None = None
        self._was_lost = True
        self._explained: set[str] = set()

    def update(self, frame: Frame, layout: Layout, stale: list[str]) -> Layout | None:
        """Given the fields where they are now, and those that are `stale`: a better layout, if one has turned up."""
        is_lost = not layout.fields or any(name in stale for name in VITAL)
        if (is_lost and not self._was_lost) or frame.time < self._searched:
            self._searched, self._pause, self._earlier = frame.time, LOOK_BACK, None
        self._was_lost = is_lost
        self._task.collect()
        if not self._task.pending:
            self._search_if_due(frame, LONGEST_PAUSES[not is_lost])
        proposal, self._proposal = self._proposal, None
        is_reading = bool(layout.fields) and not {"home", "away"} <= set(stale)
        if proposal and self.resumed:
            return proposal.layout
        if proposal and self._is_other_match(proposal, frame.time):
            proposal = Proposal(proposal.layout, doubt="the graphic in view names other sides")
        if is_reading:
            self.doubt, self._read_at = None, frame.time
        elif proposal and proposal.certainty <= SURE:
            self._explain(proposal.doubt or UNSURE)
        better = self._weighed(proposal, layout, stale, is_reading=is_reading) if proposal else None
        if better and better.fields.keys() != layout.fields.keys():
            self._pause = LOOK_BACK
        if better and proposal:
            self._names = proposal.names or self._names
            if not (proposal.is_labelled or layout.fields):
                log.warning("no label says which side is at home, so the first is taken for it")
        return better

    def _is_other_match(self, proposal: Proposal, now: float) -> bool:
        """During a break, broadcasts show the scores of other matches."""
        if not (proposal.names and self._names) or now - self._read_at > BREAK_SECONDS:
            return False
        return not any(may_be_same_side(new, old) for new in proposal.names for old in self._names)

    def _search(self, frame: Frame, earlier: Frame | None, *, is_first_board: bool) -> tuple[Proposal, Layout | None]:
        """What is in view, and the saved layout from which it comes, if any."""
        for saved in self._saved if is_first_board else ():
            if found := placed(saved, numbers_in(frame, saved.viewpoint), frame.box):
                return Proposal(found, certainty=1), saved
        return propose(frame, region_of(frame, self._settings), self._cascade, earlier), None

    def _take(self, found: tuple[Proposal, Layout | None]) -> None:
        self._proposal, self.resumed = found

    def _search_if_due(self, frame: Frame, longest_pause: float) -> None:
        due = self._searched + self._pause
        if self._earlier and self._earlier.box != frame.box:
            self._earlier = None
        if frame.time >= due:
            search = partial(self._search, copy_of(frame), self._earlier, is_first_board=self._read_at == -math.inf)
            self._pause = min(2 * self._pause, longest_pause) if self._earlier else LOOK_BACK
            self._searched, self._earlier = frame.time, None
            self._task.start(search, self._take)
        elif self._earlier is None and frame.time >= due - LOOK_BACK:
            self._earlier = copy_of(frame)

    def _weighed(self, proposal: Proposal, layout: Layout, stale: list[str], *, is_reading: bool) -> Layout | None:
        """A board must be found twice running if it is in doubt, or if it would oust one that is being read."""
        last, self._contender = self._contender, None
        if proposal.doubt:
            return None
        found = proposal.layout.swapped() if self.swapped else proposal.layout
        if is_reading and has_same_scores(layout, found):
            return mended(layout, stale, found, list(proposal.inks.values()))
        is_sure, is_repeated = proposal.certainty > SURE, last is not None and has_same_scores(last, found)
        if (is_sure and is_repeated) if is_reading else (is_sure or is_repeated):
            return found
        if is_sure or not is_reading:
            self._contender, self._pause = found, LOOK_BACK
        return None

    def _explain(self, doubt: str) -> None:
        self.doubt = doubt
        if self._pause > 2 * LOOK_BACK and doubt not in self._explained:
            self._explained.add(doubt)
            log.warning("no scoreboard is being read: %s; still looking", doubt)


def copy_of(frame: Frame) -> Frame:
    return Frame.from_array(frame.bgr, frame.time)


def has_same_scores(layout: Layout, other: Layout) -> bool:
    ours, theirs = ([Box(*each.fields[side].box) for side in ("home", "away")] for each in (layout, other))
    return all(any(box.overlap(rival) > 0.5 for rival in theirs) for box in ours)


def mended(layout: Layout, stale: list[str], found: Layout, inks: list[Box]) -> Layout | None:
    """With the `found` boxes of the fields that it lacks, that are stale or that have outgrown theirs, if any."""
    if not Box(*layout.fields["home"].box).overlap(Box(*found.fields["home"].box)) > 0.5:
        found = found.swapped()  # a label was missed this time or the last; the sides must not change by themselves
    fields = {
        name: field
        for name, field in found.fields.items()
        if name not in layout.fields or name in stale or is_outgrown(Box(*layout.fields[name].box), inks)
    }
    return replace(layout, fields=layout.fields | fields) if fields else None


def is_outgrown(box: Box, inks: list[Box]) -> bool:
    """Whether some writing lies partly in the box and partly outside, as a score does that has gained a digit."""
    return any(ink.overlap(box) > 0.3 and ink.clipped(box).area < 0.85 * ink.area for ink in inks)
