"""CPU per frame of the whole pipeline, and of each stage, beside the cost of decoding.

With no arguments it draws clips at three sizes, with 0, 5 and 100 lines in view, camera still and moving.
Given videos, it measures those.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from streamtext.detection.activity import Activity

from streamtext.geometry import Image as Picture
from streamtext.pipeline import core, search
from streamtext.recognition.recognizer import Recognizer
from streamtext.sources import open_source
from streamtext.tracking.tracker import Tracker

SIZES = {"480p": (854, 480), "1080p": (1920, 1080), "4K": (3840, 2160)}
WORDS = ("gate", "north", "exit", "dock", "lane", "level", "store", "room", "bay", "west", "stand", "hall")
SECONDS, WARM_UP, RATE = 5, 2, 30
STAGES = {
    "coarse": (Activity, "update"),
    "track": (Tracker, "advance"),
    "fine": (search, "detect_in"),
    "builtin": (Recognizer, "look"),
    "ppocr": (Recognizer, "second_pass"),
}


def scene(width: int, height: int, lines: int) -> Picture:
    chance, noise = random.Random(lines), np.random.default_rng(lines)
    layers = [
        cv2.resize(noise.normal(0, spread, (9 * n, 16 * n, 3)), (width, height)) for n, spread in ((1, 25), (6, 9))
    ]
    canvas = Image.fromarray((85 + sum(layers)).clip(0, 255).astype(np.uint8))
    font = ImageFont.load_default(height / 32)
    for cell in chance.sample(range(100), lines):
        at = (0.04 + cell % 5 * 0.19) * width, (0.04 + cell // 5 * 0.046) * height
        ImageDraw.Draw(canvas).text(at, f"{chance.choice(WORDS).title()} {chance.randrange(100)}", "white", font)
    return np.array(canvas)


def drawn_clip(path: Path, size: tuple[int, int], lines: int, moving: bool) -> Path:
    """Encoded as a camera would: with sensor noise, at a fixed bit rate, and with a keyframe every second."""
    picture, noise = scene(*size, lines), np.random.default_rng(0).integers(0, 5, (size[1] + 64, size[0], 3), np.uint8)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "superfast", "g": str(RATE), "bf": "0"})
        stream.width, stream.height, stream.bit_rate = *size, 2 * size[0] * size[1]
        for index in range(SECONDS * RATE):
            shift = np.array([[1, 0, np.sin(index / 9)], [0, 1, np.sin(index / 13)]]) * (1, 1, size[1] / 40 * moving)
            view = cv2.warpAffine(picture, shift, size, borderMode=cv2.BORDER_REFLECT) if moving else picture
            view = cv2.add(view, noise[index * 7 % 64 :][: size[1]])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(view, "bgr24")))
        container.mux(stream.encode())
    return path


def timed(function: Callable[..., Any], stage: str, spent: Counter[str]) -> Callable[..., Any]:
    def wrapper(*arguments: Any) -> Any:
        before = time.thread_time()
        result = function(*arguments)
        spent[stage] += time.thread_time() - before
        return result

    return wrapper


def measure(video: Path, skip: float) -> str:
    """A table row. The first `skip` seconds, in which every line is new, are left out."""
    with av.open(video) as container:
        container.streams.video[0].thread_count = 1
        before = time.process_time()
        decoded = sum(1 for _ in container.decode(video=0))
        decoding = (time.process_time() - before) / decoded
    pipeline, spent, frames = core.Pipeline(), Counter[str](), 0
    with open_source(video) as source, ExitStack() as stack:
        for stage, (owner, name) in STAGES.items():
            stack.enter_context(patch.object(owner, name, timed(getattr(owner, name), stage, spent)))
        for frame in source:
            tracks, frames = timed(pipeline.process, "all", spent)(frame).tracks, frames + 1
            if frame.time < skip:
                frames = 0
                spent.clear()
    costs = [decoding, *(spent[stage] / frames for stage in (*STAGES, "all"))]
    cells = [len(tracks), *(f"{1000 * cost:.2f}" for cost in costs), f"{1 + costs[-1] / decoding:.1f}"]
    return " | ".join(map(str, cells))


def rows(options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    for video in options.videos:
        yield video.name, measure(video, 0)
    with tempfile.TemporaryDirectory() as folder:
        for name in [] if options.videos else options.sizes:
            for lines, moving in ((lines, moving) for moving in (False, True) for lines in (0, 5, 100)):
                clip = drawn_clip(Path(folder, "clip.mp4"), SIZES[name], lines, moving)
                yield f"{name}, {lines} lines, {'moving' if moving else 'still'}", measure(clip, WARM_UP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    cv2.setNumThreads(1)
    heads = ["clip", "lines tracked", "decode", *STAGES, "all stages", "with decoding, over decoding"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name, row in rows(parser.parse_args()):
        print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
