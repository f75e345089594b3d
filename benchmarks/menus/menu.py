"""A menu on a screen: its items, its style of highlight, and when the highlight moves."""

import random
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from benchmarks.scenes.world import FONTS, Colour, font
from streamtext.geometry import Box, Image

STYLES = (
    "bar",
    "inverse",
    "tint",
    "colour",
    "outline",
    "pointer",
    "bright",
    "underline",
    "enlarged",
    "button",
    "radio",
)
LAYOUTS = ("list", "list", "settings", "list", "tabs", "grid", "list", "dialog", "settings", "list")
LABELS = str.split(
    "Continue,Resume,Settings,Audio,Video,Display,Network,Language,Subtitles,Picture mode,Brightness,"
    "Contrast,Sleep timer,Channels,Inputs,Boot order,Security,Advanced,Save and exit,Power,Storage,"
    "System time,Fan speed,Secure boot,Cotton,Quick wash,Rinse,Delicates,Spin speed,Defrost,Grill,Espresso,"
    "Hot water,Cappuccino,Withdraw cash,Balance,Deposit,Receipt,Single ticket,Return,Day pass,Top up,Help,"
    "About,Account,Search,Home,Films,Series,Sport,Music,Photos,Library,Downloads,Back,Exit,Cancel,Copy,"
    "Scan to email,Print,Paper tray,Messages,Contacts,Calendar,Alarm,Bluetooth,Reset,Update software,"
    "Controls,Credits,Inventory,Map,Multiplayer,Difficulty,Level 2,HDMI 1,Zone 3,Einstellungen,Zurück,"
    "Ajustes,Salir,Réglages,Quitter,Lingua",
    ",",
)
VALUES = ("On", "Off", "Auto", "[Enabled]", "[Disabled]", "High", "Low", "50", "75%", "English", "Standard", "12:30")
ANSWERS = (("Yes", "No"), ("OK", "Cancel"), ("Accept", "Decline"), ("Save", "Discard", "Cancel"), ("Retry", "Skip"))
TITLES = ("Main menu", "SETUP UTILITY", "Choose an option", "Please select", "Preferences", "Are you sure?")
VIVID = ((0, 200, 255), (230, 120, 0), (40, 40, 220), (60, 180, 40), (0, 130, 255), (200, 60, 170), (210, 200, 0))
MIN_TEXT_CONTRAST, MIN_HIGHLIGHT_CONTRAST = 75, 40  # levels: of luma, and of the channel that differs most


@dataclass(frozen=True)
class Item:
    label: str
    cell: Box
    value: str = ""


@dataclass(frozen=True)
class Label:
    """A line of text. `item` is -1 for the title, and `icon_at` is where an icon or pointer before it starts."""

    box: Box
    item: int
    icon_at: float | None = None


def luma(colour: Colour) -> float:
    return float(np.dot(colour, (0.114, 0.587, 0.299)))


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + share * (b - a)) for a, b in zip(colour, other, strict=True))


class Menu:
    """It lies in the middle of a canvas twice the size of the `view`. `moves` has the time and the new item of each."""

    def __init__(self, pick: random.Random, style: str, layout: str, view: tuple[int, int]) -> None:
        self._pick, self.style, self.layout = pick, style, layout
        self._anchor = 0 if layout == "settings" or style == "radio" else pick.choice([0, 0.5])
        self._name, self._size = pick.choice(FONTS), round(pick.uniform(15, 30) * view[1] / 360)
        self._arrange(view)
        self._choose_colours()
        self._radius = pick.choice([0, 0, 0.25, 0.6]) * self._size
        self._stroke = max(round(pick.uniform(0.08, 0.16) * self._size), 2)
        self._opacity = pick.choice([255, 255, 255, 200, 150])
        self._has_buttons = style == "button" or (layout in ("grid", "dialog") and pick.random() < 0.6)
        self._has_icons = style not in ("pointer", "radio") and self._anchor == 0 and pick.random() < 0.25
        self._fits_text = layout == "list" and style != "radio" and pick.random() < 0.25
        self._tints_ink = pick.random() < 0.35
        self._marker, self._zoom = pick.choice(["triangle", "triangle", "dot", ">", "edge"]), pick.uniform(1.15, 1.3)
        self._slides = style in ("bar", "tint", "outline", "underline", "pointer") and pick.random() < 0.5
        self.transition = pick.choice([0, 0, 0.08, 0.16])
        self.first = pick.randrange(len(self.items))
        self.moves: list[tuple[float, int]] = []

    def navigate(self, start: float, end: float) -> None:
        """Mostly to a neighbour, now and then anywhere."""
        time, current, count = start, self.first, len(self.items)
        while time < end:
            step = self._pick.choice([1, 1, 1, -1, -1, self._pick.randrange(1, count)])
            current = (current + step) % count
            self.moves.append((time, current))
            time += self._pick.uniform(0.55, 1.3)

    def state(self, time: float) -> tuple[int, int, float]:
        """The item that the highlight leaves, the one that it reaches, and how far it has come."""
        old = new = self.first
        progress = 1.0
        for at, item in self.moves:
            if at <= time:
                old, new, progress = new, item, min((time - at) / self.transition, 1) if self.transition else 1
        return old, new, progress

    def change_a_value(self) -> None:
        number = self._pick.randrange(len(self.items))
        if self.items[number].value:
            self.items[number] = replace(self.items[number], value=self._pick.choice(VALUES))

    def drawn(self, old: int, new: int, progress: float) -> Image:
        """The `panel`, as BGRA."""
        panel = self.panel
        layer = Pillow.new("RGBA", (round(panel.width), round(panel.height)), (*self._ground, self._opacity))
        draw = ImageDraw.Draw(layer)
        cells = [item.cell.moved(-panel.x0, -panel.y0) for item in self.items]
        shares = self._shares(old, new, progress)
        if self._title:
            face = font(self._name, round(1.15 * self._size))
            draw.text((panel.width / 2, 1.2 * self._size), self._title, self._title_ink, face, "mm")
        for cell in cells if self._has_buttons else ():
            draw.rounded_rectangle(cell, self._radius, self._rest)
        marked = [self._around_text(cell, item) for cell, item in zip(cells, self.items, strict=True)]
        if self._slides:
            self._mark(
                draw, Box(*np.add(np.multiply(marked[old], 1 - progress), np.multiply(marked[new], progress))), 1
            )
        for item, cell, box, share in zip(self.items, cells, marked, shares, strict=True):
            if share and not self._slides:
                self._mark(draw, box, share)
            self._write(draw, item, cell, share)
        return np.asarray(layer)

    def labels(self, old: int, new: int, progress: float) -> list[Label]:
        """Where `drawn` puts each line on the canvas."""
        labels = []
        if self._title:
            box = Box(*font(self._name, round(1.15 * self._size)).getbbox(self._title, anchor="mm"))
            labels.append(Label(box.moved(self.panel.centre[0], self.panel.y0 + 1.2 * self._size), -1))
        for number, (item, share) in enumerate(zip(self.items, self._shares(old, new, progress), strict=True)):
            face, cell, y = self._face(share), item.cell, item.cell.centre[1]
            box = Box(*face.getbbox(item.label, anchor="mm" if self._anchor else "lm")).moved(self._start(cell), y)
            has_icon = self._has_icons or self.style == "radio" or (self.style == "pointer" and share)
            icon_at = self._around_text(cell, item).x0 + 0.25 * self._size
            labels.append(Label(box, number, icon_at if has_icon and box.x0 - icon_at < 1.5 * self._size else None))
            if item.value:
                labels.append(
                    Label(Box(*face.getbbox(item.value, anchor="rm")).moved(cell.x1 - self._size / 2, y), number)
                )
        return labels

    def _shares(self, old: int, new: int, progress: float) -> list[float]:
        """How much of the highlight each item has."""
        return [progress * (number == new) + (1 - progress) * (number == old) for number in range(len(self.items))]

    def _face(self, share: float) -> ImageFont.FreeTypeFont:
        return font(self._name, round(self._size * (1 + (self._zoom - 1) * share * (self.style == "enlarged"))))

    def _arrange(self, view: tuple[int, int]) -> None:
        pick, layout = self._pick, self.layout
        columns = {"tabs": pick.randint(3, 4), "grid": pick.randint(2, 3)}.get(layout, 1)
        rows = {"tabs": 1, "grid": pick.randint(2, 3)}.get(layout, pick.randint(3, 7))
        labels = pick.sample(LABELS, rows * columns)
        if layout == "dialog":
            labels = list(pick.choice(ANSWERS))
            rows, columns = pick.choice([(1, len(labels)), (1, len(labels)), (len(labels), 1)])
        labels = [label.upper() for label in labels] if pick.random() < 0.2 else labels
        self._title = pick.choice(TITLES) if layout == "dialog" or pick.random() < 0.5 else ""
        longest = max(font(self._name, 100).getlength(label) for label in labels) / 100
        width = longest * (1.3 if self.style == "enlarged" else 1) + pick.uniform(3, 4) + 7 * (layout == "settings")
        pitch = pick.uniform(1.35, 2.1) + 0.7 * (layout in ("grid", "dialog"))
        across, down = max(width * columns + 1, 12 * bool(self._title)), pitch * rows + 1 + 2 * bool(self._title)
        self._size = size = int(min(self._size, 0.82 * view[0] / across, 0.78 * view[1] / down))
        self.panel = Box(*view, *view).grown(across * size / 2, down * size / 2).snapped()
        left, top = view[0] - width * columns * size / 2, self.panel.y1 - (pitch * rows + 0.5) * size
        first = Box(0, 0, width * size, pitch * size).grown(-0.15 * size, -pick.uniform(0, 0.06) * pitch * size)
        cells = [first.moved(left + x * width * size, top + y * pitch * size) for y, x in np.ndindex(rows, columns)]
        values = [pick.choice(VALUES) * (layout == "settings") for _ in labels]
        self.items = list(map(Item, labels, cells, values))

    def _choose_colours(self) -> None:
        """Draws again until the text is legible and the highlight can be seen."""
        pick, style = self._pick, self.style
        while True:
            dark, light = (tuple(pick.randint(*levels) for _ in "bgr") for levels in ((0, 70), (190, 255)))
            dark = pick.choice([dark, dark, dark, (170, 0, 0)])
            self._ground, ink = pick.choice([(dark, light), (dark, light), (light, dark)])
            self._accent = pick.choice([*VIVID, *(tuple(pick.choices(range(256), k=3)) for _ in range(5)), ink])
            self._rest = mixed(self._ground, ink, pick.uniform(0.08, 0.25))
            self._ink = mixed(ink, self._ground, pick.uniform(0.35, 0.55)) if style == "bright" else ink
            self._title_ink = pick.choice([ink, self._accent])
            self._accent = {"inverse": ink, "bright": ink}.get(style, self._accent)
            if style == "tint":
                self._accent = mixed(self._rest, self._accent, pick.uniform(0.25, 0.5))
            is_filled = style in ("bar", "inverse", "tint", "button")
            on_accent = max((0, 0, 0), (255, 255, 255), key=lambda each: abs(luma(each) - luma(self._accent)))
            inks = {"inverse": self._ground, "tint": ink, "bar": on_accent, "button": on_accent}
            self._chosen_ink = inks.get(style, self._accent)
            pairs = (self._chosen_ink, self._accent if is_filled else self._rest), (self._ink, self._rest)
            rivals = (self._ink,) if style in ("colour", "bright") else (self._ground, self._rest)
            is_legible = all(abs(luma(a) - luma(b)) > MIN_TEXT_CONTRAST for a, b in pairs)
            least = MIN_HIGHLIGHT_CONTRAST * (1 if style == "tint" else 2)
            if is_legible and all(np.abs(np.subtract(self._accent, each)).max() > least for each in rivals):
                return

    def _around_text(self, cell: Box, item: Item) -> Box:
        if not self._fits_text or self._has_buttons:
            return cell
        length = font(self._name, self._size).getlength(item.label)
        start = self._start(cell) - self._anchor * length
        before = 1.4 if self.style == "pointer" else 0.4
        return Box(start - before * self._size, cell.y0, start + length + 0.4 * self._size, cell.y1)

    def _start(self, cell: Box) -> float:
        return cell.centre[0] if self._anchor else cell.x0 + 1.5 * self._size

    def _mark(self, draw: ImageDraw.ImageDraw, box: Box, share: float) -> None:
        colour = mixed(self._rest if self._has_buttons else self._ground, self._accent, share)
        size, (x, y) = self._size, (box.x0 + 0.65 * self._size, box.centre[1])
        match self.style, self._marker:
            case "bar" | "inverse" | "tint" | "button", _:
                draw.rounded_rectangle(box, self._radius, colour)
            case "outline", _:
                draw.rounded_rectangle(box, self._radius, None, colour, self._stroke)
            case "underline", _:
                draw.rectangle((box.x0, y + 0.6 * size, box.x1, y + 0.6 * size + self._stroke), colour)
            case ("radio", _) | ("pointer", "dot"):
                draw.circle((x, y), 0.27 * size, colour)
            case "pointer", "triangle":
                draw.regular_polygon((x, y, 0.42 * size), 3, 270, colour)
            case "pointer", ">":
                draw.text((x, y), ">", colour, font("DejaVuSans-Bold", size), "mm")
            case "pointer", "edge":
                draw.rectangle((box.x0, box.y0, box.x0 + 0.3 * size, box.y1), colour)

    def _write(self, draw: ImageDraw.ImageDraw, item: Item, cell: Box, share: float) -> None:
        keeps_ink = self.style in ("outline", "underline", "pointer", "radio", "enlarged") and not self._tints_ink
        ink = self._ink if keeps_ink else mixed(self._ink, self._chosen_ink, share)
        size, y, face = self._size, cell.centre[1], self._face(share)
        draw.text((self._start(cell), y), item.label, ink, face, "mm" if self._anchor else "lm")
        draw.text((cell.x1 - 0.5 * size, y), item.value, ink, face, "rm")
        if self.style == "radio":
            draw.circle((cell.x0 + 0.65 * size, y), 0.42 * size, None, self._ink, max(size // 12, 1))
        elif self._has_icons:
            corners = 3 + len(item.label) % 4
            draw.regular_polygon(
                (cell.x0 + 0.65 * size, y, 0.4 * size), corners, 0, VIVID[len(item.label) % len(VIVID)]
            )
