"""Changes to a line's ink: underlines, dot matrices, button frames, icons and steep perspective."""

import random
from random import uniform

import cv2
import numpy as np

from models.synthesis.camera import chance
from models.synthesis.fonts import Font, Glyph
from models.synthesis.lettering import Lettering
from streamtext.geometry import Box, Image, resized

DOT_PITCH = 5  # pixels


def underlined(glyphs: list[Glyph], font: Font) -> list[Glyph]:
    """Each glyph with its piece of one rule, which either crosses the descenders or, as in browsers, skips them."""
    depth = max(round(font.size * uniform(0.04, 0.16)), 1)
    thickness = max(round(font.size * uniform(0.03, 0.08)), 1)
    skips_ink = chance(0.35)
    result = []
    for glyph in glyphs:
        margin = 2 * font.size
        sheet = np.zeros((2 * margin, 2 * margin), np.uint8)
        sheet[Box.of(glyph.ink).moved(font.size // 2 + glyph.left, margin + glyph.top).slices] = glyph.ink
        rule = sheet[margin + depth :, font.size // 2 :][:thickness, : int(glyph.advance) + 2]
        crossed = cv2.dilate(rule.max(0, keepdims=True), np.ones((1, 2 * thickness + 1), np.uint8))[0] > 100
        rule[:, ~(crossed & skips_ink)] = 255
        left, top, width, height = cv2.boundingRect(sheet)
        ink = sheet[top : top + max(height, 1), left : left + max(width, 1)]
        result.append(Glyph(ink, left - font.size // 2, top - margin, glyph.advance))
    return result


def dot_matrix(line: Lettering) -> Lettering:
    """Small lettering with each pixel as a round or square dot."""
    lit = line.ink > random.randint(80, 120)
    dot = np.zeros((DOT_PITCH, DOT_PITCH), np.uint8)
    dot[1:, 1:] = 255
    if chance(0.5):
        dot[1::3, 1::3] = 60
    unlit = random.choice([0, uniform(0.05, 0.2)])
    return line._replace(ink=np.kron(np.maximum(lit, unlit), dot).astype(np.uint8))


def in_button(line: Lettering) -> Lettering:
    """In a close frame, whose sides are no brackets."""
    height = len(line.ink)
    above, beside = (max(round(height * uniform(0.12, most)), 3) for most in (0.3, 0.6))
    ink = np.pad(line.ink, ((above, above), (beside, beside)))
    return line._replace(ink=np.pad(ink, random.randint(1, 4), constant_values=random.randint(150, 255)))


def icon(side: int) -> Image:
    """A ring or a disc with a shape in it, as buttons and signs have beside their words."""
    ink = cv2.circle(np.zeros((60, 60), np.uint8), (30, 30), 26, 255, random.choice([-1, -1, 4]))
    corners = np.array([(uniform(14, 46), uniform(14, 46)) for _ in range(random.randint(3, 6))], np.int32)
    return resized(cv2.fillPoly(ink, [corners], 255 - int(ink[30, 30])), side, side)


def beside_icon(line: Lettering) -> Lettering:
    extra = round(len(line.ink) * uniform(0.05, 0.25))
    ink = np.pad(line.ink, ((extra, extra), (round(len(line.ink) * uniform(0.2, 0.7)), 0)))
    return line._replace(ink=np.hstack([icon(len(ink)), ink]))


def receding(line: Lettering) -> Lettering:
    """Seen from the side, so that one end is much smaller than the other."""
    height, width = line.ink.shape
    narrow = width * uniform(0.5, 0.9)
    far = height * uniform(0.5, 0.8)
    top = uniform(0, height - far)
    corners = np.array([(0, 0), (narrow, top), (narrow, top + far), (0, height)], np.float32)
    if chance(0.5):
        corners = corners[[1, 0, 3, 2]] * np.float32([-1, 1]) + np.float32([narrow, 0])
    transform = cv2.getPerspectiveTransform(np.array(Box.of(line.ink).quad, np.float32), corners)
    return line._replace(ink=cv2.warpPerspective(line.ink, transform, (round(narrow) + 1, height)))
