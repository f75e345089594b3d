"""What each system's way to its cameras has in common."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import av
import av.logging

from streamtext.sources.address import Address
from streamtext.sources.devices.mode import Mode

LOG_LOCK = threading.Lock()


@dataclass(frozen=True)
class Device:
    """`number` is the N of `camera:N`, and `url` is what FFmpeg calls it."""

    number: int
    name: str
    url: str


class Driver(Protocol):
    def devices(self) -> list[Device]: ...

    def modes(self, device: Device) -> list[Mode]:
        """Empty if it does not say."""

    def addresses(self, device: Device, mode: Mode | None) -> list[Address]:
        """The ways to ask for `mode`, to be tried in order. Without one, for whatever the camera gives by itself."""


def log_of(format: str, url: str, **options: str) -> str:
    """What FFmpeg logs while it fails to open a device, which is its only way to list things on macOS and Windows."""
    # From every thread, or what other sources log meanwhile would be printed, addresses and all.
    with LOG_LOCK, av.logging.Capture(local=False) as entries:
        level, skips_repeats = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.INFO)
        av.logging.set_skip_repeated(False)
        try:
            with suppress(av.FFmpegError):
                av.open(url, format=format, container_options=options).close()
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skips_repeats)
    return "".join(message for _, _, message in entries)
