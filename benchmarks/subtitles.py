"""`streamtext subtitles` on a long file, on one core and on all, and how soon a live cue reaches the page."""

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


def capture(clip: Path, cores: list[int]) -> tuple[float, str]:
    """The seconds that it takes on those `cores`, and a report. Memory is that of the largest process."""
    began, output = time.monotonic(), clip.with_suffix(f".{len(cores)}.srt")
    process = subprocess.Popen([*COMMAND, clip, "-o", output], preexec_fn=lambda: os.sched_setaffinity(0, cores))
    watched, megabytes = psutil.Process(process.pid), 0.0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(TypeError, OSError, psutil.Error):  # a process that has just ended reports no memory
            megabytes = max(megabytes, *(peak_memory(each) / 1e6 for each in (watched, *watched.children())))
        time.sleep(0.2)
    seconds, usage, cues = time.monotonic() - began, ended[2], pysubs2.load(output)
    right = sum(
        (cue.text, cue.start) == (LINES[number % len(LINES)], 1000 * (SECONDS_A_CUE * number + 1))
        for number, cue in enumerate(cues)
    )
    cost = f"{seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB"
    return seconds, f"{cost}, {right} of {len(cues)} cues right"


async def page_delays(clip: Path) -> list[float]:
    """From the arrival of each cue's first frame to its message on the page's WebSocket."""
    process = await asyncio.create_subprocess_exec(*COMMAND, clip, "--serve", "--port=0", stderr=PIPE, stdout=DEVNULL)
    address = re.search(r"http://\S+", (await process.stderr.readline()).decode())[0]
    arrived, shown = [], []
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}messages") as socket:
        while min(len(arrived), len(shown)) < len(LINES):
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
    parser.add_argument("--minutes", type=int, nargs="*", default=[5, 20])
    lengths = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        source = encoded(film(len(LINES) * SECONDS_A_CUE), Path(folder, "reel.mp4"))
        delays = asyncio.run(page_delays(repeated(source, Path(folder, "live.mp4"), 2)))
        print(f"to the page: median {1000 * statistics.median(delays):.0f} ms, worst {1000 * max(delays):.0f} ms")
        for minutes in lengths:
            clip, cores = repeated(source, Path(folder, "film.mp4"), 3 * minutes), sorted(os.sched_getaffinity(0))
            (alone, report), (together, other) = capture(clip, cores[:1]), capture(clip, cores)
            same = len({clip.with_suffix(f".{count}.srt").read_bytes() for count in (1, len(cores))}) == 1
            print(f"{minutes} minutes, 1 core: {report}\n{minutes} minutes, {len(cores)} cores: {other}")
            print(f"{together / alone:.2f} of the time, and {'the same file' if same else 'OTHER CUES'}", flush=True)


if __name__ == "__main__":
    main()
