"""Draws text on pictures and writes small clips. The font is the one inside Pillow, so no fonts need be installed."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

font = cache(ImageFont.load_default)


def blank(width=320, height=180, colour=(60, 40, 30)):
    """A BGR picture of one colour."""
    return np.full((height, width, 3), colour, np.uint8)


def with_text(picture, text, at=(20, 60), size=32, colour=(255, 255, 255), outline=0):
    """A copy of a BGR picture with `text` drawn from the top left corner `at`, edged by `outline` black pixels."""
    canvas = Image.fromarray(picture)
    ImageDraw.Draw(canvas).text(at, text, colour, font(size), stroke_width=outline, stroke_fill=(0, 0, 0))
    return np.array(canvas)


def text_box(text, at=(20, 60), size=32):
    """The box `(x0, y0, x1, y1)` of the ink that `with_text` draws."""
    x0, y0, x1, y1 = font(size).getbbox(text)
    return at[0] + x0, at[1] + y0, at[0] + x1, at[1] + y1


def captions(*cues, width=320, height=180):
    """The pictures for cues of `(text, number of frames)`; an empty text shows nothing."""
    return [picture for text, count in cues for picture in [with_text(blank(width, height), text)] * count]


def write_clip(path, pictures, rate=25, *, times=None, codec="libx264", pixels="yuv420p", prepare=None, **muxer):
    """Encodes BGR `pictures` to `path` and returns it.

    `times` gives each picture's timestamp in seconds. `prepare` is called with the stream before the first picture.
    Other keywords are options of the container.
    """
    pictures, unit = list(pictures), Fraction(1, 90000) if times else 1 / Fraction(rate)
    with av.open(f"file:{path}", "w", container_options=muxer) as container:
        options = {"preset": "ultrafast", "crf": "18", "g": "25"} if codec == "libx264" else {}
        stream = container.add_stream(codec, Fraction(rate), options)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt, stream.codec_context.time_base, stream.thread_count = pixels, unit, 1
        if prepare:
            prepare(stream)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = round(times[index] / unit) if times else index, unit
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def intra_refresh(stream):
    """A `prepare` for `write_clip`: as low-latency encoders do, a wave of fresh blocks replaces each later keyframe."""
    stream.options = {"preset": "ultrafast", "crf": "18", "x264-params": "intra-refresh=1:keyint=75:ref=1"}
