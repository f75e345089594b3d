"""Leads FFmpeg across the holes in a fragmented MP4, as OBS and many recorders write it.

Each box of such a file says where the next begins, so FFmpeg takes the first that is unreadable for the end.
"""

import io
import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

FRAGMENT = b"moof\0\0\0\x10mfhd"  # what follows the size of each
MAX_PADDING_BYTES = 4096  # more zeros at the end of a file may have been a fragment
HAS_SAMPLE_SIZES = 0x200  # a flag of the `trun` box; each bit of 0xF00 adds a 32-bit field to every sample


class Box(NamedTuple):
    """An MP4 box: its type, and the offsets of its header, its content and its end."""

    kind: bytes
    start: int
    content: int
    end: int


class Hole(NamedTuple):
    """The bytes from a broken box to the next whole fragment, or to the end of the file."""

    start: int
    end: int

    def cover(self) -> bytes:
        """The header of a box that FFmpeg skips, as long as the hole."""
        return struct.pack(">I4sQ", 1, b"free", self.end - self.start)


def holes_in(path: Path) -> list[Hole]:
    """Empty unless `path` is a fragmented MP4, and damaged."""
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            return []
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            movie = next((box for box in boxes(data, 0, len(data)) if box.kind == b"moov"), None)
            if not movie or not any(box.kind == b"mvex" for box in boxes(data, movie.content, movie.end)):
                return []
            holes, at = [], movie.end
            while (start := next_break(data, at)) is not None:
                following = data.find(FRAGMENT, start + 20)
                at = following - 4 if following > 0 else len(data)
                is_padding = len(data) - start < MAX_PADDING_BYTES and not any(data[start:])
                if not is_padding:
                    holes.append(Hole(start, at))
            return holes


def boxes(data: mmap.mmap, start: int, end: int) -> Iterator[Box]:
    """The boxes that follow one another from `start`, up to `end` or the first header that makes no sense."""
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", data, start)
        header = 8
        if size == 1:
            size, header = int.from_bytes(data[start + 8 : start + 16]), 16
        elif size == 0 and kind == b"mdat":
            size = end - start
        if size < header or not kind.isalnum():
            return
        yield Box(kind, start, start + header, start + size)
        start += size


def next_break(data: mmap.mmap, at: int) -> int | None:
    """Where the chain of top-level boxes that begins `at` breaks, if it does."""
    previous = None
    for box in boxes(data, at, len(data)):
        if box.kind == b"mfra":  # the index, which ends the file
            return None
        if box.kind == b"moof" and not is_whole(data, box):
            return box.start
        previous, at = box, box.end
    if previous and previous.kind == b"moof":  # its media is missing
        return previous.start
    return at if at + 16 <= len(data) else None


def is_whole(data: mmap.mmap, box: Box) -> bool:
    """Whether a fragment's header, or a box inside it, is free of the signs of damage."""
    if box.end > len(data):
        return False
    if box.kind == b"trun":
        return not has_empty_sample(data[box.content : box.end])
    if box.kind not in (b"moof", b"traf"):
        return True
    children = list(boxes(data, box.content, box.end))
    return bool(children) and children[-1].end == box.end and all(is_whole(data, child) for child in children)


def has_empty_sample(run: bytes) -> bool:
    """Whether the content of a `trun` box gives a sample the size 0, for which FFmpeg refuses the whole file."""
    flags, count = int.from_bytes(run[1:4]), int.from_bytes(run[4:8])
    if not flags & HAS_SAMPLE_SIZES:
        return False
    stride = 4 * (flags & 0xF00).bit_count()
    first_size = 8 + 4 * (flags & 0x105).bit_count()  # after the optional offset, first flags and duration
    sizes = range(first_size, min(first_size + count * stride, len(run)), stride)
    return any(run[at : at + 4] == bytes(4) for at in sizes)


class PatchedFile(io.FileIO):
    """Reads as if each of `patches` had been written at its offset."""

    def __init__(self, path: Path, patches: dict[int, bytes]) -> None:
        super().__init__(path)
        self._patches = patches

    def read(self, size: Any = -1, /) -> bytes:
        start, data = self.tell(), bytearray(super().read(size))
        for offset, patch in self._patches.items():
            first, last = max(offset, start), min(offset + len(patch), start + len(data))
            if first < last:
                data[first - start : last - start] = patch[first - offset : last - offset]
        return bytes(data)
