"""Loads still pictures as a viewer would show them."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import PIL.ImageSequence

from streamtext.errors import SourceError
from streamtext.geometry import Image
from streamtext.redaction import without_secrets

# Named, because some of Pillow's other formats start external programs.
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "JPEG2000", "AVIF")
BACKDROPS = (255, 0, 128)
TIFF_SUBFILE_TYPE, THUMBNAIL_OR_MASK = 254, 0b101  # a tag, and its bits that mark a picture as no page
DEFAULT_FRAME_MILLISECONDS = 100  # what browsers give a frame of an animation that states no duration
PDF_REMEDY = "it is a PDF; turn its pages into pictures first, as with `pdftoppm -r 200 -png FILE page`"


class Page(NamedTuple):
    """One picture of a file: the only one, a page of a TIFF or HEIC, or a frame of an animation."""

    pixels: Image
    """Upright 8-bit BGR."""
    number: int | None
    """From 1. None in a file of one picture."""
    seconds: float | None
    """How long it is shown, if it is a frame of an animation."""


def load_pages(path: str | os.PathLike[str]) -> Iterator[Page]:
    """Every picture in a file, decoded one at a time. Raises SourceError at the first that cannot be."""
    name = without_secrets(os.fspath(path))
    with ExitStack() as stack:
        with failures_of(name):
            picture = stack.enter_context(open_picture(stack.enter_context(Path(path).open("rb"))))
            # The further pictures in a camera's JPEG are previews, depth maps and gain maps.
            has_several = picture.format != "MPO" and getattr(picture, "is_animated", False)
        if not has_several:
            with failures_of(name):
                PIL.ImageOps.exif_transpose(picture, in_place=True)
                pixels = as_bgr(picture)
            yield Page(pixels, None, None)
            return
        frames, number = PIL.ImageSequence.Iterator(picture), 1
        for index in count():
            with failures_of(f"page {number} of {name}"):
                if next(frames, None) is None:
                    return
                if (
                    index
                    and picture.format == "TIFF"
                    and picture.getexif().get(TIFF_SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK
                ):
                    continue
                pixels = as_bgr(PIL.ImageOps.exif_transpose(picture))
            seconds = (picture.info.get("duration") or DEFAULT_FRAME_MILLISECONDS) / 1000
            yield Page(pixels, number, None if picture.format in ("TIFF", "HEIF") else seconds)
            number += 1


def load_picture(path: str | os.PathLike[str]) -> Image:
    """The picture in a file as upright 8-bit BGR. A file of several is refused, rather than read in part."""
    first, *others = islice(load_pages(path), 2)
    if others:
        name = without_secrets(os.fspath(path))
        raise SourceError(f"cannot read {name}: it has several pages or frames, and one picture is expected here")
    return first.pixels


def open_picture(file: io.BufferedReader) -> PIL.Image.Image:
    head, formats = file.peek(16), list(FORMATS)
    if not head:
        raise PIL.UnidentifiedImageError("the file is empty")
    if head.startswith(b"%PDF-"):
        raise PIL.UnidentifiedImageError(PDF_REMEDY)
    if head[4:8] == b"ftyp":
        import pillow_heif  # only such a file pays for loading it

        pillow_heif.register_heif_opener()
        formats.append("HEIF")
    try:
        return PIL.Image.open(file, formats=formats)
    except PIL.UnidentifiedImageError:
        raise PIL.UnidentifiedImageError("it is not a picture in a known format") from None


@contextmanager
def failures_of(name: str) -> Iterator[None]:
    """Turns a failure to decode the picture called `name` into a SourceError."""
    try:
        # Pillow warns at length about odd metadata, which is no news to someone who wants the pixels.
        with warnings.catch_warnings(action="ignore"):
            yield
        return
    except PIL.UnidentifiedImageError as error:
        cause = str(error)
    except OSError as error:
        cause = error.strerror or f"it is damaged ({error})"
    except PIL.Image.DecompressionBombError:
        cause = "it has too many pixels"
    except Exception as error:  # Pillow's parsers and libheif report nonsense with errors of many types
        cause = f"it is damaged ({str(error).strip()})"
    raise SourceError(f"cannot read {name}: {cause}") from None  # the cause may hold a password


def as_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        return cv2.cvtColor(eight_bit(np.asarray(picture)), cv2.COLOR_GRAY2BGR)
    if picture.has_transparency_data:
        picture = on_backdrop(picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def eight_bit(samples: np.ndarray) -> Image:
    """Deep grey samples, scaled by the bits in use: sensors often keep 10 or 12 in a 16-bit file."""
    samples = np.nan_to_num(samples.astype(np.float32), posinf=0).clip(0)
    white = 2 ** max(int(samples.max()).bit_length(), 1) - 1
    return cv2.convertScaleAbs(samples, alpha=255 / white)


def on_backdrop(picture: PIL.Image.Image) -> PIL.Image.Image:
    """An RGBA picture over white, black or grey: whichever is farthest from nearly all that is drawn in it."""
    alpha = np.asarray(picture.getchannel("A"))
    if alpha.min() == 255:
        return picture
    drawn = np.asarray(picture.convert("L"))[alpha >= alpha.max() / 2].astype(np.int16)
    shade = max(BACKDROPS, key=lambda shade: np.percentile(abs(drawn - shade), 2)) if alpha.any() else 255
    return PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, (shade, shade, shade)), picture)
