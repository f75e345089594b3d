"""From publishing an image to hearing its texts from `streamtext ros`, at 720p30, in another process.

    tests/with-ros python -m benchmarks.ros [--seconds 12] [--compressed] [OPTIONS OF THE NODE]

On a robot, leave out `tests/with-ros`. It plays a sign that moves past a calibrated camera and changes its number, and
then the demo's clip. The delay includes both trips through DDS. It fails at a median of 10 ms, at a direction that is
a degree off, or at wrong events.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import av
import numpy as np
import psutil
from sensor_msgs.msg import CameraInfo

from streamtext.cli.demo import CLIP
from streamtext.geometry import Image
from tests.ros.moving_sign import film
from tests.ros.robot import Robot, header, info_message, jpeg_image, raw_image, robot, stamp_in

WIDTH, HEIGHT, RATE = 1280, 720, 30
MAX_MEDIAN_MS, MAX_ERROR_DEGREES = 10, 1
EPOCH, PERIOD = 1_700_000_000 * 10**9, 10**9 // RATE
WARM_UP = 3 * RATE  # frames, in which the node loads its networks and compiled code
WARM_UP_EPOCH = EPOCH + 3600 * 10**9  # the step back from it ends the warm-up's texts


def play(images: Sequence[Any], options: Sequence[str]) -> tuple[Robot, float]:
    """Publishes `images` in real time into a new node, and prints the delays. Also gives their median."""
    call = [sys.executable, "-m", "streamtext", "ros", *options, "--ros-args", "--log-level", "warn"]
    with robot() as peer, subprocess.Popen([*call, "-r", "image:=/camera/image"]) as node:
        try:
            camera, info = peer.publisher(type(images[0]), "/camera/image"), info_message(WIDTH, HEIGHT)
            calibration = peer.publisher(CameraInfo, "/camera/camera_info")
            peer.connect()

            def publish(images: Sequence[Any], first_stamp: int) -> list[float]:
                began, sent = time.monotonic(), []
                for index, image in enumerate(images):
                    image.header = header(first_stamp + index * PERIOD)
                    calibration.publish(info)
                    sent.append(time.monotonic())
                    camera.publish(image)
                    peer.spin(began + (index + 1) / RATE - time.monotonic())
                return sent

            publish(images[:WARM_UP], WARM_UP_EPOCH)
            peer.spin(1)
            process = psutil.Process(node.pid)
            process.cpu_percent()
            sent = publish(images, EPOCH)
            cpu, load = process.cpu_percent(), os.getloadavg()[0]
            peer.spin(0.5)
            peer.views = [view for view in peer.views if stamp_in(view) < WARM_UP_EPOCH]
        finally:
            node.send_signal(signal.SIGINT)
        peer.wait_until(lambda: node.poll() is not None)
        peer.spin(0.1)
    delays = [1000 * (view["heard"] - sent[number_of(view)]) for view in peer.views]
    median, high = np.percentile(delays, [50, 95])
    print(f"  delay: median {median:.1f} ms, 95th percentile {high:.1f} ms; {len(delays)} of {len(images)} images")
    print(f"  the node used {cpu:.0f}% of a core; load average {load:.1f} on {os.cpu_count()} cores")
    return peer, median


def number_of(record: dict[str, Any]) -> int:
    return (stamp_in(record) - EPOCH) // PERIOD


def demo_pictures(count: int) -> Iterable[Image]:
    with av.open(CLIP) as clip:
        for picture in islice(clip.decode(video=0), count):
            yield picture.to_ndarray(format="bgr24", width=WIDTH, height=HEIGHT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=12)
    parser.add_argument("--compressed", action="store_true", help="send JPEG")
    arguments, options = parser.parse_known_args()
    encode, half = jpeg_image if arguments.compressed else raw_image, arguments.seconds * RATE // 2

    print("a moving sign")
    images, truth = [], []
    for shot in film(["Dock 12"] * half + ["Dock 13"] * half, WIDTH, HEIGHT):
        images.append(encode(shot.picture))
        truth.append((shot.bearing, shot.elevation))
    peer, sign_median = play(images, options)
    errors = [
        np.subtract((text["bearing"], text["elevation"]), truth[number_of(view)])
        for view in peer.views
        for text in view["texts"]
    ]
    worst = np.degrees(np.abs(errors).max(axis=0))
    print(f"  worst error of {len(errors)} directions: bearing {worst[0]:.2f}, elevation {worst[1]:.2f} degrees")
    events = [event for event in peer.events if event["time"] < WARM_UP_EPOCH / 1e9]
    story = [(e["type"], e["text"], e["time"] - EPOCH / 1e9) for e in events]
    print("  events:", "; ".join(f"{kind} {text} at {time:.2f} s" for kind, text, time in story))
    is_right = [text for kind, text, _ in story if kind == "ended"] == ["Dock 12", "Dock 13"]

    print("the demo's clip")
    images.clear()
    _, demo_median = play([encode(picture) for picture in demo_pictures(2 * half)], options)
    sys.exit(int(max(sign_median, demo_median) >= MAX_MEDIAN_MS or worst.max() >= MAX_ERROR_DEGREES or not is_right))


if __name__ == "__main__":
    main()
