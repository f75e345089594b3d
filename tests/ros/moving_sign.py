"""Films a sign that moves past a camera with a wide lens, and knows its true direction in each picture."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from tests.clips import blank, with_text

DISTORTION = np.array([-0.28, 0.07, 0.001, -0.001, 0.0])
BOARD = 480, 160  # pixels
BOARD_METRES = 0.9, 0.3
DISTANCE_METRES = 2.5


class Shot(NamedTuple):
    picture: np.ndarray
    text: str
    bearing: float
    elevation: float


def camera_matrix(width, height):
    return np.array([[0.62 * width, 0, 0.51 * width], [0, 0.62 * width, 0.48 * height], [0, 0, 1]])


def camera_info(width, height):
    """The fields of a sensor_msgs/CameraInfo."""
    matrix = camera_matrix(width, height)
    fields = {"width": width, "height": height, "distortion_model": "plumb_bob", "d": DISTORTION, "k": matrix.ravel()}
    return fields | {"r": np.eye(3).ravel(), "p": np.hstack([matrix, np.zeros((3, 1))]).ravel()}


def calibration_file(width, height):
    """As camera_calibration writes it."""
    return f"""\
image_width: {width}
image_height: {height}
camera_name: narrow_stereo
camera_matrix: {{rows: 3, cols: 3, data: {camera_matrix(width, height).ravel().tolist()}}}
distortion_model: plumb_bob
distortion_coefficients: {{rows: 1, cols: 5, data: {DISTORTION.tolist()}}}
"""


def board(text):
    """With the middle of its ink in its own middle."""
    x, y, width, height = cv2.boundingRect(with_text(blank(*BOARD, 0), text, (0, 0), 96)[..., 0])
    at = (BOARD[0] - width) // 2 - x, (BOARD[1] - height) // 2 - y
    return with_text(blank(*BOARD, (120, 60, 20)), text, at, 96)


def film(texts, width, height):
    """A shot for each of `texts`, while the sign goes from 28 degrees left and 10 up to as far right and down."""
    random = np.random.default_rng(0)
    wall = cv2.resize(random.integers(90, 170, (9, 16, 3), np.uint8), (width, height), interpolation=cv2.INTER_CUBIC)
    matrix = camera_matrix(width, height)
    lens = cv2.initInverseRectificationMap(matrix, DISTORTION, None, matrix, (width, height), cv2.CV_32FC1)
    unit_square = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    corners = np.pad((unit_square - 0.5) * BOARD_METRES, ((0, 0), (0, 1)))
    for text, side in zip(texts, np.linspace(1, -1, len(texts)), strict=True):
        bearing, elevation = math.radians(28 * side), math.radians(10 * side)
        middle = DISTANCE_METRES * np.array([-math.sin(bearing), -math.tan(elevation), math.cos(bearing)])
        seen = cv2.projectPoints(corners, np.zeros(3), middle, matrix, None)[0]
        to_picture = cv2.getPerspectiveTransform(np.float32(unit_square * BOARD), np.float32(seen))
        picture, sign = wall.copy(), cv2.blur(board(text), (3, 3))
        cv2.warpPerspective(sign, to_picture, (width, height), picture, borderMode=cv2.BORDER_TRANSPARENT)
        distorted = cv2.remap(picture, *lens, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        yield Shot(distorted, text, bearing, elevation)
