"""One upright picture and its time."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from streamtext.errors import UsageError
from streamtext.geometry import Box, Image, Quad, grey

INTERPOLATION = 3  # pixels that a warp may read beyond a point


class Frame:
    """One upright video frame and its time. To make one from an array, use `Frame.from_array`.

    Most stages need only brightness, so colour and smaller copies are made on first use. The arrays may be views of
    a decoder's memory: copy them before drawing on them.

    Args:
        luma: The brightness, `(height, width)`.
        time: Seconds from the start of the media.
        colour: Gives the BGR picture, when it is first needed. Without it the picture is grey.
        captured: For a live source, the Unix time at which the frame arrived.
        colour_of: Gives one box of the BGR picture, for a source that can convert a part faster than the whole.
    """

    def __init__(
        self,
        luma: Image,
        time: float = 0.0,
        colour: Callable[[], Image] | None = None,
        captured: float | None = None,
        colour_of: Callable[[Box], Image] | None = None,
    ) -> None:
        self.luma = luma
        self.time = time
        self.captured = captured
        self._colour, self._colour_of = colour, colour_of
        self._levels = [luma]

    @classmethod
    def from_array(cls, picture: Image, time: float = 0.0) -> Self:
        """From a copy of a BGR or grey array, so that the caller may reuse its buffer."""
        if not isinstance(picture, np.ndarray) or picture.dtype != np.uint8:
            actual = f"dtype {picture.dtype}" if isinstance(picture, np.ndarray) else type(picture).__name__
            raise UsageError(f"expected a NumPy array of dtype uint8, got {actual}")
        if picture.ndim < 2 or picture.shape[2:] not in ((), (1,), (3,)) or not picture.size:
            raise UsageError(f"expected shape (height, width) or (height, width, 3), got {picture.shape}")
        if picture.shape[2:] != (3,):
            return cls(picture.reshape(picture.shape[:2]).copy(), time)
        own = picture.copy()
        return cls(grey(own), time, lambda: own)

    @cached_property
    def box(self) -> Box:
        """The whole picture."""
        return Box.of(self.luma)

    @cached_property
    def bgr(self) -> Image:
        """The picture in colour, `(height, width, 3)`."""
        return self._colour() if self._colour else cv2.cvtColor(self.luma, cv2.COLOR_GRAY2BGR)

    def bgr_around(self, quad: Quad, reach: float = INTERPOLATION) -> tuple[Image, Quad]:
        """A part of `bgr` that holds at least `reach` pixels around `quad`, and where `quad` lies in that part."""
        box = quad.box.grown(reach, reach).snapped().clipped(self.box)
        if not (self._colour_of and box.area) or "bgr" in vars(self):
            return self.bgr, quad
        return self._colour_of(box), quad.moved(-box.x0, -box.y0)

    def level(self, halvings: int) -> Image:
        """The luma, halved that many times."""
        for count in range(len(self._levels), halvings + 1):
            last = self._levels[count - 1]
            height, width = max(last.shape[0] // 2, 1), max(last.shape[1] // 2, 1)
            # A slice assignment, so that two threads which halve the same frame cannot add a level twice.
            self._levels[count : count + 1] = [cv2.resize(last[: 2 * height, : 2 * width], (width, height))]
        return self._levels[halvings]

    def uncached(self) -> "Frame":
        """A copy to keep for later, which does not hold on to `bgr`. It shares the halvings."""
        light = Frame(self.luma, self.time, self._colour, self.captured, self._colour_of)
        light._levels = self._levels
        return light

    def cropped(self, box: Box) -> "Frame":
        """The part inside `box`, as a view of the same pixels."""
        part = box.slices
        return Frame(self.luma[part], self.time, lambda: self.bgr[part], self.captured)
