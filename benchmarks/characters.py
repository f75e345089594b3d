"""Reads fresh lines in which one character is the message, in fonts that no network was trained on.

    xargs npm install --prefix build/unseen-fonts < benchmarks/unseen-fonts.txt
    python -m benchmarks.characters build/unseen-fonts

Pillow draws the pictures and the wording is written here, so nothing is shared with the training data. A line counts
if it comes out exactly, as one row of `streamtext image`.
"""

import argparse
import random
import string
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import uharfbuzz
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

import streamtext
from streamtext.event import Line
from streamtext.geometry import Image
from streamtext.layout.blocks import blocks_of, text_of

ROWS = 5  # in a picture
MIN_SURE_CONFIDENCE = 0.9
RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
NOUNS = (
    "water paper ticket coffee sample garden window engine signal market bridge filter season jacket yellow query "
    "project image report group index value buffer layer journey copy supply weight"
)
WITH_I = (
    "Iowa Idaho India Italy Ireland Illinois Iceland Isaac Irene Ivan Ingrid Indiana Iran Iliad II III AI API FBI "
    "NeurIPS OpenAI ICU lamp lake lion label little illness"
)
TURKISH = "İstanbul İzmir İngilizce İnsan İyi İki İçin İlk İşte İNDİRİM GİRİŞ İSTASYON"
RUSSIAN = "поезд будет через новый город файл формат только после работа около нужно купить время здесь"
SPANISH = "dónde vamos mañana quién imposible niño llama ahora nunca tiene increíble iglesia también verdad"
AMONG_RUSSIAN = "3 3 30 13 MP4 MP3 USB PDF H264 A4 Wi-Fi HTML"
SOURCE = (
    "def __{0}__(self, {1}_{2}={n}):",
    "self._{0} = {1}(__{2}__)",
    "for _, {0} in {1}[{n}:]:",
    "{0}_{1} = ~{2} & {n}",
    "echo `{0}` > ~/{1}.txt",
    "return {0}.__{1}__",
    "__{0}__ = [{n}, {n}]",
    "if {0} != {1}_{n}:",
    "cat {0} | grep {1}",
)


class Page(NamedTuple):
    picture: Image
    rows: list[str]


def pick(words: str, count: int = 1) -> list[str]:
    return random.sample(words.split(), count)


def digits(count: int) -> str:
    return str(random.randrange(10 ** (count - 1), 10**count))


def noun() -> str:
    return pick(NOUNS)[0]


def price() -> str:
    sign, number = random.choice("₹₹₹₽€£$¥₩₺₴"), digits(random.randint(1, 4)) + random.choice(["", "", ".00", ".50"])
    return f"{noun().title()} {noun()} " + random.choice([sign + number, sign + number, f"{number} {sign}"])


def exponent() -> str:
    power = str(random.choice([*range(-9, -1), *range(2, 13)])).translate(RAISED)
    unit = random.choice(["m²", "m³", "cm²", "km²", "cm³"])
    value = random.choice([f"{digits(1)}.{digits(1)} × 10{power}", f"10{power}", f"{digits(2)} {unit}"])
    return f"{noun().title()} {value}" + random.choice(["", f" per {noun()}"])


def source_code() -> str:
    return random.choice(SOURCE).format(noun(), noun(), noun(), n=digits(2))


def dialogue() -> str:
    words = " ".join(pick(SPANISH, 3)).capitalize()
    return random.choice(["- ", "- ", ""]) + random.choice(["¡{}!", "¿{}?", "{}..."]).format(words)


def capital_i() -> str:
    if random.random() < 0.2:
        return " ".join(pick(TURKISH, 2))
    return f"The {noun()} {random.choice(['in', 'of', 'for'])} {pick(WITH_I)[0]} and {pick(WITH_I)[0]}"


def code() -> str:
    pool = "0O0O1I8B5S2Z" + string.digits + "ACDEFGHKMNPRTXY"
    return "-".join("".join(random.choices(pool, k=random.randint(3, 5))) for _ in range(random.randint(1, 2)))


def labelled_code() -> str:
    return f"{random.choice(['Serial', 'Key', 'Order', 'Room'])}: {code()}"


def in_cyrillic() -> str:
    words = pick(RUSSIAN, 4)
    words.insert(random.randint(1, 3), pick(AMONG_RUSSIAN)[0])
    return " ".join([words[0].title(), *words[1:]])


def link() -> str:
    ending = random.choice([".jpg", ".png", ".php", ".json", f"?{noun()}={digits(2)}"])
    return f"See https://{noun()}.{random.choice(['org', 'com', 'jp'])}/{noun()}/{noun()}-{digits(3)}{ending}"


def can_draw(font: Path, text: str) -> bool:
    return set(map(ord, text)) <= set(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font)).unicodes)


def face_of(font: Path, size: float) -> ImageFont.FreeTypeFont:
    """Without the ligatures of programmers' fonts, which turn != into another sign."""
    layout = ImageFont.Layout.BASIC if "Mono" in font.name else ImageFont.Layout.RAQM
    return ImageFont.truetype(font, round(size), layout_engine=layout)


def blank_page(width: float, height: float) -> tuple[Pillow.Image, ImageDraw.ImageDraw, int]:
    """Light or dark, with the grey level of its ink."""
    paper, ink = random.choice([(255, 0), (255, 40), (240, 70), (30, 220)])
    picture = Pillow.new("L", (round(width), round(height)), paper)
    return picture, ImageDraw.Draw(picture), ink


def lines_page(write: Callable[[], str], fonts: list[Path], *, underline: bool = False) -> Page:
    rows = [write() for _ in range(ROWS)]
    able = [font for font in fonts if can_draw(font, "".join(rows))]
    if not able:
        return lines_page(write, fonts, underline=underline)
    size = random.randint(16, 32)
    face = face_of(random.choice(able), size)
    picture, draw, ink = blank_page(max(map(face.getlength, rows)) + 3 * size, size * (1.7 * ROWS + 1.5))
    for number, row in enumerate(rows):
        x, y = 1.5 * size, round(size * (1.7 * number + 1.8))
        draw.text((x, y), row, ink, face, anchor="ls")
        if underline:
            start, end = (x + face.getlength(part) for part in (row[: row.index(" ") + 1], row))
            draw.line((start, y + size // 9, end, y + size // 9), ink, max(size // 15, 1))
    return Page(np.array(picture), rows)


def table_page(fonts: list[Path]) -> Page:
    """With a lone sign in the middle cell of each row."""
    size, is_ruled = random.randint(16, 30), random.random() < 0.5
    face, width, height = face_of(random.choice(fonts), size), 7 * size, 2 * size
    cells = [("Test", "Result", "Change")]
    cells += [(noun().title(), random.choice(["+", "-", "-", "++"]), f"-{digits(1)}.{digits(1)}") for _ in range(ROWS)]
    picture, draw, ink = blank_page(3 * width + 2 * size, len(cells) * height + 2 * size)
    for row, column in np.ndindex(len(cells), 3):
        x, y = size + column * width, size + row * height
        draw.text((x + width / 2, y + height / 2), cells[row][column], ink, face, anchor="mm")
        if is_ruled:
            draw.rectangle((x, y, x + width, y + height), outline=128)
    return Page(np.array(picture), [" ".join(row) for row in cells[1:]])


def panel_page(fonts: list[Path]) -> Page:
    """Small labels beside large values, level with their top, middle or foot."""
    size, scale, font = random.randint(16, 26), random.uniform(1.5, 3.5), random.choice(fonts)
    small, large, pitch = face_of(font, size), face_of(font, size * scale), 1.5 * size * scale
    drop = random.choice([0, 0.5, 0.5, 1]) * 0.7 * size * (scale - 1)
    picture, draw, ink = blank_page(size * (10 + 4 * scale), pitch * (ROWS + 0.7))
    rows = []
    for number in range(1, ROWS + 1):
        label, value = noun().upper(), f"{random.choice(['', '-'])}{digits(2)}.{digits(2)}"
        draw.text((size, number * pitch - drop), label, ink, small, anchor="ls")
        draw.text((9 * size, number * pitch), value, ink, large, anchor="ls")
        rows.append(f"{label} {value}")
    return Page(np.array(picture), rows)


def worn(picture: Image) -> Image:
    """Small, blurred, noisy and compressed, so that some characters cannot be told apart."""
    scale = random.uniform(0.4, 0.8)
    small = cv2.resize(
        cv2.GaussianBlur(picture, (0, 0), random.uniform(0.5, 1.6)), None, None, scale, scale, cv2.INTER_AREA
    )
    noise = np.random.default_rng(random.getrandbits(32)).normal(0, 4, small.shape)
    jpeg = cv2.imencode(".jpg", (small + noise).clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 50])[1]
    return cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)


def kinds_of(fonts: list[Path]) -> dict[str, Callable[[], Page]]:
    monospaced = [font for font in fonts if "Mono" in font.name]  # all of these mark their zero
    proportional = [font for font in fonts if font not in monospaced]
    return {
        "prices": partial(lines_page, price, fonts),
        "exponents": partial(lines_page, exponent, fonts),
        "source code": partial(lines_page, source_code, monospaced),
        "dialogue marks": partial(lines_page, dialogue, proportional),
        "lone signs": partial(table_page, proportional),
        "capital I": partial(lines_page, capital_i, proportional),
        "codes, marked zero": partial(lines_page, labelled_code, monospaced),
        "Latin and digits in Cyrillic": partial(lines_page, in_cyrillic, proportional),
        "underlined links": partial(lines_page, link, proportional, underline=True),
        "labels and values": partial(panel_page, proportional),
    }


def exact_share(draw: Callable[[], Page], read: Callable[[Image], list[Line]], pages: int, *, verbose: bool) -> float:
    right = 0
    for picture, wanted in (draw() for _ in range(pages)):
        said = [text_of(row) for block in blocks_of(read(picture)) for row in block.rows]
        right += sum(row in said for row in wanted)
        if verbose and (missed := [row for row in wanted if row not in said]):
            print("   ", missed, "read as", [row for row in said if row not in wanted])
    return right / (pages * ROWS)


def calibration(fonts: list[Path], read: Callable[[Image], list[Line]], pages: int) -> str:
    """Of codes in any font, half of them worn: how many of the words that are given as sure are right."""
    verdicts = []
    for number in range(pages):
        picture, wanted = lines_page(code, fonts)
        words = [word for line in read(worn(picture) if number % 2 else picture) for word in line.words if word.text]
        verdicts += [word.text in wanted for word in words if word.confidence >= MIN_SURE_CONFIDENCE]
    return f"{len(verdicts)} of {pages * ROWS} codes at {MIN_SURE_CONFIDENCE} or more, {np.mean(verdicts):.3f} right"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fonts", type=Path, help="a folder that holds the unseen fonts")
    parser.add_argument("--pages", type=int, default=40, help=f"of each kind, with {ROWS} lines each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reader", default="builtin")
    parser.add_argument("--models", type=Path)
    parser.add_argument("--only", default="", help="the kinds whose name holds this")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    fonts = sorted(path for weight in ("400Regular", "700Bold") for path in options.fonts.rglob(f"*_{weight}.ttf"))
    if not fonts:
        parser.error(f"{options.fonts} holds none of the fonts")
    read = partial(streamtext.read_image, reader=options.reader, models=options.models)
    for name, draw in kinds_of(fonts).items():
        if options.only in name:
            random.seed(f"{options.seed} {name}")
            print(f"| {name} | {exact_share(draw, read, options.pages, verbose=options.verbose):.3f} |", flush=True)
    if options.only in "calibration":
        random.seed(options.seed)
        print(calibration(fonts, read, 4 * options.pages))


if __name__ == "__main__":
    main()
