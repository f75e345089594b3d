"""The boards that hang in gyms and stand beside pitches."""

import random
from random import choice, randint, uniform

import cv2
import numpy as np
from PIL import Image as Pillow

from models.scoreboard.games import SIDES, SLOGANS, Game
from models.scoreboard.pieces import (
    UNIT,
    Colour,
    Mark,
    Piece,
    any_colour,
    column,
    emblem,
    legible_on,
    lit_part,
    padded,
    panel,
    printer,
    row,
    space,
)
from models.synthesis.camera import chance
from models.synthesis.displays import BLANK, HEIGHT, display_glyphs

LAMPS = (30, 30, 255), (30, 30, 255), (40, 60, 250), (20, 170, 255), (40, 220, 255), (70, 255, 70), (245, 245, 245)
SIGNS = "0123456789:." + BLANK
COUNTS = {  # what each side counts beside its score, and how high that goes
    "basketball": [("FOULS", 10), ("T.O.L.", 5), ("WON", 3)],
    "american-football": [("T.O.L.", 3)],
    "ice-hockey": [("SHOTS", 45), ("PLAYER", 99)],
    "soccer": [("SHOTS", 20), ("SAVES", 9), ("C. KICKS", 9)],
    "handball": [("FOULS", 9), ("SETS", 3)],
    "baseball": [("HITS", 15), ("ERRORS", 4)],
}
IN_THE_MIDDLE = {
    "basketball": [("PLAYER", 55), ("FOUL", 5)],
    "american-football": [("DOWN", 4), ("TO GO", 20), ("BALL ON", 50)],
    "baseball": [("BALL", 3), ("STRIKE", 2), ("OUT", 2)],
}


class GymBoard:
    def __init__(self, game: Game) -> None:
        self.game, self.write = game, printer()
        self.face = choice([(uniform(8, 60),) * 3] * 3 + [np.multiply(any_colour(), 0.6), any_colour(), (225,) * 3])
        self.paint, self.label_size = legible_on(self.face), uniform(0.28, 0.7)
        self.window = self.face if max(self.face) < 130 and chance(0.7) else (uniform(5, 40),) * 3
        self.glyphs = dict(zip(SIGNS, display_glyphs(SIGNS), strict=True))
        self.is_printed, self.has_frames = chance(0.12), chance(0.25)
        self.bloom, self.burn = choice([0, uniform(0, 1)]), choice([0, uniform(0.3, 1.3)])
        self.lamps = [choice(LAMPS) for _ in range(3)] if chance(0.8) else [choice(LAMPS)] * 3
        self.gap, self.small, self.pad = UNIT * uniform(0.2, 0.65) ** 2, uniform(0.55, 1), UNIT * uniform(0.05, 0.25)
        self.core, self.ghost = choice([(170, 230, 0), (40, 220, 0), (230, 230, 60)]), uniform(50, 300)
        self.label_gap = choice([0.6 * self.gap] * 2 + [UNIT * uniform(0, 0.6)])
        self.label_below = chance(0.15)

    def lit(self, text: str, cells: int) -> np.ndarray:
        """How brightly each pixel of a display shines. Cells that are not in use show their unlit segments."""
        glyphs = [self.glyphs[sign] for sign in BLANK * (cells - sum(map(str.isdigit, text))) + text]
        sheet, x = np.zeros((2 * HEIGHT, (cells + 2) * 2 * HEIGHT), np.uint8), HEIGHT / 2
        for ink, left, top, advance in glyphs:
            part = sheet[3 * HEIGHT // 2 + top :, round(x + left) :][: ink.shape[0], : ink.shape[1]]
            np.maximum(part, ink[: len(part)], out=part)
            x += advance
        width = HEIGHT + cells * self.glyphs["8"].advance + self.glyphs[":"].advance * (cells > 3)
        tall = lit_part(self.glyphs["8"].ink)
        top = 3 * HEIGHT // 2 + self.glyphs["8"].top + int(tall.y0)
        return sheet[top : top + int(tall.height), HEIGHT // 2 - 4 : round(width) - HEIGHT // 2 + 6]

    def display(self, text: str, cells: int, size: float, lamp: Colour, role: str = "") -> Piece:
        if self.is_printed:
            digits = panel(self.write(text, size, lamp, role), cells * size * UNIT, 0)
            return padded(digits, self.pad, self.pad, self.window, 1)
        cover = self.lit(text, cells)
        cover = cv2.resize(cover, None, None, *[size * UNIT / len(cover)] * 2, cv2.INTER_AREA)
        cover = np.pad(cover, round(self.pad))
        light = (cover / np.float32(max(cover.max(), 128))).clip(0, 1)
        on = light * (light > 0.3)
        glow = on + self.bloom * cv2.GaussianBlur(on, (0, 0), 0.08 * size * UNIT)
        core = self.burn * cv2.GaussianBlur(on, (0, 0), 0.8) ** 2  # a bright lamp burns out to yellow or white
        colours = (
            self.window + glow[..., None] * lamp + (light - on)[..., None] * self.ghost + core[..., None] * self.core
        )
        picture = Pillow.fromarray(colours.clip(0, 255).astype(np.uint8)).convert("RGBA")
        piece = Piece(picture, (Mark(role, text, lit_part(cv2.convertScaleAbs(on, alpha=255)).quad),) if text else ())
        return padded(piece, 2, 2, self.paint, 1) if self.has_frames else piece

    def labelled(self, label: str, display: Piece, size: float = 0.75, role: str = "", beside: bool = False) -> Piece:
        parts = [self.write(label, self.label_size * size, self.paint, role), display]
        return row(parts, self.gap) if beside else column(parts[:: -1 if self.label_below else 1], self.label_gap)

    def count(self, label: str, most: int) -> Piece:
        text = str(randint(0, most)) if chance(0.85) else ""
        return self.labelled(label, self.display(text, len(str(most)), self.small, self.lamps[2]))

    def sides(self, *, beside: bool) -> list[Piece]:
        """In reading order. Side 0 is at home, and comes first if the board does not say so."""
        labels = list(choice(SIDES))
        order = [0, 1] if chance(0.75) else [1, 0]
        if chance(0.2):
            labels[0] = self.game.names[0]
        elif chance(0.15):
            labels, order = list(self.game.names), [0, 1]
        if chance(0.15):
            labels = [label.title() for label in labels]
        cells, zeros = max(*map(len, self.game.scores), choice([2, 2, 3])), choice([1] * 9 + [2])
        scores = [self.display(self.game.scores[s].zfill(zeros), cells, 1, self.lamps[0], f"score_{s}") for s in order]
        return [self.labelled(labels[s], score, 1, f"name_{s}", beside) for s, score in zip(order, scores, strict=True)]

    def draw(self) -> Piece:
        game, stacked = self.game, chance(0.08)
        first, second = self.sides(beside=stacked)
        clock = period = shot = None
        if game.clock and chance(0.93):
            text = game.clock.replace(".", ":") if chance(0.3) else game.clock
            clock = self.display(text, 4, choice([1, uniform(0.8, 1.35)]), self.lamps[1], "clock")
        if chance(0.8):
            digit = self.display(str(game.period), 1, choice([self.small, 0.8]), choice(self.lamps), "period")
            label = choice(["PERIOD"] * 5 + ["QTR", "HALF", "PER", "PERIODE", "INNING", "SET"])
            period = self.labelled(label, digit, beside=chance(0.3))
            if chance(0.4):
                bonus = self.write(choice(["B", "<", "BONUS", "POSS"]), uniform(0.2, 0.45), choice(self.lamps))
                period = row([bonus, period, bonus], self.gap)
        if game.shot_clock and clock and chance(0.3):
            shot = self.display(game.shot_clock, 2, uniform(0.6, 1), choice(self.lamps), "shot_clock")
            shot = self.labelled(choice(["SHOT", "SHOT CLOCK"]), shot) if chance(0.5) else shot
        if stacked:
            rows = [[column([first, second], self.gap, align=1), column([clock, period, shot], self.gap)]]
        else:
            rows = choice(
                [
                    [[clock], [first, period, second], [shot]],
                    [[clock], [first, period, second], [shot]],
                    [[first, column([clock, period, shot], self.gap), second]],
                    [[first, clock, second], [period, shot]],
                    [[first, period, second], [clock, shot]],
                    [[period, clock, shot], [first, second]],
                ]
            )
        if game.sport in COUNTS and chance(0.55):
            counts = random.sample(COUNTS[game.sport], randint(1, min(len(COUNTS[game.sport]), 2)))
            left, right = ([self.count(*count) for count in counts] for _ in range(2))
            middle = [self.count(*count) for count in IN_THE_MIDDLE.get(game.sport, []) if chance(0.7)]
            if game.sport == "ice-hockey" and chance(0.6):
                times = [f"{randint(0, 1)}:{randint(0, 59):02}" for _ in range(2)]
                middle = [self.labelled("PENALTY", self.display(t, 4, self.small, self.lamps[2])) for t in times]
            rows.append([*left, *middle, *right[::-1]])
        if chance(0.3):
            banner = [emblem(UNIT), self.write(choice(SLOGANS), uniform(0.3, 0.8), self.paint)]
            rows.insert(choice([0, len(rows)]), [row(banner, self.gap)])
        return self.framed([[piece for piece in pieces if piece] for pieces in rows])

    def framed(self, rows: list[list[Piece]]) -> Piece:
        """With each row spread to the board's width."""
        airy = choice([0, 0, uniform(0, 1)])
        spare, align = UNIT * (uniform(0.4, 1.2) + 2 * airy), choice([0.5, 1, 1, 0])
        for pieces in rows:
            if len(pieces) == 3 and chance(0.4):  # the middle one stands lower or higher
                pieces[1] = column([space(0, UNIT * uniform(0, 1.5)), pieces[1]][:: choice([1, -1])])
        width = max(sum(piece.width + spare for piece in pieces) - spare for pieces in rows)
        gaps = [(width - sum(piece.width for piece in pieces)) / max(len(pieces) - 1, 1) for pieces in rows]
        lines = [row(pieces, gap, align) if pieces else space(0) for pieces, gap in zip(rows, gaps, strict=True)]
        board = padded(column(lines, self.gap + UNIT * airy), spare / 3, spare / 3, self.face, 1)
        return padded(board, *[randint(1, 4)] * 2, choice([self.paint, self.face, any_colour()]), 1)
