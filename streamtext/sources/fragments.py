"""Leads FFmpeg across the holes in a fragmented MP4, as OBS and many recorders write it.

Each box of such a file says where the next begins, so FFmpeg takes the first that is unreadable for the end.
"""

import io
import mmap
import struct
from pathlib import Path
from typing import Any

FRAGMENT = b"moof\0\0\0\x10mfhd"  # what follows the size of each


def bridges(path: Path) -> dict[int, bytes]:
    """For each place where the chain of boxes breaks, the header of an empty box that reaches the next fragment."""
    found, at, fragment, previous = {}, 0, None, b""
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            return {}
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            while at + 16 <= len(data):
                size, kind, long_size = struct.unpack_from(">I4sQ", data, at)
                size = long_size if size == 1 else size
                if size < 8 or not kind.isalnum():
                    if fragment is None or kind == b"mdat":  # that one may say "to the end of the file"
                        break
                    following = data.find(FRAGMENT, at + 20)
                    at = fragment if previous == b"moof" else at  # the hole begins inside that one
                    size = (following - 4 if following > 0 else len(data)) - at
                    found[at] = struct.pack(">I4sQ", 1, b"free", size)
                fragment, previous = at if kind == b"moof" else fragment, kind
                at += size
    return found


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
