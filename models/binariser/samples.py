"""Strips with the strokes marked: drawn text, whose ink is known, and real words, model-labelled."""

import random
from random import uniform
from typing import NamedTuple

import cv2
import numpy as np

from models import packed
from models.binariser import tesseract
from models.synthesis import camera, lettering
from models.synthesis.camera import chance
from models.synthesis.cropping import framed, with_neighbours
from streamtext.binarisation.learnt import HEIGHT, tone_of
from streamtext.geometry import Box, Image, resized


class InkedStrip(NamedTuple):
    strip: Image
    ink: Image  # 255 where the line's own strokes cover a pixel


def own_ink(sheet: Image, box: Box) -> Image:
    """Without the neighbouring lines and frames, which a mask should leave out."""
    _, labels, stats, centres = cv2.connectedComponentsWithStats(sheet)
    inside = (centres[:, 1] > box.y0) & (centres[:, 1] < box.y1) & (stats[:, cv2.CC_STAT_WIDTH] <= box.width + 2)
    return sheet * inside[labels]


def drawn(photos: list[Image], line: lettering.Lettering, *, busy: bool) -> InkedStrip:
    """`busy` text lies on a photograph, outlined or shadowed as subtitles are."""
    sheet, box = with_neighbours(line.ink)
    both = np.dstack([sheet, own_ink(sheet, box)])
    if chance(0.25):
        both = cv2.dilate(both, np.ones((random.randint(1, 4), random.randint(2, 4)), np.uint8))
    loose = random.choice([0.3, 0.6, 1])
    both = framed(both, box, cv2.BORDER_CONSTANT, wobble=0.1 if busy else 0.3, loose=loose, rows=HEIGHT)
    ground = camera.patch(photos, both.shape[1], HEIGHT, uniform(0.5, 3))
    if not busy:
        ground = (ground - ground.mean()) * random.choice([0, 0.1, 0.2, 0.45]) + np.float32(uniform(5, 240))
    elif chance(0.25):
        ground = 255 - (255 - ground) * np.float32(uniform(0.05, 0.5))
    camera.letter(ground, both[..., 0].copy(), 0.7 * HEIGHT, busy=busy)
    return InkedStrip(seen(ground, 0.35), both[..., 1].copy())


def seen(plane: camera.Plane, least_detail: float) -> Image:
    """Through a camera, at times in uneven light."""
    if chance(0.2):
        plane = plane * np.exp(0.4 * camera.swell(*plane.shape[::-1]) - 0.3)
    return resized(camera.degraded(plane, uniform(least_detail, 1) if chance(0.5) else 1), *plane.shape[::-1])


def labelled_words() -> list[Image]:
    """Tone and ink, as two planes, of the words whose Otsu mask Tesseract reads right in one polarity alone."""
    words = [(tone_of(crop), tesseract.plain(text)) for crop, text in packed.colour_crops("words", held_out=False)]
    tones = [resized(tone, tone.shape[1] * 64 / len(tone), 64) for tone, _ in words]
    masks = [cv2.threshold(tone, 0, 255, cv2.THRESH_OTSU)[1] for tone in tones]
    dark, light = tesseract.read(masks), tesseract.read([~mask for mask in masks])
    return [
        np.dstack([tone, ~mask if as_dark == text else mask])
        for tone, mask, (_, text), as_dark, as_light in zip(tones, masks, words, dark, light, strict=True)
        if (as_dark == text) != (as_light == text)
    ]


def spoilt(photos: list[Image], word: Image) -> InkedStrip:
    """A real word that was easy, made hard."""
    both = framed(word, Box.of(word).grown(0, -3), cv2.BORDER_REPLICATE, wobble=0.2, loose=0.3, rows=HEIGHT)
    stains = camera.patch(photos, both.shape[1], HEIGHT, 2) - 128
    plane = both[..., 0] + stains * both[..., 0].std() * uniform(0, 0.012) * chance(0.4)
    return InkedStrip(seen(plane.astype(np.float32), 0.45), both[..., 1].copy())


def samples(count: int) -> list[InkedStrip]:
    photos, words = packed.photos(), labelled_words()
    print(f"{len(words)} real words labelled", flush=True)
    makers = {
        lambda: drawn(photos, lettering.latin(random.choice([1, 1, 1, 2])), busy=chance(0.3)): 66,
        lambda: drawn(photos, lettering.other_script(1), busy=chance(0.4)): 7,
        lambda: drawn(photos, lettering.display(), busy=False): 5,
        lambda: spoilt(photos, random.choice(words)): 22,
    }
    return [make() for make in random.choices(list(makers), list(makers.values()), k=count)]
