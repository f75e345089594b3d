"""Backgrounds and camera moves for tests of tracking, and a way to run the core on them."""

import cv2
import numpy as np

from streamtext.pipeline.core import Pipeline

RATE = 30


def foliage(width=640, height=360, seed=0):
    """Blotches of every size and brightness: a busy background with no text in it."""
    random = np.random.default_rng(seed)
    layers = [
        cv2.resize(random.normal(0, spread, (height // cell + 2, width // cell + 2, 3)), (width, height), None, 0, 0, 2)
        for cell, spread in ((90, 45), (24, 30), (7, 14))
    ]
    return (115 + sum(layers)).clip(0, 255).astype(np.uint8)


def panning(count, width=640, height=360, seed=0, speed=3):
    wide = foliage(width + speed * count, height, seed)
    return [wide[:, speed * index :][:, :width].copy() for index in range(count)]


def moved(picture, x=0.0, y=0.0, angle=0.0, scale=1.0):
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, scale) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def noisy(picture, seed, spread=3):
    return (picture + np.random.default_rng(seed).normal(0, spread, picture.shape)).clip(0, 255).astype(np.uint8)


def results_of(pictures, **options):
    """Of a video that goes on: the lines in view at the last picture have not ended."""
    pipeline = Pipeline(**{"reader": "builtin", **options})
    return [pipeline.process(picture, index / RATE) for index, picture in enumerate(pictures)]


def events_of(pictures, **options):
    pipeline = Pipeline(**{"reader": "builtin", **options})
    results = [pipeline.process(picture, index / RATE) for index, picture in enumerate(pictures)]
    return [event for result in results for event in result.events] + list(pipeline.finish())


def stays(events):
    """Each text with its first frame and the first frame without it."""
    ended = sorted((event for event in events if event.type == "ended"), key=lambda event: (event.start, event.box.y0))
    return [(event.text, round(event.start * RATE), round(event.time * RATE)) for event in ended]
