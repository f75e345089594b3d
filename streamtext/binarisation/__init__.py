"""Separating the strokes of one line of text from its ground.

Everything is imported on first use, so that the command line's help can list the methods without waiting for OpenCV.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Literal

from streamtext.errors import UsageError

if TYPE_CHECKING:
    from streamtext.geometry import Image

MethodName = Literal["auto", "channel-cut", "colour-clusters", "otsu", "sauvola"]

# Each takes a crop, and gives an array that is true on the strokes.
FUNCTIONS = {
    "auto": ("refined", "strokes"),
    "channel-cut": ("channel_cut", "strokes"),
    "colour-clusters": ("colour_clusters", "strokes"),
    "otsu": ("thresholds", "otsu"),
    "sauvola": ("thresholds", "sauvola"),
}
MOST_PIXELS, MOST_ROWS = 2_000_000, 1000  # a larger crop is worked on at this size, which bounds the memory


def binarise(crop: "Image", method: MethodName = "auto") -> "Image":
    """A mask the size of a BGR or grey `crop`: 0 on the strokes and 255 on the ground, whichever is darker."""
    if method not in FUNCTIONS:
        raise UsageError(f"unknown binariser {method!r}; known: {', '.join(FUNCTIONS)}")
    return mask_by(*FUNCTIONS[method], crop)


def quick_mask(crop: "Image") -> "Image":
    """Like `binarise`, for every new line of a video: one pass of the network, with nothing cleared from the edges."""
    return mask_by("learnt", "strokes", crop)


def mask_by(module: str, function: str, crop: "Image") -> "Image":
    from streamtext.geometry import resized

    height, width = crop.shape[:2]
    zoom = min((MOST_PIXELS / (width * height)) ** 0.5, MOST_ROWS / height, 1)
    strokes = getattr(import_module(f"{__name__}.{module}"), function)(resized(crop, width * zoom, height * zoom))
    mask = (~strokes).view("uint8") * 255
    return mask if zoom == 1 else (resized(mask, width, height) > 127).view("uint8") * 255
