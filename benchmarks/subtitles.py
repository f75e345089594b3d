"""`streamtext subtitles` on a short and a very long file, and how soon a live cue reaches the page."""

import argparse
import asyncio
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import aiohttp
import psutil
import pysubs2

from benchmarks.inputs import LINES, SECONDS_A_CUE, encoded, film, repeated
from benchmarks.live import peak_memory

COMMAND = [sys.executable, "-m", "streamtext", "subtitles"]


def capture(clip: Path) -> str:
    process = subprocess.Popen([*COMMAND, clip, "-o", output := clip.with_suffix(".srt")])
    watched = psutil.Process(process.pid)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(TypeError):  # a process that has just ended reports no memory
            megabytes = peak_memory(watched) / 1e6
        time.sleep(0.1)
    usage = ended[2]
    cues = pysubs2.load(output)
    right = sum(
        (cue.text, cue.start) == (LINES[number % len(LINES)], 1000 * (SECONDS_A_CUE * number + 1))
        for number, cue in enumerate(cues)
    )
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB, {right} of {len(cues)} cues right"


async def page_delays(clip: Path) -> list[float]:
    """From the arrival of each cue's first frame to its message on the page's WebSocket."""
    process = await asyncio.create_subprocess_exec(*COMMAND, clip, "--serve", "--port=0", stderr=PIPE, stdout=DEVNULL)
    address = re.search(r"http://\S+", (await process.stderr.readline()).decode())[0]
    arrived, shown = [], []
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}messages") as socket:
        while min(len(arrived), len(shown)) < 2 * len(LINES):
            message = await socket.receive_json()
            if message["type"] == "event" and message["event"]["type"] == "appeared":
                arrived.append(message["event"]["captured"])
            elif message["type"] == "caption" and message["rows"]:
                shown.append(time.time())
    process.terminate()
    await process.wait()
    return [after - before for before, after in zip(arrived, shown, strict=False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, nargs="*", default=[12, 120])
    lengths = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        source = encoded(film(len(LINES) * SECONDS_A_CUE), Path(folder, "reel.mp4"))
        delays = asyncio.run(page_delays(repeated(source, Path(folder, "live.mp4"), 3)))
        print(f"to the page: median {1000 * statistics.median(delays):.0f} ms, worst {1000 * max(delays):.0f} ms")
        for minutes in lengths:
            print(f"{minutes} minutes:", capture(repeated(source, Path(folder, "film.mp4"), 3 * minutes)), flush=True)


if __name__ == "__main__":
    main()
