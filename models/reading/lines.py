"""Fits what is decided about a detected line: where it ends, and whether it is text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import LCSseq

from models import perceptron
from models.reading.pictures import Label, Picture
from streamtext.detection import Detection
from streamtext.geometry import Point, Quad, straightened
from streamtext.recognition import extent, text_probability
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.reading import Reading
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.text_probability import legibility

ON_IT = 0.4  # overlap
RIDGE = 15
UNUSUAL = 0.05  # the share of overhangs on each side that are taken for the detector's mistakes


class Sample(NamedTuple):
    picture: int
    clues: tuple[float, ...]
    truth: bool


def covers(quad: Quad, point: Point) -> bool:
    return cv2.pointPolygonTest(np.array(quad, np.float32), point, False) >= 0


def belongs(place: float, quad: Quad, others: list[Quad], labels: list[Label]) -> bool:
    """Whether there is text `place` heights along `quad` that no other detection has, and that ends within reach."""
    point = quad.part(along := place * quad.height / quad.length, along, 0.5).top_left
    if not covers(quad, point) and any(covers(other.padded(0.2, 0), point) for other in others):
        return False
    reach = quad.padded(extent.ROOM + 0.2, 0.5)
    under = [label.quad for label in labels if covers(label.quad.padded(0.15, 0), point)]
    return any(word.overlap(quad) > ON_IT or word.overlap(reach) > 0.9 for word in under)


def ends(
    recognizer: Recognizer, found: list[tuple[Picture, list[Detection]]]
) -> tuple[list[Sample], dict[str, list[float]]]:
    """A row for each character near an end of a true line, and by how much ink overhangs the outermost ones."""
    rows, overhangs = [], {"start": [], "end": []}
    for number, (picture, detections) in enumerate(found):
        frame = picture.frame()
        for quad, *_ in detections:
            on = [label for label in picture.labels if label.quad.overlap(quad) > ON_IT]
            if not on or any(label.text is None for label in on) or quad.rise > quad.length / 2:
                continue
            roomy, others = extent.with_room(quad, frame.box), [d.quad for d in detections if d.quad != quad]
            _, lattice = recognizer.first_reading(recognizer.quick, straightened(*frame.bgr_around(roomy)), {})
            places, length = extent.places_along(quad, roomy, lattice), quad.length / quad.height
            at = places[lattice.spelled[1]]
            truths = np.array([belongs(place, quad, others, picture.labels) for place in at], bool)
            for way in (1, -1):
                indices, clues = extent.near_the_end(lattice, places, length, way)
                rows += [Sample(number, row, truths[index]) for index, row in zip(indices, clues, strict=True)]
            spans = np.array([quad.span(label.quad) for label in on]) / quad.height
            if as_letters(lattice.best()) == as_letters(text_on(quad, on)) != "" and OTHER_SCRIPT not in lattice.best():
                overhangs["start"].append(at[0] - spans.min())
                overhangs["end"].append(spans.max() - at[-1])
    return rows, overhangs


def as_letters(text: str) -> str:
    return re.sub(rf"[^\w{OTHER_SCRIPT}]", "", text.casefold())


def text_on(quad: Quad, labels: list[Label]) -> str:
    return "".join(label.text or "" for label in sorted(labels, key=lambda label: quad.span(label.quad)))


def is_worth_reporting(reading: Reading, quad: Quad, labels: list[Label]) -> bool | None:
    """Whether there is text, and at least half of what was read stands in it. None if the labels cannot tell."""
    on = [label for label in labels if label.quad.overlap(quad) > ON_IT]
    said, truth = as_letters(reading.text or ""), as_letters(text_on(quad, on))
    if reading.unread:
        return bool(on) if reading.unread == "small" else OTHER_SCRIPT in truth
    if not any(label.text for label in on) and labels:
        # Labellers call short words and other scripts illegible, and overlook some text.
        is_plausible = legibility(reading) > 0.5 and (on or len(said) > 3)
        return None if is_plausible or any(label.text == "" for label in on) else False
    if not all(label.text for label in on):
        return None
    return bool(said) and LCSseq.similarity(said, truth) > len(said) / 2


def texts(builtin: Recognizer, auto: Recognizer, found: list[tuple[Picture, list[Detection]]]) -> Iterator[Sample]:
    """For each detection, its quick reading and its refined ones. The first is judged by how the line turns out."""
    for number, (picture, detections) in enumerate(found):
        frame = picture.frame()
        for quad, score, _ in detections:
            view = builtin.read(frame, quad)
            final = {
                reading: is_worth_reporting(reading, view.quad, picture.labels)
                for reading in (builtin.refine(view).reading, auto.refine(view).reading)
            }
            for reading, truth in ({view.reading: list(final.values())[-1]} | final).items():
                if truth is not None and reading.text != "":
                    yield Sample(number, text_probability.clues(reading, score), truth)


def fit(name: str, rows: list[Sample]) -> perceptron.Arrays:
    return perceptron.fit(name, [row.clues for row in rows], [row.truth for row in rows], ridge=RIDGE)
