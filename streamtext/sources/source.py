"""What every source has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from streamtext.frame import Frame
from streamtext.settings import Settings

MOST_PIXELS = 8192 * 4320
"""Of a video's picture. A few bytes can claim a size that would fill the memory."""


class Source(ABC):
    """Upright frames with a player's times. Enter it, iterate over it and leave it on one thread.

    `name` is known from the start, the other attributes once it has been entered.
    """

    name: str
    live: bool = False
    """Whether frames keep coming however slowly they are taken."""
    duration: float | None = None
    """Seconds in the whole of the media, if it says."""
    rate: float = 25.0
    """The usual number of frames a second."""
    outage: str | None = None
    """Why a live source is away, while it is being waited for."""
    outages: int = 0
    settings: Settings | None = None
    """For a camera's mode, and whom to trust. A `Runner` gives its own to a source that has none."""

    @property
    def skipped(self) -> int:
        """Frames of a live source that there was no time to decode."""
        return 0

    def files(self) -> list[Path]:
        """The files that it reads, which no output may replace."""
        return []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:  # noqa: B027 (not every source holds something)
        pass

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]:
        """Raises SourceError, after the frames that could be read, if the media breaks off."""
