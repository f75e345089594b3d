"""Takes packets from FFmpeg for as long as there may be more."""

import time
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
import av.container

POLL = 0.004
"""Seconds between questions to a device that has no frame yet."""
RESYNC = 32 * 1024
"""The fewest bytes through which a demuxer looks for its next packet before it reports an error."""
UNTIMED = ("mpjpeg", "mjpeg", "jpeg_pipe")
"""The formats of MJPEG cameras, which FFmpeg takes for 25 frames a second whatever they send."""


def live_packets(container: av.container.InputContainer, stalled: Callable[[], object]) -> Iterator["av.Packet[Any]"]:
    """AVFoundation does not wait for the next frame, but says "try again"."""
    while not stalled():
        try:
            packets = container.demux()
            for packet in timed_by_arrival(packets) if container.format.name in UNTIMED else packets:
                if stalled():  # a time-out first flushes a parser's packet
                    return
                yield packet
            return
        except av.BlockingIOError:
            time.sleep(POLL)


def timed_by_arrival(packets: Iterable["av.Packet[Any]"]) -> Iterator["av.Packet[Any]"]:
    for packet in packets:
        packet.time_base, packet.duration = Fraction(1, 1_000_000), 0
        packet.pts = packet.dts = time.monotonic_ns() // 1000
        yield packet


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
