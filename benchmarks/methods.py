"""CPU time of each detector beside a bare OpenCV MSER call, and of each binariser beside Sauvola.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.methods CLIP... [--frames 4]

The command sets that variable too; without it, idle threads spin and are counted.
Frames are taken evenly from each clip and scaled to 1280x720. The binarisers get the lines that `auto` finds there.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import av
import cv2

from streamtext.binarisation import MethodName, binarise
from streamtext.detection import create_detector
from streamtext.frame import Frame
from streamtext.geometry import Image, grey, straightened
from streamtext.settings import DetectorName


def pictures_of(clip: Path, count: int) -> Iterator[Image]:
    with av.open(clip) as container:
        for index in range(count):
            container.seek((container.start_time or 0) + container.duration * (2 * index + 1) // (2 * count))
            yield next(container.decode(video=0)).to_ndarray(width=1280, height=720, format="bgr24")


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    """For each input, on average: the better of two passes, so that loading and compiling are left out."""
    passes = []
    for _ in range(2):
        started = time.process_time()
        for each in inputs:
            work(each)
        passes.append(time.process_time() - started)
    return 1000 * min(passes) / len(inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--frames", type=int, default=4, help="from each clip")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    pictures = [picture for clip in options.clips for picture in pictures_of(clip, options.frames)]

    bare = milliseconds(cv2.MSER_create().detectRegions, [grey(picture) for picture in pictures])
    print(f"{len(pictures)} frames\n{'bare MSER':16}{bare:8.1f} ms")
    for name in get_args(DetectorName):
        detect = create_detector(name).detect
        cost = milliseconds(lambda picture, detect=detect: detect(Frame.from_array(picture)), pictures)
        print(f"{name:16}{cost:8.1f} ms {cost / bare:6.2f} times bare MSER", flush=True)

    locate = create_detector("auto").detect
    lines = [
        straightened(picture, found.quad.padded(0.2, 0.15))
        for picture in pictures
        for found in locate(Frame.from_array(picture))
    ]
    if not lines:
        parser.error("the clips show no text to binarise")
    costs = {method: milliseconds(partial(binarise, method=method), lines) for method in get_args(MethodName)}
    print(f"\n{len(lines)} lines; the limit, twice Sauvola plus 2 ms, is {2 * costs['sauvola'] + 2:.2f} ms")
    for method, cost in costs.items():
        print(f"{method:16}{cost:8.2f} ms")


if __name__ == "__main__":
    main()
