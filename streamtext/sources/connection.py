"""Has FFmpeg open an address, or says why it cannot."""

import errno
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import av
import av.container

from streamtext.errors import SourceError
from streamtext.settings import Settings
from streamtext.sources.address import Address
from streamtext.sources.failures import OutageError, cause_of, may_pass
from streamtext.sources.fragments import Hole, PatchedFile, holes_in
from streamtext.sources.source import MOST_PIXELS
from streamtext.sources.watchdog import Watchdog

if TYPE_CHECKING:
    from streamtext.sources.playlist import Playlist

TIMEOUT, SHORT_TIMEOUT = 10.0, 2.0
DECODING = {"max_pixels": str(2 * MOST_PIXELS)}  # for sizes that no header announced; FFmpeg counts its padding
LISTS = {"hls", "dash", "concat", "imf"}
"""Formats that open further addresses, for which FFmpeg verifies no certificate."""


class Connection:
    """One opening of the source called `name`. If `impatient`, a short silence ends it."""

    def __init__(self, name: str, address: Address, settings: Settings, *, impatient: bool) -> None:
        self._name, self._address, self._settings = name, address, settings
        self.path = address.file if address.file and is_regular(address.file) else None
        self.playlist: Playlist | None = None
        self.holes: list[Hole] = []
        """The parts of a fragmented MP4 that FFmpeg is led past."""
        is_hasty = impatient and not address.is_web  # whose playlists deliver in bursts
        self._patience = None if address.kind == "file" else SHORT_TIMEOUT if is_hasty else TIMEOUT
        self.watchdog = Watchdog(self._patience and TIMEOUT)
        self.container = {"stream": self._stream, "camera": self._camera}.get(address.kind, self._local)()
        self.watchdog.timeout = self._patience

    def cause(self, error: av.FFmpegError) -> str:
        return self.watchdog.silence() or (self.playlist and self.playlist.cause()) or cause_of(error, self._address)

    def distrust(self) -> str | None:
        """Why a playlist's segments are not fetched, if that is for a certificate."""
        return self.playlist.cause() if self.playlist and self.playlist.is_distrusted else None

    def _local(self) -> av.container.InputContainer:
        file: str | PatchedFile = self._address.url
        with suppress(OSError):  # which FFmpeg will meet too
            self.holes = holes_in(self.path) if self.path else []
            if self.path and self.holes:
                file = PatchedFile(self.path, {hole.start: hole.cover() for hole in self.holes})
        try:
            return self._open(file)
        except av.FFmpegError as error:
            raise SourceError(f"cannot open {self._name}: {self.cause(error)}") from None

    def _camera(self) -> av.container.InputContainer:
        from streamtext.sources.devices import camera_addresses

        for address in camera_addresses(self._address.url, self._settings):
            self._address = address
            self.watchdog.expect_packet()
            try:
                return self._open(self._address.url)
            except av.FFmpegError as error:
                cause = self.cause(error)
        raise SourceError(f"cannot open {self._name}: {cause}")

    def _stream(self) -> av.container.InputContainer:
        from streamtext.sources.trust import Trust

        address, trust = self._address, Trust(self._settings)
        try:
            if not address.is_web:
                return self._open(address.url, trust.options())
            if not address.is_playlist:
                with suppress(av.ArgumentError):  # how FFmpeg turns down a format that is not on the list
                    return self._open(address.url, {**trust.options(), "format_whitelist": self_contained_formats()})

            from streamtext.sources.playlist import Playlist

            self.playlist = Playlist(trust.context(), TIMEOUT)
            return self._open(address.url, {"http_persistent": "0"}, format="hls", io_open=self.playlist.open)
        except av.FFmpegError as error:
            cause, passing = self.cause(error), may_pass(error, address, bool(self.watchdog.silence()))
            if self.playlist:
                passing = not self.playlist.is_distrusted and self.playlist.status not in (401, 403)
                passing &= address.is_playlist or self.playlist.failure is not None
            elif error.errno == errno.EIO and (objection := trust.objection(address.url)):
                cause, passing = objection, False
            raise (OutageError if passing else SourceError)(f"cannot open {self._name}: {cause}") from None

    def _open(self, file: Any, options: dict[str, str] | None = None, **arguments: Any) -> av.container.InputContainer:
        return av.open(
            file,
            "r",
            options=DECODING,
            container_options=self._address.options | (options or {}),
            metadata_errors="replace",
            timeout=self._patience and (TIMEOUT, self._patience),
            **{"format": self._address.format, **arguments},
        )


def is_regular(file: Path) -> bool:
    """Not a pipe, which can be read only once."""
    with suppress(OSError):
        return file.is_file()
    return False


@cache
def self_contained_formats() -> str:
    return ",".join(name for name in av.formats_available if name not in LISTS)
