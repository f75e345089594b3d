"""One WebRTC viewer and then ten, of one 720p30 RTSP stream: what is encoded, what each gets, and what it costs.

    python -m benchmarks.viewers [--seconds 20] [OPTIONS OF RUN]

The stream is the demo's clip. The viewers decode on the same machine; CPU is that of the streamtext process alone.
It fails if more frames are encoded than are read, or if a viewer gets under nine in ten of those read.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp
import psutil
from aiortc import MediaStreamTrack

from benchmarks.live import as_a_camera_sends, report, serving
from streamtext.cli.demo import CLIP
from tests.viewers import watching

SETTLING = 3.0


async def measure(url: str, process: psutil.Process, viewers: int, seconds: float) -> bool:
    shown = [0] * viewers

    async def count(index: int, track: MediaStreamTrack) -> None:
        while await track.recv():
            shown[index] += 1

    async def totals() -> list[float]:
        (health,) = (await (await http.get("/health")).json())["sources"]
        counts = (health[key] for key in ("frames", "dropped", "encoded"))
        return [time.monotonic(), sum(process.cpu_times()[:2]), *counts, *shown]

    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession(url))
        for index in range(viewers):
            track = await stack.enter_async_context(watching(url))
            stack.callback(asyncio.create_task(count(index, track)).cancel)
        await asyncio.sleep(SETTLING)
        before = await totals()
        await asyncio.sleep(seconds)
        elapsed, cpu, read, dropped, encoded, *received = (b - a for a, b in zip(before, await totals(), strict=True))
    figures = {"viewers": viewers, "frames read": read, "frames dropped": dropped, "frames encoded": encoded}
    report(figures | {"frames at the worst-served viewer": min(received), "CPU, % of one core": 100 * cpu / elapsed})
    return 0 < encoded <= read + 1 and min(received) >= 0.9 * read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=20)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        clip = as_a_camera_sends(CLIP, Path(folder, "camera.mp4"))
        with serving(clip, options) as served:
            passed = [asyncio.run(measure(*served, viewers, arguments.seconds)) for viewers in (1, 10)]
    if not all(passed):
        sys.exit("a frame was encoded twice, or a viewer missed over a tenth of them")


if __name__ == "__main__":
    main()
