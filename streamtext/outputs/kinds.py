"""The kinds of file that streamtext writes, and how to tell one from a file that was named by mistake."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SAMPLE = 4096  # bytes


class Kind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]
    grows: bool = False
    """Whether a live run adds to the earlier file. Otherwise it takes a fresh name."""
    shared: bool = False
    """Whether several live runs may add to it at once."""


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(SAMPLE)


def text_file(*suffixes: str, start: bytes = rb"(?!)") -> Callable[[Path], bool]:
    """Knows a file by its `start`, or as any text under one of the kind's own `suffixes`."""

    def recognises(path: Path) -> bool:
        text = head(path).lstrip(b"\0") if path.suffix.lower() in suffixes else None  # a crash can leave a hole
        return bool(re.match(start, head(path))) or (text is not None and b"\0" not in text)

    return recognises


def is_live_log(path: Path) -> bool:
    """By its end, since a live run may have added to the log of a recording."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - SAMPLE, 0))
        return b'"captured": ' in file.read()


def is_annotated_video(path: Path) -> bool:
    """x264 notes its settings in the first frame, and those of `VideoFile` are no camera's or editor's."""
    import av

    try:
        with av.open(f"file:{path}", metadata_errors="replace") as video:
            first = bytes(next(video.demux(video=0)))
    except (av.FFmpegError, IndexError, StopIteration):
        return b"\0" not in head(path)  # no recording, not even a damaged one
    return all(setting in first for setting in (b" subme=2 ", b" bframes=0 ", b" crf=21.0 "))


def is_mask(path: Path) -> bool:
    import cv2
    import numpy as np

    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    return picture is not None and picture.ndim == 2 and bool(np.isin(picture, (0, 255)).all())


LOG_LINE = rb'\{"(version|time)": .*"(type|fields)": '

LOG = Kind("a log", text_file(".jsonl", ".ndjson", start=LOG_LINE), grows=True, shared=True)
SUBTITLES = Kind("a subtitle file", text_file(".srt", ".vtt", ".ass", ".txt"), grows=True)
REVIEW = Kind("a review page", text_file(".html", ".htm", start=rb"(?s)<!doctype html>.*<title>Subtitles of"))
FIELD = Kind("a field's value", text_file(start=rb"[^\0\r\n]*\s*\Z"))
VIDEO = Kind("an annotated video", is_annotated_video)
MASK = Kind("a mask of strokes", is_mask)
