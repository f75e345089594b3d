"""Draws the clip that `streamtext demo` plays: a ferry in a harbour, with a scoreboard, a sign and captions.

    python demos/make_clip.py

Everything is drawn here, so the clip has the project's licence. The lettering is Inter and Noto Sans CJK, under
the SIL Open Font Licence, from Debian's fonts-inter and fonts-noto-cjk.
"""

import math
from functools import cache
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

CLIP = Path(__file__).parents[1] / "streamtext/cli/demo.mp4"
FONTS = Path("/usr/share/fonts/opentype")
WIDTH, HEIGHT, RATE, SECONDS = 1280, 720, 25, 16
HORIZON = 420
CAPTIONS = (
    (0.4, 3.4, "Welcome to the harbour regatta."),
    (3.8, 6.8, "The island ferry leaves from Gate 12."),
    (6.8, 9.8, "The island ferry leaves from Gate 13."),
    (10.2, 13.0, "Coffee at the Café du Port is €2.50."),
    (13.3, 15.8, "Счастливого пути!"),
)
NAVY, CREAM, AMBER = (16, 30, 56), (248, 244, 234), (255, 200, 84)


@cache
def font(size: int, weight: str = "SemiBold") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / f"inter/Inter-{weight}.otf", size)


def gradient(height: int, *colours: tuple[int, int, int]) -> Image.Image:
    stops = np.linspace(0, height - 1, len(colours))
    column = np.stack([np.interp(np.arange(height), stops, channel) for channel in zip(*colours, strict=True)], -1)
    return Image.fromarray(np.repeat(column[:, None], 2 * WIDTH, 1).astype(np.uint8))


@cache
def harbour() -> Image.Image:
    """Drawn at twice the size, to smooth its edges."""
    scene, shore = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT)), 2 * HORIZON
    scene.paste(gradient(shore, (44, 72, 130), (150, 130, 170), (255, 190, 140)))
    draw = ImageDraw.Draw(scene)
    draw.circle((1900, shore - 230), 110, (255, 236, 196))
    for colour, height, phase in (((150, 122, 156), 190, 0.6), ((98, 92, 138), 120, 2.9), ((58, 68, 112), 60, 5.0)):
        xs = np.arange(0, 2 * WIDTH + 1, 8)
        ridge = shore - height * (0.75 + 0.45 * np.sin(xs / 330 + phase) + 0.15 * np.sin(xs / 117 + 2 * phase))
        draw.polygon([(0, shore), *zip(xs, ridge, strict=True), (2 * WIDTH, shore)], colour)
    sea, random = gradient(2 * HEIGHT - shore, (110, 120, 160), (40, 78, 122), (16, 44, 80)), np.random.default_rng(1)
    for y in range(10, sea.height, 26):
        x, half = 1900 + random.normal(0, 25 + y / 8), random.uniform(50, 130) * (1 - y / sea.height)
        ImageDraw.Draw(sea).ellipse((x - half, y, x + half, y + 7), (244, 200, 160))
    scene.paste(sea.filter(ImageFilter.GaussianBlur(5)), (0, shore))
    return scene.reduce(2)


@cache
def ferry() -> Image.Image:
    boat = Image.new("RGBA", (1000, 480))
    draw = ImageDraw.Draw(boat)
    draw.polygon([(330, 10), (420, 10), (440, 110), (320, 110)], (226, 92, 72))
    draw.rounded_rectangle((240, 90, 700, 200), 24, CREAM)
    draw.rounded_rectangle((470, 112, 680, 150), 14, (70, 110, 150))
    draw.rounded_rectangle((90, 170, 830, 340), 24, CREAM)
    draw.rounded_rectangle((140, 196, 780, 306), 14, (14, 104, 92))
    draw.text((460, 251), "ISLAND FERRY", "white", font(76, "Bold"), "mm")
    draw.polygon([(20, 330), (990, 330), (890, 450), (60, 450)], NAVY)
    draw.polygon([(20, 330), (990, 330), (975, 348), (26, 348)], (226, 92, 72))
    draw.ellipse((0, 438, 960, 462), (200, 216, 232, 150))
    return boat.reduce(2)


def picture_at(time: float) -> Image.Image:
    picture = harbour().copy()
    x, y = round(20 + (WIDTH - 540) * time / SECONDS), round(320 + 4 * math.sin(1.6 * time))
    picture.paste(ferry(), (x, y), ferry())

    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((48, 44, 668, 108), 12, NAVY)
    draw.text((72, 76), f"NORTH {2 + (time >= 5)}", "white", font(32), "lm")
    draw.text((294, 76), f"SOUTH {1 + (time >= 11)}", "white", font(32), "lm")
    minutes, seconds = divmod(12 * 60 + 48 + int(time), 60)
    draw.text((548, 76), f"{minutes}:{seconds:02}", AMBER, font(32), "lm")
    draw.rounded_rectangle((912, 44, 1232, 108), 12, CREAM)
    draw.text((1072, 74), "フェリー乗り場", NAVY, ImageFont.truetype(FONTS / "noto/NotoSansCJK-Bold.ttc", 36), "mm")
    for start, end, words in CAPTIONS:
        if start <= time < end:
            draw.text((WIDTH / 2, 650), words, "white", font(42, "Medium"), "mm", stroke_width=3, stroke_fill="black")
    return picture


def main() -> None:
    with av.open(CLIP, "w", container_options={"movflags": "faststart"}) as container:
        options = {"preset": "medium", "crf": "20", "g": str(RATE * SECONDS)}
        stream = container.add_stream("libx264", RATE, options, width=WIDTH, height=HEIGHT)
        for index in range(RATE * SECONDS):
            container.mux(stream.encode(av.VideoFrame.from_image(picture_at(index / RATE))))
        container.mux(stream.encode())
    print(f"{CLIP}: {CLIP.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
