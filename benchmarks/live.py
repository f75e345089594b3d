"""A live run as a user has it: a clip looped over RTSP into `streamtext run --serve`, with one WebRTC viewer.

    python -m benchmarks.live [--clip CLIP] [--seconds 60] [OPTIONS OF RUN]

The clip is first encoded as a camera would send it, at 1280x720 and 30 frames a second. MediaMTX must be on the PATH.
CPU and memory are those of the streamtext process; the publisher and the viewer run beside it on the same machine.
"""

import argparse
import asyncio
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import aiohttp
import av
import numpy as np
import psutil

from streamtext.cli.demo import CLIP
from streamtext.geometry import Image
from tests.mediamtx import MediaMTX
from tests.viewers import watching

WIDTH, HEIGHT, RATE = 1280, 720, 30


def as_a_camera_sends(
    clip: Path, path: Path, rate: int = RATE, mark: Callable[[Image, int], None] | None = None
) -> Path:
    """`mark` may draw on each BGR picture, given its number."""
    with av.open(clip) as source, av.open(path, "w") as target:
        options = {"preset": "veryfast", "crf": "23", "bf": "0", "g": str(2 * rate)}
        stream = target.add_stream("libx264", rate, options, width=WIDTH, height=HEIGHT)
        for index, picture in enumerate(islice(source.decode(video=0), None, None, RATE // rate)):
            if mark:
                mark(pixels := picture.to_ndarray(format="bgr24", width=WIDTH, height=HEIGHT), index)
                picture = av.VideoFrame.from_ndarray(pixels, "bgr24")
            picture.pts, picture.time_base, picture.pict_type = index, Fraction(1, rate), 0
            target.mux(stream.encode(picture))
        target.mux(stream.encode())
    return path


def peak_memory(process: psutil.Process) -> int:
    """The most bytes ever resident, as Linux counts them."""
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


async def measure(url: str, process: psutil.Process, seconds: float) -> dict[str, float]:
    reports, texts, shown = [], set(), 0
    async with watching(url) as track, aiohttp.ClientSession(url) as http, http.ws_connect("/messages") as socket:

        async def listen() -> None:
            async for received in socket:
                if (message := received.json())["type"] == "health":
                    reports.append(message)
                elif message["type"] == "event":
                    texts.add(message["event"]["id"])

        await track.recv()
        listening = asyncio.create_task(listen())
        began, cpu_before = time.monotonic(), sum(process.cpu_times()[:2])
        while (elapsed := time.monotonic() - began) < seconds:
            await track.recv()
            shown += 1
        cpu = sum(process.cpu_times()[:2]) - cpu_before
        listening.cancel()
    delays = [1000 * report["delay"] for report in reports]
    return {
        "frames read, from the start": reports[-1]["frames"],
        "frames dropped, from the start": reports[-1]["dropped"],
        "frames a second at the viewer": shown / elapsed,
        "texts reported": len(texts),
        "CPU, % of one core": 100 * cpu / elapsed,
        "peak memory, MB": peak_memory(process) / 1e6,
        "arrival to result, median ms": np.median(delays),
        "arrival to result, 95th percentile ms": np.percentile(delays, 95),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clip", type=Path, default=CLIP, help="by default the demo's")
    parser.add_argument("--seconds", type=float, default=60)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        clip = as_a_camera_sends(arguments.clip, Path(folder) / "camera.mp4")
        with serving(clip, options) as (url, process):
            report(asyncio.run(measure(url, process, arguments.seconds)))


def report(figures: dict[str, float]) -> None:
    for name, value in figures.items():
        print(f"{name:<40}{round(value, 1):>8}")


@contextmanager
def serving(clip: Path, options: Iterable[str], **publishing: Any) -> Iterator[tuple[str, psutil.Process]]:
    """Loops `clip` over RTSP into `streamtext run --serve`. Gives the page's address and the process."""
    with MediaMTX() as server, server.publishing(clip, **publishing) as stream, running([stream, *options]) as served:
        yield served


@contextmanager
def running(
    arguments: Iterable[str], command: Iterable[str] = ("run", "--serve")
) -> Iterator[tuple[str, psutil.Process]]:
    call = [sys.executable, "-m", "streamtext", *command, "--port", "0", *arguments]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = page_of(process)
            (passing_on := threading.Thread(target=sys.stderr.writelines, args=[process.stderr])).start()
            yield url, psutil.Process(process.pid)
        finally:
            process.send_signal(signal.SIGINT)
        passing_on.join()


def page_of(process: subprocess.Popen[str]) -> str:
    for line in process.stderr:
        if found := re.search(r"watch at (\S+)", line):
            return found[1]
        sys.stderr.write(line)
    sys.exit("streamtext did not start")


if __name__ == "__main__":
    main()
