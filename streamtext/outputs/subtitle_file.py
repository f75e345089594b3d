"""Cues as SubRip, WebVTT, Advanced SubStation or plain text."""

import html
import io
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pysubs2
from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.substation import SubstationFormat
from pysubs2.formats.webvtt import WebVTTFormat
from pysubs2.time import ms_to_times

from streamtext.errors import UsageError
from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue
from streamtext.outputs.output_file import OutputFile

FORMATS = ("srt", "vtt", "ass", "txt")
JOINER = "\u2060"  # invisible, and enough to stop a player from seeing a tag, an escape or a time line
CUE_NUMBER = re.compile(r"^\d+(?=\n[\d:.,]+ --> )", re.MULTILINE)
CUE_END = re.compile(r"^(?:[\d:.,]+ +--> +|Dialogue:[^,]*,[^,]*, *)(?:(\d+):)?(\d+):(\d+[.,]\d+)", re.MULTILINE)
WIDE_BRACES = str.maketrans("{}", "｛｝")  # no format has an escape for braces that all players know


# pysubs2 stops the clock at 100 hours, and in ASS at 10. A live capture runs longer, and FFmpeg reads any number.
class LongSubRip(SubripFormat):
    @staticmethod
    def ms_to_timestamp(ms: int) -> str:
        return "{:02}:{:02}:{:02},{:03}".format(*ms_to_times(max(ms, 0)))


class LongWebVTT(WebVTTFormat):
    @staticmethod
    def ms_to_timestamp(ms: int) -> str:
        return LongSubRip.ms_to_timestamp(ms).replace(",", ".")


class LongSubStation(SubstationFormat):
    @staticmethod
    def ms_to_timestamp(requested_ms: int) -> str:
        hours, minutes, seconds, ms = ms_to_times(max(requested_ms, 0) + 5)  # rounds to hundredths
        return f"{hours}:{minutes:02}:{seconds:02}.{ms // 10:02}"


WRITERS = {"srt": LongSubRip.to_file, "vtt": LongWebVTT.to_file, "ass": LongSubStation.to_file}


def format_of(path: Path) -> str:
    name = path.suffix.lower().removeprefix(".")
    if name not in FORMATS:
        raise UsageError(f"cannot tell the subtitle format of {path}: expected .srt, .vtt, .ass or .txt")
    return name


class SubtitleFile:
    """Takes cues as they come. After those of an earlier live run, the numbers and the times go on."""

    def __init__(self, file: OutputFile, format_: str) -> None:
        self._file, self._format = file, format_
        self._count: int | None = None
        self._shift = 0.0

    def add(self, cues: Sequence[Cue], picture: Box) -> None:
        header = rendered([], self._format, picture)
        if self._count is None:
            earlier = self._file.earlier().decode("utf-8-sig", "replace").replace("\r\n", "\n")
            self._count, self._shift = extent_of(earlier, self._format)
            is_parted = self._format in ("ass", "txt") or earlier.endswith("\n\n")
            self._file.write((header if not earlier else "" if is_parted else "\n").encode())
        if not cues:
            return
        before = self._count
        text = rendered(cues, self._format, picture, self._shift).removeprefix(header)
        if self._format == "txt":
            text = "\n" * bool(before) + text
        else:
            text = CUE_NUMBER.sub(lambda number: str(int(number[0]) + before), text)
        self._file.write(text.encode())
        self._count, self._file.has_content = before + len(cues), True


def extent_of(text: str, format_: str) -> tuple[int, float]:
    """The number of cues in a file's `text`, and the second at which the last of them ends."""
    if format_ == "txt":
        return int(bool(text)), 0.0
    ends = [
        3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))
        for hours, minutes, seconds in CUE_END.findall(text)
    ]
    return len(ends), max(ends, default=0.0)


def rendered(cues: Sequence[Cue], format_: str, picture: Box, shift: float = 0.0) -> str:
    if format_ == "txt":
        return "\n".join(f"{cue.text}\n" for cue in cues)
    document = pysubs2.SSAFile()
    document.info |= {"PlayResX": str(picture.width), "PlayResY": str(picture.height)}
    for cue in cues:
        text = r"\N".join(with_direction(inert(row, format_), row, format_) for row in cue.text.split("\n"))
        if format_ == "ass":
            text = position_of(cue) + text
        start, end = (round(1000 * (time + shift)) for time in (cue.start, cue.end))
        document.append(pysubs2.SSAEvent(start=start, end=end, text=text))
    written = io.StringIO()
    WRITERS[format_](document, written, format_)
    return written.getvalue()


def position_of(cue: Cue) -> str:
    """The ASS tags that put a cue where it was, at its size."""
    size = 1.2 * max(row.height for row in cue.rows)
    return rf"{{\an2\pos({cue.box.centre[0]:.0f},{cue.box.y1:.0f})\fs{size:.0f}}}"


def with_direction(written: str, row: str, format_: str) -> str:
    """`written`, which is how the file spells `row`, with the invisible marks that a right-to-left row needs.

    Some players lay every row out from the left unless it is marked. SubRip is also read by programs that compare its
    text, so there only a row that mixes both directions is marked: in no other can the order of the words suffer.
    """
    leftward = [kind != "L" for kind in map(unicodedata.bidirectional, row) if kind in ("L", "R", "AL")]
    if 2 * sum(leftward) <= len(leftward) or (format_ == "srt" and all(leftward)):
        return written
    return f"\N{RIGHT-TO-LEFT EMBEDDING}{written}\N{POP DIRECTIONAL FORMATTING}"


def inert(text: str, format_: str) -> str:
    """`text` with whatever a player would take for markup turned into plain characters."""
    text = text.translate(WIDE_BRACES).replace("\\", "\\" + JOINER)
    if format_ == "vtt":
        return html.escape(text, quote=False)
    return re.sub(r"<(?=\s*[/\w])|--(?=>)|&(?=#?\w+;)", rf"\g<0>{JOINER}", text) if format_ == "srt" else text
