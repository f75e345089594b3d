"""A board or a bug of a new design for each seed, filmed or broadcast among other writing. One in ten has neither.

python -m models.scoreboard.designs PHOTOS sheet.png [--first 0]
"""

import argparse
import random
from functools import cache
from pathlib import Path
from random import choice, randint, uniform
from typing import NamedTuple

import cv2
import numpy as np

from models.scoreboard.boards import GymBoard
from models.scoreboard.bugs import Bug, caption, ticker
from models.scoreboard.games import SLOGANS, SPORTS, game_at
from models.scoreboard.innings import BaseballBug, CricketBar
from models.scoreboard.pieces import UNIT, Mark, Piece, any_colour, emblem, legible_on, padded, printer, row
from models.scoreboard.tables import SETS, Table
from models.synthesis.camera import chance
from streamtext.geometry import Box, Image, Quad, resized


class Shot(NamedTuple):
    picture: Image
    marks: list[Mark]


KINDS = "bug", "board", "table", "board", "bug", "table", "baseball", "table", "cricket", "none"
GRAPHICS = {"bug": Bug, "none": Bug, "board": GymBoard, "table": Table, "baseball": BaseballBug, "cricket": CricketBar}


def kind_of(seed: int) -> str:
    return KINDS[seed % len(KINDS)]


def sport_of(seed: int) -> str:
    timed = [sport for sport in SPORTS if sport != "baseball"] + ["basketball"] * 3 + ["soccer"] * 2
    sports = {"table": [*SETS, "tennis", "volleyball"], "baseball": ["baseball"], "cricket": ["cricket"]}
    return random.Random(seed).choice(sports.get(kind_of(seed), timed))


def graphic_of(seed: int, seconds: float) -> Piece:
    return GRAPHICS[kind_of(seed)](game_at(seconds, sport_of(seed))).draw()


@cache
def photos_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.jpg"))


def shot(seed: int, seconds: float, photos: Path) -> Shot:
    """The design of that seed, so many `seconds` on: its clock may have run, and the camera may have moved."""
    random.seed(seed)
    kind = kind_of(seed)
    size = choice(
        [(480, 320), (640, 360), (640, 480), (854, 480)]
        if kind == "board"
        else [(854, 480), (854, 480), (960, 540), (1280, 720)]
    )
    scene = Shot(cv2.resize(cv2.imread(str(choice(photos_in(photos)))), size), [])
    if kind == "board":
        return degraded(filmed(scene, graphic_of(seed, seconds), seconds), seconds, blur=1.3)
    scene = with_play(scene, seconds)
    return degraded(broadcast(scene, None if kind == "none" else graphic_of(seed, seconds)), seconds, blur=0.7)


def lay(scene: Shot, piece: Piece, scale: float, x: float, y: float, warp: np.ndarray | None = None) -> None:
    """Draws `piece` with its corner at `x`, `y`. `warp` is a homography about its middle, in its own widths."""
    small = piece.picture.convert("RGBa").resize([max(round(side * scale), 1) for side in piece.picture.size])
    width, height = small.size
    to_middle = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, width]])
    matrix = np.linalg.inv(to_middle) @ (np.eye(3) if warp is None else warp) @ to_middle
    matrix = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ matrix

    def moved(quad: Quad) -> Quad:
        return Quad.of(cv2.perspectiveTransform(np.array([quad], float), matrix)[0])

    whole = Box.of(scene.picture)
    area = moved(Box(0, 0, width, height).quad).box.snapped().clipped(whole)
    if area.area:
        to_area = np.array([[1, 0, -area.x0], [0, 1, -area.y0], [0, 0, 1]]) @ matrix
        layer = cv2.warpPerspective(np.asarray(small), to_area, (int(area.width), int(area.height)))
        part = scene.picture[area.slices]
        part[:] = cv2.add(
            cv2.multiply(part, cv2.merge([255 - layer[..., 3]] * 3), scale=1 / 255), layer[..., :3].copy()
        )
    scene.marks[:] = [mark for mark in scene.marks if mark.box.overlap(area) < 0.3]
    scene.marks.extend(mark._replace(quad=moved(mark.quad.scaled(scale))) for mark in piece.marks)


def slant(most: float) -> np.ndarray:
    """A view from one side and from below, with a camera that is not quite level."""
    roll, shear, lean = (random.gauss(0, most * share) for share in (0.3, 0.4, 0.1))
    depth = [random.gauss(0, most), random.gauss(0, most / 2), 1]
    return np.array([[uniform(1 - most, 1), lean - roll, 0], [roll + shear, 1, 0], depth])


def with_play(scene: Shot, seconds: float) -> Shot:
    """Shirt numbers and advertisements, under a camera that pans. Some clips are one picture held still."""
    height, width = scene.picture.shape[:2]
    if chance(0.4):  # as fine as a crowd
        stands = np.tile(resized(scene.picture, width // 4, height // 4), (4, 5, 1))[
            : round(height * uniform(0.2, 0.5))
        ]
        scene.picture[: len(stands)] = stands[:, :width]
    for _ in range(randint(0, 2)):
        ground, write, text = any_colour(), printer(), choice(SLOGANS)
        hoarding = row([padded(write(text, 1, legible_on(ground)), UNIT, 8, ground, 1)] * randint(1, 4))
        lay(
            scene, hoarding, height * uniform(0.015, 0.05) / UNIT, uniform(0, width / 2), uniform(0, height), slant(0.1)
        )
    write, kit, size, level = printer(), any_colour(), height * uniform(0.03, 0.16), uniform(0.2, 0.6) * height
    for _ in range(choice([0, 1, 2, 4])):
        shirt = padded(write(str(randint(0, choice([11, 99]))), 1, legible_on(kit)), 12, 20, kit, 1)
        lay(scene, shirt, size * uniform(0.8, 1.2) / UNIT, uniform(0, width), level + uniform(-size, size), slant(0.3))
    x, y = (round(seconds * chance(0.7) * uniform(-most, most)) for most in (60, 10))
    marks = [mark.moved(x, y) for mark in scene.marks]
    return Shot(np.roll(scene.picture, (y, x), (0, 1)), marks)


def broadcast(scene: Shot, bug: Piece | None) -> Shot:
    height, width = scene.picture.shape[:2]
    write, white = printer(), (235, 235, 235)
    digits = max(height * (uniform(0.045, 0.07) if chance(0.1) else uniform(0.018, 0.045)), 13)
    if chance(0.6):
        channel = row([emblem(1.5 * UNIT), write(choice(SLOGANS[:6]), 1, white)], 8)
        lay(scene, channel, height * uniform(0.015, 0.04) / UNIT, width * uniform(0.75, 0.85), height * 0.05)
    if chance(0.2 if bug else 0.7):
        lay(
            scene,
            caption(),
            height * uniform(0.02, 0.045) / UNIT,
            width * uniform(0.05, 0.5),
            height * uniform(0.5, 0.7),
        )
    if chance(0.15):
        lay(scene, ticker(), digits * uniform(0.5, 0.75) / UNIT, width * uniform(-0.1, 0.2), height - 1.5 * digits)
    elif chance(0.2):  # the bar of a video player
        times = [f"{randint(0, most)}:{randint(0, 59):02}" for most in (9, 99)]
        bar = row([emblem(UNIT), *(write(text, 1, white) for text in (times[0], "/", times[1]))], 12)
        lay(scene, bar, height * uniform(0.012, 0.02) / UNIT, width * 0.05, height * 0.96)
    if bug:
        scale = min(digits / UNIT, 0.94 * width / bug.width)
        x = (width - scale * bug.width) * choice(
            [uniform(0.03, 0.15), uniform(0.03, 0.15), 0.5, 0.5, uniform(0.8, 0.97)]
        )
        y = choice([height * uniform(0.03, 0.1), height * uniform(0.9, 0.95) - scale * bug.height - digits / 2])
        lay(scene, bug, scale, round(x), round(y))
    if chance(0.15):  # a player dims the edges of the picture
        shade = np.interp(np.arange(height), [0, 0.2 * height, 0.75 * height, height], [0.6, 1, 1, uniform(0.15, 0.5)])
        scene.picture[:] = scene.picture * shade[:, None, None].astype(np.float32)
    return scene


def filmed(scene: Shot, board: Piece, seconds: float) -> Shot:
    height, width = scene.picture.shape[:2]
    x, y = (chance(0.4) * uniform(0, 3) * np.sin(uniform(2, 9) * seconds) for _ in range(2))
    scene = Shot(cv2.convertScaleAbs(cv2.blur(scene.picture, (randint(1, 15),) * 2), alpha=uniform(0.3, 1.2)), [])
    for _ in range(randint(0, 2)):
        ground = any_colour()
        text = choice([choice(SLOGANS), str(randint(1, 55))])
        banner = padded(printer()(text, 1, legible_on(ground)), 12, 12, ground, 1)
        lay(scene, banner, uniform(0.4, 1.2), uniform(0, width), uniform(0, height), slant(0.2))
    scale = min(width / board.width, height / board.height) * uniform(0.45, 0.95)
    room = width - scale * board.width, height - scale * board.height
    corner = (side * uniform(0.3, 0.7) for side in room)
    lay(scene, board, scale, *corner, slant(choice([0.03, 0.1, 0.25])))
    glare = cv2.resize(np.float32([[uniform(0, 1) ** 2 for _ in range(3)] for _ in range(2)]), (width, height))
    lit = cv2.add(scene.picture, cv2.merge([cv2.convertScaleAbs(glare, alpha=choice([0, 30, 90]))] * 3))
    shaken = cv2.warpAffine(lit, np.array([[1, 0, x], [0, 1, y]]), (width, height), borderMode=cv2.BORDER_REFLECT)
    return Shot(shaken, [mark.moved(x, y) for mark in scene.marks])


def degraded(scene: Shot, seconds: float, blur: float) -> Shot:
    picture = cv2.GaussianBlur(scene.picture, (0, 0), uniform(0.2, blur))
    cv2.setRNGSeed(round(1000 * seconds))
    noise = cv2.randn(np.empty(picture.shape[:2], np.uint8), 16, uniform(0, 3))
    picture = cv2.addWeighted(picture, 1, cv2.merge([noise] * 3), 1, -16)
    packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, randint(55, 95)])[1]
    return Shot(cv2.imdecode(packed, cv2.IMREAD_COLOR), [mark for mark in scene.marks if mark.box.area])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("sheet")
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    tiles = [resized(shot(arguments.first + index, 0, arguments.photos).picture, 640, 360) for index in range(15)]
    cv2.imwrite(arguments.sheet, np.vstack([np.hstack(tiles[start : start + 3]) for start in range(0, 15, 3)]))


if __name__ == "__main__":
    main()
