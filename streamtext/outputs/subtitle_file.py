"""Cues as SubRip, WebVTT, Advanced SubStation or plain text."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

import pysubs2

from streamtext.errors import UsageError
from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue

FORMATS = ("srt", "vtt", "ass", "txt")
JOINER = "\u2060"  # invisible, and enough to stop a player from seeing a tag, an escape or a time line
CUE_NUMBER = re.compile(r"^\d+(?=\n[\d:.,]+ --> )", re.MULTILINE)
WIDE_BRACES = str.maketrans("{}", "｛｝")  # no format has an escape for braces that all players know


def format_of(path: Path) -> str:
    name = path.suffix.lower().removeprefix(".")
    if name not in FORMATS:
        raise UsageError(f"cannot tell the subtitle format of {path}: expected .srt, .vtt, .ass or .txt")
    return name


def rendered(cues: Sequence[Cue], format_: str, picture: Box) -> str:
    if format_ == "txt":
        return "\n".join(f"{cue.text}\n" for cue in cues)
    document = pysubs2.SSAFile()
    document.info |= {"PlayResX": str(picture.width), "PlayResY": str(picture.height)}
    for cue in cues:
        text = inert(cue.text, format_).replace("\n", r"\N")
        if format_ == "ass":
            size = 1.2 * max(row.box.height for row in cue.rows)
            text = rf"{{\an2\pos({cue.box.centre[0]:.0f},{cue.box.y1:.0f})\fs{size:.0f}}}{text}"
        document.append(pysubs2.SSAEvent(start=round(1000 * cue.start), end=round(1000 * cue.end), text=text))
    return document.to_string(format_)


def continuation(cues: Sequence[Cue], format_: str, picture: Box, before: int) -> str:
    """What `cues` add to a file that holds `before` others."""
    if not (before and cues):
        return "" if before else rendered(cues, format_, picture)
    text = rendered(cues, format_, picture).removeprefix(rendered([], format_, picture))
    return "\n" + text if format_ == "txt" else CUE_NUMBER.sub(lambda number: str(int(number[0]) + before), text)


def inert(text: str, format_: str) -> str:
    """`text` with whatever a player would take for markup turned into plain characters."""
    text = text.translate(WIDE_BRACES).replace("\\", "\\" + JOINER)
    if format_ == "vtt":
        return html.escape(text, quote=False)
    return re.sub(r"<(?=\s*[/\w])|--(?=>)|&(?=#?\w+;)", rf"\g<0>{JOINER}", text) if format_ == "srt" else text
