"""Finds the spans of a recording that could not be read.

FFmpeg passes over damage without a word, and neither sign of it is proof alone: a screen recording has gaps in its
times, and a dashcam pads its file with zeros. So a span is unreadable where pictures are missing next to bad data.
"""

import mmap
from bisect import bisect
from typing import Any

import av
import av.container

from streamtext.sources.connection import Connection
from streamtext.sources.fragments import Hole

SECTOR = bytes(4096)
"""What a failing disk or an unfinished download leaves, at the least."""
DECODER_DELAY = 32
"""The most pictures that may come out of a decoder between bad data and the gap that it causes."""
GLITCH = 0.5
"""Seconds of pictures that a broadcast may lose to bad reception and still count as whole."""
TRANSPORT_PACKETS = (188, 0), (192, 4), (204, 0)
"""The sizes that MPEG-TS packets come in, each with the place of its sync byte."""
UNTIMED_FORMATS = "mxf", "h264", "hevc", "m4v", "mpegvideo"
"""Their times are a count of the frames that were found."""


class Damage:
    """Is shown every packet and picture of a recording. In a file, it also looks at what the demuxer skips."""

    def __init__(self, stream: av.VideoStream, rate: float, connection: Connection, start: float) -> None:
        self.spans: list[tuple[float, float]] = []
        self.first_glitch: float | None = None
        """The time of the first bad data, even if it cost too little to make a span."""
        self._stream, self._period, self._path = stream, 1 / rate, connection.path
        self._holes = connection.holes
        self._video_position: int | None = None
        self._format = stream.container.format.name
        self._read_to: int | None = None
        self._largest = self._lost_ticks = 0
        self._start, self._latest, self._shown_until = start, -1.0, start
        self._smeared = False
        self._pictures = self._faults_until = self._hole_until = self._zeros_until = 0

    @property
    def near_hole(self) -> bool:
        return self._pictures < self._hole_until

    def fault(self) -> None:
        """Notes data that FFmpeg objects to. Before the first picture that is only a start between keyframes."""
        self._glitch()
        self._suspect()

    def _glitch(self) -> None:
        if self._pictures and self.first_glitch is None and self._shown_until >= self._start:
            self.first_glitch = self._shown_until

    def _suspect(self) -> None:
        """Notes data that is bad only if pictures turn out to be missing beside it."""
        if self._pictures < self._zeros_until:
            self.hole()
        if self._pictures:
            self._faults_until = self._pictures + DECODER_DELAY

    def hole(self) -> None:
        """Notes data that is zeros, or is known to be missing."""
        self._hole_until = self._pictures + DECODER_DELAY

    def packet(self, packet: "av.Packet[Any]") -> None:
        if packet.pos is not None:
            if self._read_to is not None and packet.pos - self._read_to >= len(SECTOR):
                self._skipped(self._read_to, packet.pos)
            self._read_to = max(self._read_to or 0, packet.pos + packet.size)
        self._largest = max(self._largest, packet.size)
        if packet.stream is not self._stream:
            return
        if packet.is_corrupt and self._pictures:  # as it also is at a splice
            self._faults_until = self._pictures + DECODER_DELAY
        if any(hole.end <= (packet.pos or 0) for hole in self._holes if self._lies_ahead(hole)):
            self.hole()
            self._glitch()
        self._video_position = packet.pos
        data = bytes(packet)
        if self._stream.name != "rawvideo" and data.startswith(SECTOR[: max(packet.size, 8)]):
            self.hole()
        elif SECTOR in data:  # which is also how MPEG-2 and DNxHD keep their bit rate up
            self._zeros_until = self._pictures + DECODER_DELAY
            # A bare stream has no times to leave a gap in. Zeros that pad it end in a start code, 0x01.
            if self._format in ("h264", "hevc") and data.partition(SECTOR)[2].lstrip(b"\0")[:1] > b"\x01":
                self._smeared = True
        if self._format == "avi":
            self._restamp(packet)

    def admits(self, picture: av.VideoFrame, start: float, end: float) -> bool:
        """Notes a picture, and turns down one from before a hole that the decoder has held back until after it.

        A span lasts until the next keyframe, since the pictures before that are predicted from lost ones.
        """
        if self.near_hole and start <= self._latest:
            self._pictures += 1
            return False
        if picture.is_corrupt:
            self.fault()
        since = self._shown_until
        if self._is_loss(start - since) or (picture.is_corrupt and self.near_hole) or self._smeared:
            self._add(since, start)
            self._smeared = picture.is_corrupt or not picture.key_frame
        self._latest, self._shown_until, self._pictures = start, end, self._pictures + 1
        return True

    def finish(self, missing: float, end: float, *, cut_short: bool) -> None:
        """At the end of the file, when `missing` seconds should still have come. Its `end` is infinite if unknown.

        A file that is `cut_short` and otherwise whole gets no span: it has broken off.
        """
        if self._zeros_follow():
            is_lost = missing > self._period or end == float("inf")
        else:
            is_lost = bool(self.spans) if cut_short else self._is_loss(missing - self._period)
        if any(map(self._lies_ahead, self._holes)):
            is_lost, end = True, float("inf")
        if is_lost or self._smeared:
            self._add(self._shown_until, end)

    def complaint(self, end: float) -> str | None:
        """Names the spans that lie between the start and `end`, if any do."""
        named = [
            f"from {max(since, self._start):.1f} s to " + ("the end" if until == float("inf") else f"{until:.1f} s")
            for since, until in self.spans
            if since < end and until > self._start
        ]
        more = f", and in {len(named) - 20} more places" if named[20:] else ""
        complaints = [f"it is unreadable {', '.join(named[:20])}{more}"] if named else []
        if self._has_lost_beginning():
            complaints.append("its beginning is unreadable, and times count from the first frame that is not")
        if named and self._format in UNTIMED_FORMATS:
            complaints.append("later times are early by what was lost")
        return "; ".join(complaints) or None

    def _lies_ahead(self, hole: Hole) -> bool:
        return self._video_position is not None and hole.start > self._video_position

    def _has_lost_beginning(self) -> bool:
        index = self._stream.index_entries
        return any(len(index) and hole.end <= index[0].pos for hole in self._holes)

    def _is_loss(self, seconds: float) -> bool:
        near_fault = self._pictures < self._faults_until
        return (self.near_hole and seconds > self._period / 2) or (near_fault and seconds > GLITCH)

    def _add(self, since: float, until: float) -> None:
        if self.spans and since - self.spans[-1][1] < GLITCH + self._period:
            since = self.spans.pop()[0]
        self.spans.append((since, until))

    def _skipped(self, start: int, end: int) -> None:
        if self._stream.frames:  # a table lists every frame, so what lies between them is padding
            return
        if self._holds_zeros(start, end):
            self.hole()
        elif self._format in ("matroska,webm", "mpegts") and not self._is_padding(start, end):
            self._suspect()

    def _is_padding(self, start: int, end: int) -> bool:
        """Whether skipped bytes are few, or are whole MPEG-TS packets such as those that fill a pause."""
        if end - start <= 2 * self._largest:
            return True
        if self._format != "mpegts" or not self._path:
            return False
        with self._path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return any(set(data[end + sync : start : -size]) == {0x47} for size, sync in TRANSPORT_PACKETS)

    def _restamp(self, packet: "av.Packet[Any]") -> None:
        """AVI's times are a count of the frames that were found. Only its index knows how many were not."""
        index = self._stream.index_entries
        if packet.pos is None or packet.dts is None:
            return
        place = bisect(index, packet.pos, key=lambda entry: entry.pos)
        if place and (lost := index[place - 1].timestamp - packet.dts) > self._lost_ticks:
            self._lost_ticks = lost
            self.hole()
        packet.dts += self._lost_ticks
        packet.pts = None if packet.pts is None else packet.pts + self._lost_ticks

    def _zeros_follow(self) -> bool:
        """After the last packet, or as the end of it."""
        size = self._path.stat().st_size if self._path else 0
        start = self._read_to or size
        if self._pictures < max(self._hole_until, self._zeros_until):
            start = min(start, max(size - len(SECTOR), 0))
        return self._holds_zeros(start, size)

    def _holds_zeros(self, start: int, end: int, step: int = 1 << 20) -> bool:
        if not self._path:
            return False
        with self._path.open("rb") as file:
            file.seek(start)
            return any(SECTOR in file.read(min(step, end - at)) for at in range(start, end, step))
