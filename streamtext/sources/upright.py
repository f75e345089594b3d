"""Turns a decoder's pictures into upright, square-pixel frames, touching as few pixels as it can."""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby

import av
import av.filter
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import Colorspace, ColorTrc, VideoReformatter

from streamtext.frame import Frame
from streamtext.geometry import Box, Image

Timed = tuple[float, av.VideoFrame]

PLAIN_LUMA = {f"yuv{kind}{chroma}p" for kind in ("", "j", "a") for chroma in (410, 411, 420, 422, 440, 444)}
PLAIN_LUMA |= {"nv12", "nv21", "nv16", "gray"}
CONVERTIBLE_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)  # of AVColorSpace; swscale refuses the others outright


def layout(picture: av.VideoFrame) -> tuple[object, ...]:
    """Pictures with the same layout can share an `Upright`."""
    return picture.width, picture.height, picture.format.name, picture.rotation, picture.color_trc


class Upright:
    """Makes frames of pictures that are laid out like `first`, whose pixels are `aspect` times as wide as high."""

    def __init__(self, first: av.VideoFrame, aspect: Fraction | None) -> None:
        self._plain = first.format.name in PLAIN_LUMA
        self._to_grey = VideoReformatter()
        self._matrix = None if first.colorspace in CONVERTIBLE_MATRICES else Colorspace.ITU709
        self._tones = tone_curve(first.color_trc)
        width = max(round(first.width * aspect), 1) if aspect and 0.1 < aspect < 10 else first.width
        self._width = None if width == first.width else width
        # The display matrix sends (x, y) to (ax + cy, bx + dy), which covers mirrors as well as quarter turns.
        display = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(display), np.int32)[:5].tolist() if display else (1, 0, 0, 0, 1)
        self._transposed = abs(b) > abs(a)
        mirrored = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self._flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get(mirrored)
        unmoved = not (self._width or self._transposed) and self._flip is None
        is_even = first.width % 2 == first.height % 2 == 0
        self._divisible = unmoved and is_even and first.format.name in ("yuv420p", "yuvj420p")
        """Whether a part can be put in colour alone, with the same result."""

    def frame(self, picture: av.VideoFrame, time: float, captured: float | None) -> Frame:
        grey = picture if self._plain else self._converted(picture, "gray", self._to_grey)
        luma = pixels_of(grey.planes[0])
        luma.flags.writeable = False  # the decoder may still predict other pictures from this memory
        colour_of = partial(self._colour_of, picture) if self._divisible else None
        return Frame(self._shown(luma), time, partial(self._colour, picture), captured, colour_of)

    def _colour(self, picture: av.VideoFrame) -> Image:
        # A reformatter of its own, since any thread may ask at any time.
        return self._shown(self._converted(picture, "bgr24", VideoReformatter()).to_ndarray())

    def _colour_of(self, picture: av.VideoFrame, box: Box) -> Image:
        x0, y0, x1, y1 = map(int, box.scaled(0.5).snapped().scaled(2))  # whole samples of chroma
        part = av.VideoFrame(x1 - x0, y1 - y0, picture.format.name)
        part.colorspace, part.color_range = picture.colorspace, picture.color_range
        for whole, plane, step in zip(picture.planes, part.planes, (1, 2, 2), strict=True):
            pixels_of(plane)[:] = pixels_of(whole)[y0 // step : y1 // step, x0 // step : x1 // step]
        return self._colour(part)[box.moved(-x0, -y0).slices]

    def _converted(self, picture: av.VideoFrame, format: str, reformatter: VideoReformatter) -> av.VideoFrame:
        return reformatter.reformat(
            picture, format=format, src_colorspace=self._matrix, dst_colorspace=self._matrix, threads=1
        )

    def _shown(self, image: np.ndarray) -> Image:
        if self._tones is not None:
            image = cv2.LUT(image, self._tones)
        if self._width:
            image = cv2.resize(image, (self._width, image.shape[0]))
        if self._transposed:
            image = cv2.transpose(image)
        return image if self._flip is None else cv2.flip(image, self._flip)


def pixels_of(plane: VideoPlane) -> Image:
    """A view of an 8-bit plane, without the padding of its rows."""
    return np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))


def tone_curve(transfer: int) -> Image | None:
    """A table from 8-bit HDR signal (ITU-R BT.2100) to ordinary video, or None if `transfer` is not HDR.

    Graphics white, at which captions are drawn, lands near white, and brighter light is squeezed in above it.
    """
    signal = np.linspace(0, 1, 256)
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    elif transfer == ColorTrc.ARIB_STD_B67:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    else:
        return None
    return np.round(255 * np.tanh(nits / 203) ** (1 / 2.2)).astype(np.uint8)


def deinterlaced(pictures: Iterable[Timed]) -> Iterator[Timed]:
    """One whole picture for each of `pictures`, which share a layout. Progressive ones pass untouched."""
    for interlaced, run in groupby(pictures, lambda timed: timed[1].interlaced_frame):
        yield from (through_yadif if interlaced else iter)(run)


def through_yadif(pictures: Iterable[Timed]) -> Iterator[Timed]:
    """The filter looks one picture ahead, and leaves whatever stands still at its full sharpness."""
    graph, times = av.filter.Graph(), deque[float]()
    for count, (time, picture) in enumerate(pictures):
        if not count:
            shape = {"width": picture.width, "height": picture.height, "format": picture.format}
            entry = graph.add_buffer(**shape, time_base=Fraction(1, 25))  # type: ignore[arg-type]
            graph.link_nodes(entry, graph.add("yadif"), graph.add("buffersink")).configure()
        picture.pts = count
        times.append(time)
        graph.vpush(picture)
        if count:
            yield times.popleft(), graph.vpull()
    graph.vpush(None)
    yield times.popleft(), graph.vpull()
