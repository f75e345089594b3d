"""RapidOCR on one thread, with the shortcuts that tools built on it take. It prints what it reads, and merges nothing.

python -m benchmarks.baseline pictures FILE...
python -m benchmarks.baseline video CLIP                 five frames a second, at most 960 wide
python -m benchmarks.baseline subtitles CLIP             the bottom third of every second frame, when its middle changes
python -m benchmarks.baseline scoreboard CLIP LAYOUT     only the layout's boxes, five times a second
"""

import os
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as onnxruntime is imported

import av
import cv2
import numpy as np
from rapidocr import RapidOCR

LOOKS_A_SECOND = 5
UNCHANGED = 0.92  # structural similarity


@cache
def engine(*, enlarges: bool) -> RapidOCR:
    settings = {"Global.log_level": "error", "Global.use_cls": False}
    settings["EngineConfig.onnxruntime.intra_op_num_threads"] = 1
    return RapidOCR(params=settings if enlarges else settings | {"Det.limit_side_len": 32})


def texts_in(picture: np.ndarray, *, enlarges: bool = False, is_line: bool = False) -> tuple[str, ...]:
    return getattr(engine(enlarges=enlarges)(picture, use_det=not is_line), "txts", None) or ()


def frames(clip: str, *, step: int | None = None, widest: int = sys.maxsize) -> Iterator[np.ndarray]:
    with av.open(clip) as container:
        step = step or round(container.streams.video[0].average_rate / LOOKS_A_SECOND)
        for frame in islice(container.decode(video=0), None, None, step):
            width = min(frame.width, widest)
            yield frame.to_ndarray(format="bgr24", width=width, height=frame.height * width // frame.width)


def similarity(x: np.ndarray, y: np.ndarray) -> float:
    """SSIM (Wang et al., 2004) of two grey pictures."""
    mean_x, mean_y, product, power = (cv2.blur(each, (7, 7)) for each in (x, y, x * y, x * x + y * y))
    cross, squares, c1, c2 = mean_x * mean_y, mean_x**2 + mean_y**2, (0.01 * 255) ** 2, (0.03 * 255) ** 2
    return float(np.mean((2 * cross + c1) * (2 * (product - cross) + c2) / ((squares + c1) * (power - squares + c2))))


def pictures(*files: str) -> Iterator[tuple[str, ...]]:
    engine(enlarges=True)  # so that a call without files times the start
    return (texts_in(cv2.imread(file), enlarges=True) for file in files)


def video(clip: str) -> Iterator[tuple[str, ...]]:
    return map(texts_in, frames(clip, widest=960))


def subtitles(clip: str) -> Iterator[tuple[str, ...]]:
    before = None
    for frame in frames(clip, step=2, widest=720):
        band = np.array_split(frame, 3)[-1]
        middle = cv2.cvtColor(np.array_split(band, 3, axis=1)[1], cv2.COLOR_BGR2GRAY).astype(np.float32)
        if before is None or similarity(before, middle) < UNCHANGED:
            yield texts_in(band)
        before = middle


def scoreboard(clip: str, layout: str) -> Iterator[tuple[str, ...]]:
    boxes = [map(round, field["box"]) for field in tomllib.loads(Path(layout).read_text("utf-8"))["fields"].values()]
    parts = [np.s_[y0:y1, x0:x1] for x0, y0, x1, y1 in boxes]
    return (texts_in(frame[part], is_line=True) for frame in frames(clip) for part in parts)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (pictures, video, subtitles, scoreboard)}
    if not sys.argv[1:] or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    for texts in jobs[sys.argv[1]](*sys.argv[2:]):
        print(*texts, sep="\t")
