"""Keeps the cues of a run, and the files that hold them."""

import logging
import sys
from pathlib import Path

from streamtext.event import Result
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.outputs.destinations import replace_atomically, writing
from streamtext.outputs.review import review_page
from streamtext.outputs.subtitle_file import format_of, rendered

logger = logging.getLogger(__name__)


class Transcript:
    """An output. `path` None is standard output, as SubRip. When `growing`, each cue is written as it settles."""

    def __init__(self, capture: Capture, name: str, path: Path | None, review: Path | None, *, growing: bool) -> None:
        self.cues: list[Cue] = []
        self.capture = capture
        self._name, self._path, self._review, self._growing = name, path, review, growing
        self._printed = 0

    def __call__(self, result: Result) -> None:
        self.capture.add(result)
        if self._growing and (cues := self.capture.take_cues(final=False)):
            self.cues += cues
            self._write(self._path)

    def close(self, *, complete: bool) -> None:
        """Write what is left. A run that is not `complete` leaves earlier files alone, and writes beside them."""
        own_file = complete or bool(self.cues)
        self.cues += self.capture.take_cues(final=True)
        if not self.cues and not complete:
            return
        if not self.cues:
            logger.warning("no subtitles were found; if there are some, mark their area with --region")
        self._write(self._path if own_file else beside(self._path))
        if review := self._review if complete else beside(self._review):
            replace_atomically(review, review_page(self.cues, self._name))

    def _write(self, path: Path | None) -> None:
        text = rendered(self.cues, format_of(path) if path else "srt", self.capture.picture)
        if path:
            replace_atomically(path, text)
            return
        with writing("standard output"):
            sys.stdout.buffer.write(text[self._printed :].encode())
            sys.stdout.buffer.flush()
        self._printed = len(text)


def beside(path: Path | None) -> Path | None:
    """`path` if it is free, else a name next to it."""
    if path is None or not path.exists():
        return path
    logger.warning(
        "%s is left as it was; what was read is in %s", path, other := path.with_stem(f"{path.stem}.partial")
    )
    return other
