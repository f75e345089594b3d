"""Notices a connection that has stopped delivering.

Demuxers pass a time-out on as bad data or as the end of the stream, so only the clock can tell.
"""

from time import monotonic

LONGEST_BLINDNESS = 20.0
"""Seconds for which a live stream may send nothing that can be decoded. It must outlast the wait for a keyframe."""


class Watchdog:
    """`timeout` is the seconds for which FFmpeg waits for data; None for a file, where it has no limit."""

    def __init__(self, timeout: float | None) -> None:
        self.timeout = timeout
        self._packet_due_since = self._picture_due_since = monotonic()

    def expect_packet(self) -> None:
        self._packet_due_since = monotonic()

    def expect_picture(self) -> None:
        self._picture_due_since = monotonic()

    def silence(self) -> str | None:
        timed_out = self.timeout and monotonic() - self._packet_due_since >= self.timeout
        return f"nothing arrived for {self.timeout:g} s" if timed_out else None

    def blindness(self) -> str | None:
        blind = monotonic() - self._picture_due_since > LONGEST_BLINDNESS
        return f"no picture could be decoded for {LONGEST_BLINDNESS:g} s" if blind else None
