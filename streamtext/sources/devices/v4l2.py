"""Cameras on Linux. FFmpeg lists no rates, so the kernel is asked; the layouts are those of <linux/videodev2.h>."""

import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from streamtext.sources.address import Address
from streamtext.sources.devices.driver import Device
from streamtext.sources.devices.mode import Mode

FOLDER = Path("/dev")
QUERYCAP = 0x80685600, struct.Struct("16x32s40xI12x")  # name, capabilities
ENUM_FMT = 0xC0405602, struct.Struct("II36x4s16x")  # index, kind of buffer; format
ENUM_FRAMESIZES = 0xC02C564A, struct.Struct("I4sI6I8x")  # index, format; type, size or ranges
ENUM_FRAMEINTERVALS = 0xC034564B, struct.Struct("I4sIII6I8x")  # index, format, size; type, interval or range
CAPTURE = DISCRETE = 1
FORMATS = {
    b"YUYV": "yuyv422",
    b"UYVY": "uyvy422",
    b"NV12": "nv12",
    b"YU12": "yuv420p",
    b"GREY": "gray",
    b"RGB3": "rgb24",
    b"BGR3": "bgr24",
    b"MJPG": "mjpeg",
    b"JPEG": "mjpeg",
    b"H264": "h264",
}
USUAL_SIZES = (640, 480), (1280, 720), (1920, 1080), (3840, 2160)


class Video4Linux:
    def devices(self) -> list[Device]:
        """A USB camera also has a node for metadata, which is left out."""
        found = []
        for path in FOLDER.glob("video[0-9]*"):
            with suppress(ValueError, OSError):
                found.append(self._device(path))
        return sorted(filter(None, found), key=lambda device: device.number)

    def modes(self, device: Device) -> list[Mode]:
        with suppress(OSError), opened(device.url) as node:
            return [
                Mode(width, height, rate, FORMATS[code], slowest)
                for _, _, code in listed(node, ENUM_FMT, CAPTURE, b"")
                if code in FORMATS
                for width, height in sizes(node, code)
                for rate, slowest in rates(node, code, width, height)
            ]
        return []

    def addresses(self, device: Device, mode: Mode | None) -> list[Address]:
        options = {"video_size": mode.size, "framerate": f"{mode.rate:g}"} if mode else {}
        options |= {"input_format": mode.format} if mode and mode.format else {}
        return [Address("camera", device.url, "v4l2", options)]

    def _device(self, path: Path) -> Device | None:
        number = int(path.name.removeprefix("video"))
        try:
            with opened(path) as node:
                name, capabilities = ask(node, QUERYCAP, b"", 0)
        except PermissionError:
            return Device(number, "(not permitted: join the group video)", str(path))
        name = name.partition(b"\0")[0].decode(errors="replace").strip()
        return Device(number, name, str(path)) if capabilities & CAPTURE else None


def sizes(node: int, code: bytes) -> Iterator[tuple[int, int]]:
    for _, _, kind, *limits in listed(node, ENUM_FRAMESIZES, code, *[0] * 7):
        if kind == DISCRETE:
            yield limits[0], limits[1]
        else:
            narrowest, widest, _, lowest, highest, _ = limits
            yield from ((w, h) for w, h in USUAL_SIZES if narrowest <= w <= widest and lowest <= h <= highest)


def rates(node: int, code: bytes, width: int, height: int) -> Iterator[tuple[float, float | None]]:
    for *_, kind, seconds, frames, most_seconds, fewest_frames, _, _ in listed(
        node, ENUM_FRAMEINTERVALS, code, width, height, *[0] * 7
    ):
        if seconds and frames:
            yield frames / seconds, fewest_frames / most_seconds if kind != DISCRETE and most_seconds else None


def listed(node: int, request: tuple[int, struct.Struct], *fields: object) -> Iterator[tuple[Any, ...]]:
    with suppress(OSError):  # which is how a list ends
        for index in count():
            yield ask(node, request, index, *fields)


def ask(node: int, request: tuple[int, struct.Struct], *fields: object) -> tuple[Any, ...]:
    code, layout = request
    return layout.unpack(fcntl.ioctl(node, code, layout.pack(*fields)))


@contextmanager
def opened(path: str | Path) -> Iterator[int]:
    node = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    try:
        yield node
    finally:
        os.close(node)
