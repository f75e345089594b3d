"""Loads still pictures as a viewer would show them."""

import os
import warnings

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from streamtext.errors import SourceError
from streamtext.geometry import Image
from streamtext.redaction import without_secrets

# Named, because some of Pillow's other formats start external programs.
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "JPEG2000", "AVIF")
BACKDROPS = (255, 0, 128)


def load_picture(path: str | os.PathLike[str]) -> Image:
    """The picture in a file as upright 8-bit BGR."""
    try:
        # Pillow warns at length about odd metadata, which is no news to someone who wants the pixels.
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=FORMATS) as picture:
            PIL.ImageOps.exif_transpose(picture, in_place=True)
            return as_bgr(picture)
    except PIL.UnidentifiedImageError:
        cause = "it is not a picture in a known format" if os.stat(path).st_size else "the file is empty"  # noqa: PTH116
    except OSError as error:
        cause = error.strerror or f"it is damaged ({error})"
    except PIL.Image.DecompressionBombError:
        cause = "it has too many pixels"
    except (ValueError, SyntaxError, EOFError) as error:  # how Pillow's parsers report nonsense
        cause = f"it is damaged ({error})"
    raise SourceError(f"cannot read {without_secrets(os.fspath(path))}: {cause}")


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
