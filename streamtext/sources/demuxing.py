"""Takes packets from FFmpeg for as long as there may be more."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, cast

import av
import av.container
import av.format

from streamtext.sources.connection import Connection
from streamtext.sources.damage import GLITCH, Damage

POLL = 0.004
"""Seconds between questions to a device that has no frame yet."""
RESYNC = 32 * 1024
"""The fewest bytes through which a demuxer looks for its next packet before it reports an error."""
UNTIMED = ("mpjpeg", "mjpeg", "jpeg_pipe")
"""The formats of MJPEG cameras, which FFmpeg takes for 25 frames a second whatever they send."""
MAY_BE_SPLICED = cast(int, av.format.Flags.ts_discont.value)


class Demuxer:
    """The packets of `stream`, and then the empty one that drains the decoder. A live source has no `damage`."""

    def __init__(self, connection: Connection, stream: av.VideoStream, damage: Damage | None) -> None:
        self._connection, self._stream, self._damage = connection, stream, damage
        self._container, self._watchdog = connection.container, connection.watchdog
        self.spliced = not damage or bool(self._container.format.flags & MAY_BE_SPLICED)
        """Whether the timestamps may jump."""
        self.reached = self._video_reached = self._last_interval = 0.0
        self.cause: str | None = None
        """Why the packets stopped early, if they did."""
        self._torn = False
        if connection.playlist and damage:
            connection.playlist.on_failure = damage.hole

    def __iter__(self) -> Iterator["av.Packet[Any]"]:
        container, damage, playlist = self._container, self._damage, self._connection.playlist
        try:
            self._watchdog.expect_packet()
            for packet in recorded_packets(container, damage.fault) if damage else live_packets(container, self._stall):
                if packet.size:
                    self._note(packet)
                    if packet.stream is self._stream:
                        yield packet
                    self._watchdog.expect_packet()
            self.cause = self._stall() or (playlist.cause() if playlist else None)
        except av.FFmpegError as error:
            self.cause = self._connection.cause(error)
        drain: av.Packet[Any] = av.Packet()
        drain.time_base = cast(Fraction, self._stream.time_base)
        yield drain

    def finish(self, start: float, shown_until: float, length: float | None, period: float) -> None:
        """Judges the end of a recording that was read from `start`. Most demuxers take one cut short for ended.

        `period` is the usual seconds from one frame to the next.
        """
        # The length includes the showing of the last frame, which a packet of WMV or FLV does not state.
        slack = 1 + max(period, self._last_interval)
        if length and start < length and not self.spliced and (self._torn or self.reached < length - slack):
            self.cause, self._video_reached = "the file is cut short", length
        if self._damage:
            # Where a file states no length, FFmpeg gives that of the part that it can read.
            is_fragmented = "mp4" in self._container.format.name and not self._stream.frames
            stated = None if self.spliced or is_fragmented else length
            origin = (self._container.start_time or 0) / av.time_base
            missing = 0 if self.spliced else self._video_reached - origin - shown_until
            # Sound may outlast the picture, but where only sound follows a hole, the hole has taken the picture.
            if self._damage.near_hole and (outlasting := self.reached - origin - shown_until) > GLITCH:
                missing = outlasting
            self._damage.finish(missing, stated or float("inf"), cut_short=bool(self.cause))

    def _note(self, packet: "av.Packet[Any]") -> None:
        if self._damage:
            self._damage.packet(packet)
        ends = (max(packet.pts or 0, packet.dts or 0) + (packet.duration or 0)) * float(packet.time_base)
        self.reached, self._torn = max(self.reached, ends), packet.is_corrupt
        if packet.stream is self._stream and not packet.is_discard:
            if self._video_reached and not (self._damage and self._damage.near_hole):
                self._last_interval = ends - self._video_reached
            self._video_reached = max(self._video_reached, ends)

    def _stall(self) -> str | None:
        blindness = None if self._damage else self._watchdog.blindness()
        return self._connection.distrust() or self._watchdog.silence() or blindness


def demuxed(container: av.container.InputContainer) -> Iterator["av.Packet[Any]"]:
    with suppress(IndexError):  # PyAV's, at the end, if a track has turned up since the start
        yield from container.demux()


def live_packets(container: av.container.InputContainer, stalled: Callable[[], object]) -> Iterator["av.Packet[Any]"]:
    """AVFoundation does not wait for the next frame, but says "try again"."""
    while not stalled():
        try:
            packets = demuxed(container)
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
            for packet in demuxed(container):
                errors = 0
                yield packet
            return
        except (av.BlockingIOError, av.InvalidDataError):
            fault()
            if (errors := errors + 1) > most_errors:
                raise
