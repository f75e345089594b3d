"""From clean ink to what a camera or a codec delivers. Pictures here are grey float32, 0 to 255."""

import random
from random import uniform

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.geometry import Image, resized

Plane = NDArray[np.float32]
NOISE = np.random.default_rng(0).standard_normal((1024, 2048), dtype=np.float32)


def chance(probability: float) -> bool:
    return random.random() < probability


def window(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    """A random part of `picture`, no larger than asked."""
    x, y = random.randint(0, max(picture.shape[1] - width, 0)), random.randint(0, max(picture.shape[0] - height, 0))
    return picture[y : y + height, x : x + width]


def patch(photos: list[Image], width: int, height: int, zoom: float) -> Plane:
    part = window(random.choice(photos), max(round(width / zoom), 2), max(round(height / zoom), 2))
    return cv2.resize(part[:, ::-1] if chance(0.5) else part, (width, height)).astype(np.float32)


def swell(width: int, height: int) -> Plane:
    """A smooth random field of about unit size, for uneven light."""
    return cv2.resize(window(NOISE, random.randint(2, 5), 2), (width, height))


def paint(ground: Plane, cover: Plane, level: float | Plane) -> None:
    ground += cover * (level - ground)


def letter(ground: Plane, ink: Image, text_height: float, *, busy: bool, heavy: bool = False) -> None:
    """Paint `ink` onto `ground`, plain or with the outline, shadow or glow that keeps text legible when `busy`."""
    cover = ink.astype(np.float32) / 255
    behind = float(cv2.mean(ground, (ink > 0).view(np.uint8))[0])
    light = chance(0.85) if busy else uniform(50, 180) > behind
    level = uniform(200, 255) if light else uniform(0, 50)
    if not busy:
        contrast = uniform(25, 70) if chance(0.2) else uniform(70, 255)
        level = behind + contrast if light else behind - contrast
    opposite = uniform(0, 40) if light else uniform(215, 255)
    reach = max(round(text_height * uniform(0.03, 0.11) * (1.7 if heavy or chance(0.12) else 1)), 1)
    faint = abs(level - behind) < (90 if busy else 60)
    if heavy or (busy and faint) or chance(0.8 if busy else 0.22 if faint else 0.07):
        halo = cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
        paint(ground, cv2.blur(halo, (reach + 1,) * 2) if chance(0.3) else halo, opposite)
        if not busy and chance(0.25):  # hollow letters
            paint(ground, halo, level)
            level = behind
    elif busy or chance(0.08):
        paint(ground, np.roll(cover, (reach, random.choice([reach, -reach])), (0, 1)) * uniform(0.5, 1), opposite)
    if not busy and chance(0.06):
        paint(ground, cv2.GaussianBlur(cover, (0, 0), reach * 1.5), level)
    shading = swell(*ink.shape[::-1]) * abs(level - behind) * 0.2 if chance(0.2) else 0
    paint(ground, cover, np.clip(level, 0, 255) + shading)
    if busy and light and chance(0.12):  # karaoke, or the word being spoken, in another colour
        start = random.randrange(ink.shape[1])
        part = np.s_[:, start * chance(0.6) : start + random.randint(20, 120)]
        paint(ground[part], cover[part], uniform(110, 220))


def shaken(picture: Plane) -> Plane:
    streak = np.zeros((7, 7), np.float32)
    dx, dy = random.randint(-3, 3), random.randint(-2, 2)
    cv2.line(streak, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
    return cv2.filter2D(picture, -1, streak / streak.sum())


def degraded(picture: Plane, detail: float, severity: float = 1) -> Image:
    """Blur, shake, shrink to `detail` times the size, add noise, compress. The result keeps the smaller size."""
    height, width = picture.shape
    if chance(0.25 * severity):
        picture = picture * (1 + 0.2 * swell(width, height))
    if chance(0.3 * severity * detail):
        picture = cv2.GaussianBlur(picture, (0, 0), uniform(0.4, 1.5))
    if chance(0.12 * severity * detail):
        picture = shaken(picture)
    if detail < 1:
        size = max(round(width * detail), 2), max(round(height * detail), 2)
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    if chance(0.5 * severity) and picture.shape[1] <= NOISE.shape[1]:
        picture = picture + window(NOISE, *picture.shape[::-1]) * uniform(0.5, 6)
    result = picture.clip(0, 255).astype(np.uint8)
    if chance(0.5 * severity):
        result = cv2.imdecode(cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 90)])[1], 0)
    return result


def shrunk(picture: Image, factor: float) -> Image:
    return resized(picture, picture.shape[1] * factor, picture.shape[0] * factor)
