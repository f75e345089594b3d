"""Training pictures for the locator: parts of real pages, and photographs with text drawn on them."""

import random
from random import uniform

import cv2
import numpy as np
from numpy.typing import NDArray

from models import packed
from models.locator.overlays import add_block, add_decoy, add_emblems, add_graphic, any_height, random_angle
from models.locator.targets import SIDE, targets
from models.packed import MarkedLine
from models.synthesis import camera, fonts
from models.synthesis.camera import Plane, chance
from streamtext.geometry import Box, Image

REAL = {"born-digital": 14, "scene": 14, "icdar2015": 20, "total-text": 30, "msra": 11, "korean": 11, "receipts": 5}


class Samples:
    def __init__(self, *, held_out: bool = False) -> None:
        self.sets = [[page for page in packed.pages(name, held_out=held_out) if page.lines] for name in REAL]
        self.photos = packed.backgrounds()
        fonts.load_all()

    def draw(self) -> tuple[Image, Plane]:
        plane, lines, ignored = self.real() if (is_real := chance(0.5)) else (self.ground(), [], [])
        if not is_real or chance(0.15):
            taken = np.zeros((SIDE, SIDE), np.uint8)
            for outline in (*(line.quad.padded(0.5, 0.3) for line in lines), *ignored):
                cv2.fillPoly(taken, [np.array(outline, np.int32)], 1)
            for _ in range(random.choice([0, 2, 3, 4, 5, 6]) // (1 + is_real)):
                lines += (add_graphic if chance(0.18) else add_block)(plane, taken)
        picture = camera.degraded(plane, 1, 0.5 if is_real else 0.8)
        return 255 - picture if chance(0.15) else picture, targets(lines, ignored)

    def real(self) -> tuple[Plane, list[MarkedLine], list[NDArray[np.floating]]]:
        page = random.choice(random.choices(self.sets, list(REAL.values()))[0])
        quad = random.choice(page.lines).quad
        chosen = Box(*quad.box[:3], quad.box.y0 + quad.height).moved(0, (quad.box.height - quad.height) / 2)
        scale = min(any_height(7, 75) / chosen.height, uniform(1.5, 2.6))
        scale = max(scale, 150 / max(page.picture.shape))
        height, width = page.picture.shape
        if chance(0.68):
            centre = uniform(chosen.x0, chosen.x1), chosen.centre[1] + uniform(-90, 90) / scale
        else:
            centre = uniform(0, width), uniform(0, height)
        reach = 0.4 * SIDE / scale
        centre = tuple(
            np.clip(c, min(reach, n / 2), max(n - reach, n / 2)) for c, n in zip(centre, (width, height), strict=True)
        )
        matrix = cv2.getRotationMatrix2D(centre, random_angle() * chance(0.4), scale)
        matrix[0] *= 1.25 ** uniform(-1, 1)
        matrix[:, 2] += SIDE / 2 - matrix @ (*centre, 1)
        source = camera.shrunk(page.picture, scale) if scale < 0.7 else page.picture
        from_source = matrix * (width / source.shape[1], height / source.shape[0], 1)
        from_source[:, 2] += from_source[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixel centres
        beyond = int(source[0, 0]) if chance(0.6) else random.randrange(256)
        plane = cv2.warpAffine(source, from_source, (SIDE, SIDE), borderValue=beyond).astype(np.float32)
        plane = (plane / 255) ** 1.5 ** uniform(-1, 1) * (gain := uniform(120, 255)) + uniform(0, 255 - gain)
        ignored = [cv2.transform(polygon[None], matrix)[0] for polygon in page.ignored]
        return plane, [line.transformed(matrix) for line in page.lines], ignored

    def ground(self) -> Plane:
        patches = [camera.patch(self.photos, SIDE, SIDE, any_height(0.6, 3.5)) for _ in range(random.choice([1, 1, 4]))]
        # The busiest, since foliage is the hard case.
        ground = max(patches, key=lambda patch: cv2.norm(patch[1:], patch[:-1], cv2.NORM_L1))
        ground = np.rot90(ground, random.choice([0, 0, 1, 2, 3])).copy()
        if chance(0.2):
            ground = ground * (texture := uniform(0, 0.4)) + uniform(0, 255) * (1 - texture)
        if chance(0.3):  # a letterbox, or the padding that the locator adds to a picture
            border = np.rot90(ground, random.choice([0, 0, 0, 1, 2, 3]))[-random.randint(2, 60) :]
            border[:] = border[0].mean() if chance(0.6) else random.choice([0, 16, uniform(0, 255)])
        for _ in range(random.choice([0, 0, 1, 3])):
            add_decoy(ground)
        if chance(0.15):
            add_emblems(ground, self.photos)
        return ground
