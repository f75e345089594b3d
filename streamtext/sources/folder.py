"""A folder of pictures, or one picture, as a source."""

import logging
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from streamtext.errors import SourceError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.sources.source import Source

log = logging.getLogger(__name__)

STILLS = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm", ".webp", ".tif", ".tiff", ".jp2"),
    *(".avif", ".heic", ".heif", ".hif"),
)


def holds_stills(spec: str) -> bool:
    """`screen` is always the screen; a folder of that name is `./screen`. A PDF counts, to be refused by name."""
    is_folder = spec != "screen" and os.path.isdir(spec)  # noqa: PTH112 (Path.is_dir raises on a long URL)
    return is_folder or ("://" not in spec and spec.lower().endswith((*STILLS, ".pdf")))


def natural_order(path: Path) -> list[str | int]:
    """A sort key that puts 2.png before 10.png."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.casefold())]


class PictureFolder(Source):
    """One picture or page a second, so that an event's time is its place. An animation plays at its own speed."""

    rate = 1.0

    def __init__(self, path: Path, start: float, end: float) -> None:
        self.name = without_secrets(str(path))
        self._path, self._start, self._end = path, start, end

    def files(self) -> list[Path]:
        if not self._path.is_dir():
            return [self._path]
        return [file for file in self._entries() if file.suffix.lower() in (*STILLS, ".gif")]

    def _entries(self) -> list[Path]:
        try:
            return sorted((file for file in self._path.iterdir() if not file.name.startswith(".")), key=natural_order)
        except OSError as error:
            raise SourceError(f"cannot open {self.name}: {error.strerror}") from None

    def __enter__(self) -> Self:
        self._files = self.files()
        if self._path.is_dir() and (others := sorted(set(self._entries()) - set(self._files))):
            more = f" and {len(others) - 3} more" if others[3:] else ""
            names = ", ".join(repr(file.name) for file in others[:3])
            log.warning("%s: skipped what is not a picture in a known format: %s%s", self.name, names, more)
        if not self._files:
            raise SourceError(f"cannot open {self.name}: the folder holds no pictures")
        self.duration = float(len(self._files))
        return self

    def __iter__(self) -> Iterator[Frame]:
        from streamtext.sources.stills import load_pages

        failures, time = [], 0.0
        for done, file in enumerate(self._files, 1):
            try:
                for page in load_pages(file) if time < self._end else ():
                    start, time = time, time + (page.seconds or 1)
                    self.duration = time + len(self._files) - done
                    if start >= self._end:
                        break
                    if time > self._start:
                        yield Frame.from_array(page.pixels, start)
            except SourceError as error:  # one bad picture must not cost the rest
                time += 1
                if time > self._start:
                    failures.append(error)
            time = float(math.ceil(round(time, 3)))
        if failures:
            raise SourceError(f"{failures[0]}" + (f" (and {len(failures) - 1} more)" if failures[1:] else ""))
