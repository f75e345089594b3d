"""From ROS's picture messages to BGR or grey arrays."""

from typing import Any

import cv2
import numpy as np

from streamtext.geometry import Image

# Each encoding's samples to a pixel, bytes to a sample, and conversion.
ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    "8UC1": (1, 1, None),
    "8UC3": (3, 1, None),
    "yuv422": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, 1, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, 1, cv2.COLOR_YUV2BGR_YUY2),
} | {
    f"{layout}{8 * size}": (samples, size, conversion)
    for size in (1, 2)
    for layout, samples, conversion in (
        ("mono", 1, None),
        ("bgr", 3, None),
        ("rgb", 3, cv2.COLOR_RGB2BGR),
        ("bgra", 4, cv2.COLOR_BGRA2BGR),
        ("rgba", 4, cv2.COLOR_RGBA2BGR),
        ("bayer_rggb", 1, cv2.COLOR_BayerRGGB2BGR),
        ("bayer_bggr", 1, cv2.COLOR_BayerBGGR2BGR),
        ("bayer_gbrg", 1, cv2.COLOR_BayerGBRG2BGR),
        ("bayer_grbg", 1, cv2.COLOR_BayerGRBG2BGR),
    )
}


def from_raw(message: Any) -> Image:
    """A sensor_msgs/Image, whose rows may be padded to `step` bytes."""
    if message.encoding not in ENCODINGS:
        raise ValueError(f"pictures encoded as {message.encoding} are not supported")
    samples, size, conversion = ENCODINGS[message.encoding]
    height, width, data = message.height, message.width, message.data
    if not 0 < height * width * samples * size <= height * message.step <= len(data):
        raise ValueError(f"{len(data)} bytes do not hold a {width}x{height} picture in {message.encoding}")
    kind = f"{'>' if message.is_bigendian else '<'}u{size}"
    pixels = np.ndarray((height, width, samples), kind, data, strides=(message.step, samples * size, size))
    if size > 1:  # cameras put 10 or 12 bits into 16, so the range in use is taken from the picture
        pixels = (pixels >> max(int(pixels.max()).bit_length() - 8, 0)).astype(np.uint8)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def from_compressed(message: Any) -> Image:
    """A sensor_msgs/CompressedImage."""
    picture = cv2.imdecode(np.asarray(message.data), cv2.IMREAD_COLOR) if len(message.data) else None
    if picture is None:
        raise ValueError(f"a picture in the format {message.format!r} cannot be decoded")
    return picture


def stamp_of(message: Any) -> int:
    """The stamp in a message's header, in nanoseconds; 0 if its driver set none."""
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


DECODERS = {"sensor_msgs/msg/Image": from_raw, "sensor_msgs/msg/CompressedImage": from_compressed}
