"""Liquid crystal meters as a telephone photographs them: worn, dusty, behind a window, in colour."""

import random
from functools import cache
from random import uniform

import cv2
import numpy as np

from models.synthesis import camera, fonts
from models.synthesis.camera import NOISE, Plane, chance
from models.synthesis.displays import BLANK, HEIGHT, LIT
from models.synthesis.fonts import Glyph
from models.synthesis.lettering import typeset
from streamtext.geometry import Box, Image

Face = dict[str, Glyph]
LEGENDS = "kWh|kWh|kW h|kW|KWH|CkW h|CUM|CUM BP|kVA|m3|V|Hz|T1 T2|MAX|R Y B|1 2 3|°C|kg|A|L1|OK|C|E|kW h|No. P & G/27"
BACKLIGHTS = (  # blue, green, red
    (10, 200, 20), (10, 200, 20), (130, 250, 10), (80, 150, 40), (10, 140, 240), (250, 170, 30), (220, 140, 110),
    (150, 150, 150), (150, 150, 150), (130, 150, 145), (190, 170, 150), (140, 160, 190),
)  # fmt: skip


def mitred_face() -> Face:
    """Seven segments cut from one frame by diagonal gaps, as most liquid crystals have them."""
    fine = 3
    height, width = HEIGHT * fine, round(HEIGHT * uniform(0.4, 0.62)) * fine
    stroke = height * uniform(0.06, 0.13) * (1.35 if chance(0.12) else 1)
    rows, columns = np.mgrid[:height, :width].astype(np.float32) + 0.5
    # Distances in strokes: from the nearer side, from the top or the bottom, and from the middle.
    side = np.minimum(columns, width - columns) / stroke
    end, middle = np.minimum(rows, height - rows) / stroke, np.abs(rows - height / 2) / stroke
    gap, bar, taper = uniform(0.05, 0.5), uniform(0.8, 1.15), uniform(0.2, 0.9)
    inside = side + end > random.choice([0, uniform(0, 1.4)])
    upright = inside & (side < 1) & (side < end - gap) & (middle > gap / 2 + side * taper)
    level = inside & (end < bar) & (end < side - gap)
    top, left = rows < height / 2, columns < width / 2
    segments = {
        "a": level & top, "d": level & ~top, "g": (middle < bar / 2) & (middle < side * taper - gap / 2),
        "b": upright & top & ~left, "c": upright & ~top & ~left, "e": upright & ~top & left, "f": upright & top & left,
    }  # fmt: skip
    bars, unlit = random.choice([255, uniform(150, 255)]), uniform(0, 40) * chance(0.2)
    space, face = HEIGHT * uniform(0.08, 0.3), {}
    for character, forms in LIT.items():
        lit = random.choice(forms)
        ink = sum(mask * (unlit if n not in lit else bars if n in "adg" else 255) for n, mask in segments.items())
        face[character] = Glyph(camera.shrunk(ink.astype(np.uint8), 1 / fine), 0, -HEIGHT, width / fine + space)
    dot = max(round(stroke / fine * uniform(0.6, 1.25)), 2)
    room = random.choice([0, 0, uniform(0, 7)])  # most points fit in the gap that all digits have
    start = round((room - space - dot) / 2)
    face["."] = Glyph(np.full((dot, dot), random.randint(150, 255), np.uint8), start, random.randint(0, 3) - dot, room)
    colon = np.zeros((HEIGHT // 2, dot), np.uint8)
    colon[:dot] = colon[-dot:] = 255
    return face | {":": Glyph(colon, round((4 - space) / 2), -HEIGHT * 3 // 4, dot + 4)}


def reading() -> str:
    """A utility meter's: often with leading zeros, and most often whole or in tenths."""
    digits = random.choices([3, 4, 5, 6, 7, 8], [8, 28, 20, 38, 4, 2])[0]
    zeros = random.choice([0, 1, 2, 2, 2, 3] if digits > 5 else [0, 0, 0, 1, 2] if digits > 4 else [0] * 9 + [1])
    whole = f"{random.randrange(10 ** (digits - zeros)):0{digits}}"
    decimals = random.choices([0, 1, 2, 3], [42, 50, 6, 2])[0] * (digits < 8)
    return whole + f".{random.randrange(10**decimals):0{decimals}}" * (decimals > 0)


def digits_ink(text: str, face: Face) -> Image:
    """Some meters show the decimals smaller, and then the point may be left out."""
    cells = BLANK * random.choice([0, 0, 0, 1, 2] if len(text) < 6 and BLANK in face else [0]) + text
    gap = face["0"]._replace(ink=np.zeros((1, 1), np.uint8), advance=face["0"].advance * uniform(1.1, 2))
    glyphs = [face.get(character, gap) for character in cells]
    if "." in cells and " " not in cells and chance(0.35 if len(text) > 7 else 0.1):
        point, scale = cells.index("."), uniform(0.42, 0.72)
        wide, strength = min(scale * uniform(1, 1.3), 0.9), uniform(0.5, 1)
        glyphs[point + 1 :] = [
            Glyph(ink, round(glyph.left * wide), round(glyph.top * scale), glyph.advance * wide)
            for glyph in glyphs[point + 1 :]
            for ink in [cv2.convertScaleAbs(cv2.resize(glyph.ink, None, None, wide, scale), alpha=strength)]
        ]
        if chance(0.5):
            glyphs[point] = glyphs[point]._replace(ink=np.zeros((1, 1), np.uint8))
    return typeset(glyphs, cells, uniform(0, 2)).ink


@cache
def legends() -> list[Image]:
    faces = [fonts.latin_font(everyday=1) for _ in range(20)]
    return [typeset([font.glyph(c) for c in text], text).ink for font in faces for text in LEGENDS.split("|")]


def panel(digits: Image) -> tuple[Image, Box]:
    """`digits`, often leaning, amid legends; and their box."""
    height, width = digits.shape
    lean = random.choice([0, uniform(0, 0.1), uniform(0.05, 0.22)])
    box = Box(90, 30, 90 + width + round(lean * height), 30 + height)
    placing = np.array([[1, -lean, box.x0 + lean * height], [0, 1, box.y0]], float)
    if chance(0.15):  # the bezel's shadow dims the top or the bottom bars
        light = np.interp(range(height), (0, height * uniform(0.2, 0.8)), (uniform(0.1, 0.5), 1))
        digits = (digits * light[:: random.choice([1, 1, -1]), None]).astype(np.uint8)
    sheet = cv2.warpAffine(digits, placing, (int(box.x1) + 90, height + 60))
    for _ in range(random.randint(0, 4)):
        legend = camera.shrunk(random.choice(legends()), uniform(0.25, 0.65))
        legend = 255 - np.pad(legend, 2) if chance(0.15) else legend
        beside = box.x1 + uniform(2, 9), uniform(box.y0 - 4, box.y1 - 8)
        below, above = ((uniform(50, box.x1 + 10), y) for y in (box.y1 + uniform(2, 7), box.y0 - 3 - len(legend)))
        before = box.x0 - uniform(4, 30) - legend.shape[1], uniform(box.y0, box.y1)
        x, y = random.choices([beside, below, above, before], [4, 4, 2, 0.7 * (before[0] >= 0)])[0]
        cell = sheet[Box.of(legend).moved(round(x), round(y)).slices]
        cell |= legend[: cell.shape[0], : cell.shape[1]]
    return sheet, box


def cropped(sheet: Image, box: Box, height: int) -> tuple[Plane, Plane]:
    """The cover of the ink and of the bezel in a loose, tilted crop, which is often stretched to a fixed shape."""
    size = box.height
    left, right = (size * random.choice([uniform(-0.03, 0.2), uniform(0, 0.4), uniform(0, 1.2)]) for _ in "lr")
    top, bottom = (size * random.choice([uniform(-0.02, 0.15), uniform(0.05, 0.25), uniform(0, 0.55)]) for _ in "tb")
    outer = Box(box.x0 - left, box.y0 - top, box.x1 + right, box.y1 + bottom)
    corners = np.array(outer.quad, np.float32)
    if chance(0.5):
        tilt = size * uniform(-0.35, 0.35) * random.choice([0.4, 1])
        corners[[0, 2] if tilt > 0 else [1, 3], 1] += -abs(tilt), abs(tilt)
        corners[:2, 0] += size * uniform(-0.08, 0.08)
    natural = outer.width * height / (corners[2:, 1].mean() - corners[:2, 1].mean())
    width = round(
        np.clip(
            natural * (uniform(0.85, 1.5) if chance(0.25) else uniform(1.5, 3.2)),
            16,
            max(uniform(170, 215), 0.85 * natural),
        )
    )
    bezel = np.full_like(sheet, 255 * chance(0.6))
    left, top, right, bottom = (size * uniform(0.04, reach) for reach in (1.2, 0.5, 1.6, 0.6))
    bezel[Box(box.x0 - left, box.y0 - top, box.x1 + right, box.y1 + bottom).slices] = 0
    transform = cv2.getPerspectiveTransform(corners, np.array(Box(0, 0, width, height).quad, np.float32))
    sheet = cv2.blur(sheet, (1, random.randint(1, 2)))
    ink, bezel = (cv2.warpPerspective(p, transform, (width, height)) / np.float32(255) for p in (sheet, bezel))
    return ink, bezel


def mottle(width: int, height: int, size: float) -> Plane:
    """A random field of about unit strength, in blotches `size` pixels high and wider than that."""
    part = camera.window(NOISE, max(round(width / size / uniform(1, 2.5)), 2), max(round(height / size), 2))
    return cv2.resize(part, (width, height))


def grime(width: int, height: int, photos: list[Image]) -> Plane:
    """What lies on the window or is mirrored in it, in units of the digits' contrast."""
    veil = mottle(width, height, uniform(1, 2)) * uniform(0, 0.16) + mottle(width, height, 5) * uniform(0, 0.15)
    if chance(0.4):
        veil += camera.patch(photos, width, height, uniform(1, 4)) * (uniform(0, 1.5) / 255)
    marks = np.zeros((height, width), np.float32)
    for _ in range(random.choice([0, 0, 1, 3, 9])):
        x, y, level = random.randrange(width), random.randrange(height), uniform(-0.7, 2.5)
        if chance(0.3):
            cv2.line(marks, (x, y), (x + random.randint(-50, 50), y + random.randint(-25, 25)), level / 2)
        else:
            cv2.circle(marks, (x, y), random.choice([0, 1, 1, 2, 3]), level, -1)
    if chance(0.2):
        corners = np.array([(uniform(-20, width + 20), uniform(-30, 60)) for _ in range(3)], np.int32)
        marks += cv2.fillConvexPoly(np.zeros_like(marks), corners, uniform(-1, 2.5))
    if chance(0.25):
        x, y = random.choice([0, width, uniform(0, width)]), uniform(0, height)
        across = np.exp(-(((np.arange(width, dtype=np.float32) - x) / uniform(6, 40)) ** 2))
        marks += np.outer(np.exp(-(((np.arange(height) - y) / uniform(5, 25)) ** 2)) * uniform(1, 5), across)
    return veil + cv2.blur(marks, (random.randint(2, 4), 2))


def photographed(ink: Plane, bezel: Plane, photos: list[Image]) -> Image:
    """BGR. Segments darken the backlight, green the most; grime adds the colour of daylight."""
    height, width = ink.shape
    ground = np.array(random.choice(BACKLIGHTS)) * random.choice([uniform(0.3, 1.1), uniform(0.8, 1.3)])
    ground = (ground + [uniform(-20, 20) for _ in "bgr"]).clip(5, 255 + 30 * chance(0.5))
    depth = random.choice([uniform(0.08, 0.3), uniform(0.25, 0.6), uniform(0.45, 0.95)])
    step = -ground * depth
    if purple := chance(0.3):
        step[[0, 2]] = [step[1] * uniform(-0.3, 0.6) for _ in "br"]
    elif chance(0.4):  # grey segments on a vivid ground are lighter than it in the other colours
        step[[0, 2]] += (ground[1] - ground[[0, 2]]).clip(0) * depth * uniform(0, 1.3)
    step *= max(12 / np.abs(step).max(), 1)
    contrast = np.abs(step).max()
    softness = random.random() ** 2
    ink = ink * (1 + uniform(0, 0.25) * camera.swell(width, height) + uniform(0, 0.2) * mottle(width, height, 6))
    ink = cv2.GaussianBlur(ink.clip(0), (0, 0), 0.3 + softness * width / 100, None, 0.3 + softness * uniform(0, 1))
    ink *= 1.1 / max(ink.max(), 0.3)
    if chance(0.25):  # the segments' shadow on the reflector behind them
        ink = np.maximum(ink, np.roll(ink, (random.randint(0, 2), random.randint(-4, 4)), (0, 1)) * uniform(0.15, 0.5))
    ink = camera.shaken(ink) if chance(0.06) else ink
    dirt = min(contrast, 45) * random.choice([0.3, 0.5, 0.8, 1.1]) * (uniform(1, 2) if purple else 1)
    layers = [
        (ink, step),
        (1 + uniform(0, 0.12) * camera.swell(width, height), ground),
        (cv2.blur(bezel, (random.randint(2, 6), 2)), random.choice([uniform(0, 60), uniform(0, 255)]) - ground),
        (grime(width, height, photos), [dirt * uniform(0.85, 1.15) for _ in "bgr"]),
        (mottle(width, height, uniform(1.5, 6)), [min(contrast, 50) * uniform(-0.15, 0.15) * s for s in (1, 0.3, 1)]),
        (camera.swell(width, height), [uniform(-14, 14) for _ in "bgr"]),
    ]
    planes, colours = zip(*layers, strict=True)
    picture = np.stack(planes, 2) @ np.array(colours, np.float32)
    return picture.clip(0, 255).astype(np.uint8)
