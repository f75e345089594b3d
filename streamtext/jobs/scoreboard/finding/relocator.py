"""Finds the board again at the start of a run, if a stored layout's boxes do not lie on it."""

import logging
import math
from concurrent.futures import Executor
from functools import partial

from streamtext.frame import Frame
from streamtext.jobs.scoreboard.finding.placement import placed
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.pipeline.background import BackgroundTask

log = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 1.0, 16.0


class Relocator:
    """Searches until it has seen where `layout` fits. With an `executor` it does so on another thread."""

    def __init__(self, layout: Layout, executor: Executor | None) -> None:
        self.found: Layout | None = None
        """The layout where the board is now."""
        self.searches = 0
        """How many have ended."""
        self._layout, self._task = layout, BackgroundTask(executor)
        self._due, self._pause = -math.inf, FIRST_PAUSE_SECONDS

    @property
    def is_new(self) -> bool:
        return self._due == -math.inf

    def update(self, frame: Frame) -> None:
        self._task.collect()
        if self._task.pending or self.found or frame.time < self._due:
            return
        self._due, self._pause = frame.time + self._pause, min(2 * self._pause, MAX_PAUSE_SECONDS)
        self._task.start(partial(placed, self._layout, Frame.from_array(frame.bgr, frame.time)), self._take)

    def _take(self, found: Layout | None) -> None:
        self.found, self.searches = found, self.searches + 1
        if found not in (None, self._layout):
            log.warning("the board has moved since its layout was saved, and the boxes have been moved with it")
