"""Drawn text whose strokes and boxes are known, for the tests of detectors and binarisers."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from streamtext.geometry import Box


def ink_of(text, size, shape, origin):
    """How far the letters cover each pixel, from 0 to 255."""
    sheet = Image.new("L", shape[::-1])
    ImageDraw.Draw(sheet).text(origin, text, 255, ImageFont.load_default(size), stroke_width=size // 28)
    return np.array(sheet)


def paint(picture, ink, colour):
    cover = ink[..., None] / 255
    picture[:] = (picture * (1 - cover) + cover * colour).round()


def write(picture, text, origin, size, colour):
    """Draws on a BGR picture, and gives the box of the strokes."""
    ink = ink_of(text, size, picture.shape[:2], origin)
    paint(picture, ink, colour)
    x, y, width, height = cv2.boundingRect(ink)
    return Box(x, y, x + width, y + height)


def plain(width, height, colour):
    return np.full((height, width, 3), colour, np.uint8)
