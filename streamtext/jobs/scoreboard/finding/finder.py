"""`--auto`: looks for the board now and then, and says when the layout should change."""

import logging
import math
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np
from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.board import Values
from streamtext.jobs.scoreboard.finding.placement import placed
from streamtext.jobs.scoreboard.finding.proposal import NEEDS_SPORT, UNSURE, Proposal, propose
from streamtext.jobs.scoreboard.labels import may_be_same_side
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.pipeline.background import BackgroundTask
from streamtext.pipeline.search import region_of
from streamtext.recognition.recognizer import Recognizer
from streamtext.settings import Settings

log = logging.getLogger(__name__)

LOOK_BACK = 1.0  # seconds between the two frames of a search, and the shortest pause between searches
LONGEST_PAUSES = 4.0, 16.0  # seconds: while the board is lost, and while it is being read
EXPOSURE_SECONDS = 0.13  # of frames that a closer search sees at once, so that flickering digits are all lit
SMALL_BOX_PIXELS = 18
FULL_CERTAINTY = 0.7  # that two numbers are the scores
BREAK_SECONDS = 300.0  # for which a graphic that names other sides is taken for another match's
SCORES = "home", "away", "home_games", "away_games", "runs", "wickets"
MILESTONES = "home_games", "away_games", "home_sets", "away_sets"
"""When one of these changes, a table may gain or lose a column."""


class BoardFinder:
    """With an `executor` it searches on another thread, so that a live clock is not held up."""

    def __init__(
        self, settings: Settings, recognizer: Recognizer, executor: Executor | None, saved: Sequence[Layout] = ()
    ) -> None:
        self.doubt: str | None = "the first search has not ended"
        """Why the scores are not being read, if they are not."""
        self.sport = ""
        self.swapped = False
        self.resumed: Layout | None = None
        """The first of the `saved` layouts that fitted the picture."""
        self._settings, self._recognizer, self._saved = settings, recognizer, saved
        self._task = BackgroundTask(executor)
        self._searched, self._pause, self._searches = -math.inf, LOOK_BACK, 0
        self._earlier: Frame | None = None
        self._exposure: list[Frame] = []
        self._proposal: Proposal | None = None
        self._contender: Layout | None = None
        self._taken: Proposal | None = None
        """That from which the present layout comes."""
        self._names: list[str] = []
        self._read_at = -math.inf
        self._was_lost = True
        self._milestones: list[str | None] = []
        self._explained: set[str] = set()

    def choose_sport(self, sport: str) -> None:
        """The next search comes at once, and what it finds replaces the present fields."""
        self.sport, self._taken, self._proposal = sport, None, None
        self._searched, self._pause = -math.inf, LOOK_BACK

    def update(self, frame: Frame, layout: Layout, values: Values) -> Layout | None:
        """Given the fields where they are now, and their `values`: a better layout, if one has turned up."""
        scores = [name for name in SCORES if name in layout.fields]
        missing = {name for name in layout.fields if name in values.stale or not values.fields.get(name)}
        is_lost = not scores or bool(missing & {*scores, "clock"})
        milestones = [values.fields.get(name) for name in MILESTONES]
        has_news = any(old and old != new for old, new in zip(self._milestones, milestones, strict=False))
        if (is_lost and not self._was_lost) or has_news or frame.time < self._searched:
            self._searched, self._pause, self._earlier = frame.time, LOOK_BACK, None
        self._was_lost, self._milestones = is_lost, milestones
        self._task.collect()
        if not self._task.pending:
            is_small = any(Box(*field.box).height < SMALL_BOX_PIXELS for field in layout.fields.values())
            self._search_if_due(frame, is_lost=is_lost, is_small=is_small)
        if is_reading := not missing.issuperset(scores):
            self.doubt, self._read_at = None, frame.time
            self._names = [text for name in ("home_name", "away_name") if (text := values.fields.get(name))]
        proposal, self._proposal = self._proposal, None
        if proposal is None or self.resumed:
            return proposal and proposal.layout
        if self._is_other_match(proposal, frame.time):
            proposal = Proposal(proposal.layout, doubt="the graphic in view names other sides")
        if not is_reading and (proposal.needs_sport or proposal.certainty <= FULL_CERTAINTY):
            self._explain(proposal.doubt or (NEEDS_SPORT if proposal.needs_sport else UNSURE))
        if better := self._weighed(proposal, layout, missing, is_reading=is_reading):
            self._note_change(proposal, layout, better)
        return better

    def _note_change(self, proposal: Proposal, layout: Layout, better: Layout) -> None:
        if better.fields.keys() != layout.fields.keys():
            self._pause = LOOK_BACK
        if not (proposal.is_labelled or layout.fields):
            log.warning(
                "no label says which side is at home, so the first is taken for it; --swap-sides exchanges them"
            )

    def _is_other_match(self, proposal: Proposal, now: float) -> bool:
        """During a break, broadcasts show the scores of other matches."""
        if not (proposal.names and self._names) or now - self._read_at > BREAK_SECONDS:
            return False
        return not any(may_be_same_side(new, old) for new in proposal.names for old in self._names)

    def _search_if_due(self, frame: Frame, *, is_lost: bool, is_small: bool) -> None:
        """Every second search is a closer one, while the board is lost or a small one has not settled."""
        due = self._searched + self._pause
        is_closer = self._searches % 2 == 1 and (is_lost or (is_small and self._pause <= 2 * LOOK_BACK))
        if self._earlier and self._earlier.box != frame.box:
            self._earlier = None
        if frame.time < due:
            if self._earlier is None and frame.time >= due - LOOK_BACK:
                self._earlier = copy_of(frame)
            if is_closer and is_lost and frame.time >= due - EXPOSURE_SECONDS:
                self._exposure.append(copy_of(frame))
            return
        pictures = [each.bgr for each in (*self._exposure, frame) if each.box == frame.box]
        exposed = Frame.from_array(np.maximum.reduce(pictures), frame.time)
        search = partial(self._search, exposed, self._earlier, self.sport, is_closer=is_closer)
        self._pause = min(2 * self._pause, LONGEST_PAUSES[not is_lost]) if self._earlier else LOOK_BACK
        self._searched, self._searches, self._earlier, self._exposure = frame.time, self._searches + 1, None, []
        self._task.start(search, partial(self._take, self.sport))

    def _search(
        self, frame: Frame, earlier: Frame | None, sport: str, *, is_closer: bool
    ) -> tuple[Proposal, Layout | None]:
        """What is in view, and the saved layout from which it comes, if any."""
        for saved in self._saved if self._read_at == -math.inf else ():
            if found := placed(saved, frame):
                return Proposal(found.for_sport(sport) if sport else found, certainty=1), saved
        return propose(frame, region_of(frame, self._settings), self._recognizer, earlier, sport, is_closer), None

    def _take(self, sport: str, found: tuple[Proposal, Layout | None]) -> None:
        if sport == self.sport:
            self._proposal, self.resumed = found

    def _weighed(self, proposal: Proposal, layout: Layout, missing: set[str], *, is_reading: bool) -> Layout | None:
        """A graphic that is being read is never left for another. One in doubt must be found twice running."""
        last, self._contender = self._contender, None
        if proposal.doubt:
            return None
        found = proposal.layout.swapped() if self.swapped else proposal.layout
        is_sure, is_repeated = proposal.certainty > FULL_CERTAINTY, last is not None and has_same_scores(last, found)
        if not is_reading or self._taken is None:
            is_better = is_sure or is_repeated
        elif has_same_scores(layout, found) and proposal.family == self._taken.family:
            return mended(layout, missing, found)
        elif not extent_of(found).overlap(extent_of(layout)):
            return None
        else:  # the same graphic, understood otherwise: a column may have come or gone
            is_fuller = len(found.fields) > len(layout.fields)
            has_changed = proposal.family == self._taken.family and (is_repeated or bool(missing.intersection(SCORES)))
            is_better = is_sure and (is_fuller or has_changed)
        if is_better:
            self._taken = proposal
            return found
        if is_sure or not is_reading:
            self._contender, self._pause = found, LOOK_BACK
        return None

    def _explain(self, doubt: str) -> None:
        self.doubt = doubt
        if self._pause > 2 * LOOK_BACK and doubt not in self._explained:
            self._explained.add(doubt)
            log.warning("no scores are being read: %s; still looking", doubt)


def copy_of(frame: Frame) -> Frame:
    return Frame.from_array(frame.bgr, frame.time)


def extent_of(layout: Layout) -> Box:
    return Box.around(Box(*field.box) for field in layout.fields.values())


def is_same_place(layout: Layout, other: Layout, name: str) -> bool:
    return name in other.fields and Box(*layout.fields[name].box).overlap(Box(*other.fields[name].box)) > 0.5


def has_same_scores(layout: Layout, other: Layout) -> bool:
    """Whether the same numbers are the scores in both, whichever side is at home."""
    names = layout.fields.keys() & SCORES
    if names != other.fields.keys() & SCORES:
        return False
    ways = other, other.swapped()
    return any(
        all(is_same_place(layout, way, n) and layout.fields[n].part == way.fields[n].part for n in names)
        for way in ways
    )


def mended(layout: Layout, missing: set[str], found: Layout) -> Layout | None:
    """With the `found` boxes of the fields that it lacks or that are `missing`, if any."""
    if "home" in layout.fields and not is_same_place(layout, found, "home"):
        found = found.swapped()  # a label was missed this time or the last; the sides must not change by themselves
    fields = {name: field for name, field in found.fields.items() if name not in layout.fields or name in missing}
    return replace(layout, fields=layout.fields | fields) if fields else None
