"""Keeps the cues of a run, and the files that hold them."""

import logging
from pathlib import Path

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.kinds import REVIEW, SUBTITLES
from streamtext.outputs.review import review_page
from streamtext.outputs.subtitle_file import SubtitleFile, format_of

log = logging.getLogger(__name__)

NONE_FOUND = "no subtitles were found; if there are some, mark their area with --region"


def remarks(capture: Capture) -> list[str]:
    """What the file lacks."""
    counts = {
        "cues that were seen but could not be read, and stand as [unread]": capture.unread,
        "cues whose reading is more likely wrong than right (--review marks them)": capture.doubtful,
        "other texts on screen, which were left out (--review shows them)": len(capture.left_out),
    }
    return [f"{what}: {count}" for what, count in counts.items() if count]


class Transcript:
    """An output. `path` None is standard output, as SubRip. If live or `served`, cues go out as they settle."""

    def __init__(
        self,
        capture: Capture,
        name: str,
        destinations: Destinations,
        path: Path | None,
        review: Path | None,
        *,
        served: bool,
    ) -> None:
        self.capture = capture
        self.written = 0
        self.newest: list[Cue] = []
        """The cues that the latest result settled."""
        self._name, self._destinations, self._served = name, destinations, served
        format_ = format_of(path) if path else "srt"
        self._subtitles = SubtitleFile(destinations.file(path, SUBTITLES), format_)
        self._review = destinations.file(review, REVIEW) if review else None
        self._for_review: list[Cue] = []
        self._frame: Frame | None = None
        destinations.writers.callback(self._close)

    def __call__(self, result: Result) -> None:
        broke_off, self._frame = result.frame is self._frame, result.frame  # no later frame will settle the last cue
        growing = self._served or self._destinations.is_live()
        self.newest = self.capture.take_cues(final=broke_off) if growing else []
        if self.newest:
            self._write(self.newest)

    def _close(self) -> None:
        if self._frame is None and not (self.capture.collector.rows or self._destinations.complete):
            return
        self._write(self.capture.take_cues(final=True))
        if not self.written and (self._destinations.complete or self._destinations.is_live()):
            log.warning(NONE_FOUND)
        for remark in remarks(self.capture):
            log.warning(remark)
        if self._review:
            page = review_page(self._for_review, self.capture.left_out, self._name, self.capture.picture)
            self._review.write(page.encode(errors="replace"))
            self._review.has_content = bool(self.written or self.capture.left_out)

    def _write(self, cues: list[Cue]) -> None:
        self._subtitles.add(cues, self.capture.picture)
        self.written += len(cues)
        if self._review:
            self._for_review += cues
