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
from pathlib import Path
from subprocess import DEVNULL, PIPE

import aiohttp
import av
import pysubs2

from tests.clips import text_box, with_text, write_clip
from tests.scenes import foliage

COMMAND = [sys.executable, "-m", "streamtext", "subtitles"]
RATE, SECONDS_A_CUE = 25, 4
LINES = ("Where did you put it?", "Behind the old piano.", "That was last winter.", "Then ask your brother.", "Fine.")


def reel(path: Path) -> Path:
    """Twenty seconds of 360p: five shots, each with a cue from its first second to its last."""
    pictures = []
    for number, line in enumerate(LINES):
        ground = foliage(seed=number)
        shown = with_text(ground, line, ((640 - text_box(line, (0, 0), 24)[2]) // 2, 310), 24, outline=2)
        pictures += [ground] * RATE + [shown] * (SECONDS_A_CUE - 1) * RATE
    return write_clip(path, pictures, RATE)


def repeated(source: Path, path: Path, times: int) -> Path:
    with av.open(source) as reading, av.open(path, "w") as writing:
        stream = writing.add_stream_from_template(original := reading.streams.video[0])
        for turn in range(times):
            reading.seek(0)
            for packet in reading.demux(original):
                if packet.size:
                    packet.pts, packet.dts = (
                        packet.pts + turn * original.duration,
                        packet.dts + turn * original.duration,
                    )
                    packet.stream = stream
                    writing.mux(packet)
    return path


def capture(film: Path) -> str:
    process = subprocess.Popen([*COMMAND, film, "-o", output := film.with_suffix(".srt")])
    usage = os.wait4(process.pid, 0)[2]
    cues = pysubs2.load(output)
    right = sum(
        (cue.text, cue.start) == (LINES[number % len(LINES)], 1000 * (SECONDS_A_CUE * number + 1))
        for number, cue in enumerate(cues)
    )
    return (
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss >> 10} MB, {right} of {len(cues)} cues right"
    )


async def page_delays(film: Path) -> list[float]:
    """From the arrival of each cue's first frame to its message on the page's WebSocket."""
    process = await asyncio.create_subprocess_exec(*COMMAND, film, "--serve", "--port=0", stderr=PIPE, stdout=DEVNULL)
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
        source = reel(Path(folder, "reel.mp4"))
        delays = asyncio.run(page_delays(repeated(source, Path(folder, "live.mp4"), 3)))
        print(f"to the page: median {1000 * statistics.median(delays):.0f} ms, worst {1000 * max(delays):.0f} ms")
        for minutes in lengths:
            print(f"{minutes} minutes:", capture(repeated(source, Path(folder, "film.mp4"), 3 * minutes)), flush=True)


if __name__ == "__main__":
    main()
