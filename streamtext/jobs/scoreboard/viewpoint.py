"""How a board lies in the picture: at a slant, in a mirror, or upside down."""

import math
from typing import NamedTuple

import numpy as np

from streamtext.geometry import Box, Quad
from streamtext.tracking.alignment import Pose

STEEPEST = 30  # degrees


class Viewpoint(NamedTuple):
    """`tilt` is in degrees, by which the board's rows fall to the right. Seen from one side, its uprights stay so."""

    tilt: float = 0
    mirrored: bool = False
    upside_down: bool = False

    @property
    def axes(self) -> Pose:
        """2x2, from steps along and down the board to steps in the picture."""
        along, down = (-1 if flipped else 1 for flipped in (self.mirrored != self.upside_down, self.upside_down))
        return np.array([[along, 0], [along * math.tan(math.radians(self.tilt)), down]], float)

    def quad(self, box: Box) -> Quad:
        """The box of a layout, tilted about its middle, with its corners named as a reader of the board would."""
        return Quad.of((np.array(box.quad) - box.centre) @ self.axes.T + box.centre)
