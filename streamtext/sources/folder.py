"""A folder of pictures, or one picture, as a source."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from streamtext.errors import SourceError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.sources.source import Source

STILLS = (".jpg", ".jpeg", ".png", ".bmp", ".pbm", ".pgm", ".ppm", ".webp", ".tif", ".tiff", ".jp2", ".avif")


def holds_stills(spec: str) -> bool:
    """`screen` is always the screen; a folder of that name is `./screen`."""
    is_folder = spec != "screen" and os.path.isdir(spec)  # noqa: PTH112 (Path.is_dir raises on a long URL)
    return is_folder or ("://" not in spec and spec.lower().endswith(STILLS))


def natural_order(path: Path) -> list[str | int]:
    """A sort key that puts 2.png before 10.png."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.casefold())]


class PictureFolder(Source):
    """One picture a second, so that an event's time is the picture's place in the folder."""

    rate = 1.0

    def __init__(self, path: Path, start: float, end: float) -> None:
        self.name = without_secrets(str(path))
        self._path, self._start, self._end = path, start, end

    def files(self) -> list[Path]:
        if not self._path.is_dir():
            return [self._path]
        try:
            visible = [file for file in self._path.iterdir() if not file.name.startswith(".")]
        except OSError as error:
            raise SourceError(f"cannot open {self.name}: {error.strerror}") from None
        return sorted((file for file in visible if file.suffix.lower() in (*STILLS, ".gif")), key=natural_order)

    def __enter__(self) -> Self:
        self._files = self.files()
        if not self._files:
            raise SourceError(f"cannot open {self.name}: the folder holds no pictures")
        self.duration = float(len(self._files))
        return self

    def __iter__(self) -> Iterator[Frame]:
        from streamtext.sources.stills import load_picture

        failures = []
        for second, file in enumerate(self._files):
            if self._start < second + 1 and second < self._end:
                try:
                    yield Frame.from_array(load_picture(file), float(second))
                except SourceError as error:  # one bad picture must not cost the rest
                    failures.append(error)
        if failures:
            raise SourceError(f"{failures[0]}" + (f" (and {len(failures) - 1} more)" if failures[1:] else ""))
