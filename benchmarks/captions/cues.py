"""The subtitles of one clip, in the style of a film, a game or a social video."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from benchmarks.captions.lines import Animation, Line
from benchmarks.captions.speech import FONTS, sentence
from benchmarks.captions.sprites import Style
from benchmarks.scenes.wording import label, phrase, reworded, successor
from models.clips import RATE

KINDS = str.split("film one-word paragraphs phrases dialogue film one-word blocks phrases bilingual none dialogue film")
INKS = [(255, 255, 255)] * 5 + [(60, 235, 255), (255, 240, 190), (80, 255, 80)]


@dataclass(frozen=True)
class Format:
    """How the cues of a clip are laid out and paced. Ranges include both ends."""

    style: Style
    animation: Animation
    at: tuple[float, float]
    anchor: float
    words: tuple[int, int]
    rows: tuple[int, int]
    seconds: tuple[float, float]
    gaps: tuple[int, ...]
    """Frames between two cues, to choose from."""
    stagger: float = 0
    """Seconds by which a row comes after the one above it."""
    wanders: float = 0
    """The share of cues that stand somewhere else."""


def style_of(pick: random.Random, script: str, size: float, *, showy: bool) -> Style:
    plain = Style(
        pick.choice(FONTS[script]), round(size), pick.choice(INKS), max(round(size * pick.uniform(0.03, 0.1)), 1)
    )
    return pick.choices(
        [
            plain,
            replace(plain, outline=0, box_opacity=pick.choice([0.55, 1])),
            replace(plain, outline=0, ink=(20, 20, 20), box=(245, 245, 245), box_opacity=1),
            replace(plain, outline=0, glow=(0, 0, 0)),
            replace(plain, outline=0, glow=pick.choice([(200, 0, 200), (200, 80, 0), (0, 90, 220)])),
        ],
        [6, 2, 1, 1, 2 * showy],
    )[0]


def format_of(pick: random.Random, kind: str, script: str, size: tuple[int, int]) -> Format:
    width, height = size
    unit = min(size)
    if kind in ("film", "bilingual"):
        anchor = pick.choice([0.5] * 6 + [0, 1])
        at = width * (0.05 + 0.9 * anchor), height * pick.choice([0.93, 0.93, 0.9, 0.8, 0.7, 0.16])
        fade = Animation("fade", "fade", pick.uniform(0.08, 0.4))
        animation = pick.choice([*[Animation()] * 5, fade, fade, Animation(highlight="karaoke")])
        style = style_of(pick, script, unit * pick.uniform(0.05, 0.08), showy=False)
        rows = (2, 2) if kind == "bilingual" else (1, pick.choice([1, 2, 2, 3]))
        return Format(style, animation, at, anchor, (1, 7), rows, (0.7, 3.2), (0, 0, 0, 2, 4, 8, 15, 40), wanders=0.04)
    if kind == "paragraphs":
        style = style_of(pick, script, unit * pick.uniform(0.042, 0.055), showy=False)
        at = width / 2, height * pick.uniform(0.45, 0.92)
        return Format(style, Animation(), at, 0.5, (4, 8), (1, 6), (2, 5), (0, 0, 5))
    if kind == "dialogue":
        animation = Animation(pick.choice(["typed", "typed", "words", "cut"]), seconds=pick.uniform(0.12, 0.45))
        style = style_of(pick, script, unit * pick.uniform(0.048, 0.07), showy=False)
        at = width * pick.uniform(0.05, 0.25), height * pick.uniform(0.75, 0.92)
        stagger = 2.5 * animation.seconds * (animation.enters != "cut")
        return Format(
            style, animation, at, 0, (1, 5), (1, 2), (1.2, 2.5), (0, 0, 3, 12), stagger, pick.choice([0, 0, 1])
        )
    effect = pick.choice(["cut", "cut", "pop", "pop", "fade", "slide"])
    tilt, at = pick.choice([0, 0, 0, pick.uniform(-12, 12)]), (width / 2, height * pick.uniform(0.15, 0.9))
    style = style_of(pick, script, unit * pick.uniform(0.06, 0.13), showy=True)
    if kind == "one-word":
        animation = Animation(effect, seconds=pick.uniform(0.08, 0.14), tilt=tilt)
        return Format(style, animation, at, 0.5, (1, pick.choice([1, 1, 2])), (1, 1), (0.12, 0.6), (0,) * 7 + (2, 6))
    if kind == "phrases":
        highlight = pick.choice(["none", "word", "word", "karaoke"])
        animation = Animation(effect, seconds=pick.uniform(0.08, 0.2), highlight=highlight, tilt=tilt)
        animation = pick.choice([animation] * 4 + [Animation("words", seconds=0.3)])
        style = replace(style, highlight_scale=pick.choice([1, 1, 1.2]))
        return Format(style, animation, at, 0.5, (2, 4), (1, pick.choice([1, 2])), (0.5, 1.5), (0, 0, 0, 0, 3, 10))
    zoom = pick.choice([0, 0, 0.02])
    animation = Animation(effect, pick.choice(["cut", "fade", "slide"]), pick.uniform(0.2, 0.6), zoom=zoom, tilt=tilt)
    at = width / 2, height * pick.uniform(0.6, 0.85)
    return Format(style, animation, at, 0.5, (2, 4), (3, 5), (2, 4), (0, 5, 12), pick.choice([0, 0, 0.15, 0.35]))


def cues_of(pick: random.Random, kind: str, size: tuple[int, int], seconds: float) -> Iterator[list[Line]]:
    """The rows of each cue, from the top."""
    script = pick.choice(["latin"] * 5 + ["cyrillic", "han"])
    form = format_of(pick, kind, script, size)
    second = style_of(pick, "latin", max(form.style.size * pick.uniform(0.5, 1), 12), showy=False)
    frame, before = pick.choice([0, pick.randrange(30), pick.randrange(round(seconds * RATE / 2))]), []
    gap = 0
    while kind != "none" and frame < (seconds - form.seconds[0]) * RATE:
        count = pick.randint(*form.rows)
        styles = [form.style, second] if kind == "bilingual" else [form.style] * count
        scripts = [script, "latin"] if kind == "bilingual" else [script] * count
        texts = [fitting(pick, *each, form.words, 0.7 * size[0]) for each in zip(scripts, styles, strict=True)]
        if before and script == "latin" and len(before[-1].text) > 8 and pick.random() < 0.15:
            texts[-1] = near_copy(pick, before[-1].text)
        elif count == 1 and kind in ("film", "dialogue") and pick.random() < 0.2:
            texts = [pick.choice(["...", "...", "...", "?", "?!"])]
        elif before and gap and pick.random() < 0.15:
            texts = [row.text for row in before]
            styles, count = [row.style for row in before], len(before)
        typing = {"typed": len(texts[-1]) / 10, "words": len(texts[-1].split())}.get(form.animation.enters, 0)
        length = pick.uniform(*form.seconds) + form.stagger * (count - 1) + typing * form.animation.seconds
        start, end = frame / RATE, (frame := frame + round(length * RATE)) / RATE
        x, y = form.at
        if pick.random() < form.wanders:
            x, y = x + pick.uniform(-0.04, 0.04) * size[0], pick.uniform(0.25, 0.9) * size[1]
        pitch = 1.35 * form.style.size
        rows = [
            Line(
                text,
                style,
                (x, y - pitch * (count - 1 - n)),
                form.anchor,
                start + n * form.stagger,
                end,
                form.animation,
            )
            for n, (text, style) in enumerate(zip(texts, styles, strict=True))
        ]
        pairs = zip_longest(reversed(rows), reversed(before))
        before = [replace(row, replaces=old) for row, old in pairs if row][::-1]
        yield before
        gap = pick.choice(form.gaps)
        frame += gap


def messages_of(pick: random.Random, size: tuple[int, int], seconds: float) -> Iterator[list[Line]]:
    """One line that is edited again and again with no gap, as on a display: a digit, a mark or a word at a time."""
    style = style_of(pick, "latin", size[1] * pick.uniform(0.12, 0.2), showy=False)
    style = pick.choice([style, replace(style, outline=0, glow=None, ink=(20, 20, 20), box_opacity=0)])
    anchor = pick.choice([0, 0.5, 1])
    at = size[0] * (0.06 + 0.88 * anchor), size[1] * 0.7
    animation = Animation()
    if pick.random() < 0.35:  # thin lettering that dissolves, so that no step is sudden
        style = Style(style.face, round(style.size * 0.6), glow=pick.choice([None, (0, 0, 0)]))
        animation = Animation("fade", "fade", pick.uniform(0.2, 0.6))
    frame, text, last = 0, "", None
    while frame < (seconds - 0.6) * RATE:
        if last and pick.random() < 0.15:  # the same words again, after a gap
            start, frame = frame + pick.randint(2, 9), frame + pick.randint(22, 40)
            yield [last := replace(last, start=start / RATE, end=frame / RATE, replaces=last)]
            continue
        is_edited = 4 < len(text) < 22 and pick.random() < (0.85 if animation.enters == "cut" else 0.3)
        text = (
            pick.choice([successor, successor, near_copy])(pick, text)
            if is_edited
            else f"{phrase(pick, 2)} {label(pick)}"[-20:].strip()
        )
        start, frame = frame, frame + pick.randint(15, 45)
        yield [last := Line(text, style, at, anchor, start / RATE, frame / RATE, animation, last)]


def fitting(pick: random.Random, script: str, style: Style, words: tuple[int, int], width: float) -> str:
    count = pick.randint(*words)
    while style.width_of(text := sentence(pick, script, count)) > width and count > 1:
        count -= 1
    return text


def near_copy(pick: random.Random, text: str) -> str:
    """The hardest successor: with one character or word more, less or changed."""
    return pick.choice([reworded(pick, text), reworded(pick, text), text.partition(" ")[2] or reworded(pick, text)])
