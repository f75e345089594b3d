"""Follows the board as the camera shakes, drifts or is knocked.

Digits change, so no one field can be followed by its own look. The board is followed as a whole, by the corners in and
around its fields, and always from a kept picture, so that small errors do not add up from frame to frame.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, Quad
from streamtext.tracking.alignment import Pose, shifted

Points = NDArray[np.float32]

LOWEST = 16  # fields are followed in the smallest halving of the frame that leaves them this high
CORNERS = 24  # inside the fields, and as many again around them
WINDOW = 11, 11
OFFSETS = np.mgrid[-6:7:2, -6:7:2].reshape(2, -1).T.astype(np.float32, order="C")  # of a corner's patch
ALIKE = 0.8
TOLERANCE = 0.8  # pixels of the halving
FEWEST = 4
SEARCH_INTERVAL, SETTLING = 0.09, 0.5  # seconds


class Stabiliser:
    def __init__(self, frame: Frame, boxes: list[Box]) -> None:
        self.pose: Pose = np.eye(2, 3)
        """From the layout's pixels to the latest frame's."""
        self.followed_at = self._moved_at = self._searched_at = -math.inf
        self.seen = True
        """Whether the board was found when last looked for."""
        self.worn = False
        """Whether so many digits have changed that the kept picture should be replaced."""
        height = float(np.median([box.height for box in boxes]))
        self._level = max(math.floor(math.log2(height / LOWEST)), 0)
        self._unit = unit = 1 << self._level
        margin = height * (0.7 if len(boxes) > 2 else 1.5)  # a lone clock has few corners that last
        area = Box.around(boxes).grown(margin, margin).clipped(frame.box).scaled(1 / unit).snapped()
        self._size = int(area.width), int(area.height)
        self._to_layout = np.array([[unit, 0, area.x0 * unit], [0, unit, area.y0 * unit], [0, 0, 1]], float)
        self._fields = np.zeros(self._size[::-1], np.uint8)
        for box in boxes:
            self._fields[box.scaled(1 / unit).moved(-area.x0, -area.y0).slices] = 1
        self.remember(frame)

    def is_moving(self, now: float) -> bool:
        return now - self._moved_at < SETTLING

    def quad(self, box: Box) -> Quad:
        return Quad.of(cv2.transform(np.array([box.quad], float), self.pose)[0])

    def remember(self, frame: Frame) -> None:
        """Follow this frame's picture of the board from now on."""
        self._picture = self._view(frame, self.pose)
        inside, around = corners(self._picture, self._fields), corners(self._picture, 1 - self._fields)
        self._corners = np.concatenate([inside, around])
        self._inside = np.arange(len(self._corners)) < len(inside)
        self._patches = patches(self._picture, self._corners)
        self.remembered_at, self.seen, self.worn = frame.time, True, False

    def follow(self, frame: Frame) -> None:
        now = self.followed_at = frame.time
        self.seen = len(self._corners) < FEWEST or self._align(frame, self.pose)
        if not self.seen and now - self._searched_at > SEARCH_INTERVAL:
            self._searched_at = now
            self.seen = self._align(frame, self._search(frame), jumped=True)

    def _align(self, frame: Frame, pose: Pose, *, jumped: bool = False) -> bool:
        """Moves to the pose near `pose` that most corners agree on, and says whether there is one."""
        view = self._view(frame, pose)
        found, _, _ = cv2.calcOpticalFlowPyrLK(
            self._picture, view, self._corners, None, winSize=WINDOW, maxLevel=2, criteria=(3, 10, 0.03)
        )
        alike = (patches(view, found) * self._patches).sum(1) > ALIKE
        old, new, inside = self._corners[alike], found[alike], self._inside[alike]
        if len(old) < FEWEST:
            return False
        motion = fitted(old, new, self._size)
        errors, still_errors = (np.linalg.norm(new - at, axis=1) for at in (cv2.transform(old[None], motion)[0], old))
        # Around a score bug there is other video, whose motion must not carry the fields away.
        moved_cost, still_cost = (np.minimum(e[inside], TOLERANCE).sum() for e in (errors, still_errors))
        still = not jumped and (still_cost < moved_cost + 0.1 * inside.sum() and inside.sum() >= FEWEST)
        agreed = (still_errors if still else errors) < TOLERANCE
        enough_inside = (agreed & inside).sum() >= max(FEWEST, (0.4 if jumped else 0.2) * self._inside.sum())
        if not (enough_inside or (self._moved_at > -math.inf and agreed.sum() >= 0.3 * len(self._corners))):
            return False
        self.worn = (agreed & inside).sum() < 0.5 * self._inside.sum()
        if not still:
            self.pose = pose @ self._to_layout @ np.vstack([motion, (0, 0, 1)]) @ np.linalg.inv(self._to_layout)
            self._moved_at = frame.time
        return True

    def _search(self, frame: Frame) -> Pose:
        """The pose, shifted to where a miniature of the board best matches the whole frame."""
        step = 4 if min(self._size) >= 64 else 2
        unit, (width, height) = self._unit * step, self._size
        miniature = cv2.resize(self._picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        whole = frame.level(self._level + step // 2)
        x_room, y_room = (side // 3 for side in miniature.shape[::-1])  # the board may now be partly outside
        whole = cv2.copyMakeBorder(whole, y_room, y_room, x_room, x_room, cv2.BORDER_REPLICATE)
        x, y = cv2.minMaxLoc(cv2.matchTemplate(whole, miniature, cv2.TM_CCOEFF_NORMED))[3]
        centre = np.array([x - x_room + width / step / 2, y - y_room + height / step / 2]) * unit
        return shifted(self.pose, *(centre - self.pose @ self._to_layout @ (width / 2, height / 2, 1)))

    def _view(self, frame: Frame, pose: Pose) -> Image:
        """The board's surroundings as they would lie in the layout's picture, at an even brightness."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        to_frame = pose @ self._to_layout / self._unit
        view = cv2.warpAffine(frame.level(self._level), to_frame, self._size, None, flags, cv2.BORDER_REPLICATE)
        return cv2.addWeighted(cv2.blur(view, (3, 3)), 1, cv2.blur(view, (15, 15)), -1, 128)


def corners(picture: Image, where: Image) -> Points:
    found = cv2.goodFeaturesToTrack(picture, CORNERS, 0.02, max(max(picture.shape) / 30, 3), mask=where)
    return np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2)


def patches(picture: Image, points: Points) -> NDArray[np.float32]:
    """A row of pixels from around each point, centred and of unit length, so that products are correlations."""
    if not len(points):
        return np.empty((0, len(OFFSETS)), np.float32)
    rows = cv2.remap(picture, points[:, None] + OFFSETS, None, cv2.INTER_LINEAR).astype(np.float32)
    rows -= rows.mean(1, keepdims=True)
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1)


def fitted(old: Points, new: Points, size: tuple[int, int]) -> Pose:
    """The turn, zoom and shift from `old` to `new`, by RANSAC. Points in a huddle can only be trusted for a shift."""
    motion, agreed = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=TOLERANCE, maxIters=100, refineIters=3)
    if motion is not None and np.abs(motion[:, :2] - np.eye(2)).max() < 0.2:
        old, new = old[agreed[:, 0] > 0], new[agreed[:, 0] > 0]
        if len(old) >= 2 * FEWEST and np.ptp(old, axis=0).max() > 0.3 * max(size):
            return motion
    return shifted(np.eye(2, 3), *np.median(new - old, axis=0))
