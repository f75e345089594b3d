"""Labelled strips that no network was trained on, and each reader's lattice of them."""

import random
import string
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from models import packed
from models.displays import samples as displays
from models.feed import persistently
from models.reader.samples import Samples
from models.reading.cache import cached
from models.synthesis import camera, corpus, fonts, lettering, screens, symbols
from streamtext.geometry import Image
from streamtext.recognition.scripts import ACCENTED, CYRILLIC, LATIN, TWINS, reordered, scripts_in, shares_of

REAL = ("words", "born-digital", "scene", "icdar2015", "total-text", "receipts", "korean", "vintext", "vintext-more")
MOST_REAL = 450  # of a set
LOOK_ALIKES = (  # "#" is any digit, "@" any capital and "a" any small letter
    "@@@ 0|@@@ 1|@@@ 0 @@@ 1|0 - 1|1 MILE|1 km|1 KG|10 MIN|1 PM|0 %|LANE 1|Gate 1|Level 0|I AM|I DO|AM I|so do I|"
    "O gato|AI|the AI|II|III|Il est|aaa1|aaa0|aa0|/dev/aaa1|@10|@01|@@1|1@|10|100|101|110|111|000|OIL|ILL|"
    "I'll|Illinois|SOLO"
)


class Strip(NamedTuple):
    group: str
    picture: Image
    text: str
    """From left to right."""
    before: str = ""
    """What was read before it."""

    @property
    def is_real(self) -> bool:
        return not self.group.startswith("drawn")

    @property
    def charset(self) -> str | None:
        return "0123456789.:-" if self.group.endswith(("meters", "numbers")) else None


def look_alike(drawn: Samples) -> tuple[Image, str]:
    pools = {"#": "0123456789", "@": "ABCDEFGHKLMNPRSTUVW", "a": "abcdehlmnpstuv"}
    form = random.choice(LOOK_ALIKES.split("|"))
    text = "".join(random.choice(pools.get(c, c)) for c in form) if "@" in form or "aa" in form else form
    return drawn.photographed(lettering.written(text, fonts.latin_font(everyday=0.7)), busy=False)


def homoglyphs(drawn: Samples) -> tuple[Image, str]:
    """A word that would pass in another alphabet, alone or beside a word that would not."""
    language = random.choice(["en", "en", "ru", "ru", "el"])
    case = random.choice([str.upper, str.upper, str.capitalize])
    words = [case(word) for word in corpus.words_of(language, 400)]
    twins = TWINS[CYRILLIC if language == "en" else LATIN]
    line = [*[word for word in words if set(word) <= twins.keys()][:1], *words[: random.choice([0, 0, 1, 2])]] or words[
        :1
    ]
    font = fonts.script_font("el" if language == "el" else "ru", text := " ".join(random.sample(line, len(line))), 0.9)
    return drawn.overlaid(lettering.typeset([font.glyph(character) for character in text], text))


def worn_code(drawn: Samples) -> tuple[Image, str]:
    """So small and blurred that 8 may be B, which the confidence must show."""
    code = symbols.with_usual_zeros(symbols.serial())
    strip, text = drawn.photographed(screens.typed(code, fonts.latin_font(everyday=0.6)), busy=False)
    return drawn.seen(strip.astype(np.float32), random.uniform(0.3, 0.6), 0.7), text


def reference_number(drawn: Samples) -> tuple[Image, str]:
    """As on a receipt or a label: rich in zeros and ones, and with letters only at an end."""
    digits = "".join(random.choices("0000001123456789", k=random.randint(2, 10)))
    letters = "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 3)))
    number = random.choice(["{0}", "{0}", "{1}{0}", "{1}-{0}", "{0}{1}", "({0}-{1})"]).format(digits, letters)
    font = random.choice(fonts.matching(fonts.MONOSPACED)) if camera.chance(0.6) else fonts.latin_font()
    return drawn.photographed(screens.typed(number, font), busy=False)


def capital_i(drawn: Samples) -> tuple[Image, str]:
    """Sharp and in a plain face, where I and l are all but the same bar."""
    font = fonts.latin_font(everyday=0.6).at_size(random.choice(screens.SIZES))
    return drawn.on_screen(screens.typed(symbols.capital_i(), font), font.size)


def code_in_a_sentence(drawn: Samples) -> tuple[Image, str]:
    """A number, or a code in Latin letters, among Cyrillic or Greek words. A few are words that look like one."""
    language = random.choice(["ru", "ru", "ru", "uk", "bg", "el"])
    words = corpus.words_of(language, random.randint(2, 3))
    letters = "".join(random.choices("ABCEHKMPTXDSU", k=random.randint(1, 3)))
    inserts = ["3", "3", corpus.figure(random.choice(["#", "3#", "#3"])), letters + corpus.figure("#"), letters + "3"]
    inserts += [letters + corpus.figure("##"), corpus.words_of(language, 1)[0][:3].upper()]
    words.insert(random.randint(1, len(words) - 1), random.choice(inserts))
    font = fonts.script_font(language, text := " ".join(words), 0.8)
    line = screens.typed(text, font)
    return drawn.overlaid(line) if camera.chance(0.5) else drawn.on_screen(line, font.size)


@cached
def strips(seed: int, count: int) -> list[Strip]:
    """About 26 times `count` drawn ones, and the held-out part of each real set."""
    random.seed(seed)
    np.random.seed(seed)
    cv2.setRNGSeed(seed)
    shown = displays.Samples()
    drawn = shown.printed
    makers = {
        "latin": (drawn.latin, 3), "subtitles": (drawn.subtitle, 2), "look-alikes": (lambda: look_alike(drawn), 1),
        "scripts": (drawn.other_script, 2), "script subtitles": (drawn.other_subtitle, 3),
        "columns": (drawn.column, 0.3),
        "unread": (drawn.unread, 0.3), "nothing": (drawn.nothing, 0.3), "emblems": (drawn.emblem, 0.3),
        "meters": (lambda: random.choice([shown.meter, shown.display, drawn.meter])(), 1.3),
        "numbers": (shown.printed_number, 0.5), "homoglyphs": (lambda: homoglyphs(drawn), 1.2),
        "exact": (drawn.exact, 5), "worn codes": (lambda: worn_code(drawn), 1),
        "codes in sentences": (lambda: code_in_a_sentence(drawn), 1.2), "capital I": (lambda: capital_i(drawn), 1.5),
        "reference numbers": (lambda: reference_number(drawn), 2),
    }  # fmt: skip
    found = [
        Strip(f"drawn {name}", *sample)
        for name, (make, share) in makers.items()
        for sample in islice(persistently(make), int(share * count))
    ]
    for name in REAL:
        crops = packed.crops(name, held_out=True)
        found += [Strip(name, *crop) for crop in crops[:: len(crops) // MOST_REAL + 1]]
    meters = packed.colour_crops("seven-segment", held_out=True) + packed.crops("instruments", held_out=True)
    found += [Strip("real meters", *drawn_again) for crop, text in meters for drawn_again in recropped(crop, text)]
    return with_texts_before([s for s in found if not s.charset or set(s.text) <= set(s.charset + " ")])


def recropped(crop: Image, text: str) -> list[tuple[Image, str]]:
    """There are few real meters, so each is cut in several ways."""
    height, width = crop.shape[:2]
    cuts = (0, 0), (height // 16, 0), (0, height // 16), (height // 20, height // 20)
    return [(crop[y : height - y, x : width - x], text) for x, y in cuts]


def with_texts_before(found: list[Strip]) -> list[Strip]:
    """Half have none. The others follow texts in their own script, or now and then in any."""

    def kind(text: str) -> str:
        return ACCENTED if ACCENTED in shares_of(text) else min(scripts_in(text) - {LATIN}, default=LATIN)

    texts = defaultdict(list)
    for strip in found:
        texts[kind(strip.text)].append(reordered(strip.text))

    def before(text: str) -> str:
        own = ACCENTED if kind(text) == LATIN and random.random() < 0.25 else kind(text)
        pool = random.choices([[""], texts[own], random.choice(list(texts.values()))], [50, 45, 5])[0]
        return " ".join(random.choices(pool, k=random.randint(1, 5)))

    return [strip._replace(before=before(strip.text)) for strip in found]
