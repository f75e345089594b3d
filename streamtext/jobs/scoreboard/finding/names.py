"""The whole names of players, pairs and teams in the rows of a table, without seeds, countries and markers."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Phrase, Sighting, is_level
from streamtext.jobs.scoreboard.finding.tokens import Spelling, Token
from streamtext.jobs.scoreboard.labels import COUNTRIES
from streamtext.recognition.lattice import OTHER_SCRIPT

MAX_NAME_DISTANCE = 24  # in heights, from the scores
MAX_SPACE, MAX_DROP = 0.62, 0.16  # in heights: between the words of a name, and between their tops
MAX_SPACE_AT_INITIAL = 0.48
MAX_INK_DIFFERENCE, MAX_BACKGROUND_DIFFERENCE = 60, 60  # grey levels
WORD = re.compile(r"\S*?[a-z](?=[A-Z]{2}\w\b)|\S+")  # the space before a country's code is often missed
LONE_LETTER = re.compile(r"\S \w\w")
LETTER = rf"(?:[^\W\d_]|{OTHER_SCRIPT})"
NAME = re.compile(rf"{LETTER}(?:{LETTER}|[ ./'&,+-])*")


def names_in(sighting: Sighting, phrase: Phrase) -> Iterator[Token]:
    """Each stretch of words that are written alike, one close after another. A crest may read as a letter too."""
    for match in NAME.finditer(phrase.text):
        spans = [(match.start() + word.start(), match.start() + word.end()) for word in WORD.finditer(match[0])]
        words = [sighting.token_at(phrase.box_of(start, end), phrase.text[start:end]) for start, end in spans]
        groups = [words[:1]]
        for last, word in pairwise(words):
            groups[-1].append(word) if continues(last, word, sighting.picture) else groups.append([word])
        for group in groups:
            for end in (0, -1):
                while len(group) > 1 and is_ornament(group[end].word.text):
                    del group[end]
            text = " ".join(word.word.text for word in group)
            if len(re.findall(LETTER, text)) > 1 or text == OTHER_SCRIPT:
                longest = max(group, key=lambda word: word.box.width)
                yield longest._replace(box=Box.around(word.box for word in group), word=Spelling(text, 1))


def continues(last: Token, word: Token, picture: Image) -> bool:
    """Whether two words belong to one name. Smaller capitals are a country's code."""
    height = max(last.box.height, word.box.height)
    is_close = word.box.x0 - last.box.x1 < MAX_SPACE * height
    if not all(any(map(str.isalpha, each.word.text)) for each in (last, word)):  # such as the slash of a pair
        return is_close or "/" in (last.word.text, word.word.text)
    both = Box.around([last.box, word.box])
    space = picture[both._replace(x0=last.box.x1 + 1, x1=max(word.box.x0 - 1, last.box.x1 + 1)).slices]
    is_same_cell = not space.size or np.ptp(np.median(space, axis=0), axis=0).max() < MAX_BACKGROUND_DIFFERENCE
    is_same_ink = np.abs(np.subtract(last.colours, word.colours))[:3].max() < MAX_INK_DIFFERENCE
    may_be_crest = min(len(last.word.text), len(word.word.text)) == 1
    lower, higher = sorted((last, word), key=lambda each: -each.box.y0)
    is_smaller = is_code(lower.word.text) and lower.box.y0 - higher.box.y0 > MAX_DROP * height
    is_initial = is_same_ink and word.box.x0 - last.box.x1 < MAX_SPACE_AT_INITIAL * height
    return is_close and is_same_cell and (is_initial or not may_be_crest) and not is_smaller


def is_code(word: str) -> bool:
    """Small capitals are often read as a mixture of cases."""
    return len(word) == 3 and sum(map(str.isupper, word)) > 1


def is_ornament(word: str) -> bool:
    """A country's code, the v between two sides, or what a flag or a marker reads as."""
    is_country = is_code(word) and word.replace("l", "I").upper() in COUNTRIES
    return is_country or word in ("v", "vs") or not any(map(str.isalpha, word))


def names_beside(sighting: Sighting, first: Box, second: Box) -> tuple[Token, Token] | None:
    """For the two cells of a column. Names are long, near, and start or end one above the other."""
    unit = first.height

    def candidates(cell: Box) -> list[Token]:
        level = [phrase for phrase in sighting.phrases if is_level(phrase.box, cell) and phrase.box.height < 2 * unit]
        found = [name for phrase in level for name in names_in(sighting, phrase) if name.box.height > 0.5 * unit]
        return [name for name in found if name.box.overlap(cell) < 0.5 and name.word.text != "AD"]

    def merit(pair: tuple[Token, Token]) -> float:
        upper, lower = (name.box for name in pair)
        both = Box.around([upper, lower])
        gap = max(first.x0 - both.x1, both.x0 - first.x1) / unit
        if gap > MAX_NAME_DISTANCE or min(upper.x1, lower.x1) < max(upper.x0, lower.x0):
            return 0
        offset = min(abs(upper.x0 - lower.x0), abs(upper.x1 - lower.x1)) / unit
        length = sum(1.5 if name.word.text in COUNTRIES else min(len(name.word.text), 8) for name in pair)
        return length / (1 + max(gap, 0) / 10) / (1 + offset / 2) / (2 if both.x0 > first.x0 else 1)

    best = max(product(candidates(first), candidates(second)), key=merit, default=None)
    return best if best and merit(best) else None


def without_crests(sighting: Sighting, choice: FieldChoice) -> FieldChoice:
    """A lone letter before a name is an initial if the other side has one too, and otherwise a crest."""
    names = {role: choice.tokens[role] for role in ("home_name", "away_name") if role in choice.tokens}
    lettered = [role for role, name in names.items() if LONE_LETTER.match(name.word.text)]
    if len(lettered) != 1 or not LONE_LETTER.match((phrase := sighting.read(names[lettered[0]].box)).text):
        return choice
    name = sighting.token_at(phrase.box_of(2, len(phrase.text)), phrase.text[2:])
    return choice._replace(tokens=choice.tokens | {lettered[0]: name})
