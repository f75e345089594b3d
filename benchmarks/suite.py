"""Every feature through the command, Python and the page, on small and large inputs, beside decoding and RapidOCR.

    python -m benchmarks.suite [--no-baseline] [--only TEXT] [--inputs DIR]

Where the baseline would take minutes it gets a sample of the input, and its time is scaled and marked with ~.
Times are those of whole processes, start included.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2

from benchmarks import inputs
from benchmarks.live import running
from tests import boards
from tests.chromium import chromium

PYTHON = sys.executable
COMMAND = [PYTHON, "-m", "streamtext"]
BASELINE = [PYTHON, "-m", "benchmarks.baseline"]
DECODE_VIDEO = "import av, sys\nfor _ in av.open(sys.argv[1]).decode(video=0): pass"
DECODE_PICTURES = "import cv2, sys\nfor file in sys.argv[1:]: cv2.imread(file)"
EVENTS = "import streamtext, sys\nfor _ in streamtext.events(sys.argv[1]): pass"
READ_IMAGE = "import streamtext, sys\nfor file in sys.argv[1:]: streamtext.read_image(file)"
PROCESS = (
    "import av, streamtext, sys\npipeline = streamtext.Pipeline()\n"
    "for frame in av.open(sys.argv[1]).decode(video=0): pipeline.process(frame.to_ndarray(format='bgr24'), frame.time)"
)
Call = tuple[object, ...]


class Cost(NamedTuple):
    wall: float
    cpu: float


class Case(NamedTuple):
    name: str
    ours: Call
    decoding: Call = ()
    baseline: Call = ()
    sample: float = 1
    """The share of the input that the baseline is given."""


@cache
def cost_of(call: Call) -> Cost:
    began = time.monotonic()
    process = subprocess.Popen([str(part) for part in call], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"failed: {call[:6]}")
    return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime)


def cases(folder: Path, output: Path) -> Iterator[Case]:
    def made(name: str, make: Callable[[Path], object]) -> Path:
        if not (path := folder / name).exists():
            make(path)
        return path

    reel = made("reel.mp4", lambda path: inputs.encoded(inputs.film(20), path))
    clips = {
        "2 s of 360p": (short := made("short.mp4", lambda path: inputs.encoded(inputs.film(2), path)), short, 1),
        "5 min of 360p": (made("5min.mp4", lambda path: inputs.repeated(reel, path, 15)), reel, 1 / 15),
        "8 s of 4K": (large := made("4k.mp4", lambda path: inputs.encoded(inputs.film(8, 6), path)), large, 1),
    }
    yield Case("`--help`", (*COMMAND, "--help"))
    for name, (clip, sample, share) in clips.items():
        decoding = PYTHON, "-c", DECODE_VIDEO, clip
        yield Case(f"`subtitles`, {name}", (*COMMAND, "subtitles", clip), decoding, ("subtitles", sample), share)
        yield Case(f"`run`, {name}", (*COMMAND, "run", clip), decoding, ("video", sample), share)
    beside = (PYTHON, "-c", DECODE_VIDEO, reel), ("video", reel)
    yield Case("`events()`, 20 s of 360p", (PYTHON, "-c", EVENTS, reel), *beside)
    yield Case("`Pipeline.process()`, 20 s of 360p", (PYTHON, "-c", PROCESS, reel), *beside)
    yield Case("`run --video`, 20 s of 360p", (*COMMAND, "run", reel, "--video", output / "run.mp4"), beside[0])
    yield Case("`speak`, 20 s of 360p", (*COMMAND, "speak", reel, "--voice", "none"), *beside)

    screen = made("screen.png", lambda path: cv2.imwrite(str(path), inputs.dense_screen()))
    scroll = made("scroll.mp4", lambda path: inputs.encoded(inputs.scrolling(inputs.dense_screen(), 20), path))
    second = made("second.mp4", lambda path: inputs.encoded(inputs.scrolling(inputs.dense_screen(), 1), path))
    decoding = PYTHON, "-c", DECODE_VIDEO, scroll
    yield Case("`run`, 20 s of a dense 1080p screen", (*COMMAND, "run", scroll), decoding, ("video", second), 1 / 20)

    game = (boards.shaken(boards.draw(values), index / boards.RATE) for index, values in enumerate(boards.game(30)))
    board = made("board.mp4", lambda path: inputs.encoded(game, path, boards.RATE))
    layout = made("board.toml", lambda path: path.write_text(boards.LAYOUT.to_toml()))
    ours, decoding = (
        (*COMMAND, "scoreboard", board, "--layout", layout, "--events", "-"),
        (PYTHON, "-c", DECODE_VIDEO, board),
    )
    yield Case("`scoreboard`, 30 s of 360p", ours, decoding, ("scoreboard", board, layout))

    signs = [made(f"sign{n}.jpg", lambda path, n=n: cv2.imwrite(str(path), inputs.sign(n))) for n in range(300)]
    for name, files in {"one sign": signs[:1], "300 signs": signs, "a dense 1080p screen": [screen]}.items():
        beside = (PYTHON, "-c", DECODE_PICTURES, *files), ("pictures", *files[:10]), len(files[:10]) / len(files)
        yield Case(f"`image`, {name}", (*COMMAND, "image", *files), *beside)
        if files is signs:
            yield Case(f"`read_image()`, {name}", (PYTHON, "-c", READ_IMAGE, *files), *beside)
            yield Case(f"`batch image`, {name}", (*COMMAND, "batch", "image", *files, "-o", output / "batch"), *beside)
    yield Case("`binarise`, one sign", (*COMMAND, "binarise", signs[0], "-o", output / "masks"))


def row(case: Case, with_baseline: bool) -> list[str]:
    ours = cost_of(case.ours)
    cells = [case.name, f"{ours.wall:.1f}", f"{ours.cpu:.2f}"]
    cells.append(f"{ours.cpu / cost_of(case.decoding).cpu:.1f}" if case.decoding else "")
    if not (with_baseline and case.baseline):
        return [*cells, "", ""]
    start = cost_of((*BASELINE, "pictures")).cpu
    whole = start + (cost_of((*BASELINE, *case.baseline)).cpu - start) / case.sample
    mark = "~" * (case.sample < 1)
    return [*cells, f"{mark}{whole:.1f}", f"{mark}{whole / ours.cpu:.1f}"]


def page(clip: Path) -> str:
    with chromium() as browser:
        tab, began = browser.new_page(), time.monotonic()
        with running([str(clip)]) as (url, process):
            tab.goto(url)
            tab.wait_for_function("() => document.querySelector('video').videoWidth > 0")
            first = time.monotonic() - began
            tab.get_by_text(inputs.LINES[-1]).first.wait_for()
            share = sum(process.cpu_times()[:2]) / (time.monotonic() - began)
    return f"The page: first picture in Chromium {first:.1f} s after the command; {share:.0%} of a core on 360p."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True, help="run RapidOCR too")
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    parser.add_argument("--inputs", type=Path, default=Path("build/inputs"), help="where the drawn inputs are kept")
    options = parser.parse_args()
    options.inputs.mkdir(parents=True, exist_ok=True)
    heads = ["case", "wall s", "CPU s", "CPU over decoding", "RapidOCR, CPU s", "times less CPU"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases(options.inputs, Path(scratch)):
            if options.only in case.name:
                print("|", " | ".join(row(case, options.baseline)), "|", flush=True)
    if options.only in "page":
        print("\n" + page(options.inputs / "reel.mp4"))


if __name__ == "__main__":
    main()
