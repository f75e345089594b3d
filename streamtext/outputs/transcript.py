"""Keeps the cues of a run, and the files that hold them."""

import logging
import sys
from pathlib import Path

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.jobs.subtitles.capture import Capture
from streamtext.jobs.subtitles.cues import Cue
from streamtext.outputs.destinations import replace_atomically, writing
from streamtext.outputs.review import review_page
from streamtext.outputs.subtitle_file import continuation, format_of

log = logging.getLogger(__name__)


class Transcript:
    """An output. `path` None is standard output, as SubRip. When `growing`, each cue is appended as it settles."""

    def __init__(self, capture: Capture, name: str, path: Path | None, review: Path | None, *, growing: bool) -> None:
        self.capture = capture
        self.written = 0
        self.newest: list[Cue] = []
        """The cues that the latest result settled."""
        self._name, self._path, self._review, self._growing = name, path, review, growing
        self._for_review: list[Cue] = []
        self._frame: Frame | None = None

    def __call__(self, result: Result) -> None:
        self.capture.add(result)
        broke_off, self._frame = result.frame is self._frame, result.frame  # no later frame will settle the last cue
        self.newest = self.capture.take_cues(final=broke_off) if self._growing else []
        if self.newest:
            self._write(self.newest, self._path)

    def close(self, *, complete: bool) -> None:
        """Write what is left. A run that is not `complete` leaves earlier files alone, and writes beside them."""
        cues = self.capture.take_cues(final=True)
        if not (cues or self.written):
            if not (complete and self._frame):
                return
            log.warning("no subtitles were found; if there are some, mark their area with --region")
        self._write(cues, self._path if complete or self.written else beside(self._path))
        if review := self._review if complete else beside(self._review):
            replace_atomically(review, review_page(self._for_review, self._name))

    def _write(self, cues: list[Cue], path: Path | None) -> None:
        text = continuation(cues, format_of(path) if path else "srt", self.capture.picture, self.written).encode()
        with writing(path or "standard output"):
            if path is None:
                sys.stdout.buffer.write(text)
                sys.stdout.buffer.flush()
            elif self.written:
                with path.open("ab") as file:
                    file.write(text)
            else:
                replace_atomically(path, text)
        self.written += len(cues)
        if self._review:
            self._for_review += cues


def beside(path: Path | None) -> Path | None:
    """`path` if it is free, else a name next to it."""
    if path is None or not path.exists():
        return path
    other = path.with_stem(f"{path.stem}.partial")
    log.warning("%s is left as it was; what was read is in %s", path, other)
    return other
