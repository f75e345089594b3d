"""The ways in which a camera can deliver, and the choice among them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

COMPRESSED = ("mjpeg", "h264", "hevc")
"""From the cheapest to decode. Raw pictures are cheaper still, but USB 2 cannot carry large ones at full rate."""
USUAL_RATE, FULL_RATE, USABLE_RATE = 30.0, 23.9, 10.0
SMALLEST = 1280, 720


@dataclass(frozen=True)
class Mode:
    """`format` is FFmpeg's name for the pixels or the codec. With `slowest`, any rate from that up can be had."""

    width: int
    height: int
    rate: float
    format: str = ""
    slowest: float | None = None

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    def nearest(self, rate: float) -> "Mode":
        return replace(self, rate=min(max(rate, self.slowest or self.rate), self.rate))


def best_mode(modes: Iterable[Mode], size: tuple[int, int] | None = None, rate: float | None = None) -> Mode | None:
    """Of those with the `size` and `rate` asked for, the one that costs least while showing 720p at full rate."""

    def merit(mode: Mode) -> tuple[float, ...]:
        is_large, is_fast = mode.width >= SMALLEST[0] and mode.height >= SMALLEST[1], mode.rate >= FULL_RATE
        area, cost = mode.width * mode.height, COMPRESSED.index(mode.format) if mode.format in COMPRESSED else -1
        is_legible = is_large and mode.rate >= USABLE_RATE
        return is_legible, is_fast, -area if is_large else area, -abs(mode.rate - USUAL_RATE), -cost

    offered = (mode.nearest(rate or USUAL_RATE) for mode in modes if size in (None, (mode.width, mode.height)))
    return max((mode for mode in offered if not rate or abs(mode.rate / rate - 1) < 0.01), key=merit, default=None)
