"""Keeps the cues of a run, and the files that hold them."""

import logging
from pathlib import Path

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.outputs.destinations import Destinations, counted
from streamtext.outputs.kinds import REVIEW, SUBTITLES
from streamtext.outputs.review import DOUBTFUL, link_to, review_page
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
    """An output. `path` None is standard output, as SubRip. If live or `served`, cues go out as they settle.

    The `review` page plays the `video` file, if there is one.
    """

    def __init__(
        self,
        capture: Capture,
        name: str,
        destinations: Destinations,
        path: Path | None,
        review: Path | None,
        *,
        served: bool,
        video: Path | None = None,
    ) -> None:
        self.capture = capture
        self.written = 0
        self.newest: list[Cue] = []
        """The cues that the latest result settled."""
        self._name, self._destinations, self._served = name, destinations, served
        format_ = format_of(path) if path else "srt"
        self._file = destinations.file(path, SUBTITLES)
        self._subtitles = SubtitleFile(self._file, format_)
        self._video_link = link_to(video, review) if video and review else None
        self._to_check = 0
        self._review = destinations.file(review, REVIEW) if review else None
        self._for_review: list[Cue] = []
        self._frame: Frame | None = None
        destinations.writers.callback(self._close)
        destinations.summaries += [self._review_summary, self._summary]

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
            capture = self.capture
            page = review_page(self._for_review, capture.left_out, self._name, capture.picture, self._video_link)
            self._review.write(page.encode(errors="replace"))
            self._review.has_content = bool(self.written or self.capture.left_out)

    def _summary(self) -> str | None:
        summary = self._destinations.written(counted(self.written, "cue"), self._file)
        return f"{summary}; {self._to_check} to check" if summary and self._to_check else summary

    def _review_summary(self) -> str | None:
        return self._destinations.written("editor page", self._review) if self._review else None

    def _write(self, cues: list[Cue]) -> None:
        self._subtitles.add(cues, self.capture.picture)
        self.written += len(cues)
        self._to_check += sum(bool(cue.confidence < DOUBTFUL) for cue in cues)
        if self._review:
            self._for_review += cues
