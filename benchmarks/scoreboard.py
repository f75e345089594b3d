"""The scoreboard job on drawn boards: how often it is right, and how soon a change reaches a client.

    python -m benchmarks.scoreboard accuracy [--boards 24] [--first 0]
    python -m benchmarks.scoreboard latency [--seconds 40]
    python -m benchmarks.scoreboard obs

The pictures pass through H.264. `latency` plays a 1280x720 clip in real time through `streamtext scoreboard`,
and times each change from the arrival of the first frame that shows it to its arrival at a WebSocket client.
`obs` times a value from its publication until a text source of real OBS holds it.
"""

import argparse
import asyncio
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import aiohttp
import cv2
import numpy as np
from msgspec.structs import replace

from benchmarks.inputs import encoded
from benchmarks.live import page_of
from streamtext.geometry import Image
from streamtext.jobs.scoreboard.board import Board, Readers
from streamtext.jobs.scoreboard.publisher import State
from streamtext.outputs.obs import ObsTextSources
from streamtext.settings import Settings
from streamtext.sources import open_source
from tests.boards import HEIGHT, LAYOUT, RATE, WIDTH, Design, draw, game, shaken, with_passer_by
from tests.obs import PASSWORD, remote, running_obs

SECONDS, KNOCK, PASSING = 10, 4.0, (7.0, 8.5)
LAG = 6  # frames


def filmed(truth: list[dict[str, str]], seed: int) -> Iterator[Image]:
    """On a random design, by a camera that shakes and is knocked, while somebody walks past."""
    design, coat = Design.random(seed), np.random.default_rng(seed).integers(0, 200, 3).tolist()
    for index, values in enumerate(truth):
        now = index / RATE
        picture = shaken(draw(values, design, now), now, KNOCK)
        yield with_passer_by(picture, np.interp(now, PASSING, (-80, WIDTH + 80)), coat)


def score(clip: Path, truth: list[dict[str, str]]) -> tuple[list[bool], int, int]:
    """Whether each field is right and fresh in each clear frame; the changes published; the wrong ones among them."""
    right, changes, wrong, board, before = [], 0, 0, None, {}
    with open_source(clip) as source:
        for index, frame in enumerate(source):
            board = board or Board(LAYOUT, frame, Readers.of(Settings(reader="builtin")))
            fields, stale = board.read(frame)
            for name, text in fields.items():
                true = text in {values[name] for values in truth[max(index - LAG, 0) : index + 1]}
                if text != before.get(name):
                    changes, wrong = changes + 1, wrong + (not true)
                if frame.time >= 0.5 and not PASSING[0] < frame.time < PASSING[1]:
                    right.append(true and name not in stale)
            before = fields
    return right, changes, wrong


def accuracy(folder: Path, seeds: range) -> None:
    print(f"{'board':<12}{'right':>8}{'changes':>9}{'wrong':>7}")
    rows = []
    for seed in seeds:
        truth = list(game(SECONDS, seed))
        right, changes, wrong = score(encoded(filmed(truth, seed), folder / "board.mp4", RATE), truth)
        rows.append((np.mean(right), changes, wrong))
        print(f"{seed:<4}{Design.random(seed).style:<8}{rows[-1][0]:>8.4f}{changes:>9}{wrong:>7}", flush=True)
    shares, changes, wrong = zip(*rows, strict=True)
    print(f"{'all':<12}{np.mean(shares):>8.4f}{sum(changes):>9}{sum(wrong):>7}")


async def delays(url: str, truth: list[dict[str, str]]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {"clock": [], "score": []}
    before: dict[str, str] = {}
    async with aiohttp.ClientSession(url) as http, http.ws_connect("/scoreboard/changes") as socket:
        async for message in socket:
            received, state = time.time(), message.json()
            if "captured" not in state and before:  # the clip has ended
                break
            for name, text in state["fields"].items():
                if before.get(name) not in (None, text):
                    first = next(index for index, values in enumerate(truth) if values[name] == text)
                    waited = state["time"] - first / RATE  # for the frames that confirmed it
                    found["clock" if name == "clock" else "score"].append(received - state["captured"] + waited)
            before = state["fields"]
    return found


def latency(folder: Path, seconds: float) -> None:
    truth, design, layout = list(game(seconds)), Design("lamps", bloom=0.4, flicker=0.3), folder / "layout.toml"
    pictures = (shaken(draw(values, design, index / RATE), index / RATE) for index, values in enumerate(truth))
    clip = encoded((cv2.resize(picture, (1280, 720)) for picture in pictures), folder / "board.mp4", RATE)
    layout.write_text(replace(LAYOUT, size=(WIDTH, HEIGHT)).to_toml())
    command = [sys.executable, "-m", "streamtext", "scoreboard", clip, "--layout", layout, "--serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            print_delays(asyncio.run(delays(page_of(process), truth)))
        finally:
            process.send_signal(signal.SIGINT)


async def obs_delays(port: int, changes: int = 200) -> list[float]:
    found = []
    async with remote(port) as ask:
        await ask("CreateInput", sceneName="Scene", inputName="home", inputKind="text_ft2_source_v2")
        with ObsTextSources(f"ws://:{PASSWORD}@127.0.0.1:{port}") as sources:
            for text in map(str, range(1 + changes)):
                published = time.perf_counter()
                sources(State({"home": text}))
                while (await ask("GetInputSettings", inputName="home"))["inputSettings"].get("text") != text:
                    pass
                found.append(time.perf_counter() - published)
                await asyncio.sleep(0.1)
    return found[1:]  # the first waits for the connection


def print_delays(found: dict[str, list[float]]) -> None:
    print(f"{'field':<8}{'changes':>8}{'median ms':>11}{'95th percentile ms':>20}")
    for kind, times in found.items():
        print(f"{kind:<8}{len(times):>8}{1000 * np.median(times):>11.0f}{1000 * np.percentile(times, 95):>20.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["accuracy", "latency", "obs"])
    parser.add_argument("--boards", type=int, default=24)
    parser.add_argument("--first", type=int, default=0, help="the first board's seed")
    parser.add_argument("--seconds", type=float, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "accuracy":
            accuracy(Path(folder), range(arguments.first, arguments.first + arguments.boards))
        elif arguments.what == "latency":
            latency(Path(folder), arguments.seconds)
        else:
            with running_obs(Path(folder)) as port:
                print_delays({"score": asyncio.run(obs_delays(port))})


if __name__ == "__main__":
    main()
