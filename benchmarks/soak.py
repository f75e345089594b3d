"""An hour of `streamtext run --serve` on an RTSP stream whose text keeps changing, with viewers coming and going.

    python -m benchmarks.soak [--minutes 60] [OPTIONS OF RUN]

The stream is 640x360 at 12 frames a second, with a new text every second and no text twice in five minutes.
Two WebRTC viewers and two WebSocket clients each stay a few seconds, leave and come again. One WebRTC viewer in four
vanishes without a word. It prints a line a minute. A span is five minutes, or a third of a shorter run. It fails if
resident memory grows by 5% after the first span, or if the median delay of the last is over twice that of the second,
and 10 ms more.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from benchmarks.live import report, serving
from tests.clips import blank, with_text, write_clip
from tests.viewers import watching

RATE, LONGEST_SPAN = 12, 5
WORDS = ("Gate", "Platform", "Dock", "Flight", "Room", "Bay", "Ferry", "Track")
chance = random.Random(1)


def changing_text(path: Path) -> Path:
    ground, pictures = with_text(blank(640, 360), "Departures", (30, 20)), []
    for number in range(100, 400):
        place = chance.randrange(20, 300), chance.randrange(100, 300)
        pictures += [with_text(ground, f"{chance.choice(WORDS)} {number}", place, chance.randrange(20, 48))] * RATE
    return write_clip(path, pictures, RATE)


async def watch(url: str) -> None:
    with suppress(InterruptedError):
        async with watching(url) as track:
            for _ in range(chance.randrange(RATE, 8 * RATE)):
                await track.recv()
            if chance.random() < 0.25:
                raise InterruptedError  # skips the DELETE


async def listen(url: str) -> None:
    async with aiohttp.ClientSession(url, raise_for_status=True) as http:
        async with http.ws_connect(chance.choice(["/messages", "/events"])) as socket:
            with suppress(TimeoutError):
                async with asyncio.timeout(chance.uniform(1, 8)):
                    async for _ in socket:
                        pass
        for path in ("/views/1/picture.jpg", "/metrics"):
            await (await http.get(path)).read()


async def soak(url: str, process: psutil.Process, minutes: int) -> tuple[list[float], list[list[float]]]:
    """For each minute, the mean of resident megabytes, and delays in milliseconds."""
    visits, memory, delays = Counter[str](), [], []

    async def come_and_go(visit: Callable[[str], Awaitable[None]]) -> None:
        while True:
            await asyncio.sleep(chance.uniform(2, 15))
            await asyncio.wait_for(visit(url), 60)
            visits[visit.__name__] += 1

    async with asyncio.TaskGroup() as group, aiohttp.ClientSession(url) as http:
        visitors = [group.create_task(come_and_go(visit)) for visit in (watch, watch, listen, listen)]
        began = time.monotonic()
        for minute in range(1, minutes + 1):
            samples = []
            while time.monotonic() - began < 60 * minute:
                await asyncio.sleep(chance.uniform(0.3, 0.7))
                (health,) = (await (await http.get("/health")).json())["sources"]
                samples.append((process.memory_info().rss / 1e6, 1000 * health["delay"]))
            resident, delay = np.transpose(samples)
            memory.append(resident.mean())
            delays.append(list(delay))
            print(
                f"minute {minute}: {memory[-1]:.1f} MB, {process.num_threads()} threads, {process.num_fds()} files;",
                f"delay median {np.median(delay):.1f} ms, 95% {np.percentile(delay, 95):.0f} ms; so far",
                *(f"{health[key]} {key}," for key in ("frames", "dropped", "outages", "texts")),
                f"{visits['watch']} WebRTC and {visits['listen']} WebSocket visits",
                flush=True,
            )
            if not health["up"]:
                raise RuntimeError(health["problem"])
        for visitor in visitors:
            visitor.cancel()
    return memory, delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=int, default=60)
    arguments, options = parser.parse_known_args()
    if not (span := min(arguments.minutes // 3, LONGEST_SPAN)):
        parser.error("it takes at least 3 minutes")
    with tempfile.TemporaryDirectory() as folder, serving(changing_text(Path(folder, "text.mp4")), options) as served:
        memory, delays = asyncio.run(soak(*served, arguments.minutes))
    growth = 100 * (max(memory[span:]) / memory[span - 1] - 1)
    early, late = np.concatenate(delays[span : 2 * span]), np.concatenate(delays[-span:])
    report(
        {
            f"memory in minute {span}, MB": memory[span - 1],
            "memory in the last minute, MB": memory[-1],
            "growth to the highest minute, %": growth,
            "delay early, median ms": np.median(early),
            "delay late, median ms": np.median(late),
            "delay early, 95th percentile ms": np.percentile(early, 95),
            "delay late, 95th percentile ms": np.percentile(late, 95),
        }
    )
    if growth >= 5 or np.median(late) > 2 * np.median(early) + 10:
        sys.exit("memory or delay grew")


if __name__ == "__main__":
    main()
