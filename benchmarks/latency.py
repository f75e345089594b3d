"""From a frame's leaving the camera to its annotated picture being shown by the page in Chromium.

    python -m benchmarks.latency [--seconds 30] [OPTIONS OF RUN]

The demo's clip goes as 720p30 through MediaMTX into `run --serve`, with each frame's number drawn along its top edge.
The page reads that number from every picture that it presents. The clock starts when the frame is sent, so the figure
includes MediaMTX and decoding, and is an upper bound on the time from arrival. It fails at a 95th percentile of 200 ms.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import av
import numpy as np

from benchmarks.live import RATE, WIDTH, as_a_camera_sends, report, serving
from streamtext.cli.demo import CLIP
from streamtext.geometry import Image
from tests.chromium import chromium

BITS, BAND, TARGET = 10, 8, 200
WATCH = """async ([seconds, bits, band]) => {
    const video = document.querySelector("video"), shown = [], end = performance.now() + 1000 * seconds;
    const canvas = new OffscreenCanvas(bits, 1).getContext("2d", { willReadFrequently: true });
    while (performance.now() < end) {
        const { expectedDisplayTime } = await new Promise((done) => video.requestVideoFrameCallback((_, m) => done(m)));
        canvas.drawImage(video, 0, band / 2, video.videoWidth, 1, 0, 0, bits, 1);
        const reds = [...canvas.getImageData(0, 0, bits, 1).data].filter((_, index) => index % 4 === 0);
        const number = reds.reduce((sum, red, bit) => sum + ((red > 127) << bit), 0);
        shown.push([number, (Date.now() + Math.max(expectedDisplayTime - performance.now(), 0)) / 1000]);
    }
    return shown;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30)
    arguments, options = parser.parse_known_args()
    sent: list[float] = []

    def draw_number(picture: Image, number: int) -> None:
        picture[:BAND] = np.repeat(255 * (number >> np.arange(BITS) & 1), WIDTH // BITS)[:, None]

    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        with av.open(clip := as_a_camera_sends(CLIP, Path(folder, "camera.mp4"), mark=draw_number)) as container:
            length = container.streams.video[0].frames
        with serving(clip, options, tamper=lambda _: sent.append(time.time())) as (url, _):
            page = browser.new_page()
            page.goto(url)
            page.wait_for_function("() => document.querySelector('video')?.currentTime > 3", timeout=120_000)
            shown = page.evaluate(WATCH, [arguments.seconds, BITS, BAND])
    # The clip loops, so a number was last sent at the latest of its times before it was shown.
    delays = [1000 * (moment - max(t for t in sent[number::length] if t < moment)) for number, moment in shown]
    median, high = np.percentile(delays, [50, 95])
    report(
        {
            f"pictures measured a second, of {RATE}": len(delays) / arguments.seconds,
            "camera to picture, median ms": median,
            "camera to picture, 95th percentile ms": high,
        }
    )
    if high >= TARGET:
        sys.exit(f"the 95th percentile is not under {TARGET} ms")


if __name__ == "__main__":
    main()
