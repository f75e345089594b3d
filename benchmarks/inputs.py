"""Drawn inputs, small and large. The same seed gives the same files."""

import random
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from streamtext.geometry import Image
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage, moved

RATE, SECONDS_A_CUE = 25, 4
LINES = ("Where did you put it?", "Behind the old piano.", "That was last winter.", "Then ask your brother.", "Fine.")
WORDS = (
    "ferry harbour north ticket closed evening market river street office museum garden bridge station "
    "please keep left open daily until service entrance fresh bread second floor waiting room"
)


def encoded(pictures: Iterator[Image], path: Path, rate: int = RATE) -> Path:
    with av.open(path, "w") as target:
        stream = target.add_stream("libx264", rate, {"preset": "veryfast", "crf": "24"})
        for index, picture in enumerate(pictures):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            target.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        target.mux(stream.encode())
    return path


def film(seconds: int, zoom: int = 1) -> Iterator[Image]:
    """`zoom` times 360p. Each shot pans, and has one of the `LINES` from its first second to its last."""
    for shot in range(-(-seconds // SECONDS_A_CUE)):
        width, height, line = 640 * zoom, 360 * zoom, LINES[shot % len(LINES)]
        ground = cv2.resize(foliage(800, 360, shot), None, None, zoom, zoom)
        at = (width - text_box(line, (0, 0), 24 * zoom)[2]) // 2, 10 * zoom
        for index in range(RATE * min(SECONDS_A_CUE, seconds - shot * SECONDS_A_CUE)):
            picture = ground[:, index * zoom :][:, :width].copy()
            if index >= RATE:
                band = picture[height - 60 * zoom :]
                band[:] = with_text(band, line, at, 24 * zoom, outline=2 * zoom)
            yield picture


def repeated(source: Path, path: Path, times: int) -> Path:
    with av.open(source) as reading, av.open(path, "w") as writing:
        stream = writing.add_stream_from_template(original := reading.streams.video[0])
        for turn in range(times):
            reading.seek(0)
            for packet in reading.demux(original):
                if packet.size:
                    packet.pts += turn * original.duration
                    packet.dts += turn * original.duration
                    packet.stream = stream
                    writing.mux(packet)
    return path


def sentence(pick: random.Random, count: int) -> str:
    return " ".join(pick.choices(WORDS.split(), k=count)).capitalize()


def sign(seed: int) -> Image:
    """One to three lines on a board, a little askew, in 640x480 of foliage."""
    pick, picture = random.Random(seed), foliage(640, 480, seed)
    picture[130:330, 70:570] = [pick.randint(10, 110) for _ in "bgr"]
    for row in range(pick.randint(1, 3)):
        picture = with_text(picture, sentence(pick, pick.randint(1, 3)), (90, 150 + 55 * row), pick.randint(22, 38))
    return moved(picture, angle=pick.uniform(-8, 8))


def dense_screen() -> Image:
    """1080p with 44 rows in two columns, about 800 words."""
    pick, picture = random.Random(0), blank(1920, 1080, (250, 250, 250))
    for row, column in np.ndindex(44, 2):
        picture = with_text(picture, sentence(pick, 9), (60 + 920 * column, 12 + 24 * row), 17, (30, 30, 30))
    return picture


def scrolling(picture: Image, seconds: int) -> Iterator[Image]:
    """As a reader scrolls: still for three seconds, then on by a fifth of a screen in one."""
    for index in range(seconds * RATE):
        turns, step = divmod(index, 4 * RATE)
        yield np.roll(picture, -216 * turns - round(216 * max(step / RATE - 3, 0)), 0)
