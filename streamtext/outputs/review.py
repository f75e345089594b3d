"""One self-contained page on which to check cues against the picture, correct them and save them."""

import base64
import hashlib
import json
import os
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path, PurePath
from string import Template
from typing import Any
from urllib.parse import quote

from streamtext.geometry import Box
from streamtext.jobs.subtitles.cues import Cue
from streamtext.jobs.subtitles.row import Row
from streamtext.jobs.subtitles.capture import PICTURE_MARGINS
from streamtext.outputs.subtitle_file import FORMATS, position_of, rendered

DOUBTFUL = 0.8  # confidence
SCRIPTS = "formats.js", "draft.js", "list.js", "player.js", "main.js"


def review_page(cues: Sequence[Cue], left_out: Sequence[Cue], name: str, picture: Box, video: str | None = None) -> str:
    """The page as HTML. `video` is the address of the film, which it plays but does not hold."""

    def asset(file: str) -> str:
        return (files("streamtext.outputs") / "editor" / file).read_text("utf-8")

    script = "\n".join(map(asset, SCRIPTS))
    return Template(asset("page.html")).substitute(
        name=escape(PurePath(name).name),
        style=asset("site.css") + asset("style.css"),
        video=escape(video or ""),
        script=script,
        digest="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        film=json.dumps(film_record(cues, left_out, name, picture)).replace("<", r"\u003c"),
    )


def link_to(video: Path, page: Path) -> str:
    """The address of `video` as seen from `page`. It is relative, so that the two can be moved together."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(video.resolve(), page.resolve().parent)).as_posix()))
    except ValueError:  # they are on two of Windows' drives
        return video.resolve().as_uri()


def with_links(page: str, **links: str) -> str:
    """`page` for a server to show, with the `links` that editor/player.js takes, and that to the `start` page."""
    attributes = "".join(f' data-{name}="{escape(link)}"' for name, link in links.items())
    return re.sub(r"<body[^>]*>", lambda _: f"<body{attributes}>", page, count=1)


def film_record(cues: Sequence[Cue], left_out: Sequence[Cue], name: str, picture: Box) -> dict[str, Any]:
    rows = dict.fromkeys(row for cue in (*cues, *left_out) for row in cue.rows if row.picture)
    numbers = {row: number for number, row in enumerate(rows)}
    records = [
        {
            "start": round(1000 * cue.start),
            "end": round(1000 * cue.end),
            "text": cue.text,
            "confidence": round(cue.confidence, 2),
            "doubtful": bool(cue.confidence < DOUBTFUL),
            "unread": cue.unread,
            "taken": taken,
            "position": position_of(cue),
            "pictures": [numbers[row] for row in cue.rows if row.picture],
        }
        for cue, taken in sorted(
            [*((c, True) for c in cues), *((c, False) for c in left_out)], key=lambda p: p[0].start
        )
    ]
    return {
        # The browser keeps edits under this, so they never land on another capture's cues.
        "key": hashlib.sha256(json.dumps([name, records]).encode()).hexdigest(),
        "stem": PurePath(name).stem,
        "headers": {format_: rendered([], format_, picture) for format_ in FORMATS},
        "cues": records,
        "pictures": list(map(picture_of, rows)),
    }


def picture_of(row: Row) -> dict[str, Any]:
    box = row.quad.padded(*PICTURE_MARGINS).box
    jpeg = base64.b64encode(row.picture).decode()
    return {"jpeg": jpeg, "ratio": round(box.width / box.height, 2), "column": row.placement.vertical}
