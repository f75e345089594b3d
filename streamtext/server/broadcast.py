"""Encodes the annotated picture once for all viewers, and not at all for none."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import av
from aiortc import MediaStreamTrack
from av.video.frame import PictureType

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.outputs.h264 import TICK, configure, even_size, picture_for

Packet: TypeAlias = "av.Packet[av.VideoStream]"

MOST_PIXELS = 1280 * 720
KEYFRAME_INTERVAL = 2.0
"""Seconds. Requests for a keyframe do not reach a shared encoder, so this is how long a damaged picture can last."""
LONGEST_SILENCE = 0.5
"""Seconds. A picture that stands still is sent again, so that a new viewer sees it and no player gives up."""
MOST_WAITING = 15
X264 = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "profile": "baseline",
    "crf": "23",
    "maxrate": "4M",
    "bufsize": "1M",
    "forced-idr": "1",
    "x264-params": "keyint=infinite",
}


def viewing_size(frame: Frame) -> tuple[int, int]:
    return even_size(frame, min((MOST_PIXELS / frame.box.area) ** 0.5, 1))


class Viewer(MediaStreamTrack):
    """One peer's queue of the shared packets. It joins at a keyframe, and skips to the next if it falls behind."""

    kind = "video"

    def __init__(self, broadcast: "Broadcast") -> None:
        super().__init__()
        self.in_step = False
        self._broadcast = broadcast
        self._packets = asyncio.Queue[Packet](MOST_WAITING)

    async def recv(self) -> Packet:
        # aiortc first asks once the peer has connected, so one that never does costs no encoding.
        if self.readyState == "live":
            self._broadcast.join(self)
        return await self._packets.get()

    def offer(self, packet: Packet) -> None:
        self.in_step = (self.in_step or packet.is_keyframe) and not self._packets.full()
        if self.in_step:
            self._packets.put_nowait(packet)

    def stop(self) -> None:
        self._broadcast.viewers.discard(self)
        super().stop()


class Broadcast:
    """Only the newest result is encoded, on a thread of its own, so a slow encoder holds up nothing."""

    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self.latest: Result | None = None
        self.encoded = 0
        self._loop = asyncio.get_running_loop()
        self._fresh = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "streamtext-encoder")
        self._encoder = Encoder()  # kept between viewers: making its large buffers anew each time fragments the heap
        self._sending: asyncio.Task[None] | None = None

    def show(self, result: Result) -> None:
        """Any thread may call it."""
        self.latest = result
        if self.viewers:
            self._loop.call_soon_threadsafe(self._fresh.set)

    def join(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    def close(self) -> None:
        if self._sending:
            self._sending.cancel()
        self._thread.shutdown(wait=False)

    async def _send(self) -> None:
        encoder, last_keyframe = self._encoder, -KEYFRAME_INTERVAL
        while self.viewers:
            self._fresh.clear()
            if self.latest:
                now, joining = time.monotonic(), not all(viewer.in_step for viewer in self.viewers)
                keyframe = now - last_keyframe > (LONGEST_SILENCE if joining else KEYFRAME_INTERVAL)
                last_keyframe = now if keyframe else last_keyframe
                for packet in await self._loop.run_in_executor(self._thread, encoder.encode, self.latest, keyframe):
                    self.encoded += 1
                    for viewer in self.viewers:
                        viewer.offer(packet)
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_SILENCE):
                    await self._fresh.wait()


class Encoder:
    """Results to Annex B packets, stamped with the time of encoding so that a player shows each at once."""

    def __init__(self) -> None:
        self._codec: av.VideoCodecContext | None = None
        self._began, self._ticks = time.monotonic(), -1

    def encode(self, result: Result, keyframe: bool) -> list[Packet]:
        size = viewing_size(result.frame)
        if self._codec is None or size != (self._codec.width, self._codec.height):
            self._codec = av.CodecContext.create("libx264", "w")
            configure(self._codec, size)
            self._codec.framerate, self._codec.thread_count, self._codec.options = Fraction(30), 1, dict(X264)
        self._ticks = max(round((time.monotonic() - self._began) / TICK), self._ticks + 1)
        picture = picture_for(self._codec, result, self._ticks)
        picture.pict_type = PictureType.I if keyframe else PictureType.NONE
        return self._codec.encode(picture)
