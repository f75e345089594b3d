"""The whole names of players, pairs and teams in the rows of a table, without seeds, countries and markers."""

import re
from collections.abc import Iterator
from itertools import product

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.sighting import Phrase, Sighting, is_level
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.labels import COUNTRIES
from streamtext.recognition.lattice import OTHER_SCRIPT

MAX_NAME_DISTANCE = 24  # in heights, from the scores
LETTER = rf"(?:[^\W\d_]|{OTHER_SCRIPT})"
NAME = re.compile(rf"{LETTER}(?:{LETTER}|[ ./'&,+-])*")


def names_in(phrase: Phrase) -> Iterator[tuple[Box, str]]:
    for match in NAME.finditer(phrase.text):
        words = list(re.finditer(r"\S+", match[0]))
        for end in (0, -1):
            while len(words) > 1 and is_ornament(words[end][0]):
                del words[end]
        start, stop = match.start() + words[0].start(), match.start() + words[-1].end()
        if len(re.findall(LETTER, text := phrase.text[start:stop])) > 1 or text == OTHER_SCRIPT:
            yield phrase.box_of(start, stop), text


def is_ornament(word: str) -> bool:
    """A country's code, or what a flag or a marker reads as."""
    return word in COUNTRIES or not any(map(str.isalpha, word))


def names_beside(sighting: Sighting, first: Box, second: Box) -> tuple[Token, Token] | None:
    """For the two cells of a column. Names are long, near, and start or end one above the other."""
    unit = first.height

    def candidates(cell: Box) -> list[tuple[Box, str]]:
        level = [phrase for phrase in sighting.phrases if is_level(phrase.box, cell)]
        found = [name for phrase in level if 0.55 < phrase.box.height / unit < 2 for name in names_in(phrase)]
        return [(box, text) for box, text in found if box.overlap(cell) < 0.5 and text != "AD"]

    def merit(pair: tuple[tuple[Box, str], tuple[Box, str]]) -> float:
        (upper, upper_text), (lower, lower_text) = pair
        both = Box.around([upper, lower])
        gap = max(first.x0 - both.x1, both.x0 - first.x1) / unit
        if gap > MAX_NAME_DISTANCE or min(upper.x1, lower.x1) < max(upper.x0, lower.x0):
            return 0
        offset = min(abs(upper.x0 - lower.x0), abs(upper.x1 - lower.x1)) / unit
        length = sum(min(len(text), 8) - (text in COUNTRIES) for text in (upper_text, lower_text))
        return length / (1 + max(gap, 0) / 10) / (1 + offset / 2) / (2 if both.x0 > first.x0 else 1)

    best = max(product(candidates(first), candidates(second)), key=merit, default=None)
    return (sighting.token_at(*best[0]), sighting.token_at(*best[1])) if best and merit(best) else None
