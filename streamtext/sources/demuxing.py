"""Takes packets from FFmpeg for as long as there may be more."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import av
import av.container

POLL = 0.004
"""Seconds between questions to a device that has no frame yet."""
RESYNC = 32 * 1024
"""The fewest bytes through which a demuxer looks for its next packet before it reports an error."""


def live_packets(container: av.container.InputContainer, stalled: Callable[[], object]) -> Iterator["av.Packet[Any]"]:
    """AVFoundation does not wait for the next frame, but says "try again"."""
    while not stalled():
        try:
            for packet in container.demux():
                if stalled():  # a time-out first flushes a parser's packet
                    return
                yield packet
            return
        except av.BlockingIOError:
            time.sleep(POLL)


def recorded_packets(container: av.container.InputContainer, fault: Callable[[], None]) -> Iterator["av.Packet[Any]"]:
    """Goes on past data that makes no sense, and calls `fault` there."""
    most_errors, errors = (container.size or 0) // RESYNC + 1, 0
    while True:
        try:
            for packet in container.demux():
                errors = 0
                yield packet
            return
        except (av.BlockingIOError, av.InvalidDataError):
            fault()
            if (errors := errors + 1) > most_errors:
                raise
