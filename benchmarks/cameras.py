"""Several RTSP cameras in one `streamtext run --config`, and whether every frame of each is read.

    python -m benchmarks.cameras [--clip CLIP]... [--cameras 4] [--seconds 60] [OPTIONS OF RUN]

The clips, by default the demo's, are dealt out to the cameras. Each is encoded beforehand, at 1280x720 with every
second frame at 15 a second, so the senders only replay packets into MediaMTX. It fails if a camera drops a frame
after all have started, has an outage, gives under 14.5 frames a second, or reports no text.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import psutil

from benchmarks.live import as_a_camera_sends, peak_memory, report, running
from streamtext.cli.demo import CLIP
from tests.mediamtx import MediaMTX, wait_until

RATE = 15


def health(url: str) -> list[dict[str, Any]]:
    try:
        reply = urlopen(f"{url}health")
    except HTTPError as unhealthy:
        reply = unhealthy
    with reply:
        return json.load(reply)["sources"]


def measure(url: str, process: psutil.Process, seconds: float) -> bool:
    """Prints the figures, and says whether they pass."""
    wait_until(lambda: all(camera["frames"] for camera in health(url)))
    samples, began, cpu_before = [health(url)], time.monotonic(), sum(process.cpu_times()[:2])
    while (elapsed := time.monotonic() - began) < seconds:
        time.sleep(0.21)  # out of step with the frames
        samples.append(health(url))
    cpu, passed = sum(process.cpu_times()[:2]) - cpu_before, True
    print("camera      frames/s  dropped  at the start  texts  delay: median ms  95th percentile ms")
    for history in zip(*samples, strict=True):
        first, last = history[0], history[-1]
        frames, dropped = (last[key] - first[key] for key in ("frames", "dropped"))
        median, high = np.percentile([1000 * sample["delay"] for sample in history], [50, 95])
        counts = f"{frames / elapsed:>8.1f}{dropped:>9}{first['dropped']:>14}{last['texts']:>7}"
        print(f"{last['name']:<12}{counts}{median:>18.1f}{high:>20.1f}")
        passed &= not (dropped or last["outages"]) and frames / elapsed > RATE - 0.5 and last["texts"] > 0
    report({"CPU, % of one core": 100 * cpu / elapsed, "peak memory, MB": peak_memory(process) / 1e6})
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clip", dest="clips", type=Path, action="append")
    parser.add_argument("--cameras", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=60)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder, MediaMTX() as server, ExitStack() as stack:
        clips = [
            as_a_camera_sends(clip, Path(folder, f"{n}.mp4"), RATE) for n, clip in enumerate(arguments.clips or [CLIP])
        ]
        with (config := Path(folder, "cameras.toml")).open("w") as file:
            for number, clip in zip(range(1, arguments.cameras + 1), cycle(clips)):
                stream = stack.enter_context(server.publishing(clip, f"open{number}"))
                print(f'[cameras.camera{number}]\nsource = "{stream}"', file=file)
        passed = measure(*stack.enter_context(running(["--config", str(config), *options])), arguments.seconds)
    if not passed:
        sys.exit("not every frame of every camera was read")


if __name__ == "__main__":
    main()
