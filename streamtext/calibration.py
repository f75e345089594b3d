"""From a place in the picture to a direction from the camera."""

import math
import os
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from streamtext.errors import UsageError
from streamtext.event import Text, Track
from streamtext.geometry import Point
from streamtext.settings import read_text

COEFFICIENT_COUNTS = {"plumb_bob": (4, 5, 8), "rational_polynomial": (8, 12, 14), "equidistant": (4,)}
MAX_ASPECT_ERROR = 0.01
# OpenCV's five iterations leave errors of degrees in the corners of a wide lens.
UNTIL_CONVERGED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 0.01)
FISHEYE_ANGLES = np.linspace(0, 0.75 * math.pi, 256)


class Direction(NamedTuple):
    """Radians from the optical axis, signed as on a ROS robot: `bearing` is positive to the left, `elevation` up."""

    bearing: float
    elevation: float


class Calibration:
    """A camera's intrinsics, as OpenCV and ROS give them.

    Args:
        matrix: The 3x3 camera matrix, or its nine numbers row by row.
        size: The width and height of the pictures that it describes.
        distortion: The coefficients of the `model`; none for a rectified picture.
        model: `plumb_bob`, `rational_polynomial`, or `equidistant` for a fisheye lens.

    Raises:
        UsageError: If the numbers describe no camera, or the model is unknown.

    Example:
        >>> calibration = Calibration([[900, 0, 640], [0, 900, 360], [0, 0, 1]], (1280, 720))
        >>> bearing, elevation = calibration.direction(track)
    """

    def __init__(
        self, matrix: ArrayLike, size: tuple[int, int], distortion: ArrayLike = (), model: str = "plumb_bob"
    ) -> None:
        numbers, coefficients = np.ravel(matrix).astype(float), np.ravel(distortion).astype(float)
        if numbers.size != 9 or not np.isfinite([*numbers, *coefficients]).all():
            raise UsageError("expected a 3x3 camera matrix and distortion coefficients of finite numbers")
        if min(numbers[0], numbers[4], numbers[8], *size) <= 0:
            raise UsageError("the camera is not calibrated: its focal length or its size is 0")
        self._is_fisheye = model == "equidistant" and coefficients.size > 0
        if (self._is_fisheye or coefficients.any()) and coefficients.size not in COEFFICIENT_COUNTS.get(model, ()):
            known = ", ".join(COEFFICIENT_COUNTS)
            raise UsageError(f"no distortion model {model!r} has {coefficients.size} coefficients; known: {known}")
        self.matrix, self.size, self.distortion = numbers.reshape(3, 3), size, coefficients

    @classmethod
    def from_camera_info(cls, info: Any, *, rectified: bool = False) -> Self:
        """From a ROS 2 sensor_msgs/CameraInfo, with its binning and region. `rectified` is for `image_rect` topics."""
        matrix = np.reshape(info.p, (3, 4))[:, :3] if rectified else np.reshape(info.k, (3, 3))
        region, across, down = info.roi, info.binning_x or 1, info.binning_y or 1
        matrix = matrix - [[0, 0, region.x_offset], [0, 0, region.y_offset], [0, 0, 0]]
        size = (region.width or info.width) // across, (region.height or info.height) // down
        return cls(matrix / [[across], [down], [1]], size, () if rectified else info.d, info.distortion_model)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From the YAML file that ROS's camera_calibration writes."""
        import yaml

        text = read_text(Path(path))
        try:
            file = yaml.safe_load(text)
            matrix, distortion = file["camera_matrix"]["data"], file["distortion_coefficients"]["data"]
            size = file["image_width"], file["image_height"]
            return cls(matrix, size, distortion, file.get("distortion_model", "plumb_bob"))
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
        except (yaml.YAMLError, KeyError, TypeError, ValueError):
            keys = "image_width, image_height, camera_matrix and distortion_coefficients"
            raise UsageError(f"{path} is not a ROS calibration file, with {keys}") from None

    def resized(self, size: tuple[int, int]) -> Self:
        """The calibration of the same view, scaled to another width and height.

        Raises:
            UsageError: If that picture has another shape, and so has been cropped or turned.
        """
        across, down = size[0] / self.size[0], size[1] / self.size[1]
        if abs(across / down - 1) > MAX_ASPECT_ERROR:
            raise UsageError("a calibration for {}x{} does not fit a picture of {}x{}".format(*self.size, *size))
        scaled = copy(self)
        scaling = [[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]]  # from pixel centres
        scaled.matrix, scaled.size = scaling @ self.matrix, size
        return scaled

    def direction(self, text: Text) -> Direction:
        """Of the middle of a `Track` or an `Event`, or of a `Line` in a picture of the calibrated size.

        Raises:
            UsageError: If the text's picture has another shape than the calibrated one. It may be larger or smaller.
        """
        size = text.size if isinstance(text, Track) else None
        return self.resized(size or self.size).direction_at(text.box.centre)

    def direction_at(self, point: Point) -> Direction:
        """Of a point in a picture of the calibrated size."""
        right, below, ahead = self._ray(point[0] - 0.5, point[1] - 0.5)  # the matrix counts from pixel centres
        return Direction(math.atan2(-right, ahead), math.atan2(-below, math.hypot(right, ahead)))

    def _ray(self, x: float, y: float) -> tuple[float, float, float]:
        """Through a pixel, in the optical frame: right, down and ahead."""
        if self.distortion.any() and not self._is_fisheye:
            pixel = np.array([[[x, y]]])
            x, y = cv2.undistortImagePoints(pixel, self.matrix, self.distortion, None, UNTIL_CONVERGED).ravel()
        right, below, _ = np.linalg.solve(self.matrix, [x, y, 1])
        if not (self._is_fisheye and (radius := math.hypot(right, below))):
            return right, below, 1.0
        # By table, since OpenCV's inverse gives points on a plane, and so nothing from 90 degrees on.
        radii = FISHEYE_ANGLES * np.polyval([*self.distortion[::-1], 1], FISHEYE_ANGLES**2)
        angle = float(np.interp(radius, np.maximum.accumulate(radii), FISHEYE_ANGLES))
        return right, below, radius / math.tan(angle)
