"""The whole names of players, pairs and teams, without seeds, countries and markers."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.relations import distance, is_alike, is_clear, is_in_column, is_level
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Phrase, Sighting
from streamtext.jobs.scoreboard.finding.tokens import Spelling, Token
from streamtext.jobs.scoreboard.labels import COUNTRIES
from streamtext.jobs.scoreboard.layout import other_side
from streamtext.jobs.scoreboard.sports import SIDES
from streamtext.recognition.lattice import OTHER_SCRIPT

MAX_NAME_DISTANCE = 1.7  # from the scores, as `distance` measures it
MAX_SPACE, MAX_SPACE_AT_INITIAL = 0.62, 0.48  # in heights, between the words of a name
MIN_WORD_HEIGHT = 0.6  # of its neighbour's; smaller writing is a seed or a country
MAX_INK_DIFFERENCE = 60  # grey levels
WORD = re.compile(r"\S+")
LETTER = rf"(?:[^\W\d_]|{OTHER_SCRIPT}|(?<=[A-Z])0(?!\d))"  # a final O is often read as 0
NAME = re.compile(rf"{LETTER}(?:{LETTER}|[ ./|'&,+-])*")


def names_in(sighting: Sighting, phrase: Phrase) -> Iterator[Token]:
    """Each stretch of words that are written alike, one close after another. A crest may read as a letter too."""
    for match in NAME.finditer(phrase.text):
        found = WORD.finditer(phrase.text, *match.span())
        words = [sighting.token_at(phrase.box_of(*word.span()), word[0]) for word in found]
        groups = [words[:1]]
        for last, word in pairwise(words):
            groups[-1].append(word) if continues(last, word) else groups.append([word])
        for group in groups:
            for end in (0, -1):
                while len(group) > 1 and is_ornament(group[end].word.text):
                    del group[end]
            text = " ".join(word.word.text for word in group)
            if len(re.findall(LETTER, text)) > 1 or text == OTHER_SCRIPT:
                longest = max(group, key=width_of)
                yield longest._replace(box=Box.around(word.box for word in group), word=Spelling(text, 1))


def continues(last: Token, word: Token) -> bool:
    """Whether two words belong to one name. A lone letter is an initial if it is close and in the same ink."""
    texts = last.word.text, word.word.text
    gap = (word.box.x0 - last.box.x1) / max(last.box.height, word.box.height)
    if {"v", "vs"}.intersection(texts) or re.fullmatch(r"[A-Z]{2,}vs?", texts[0]):  # between two sides
        return False
    if {"/", "|"}.intersection(texts):  # between the players of a pair
        return True
    if min(last.box.height, word.box.height) < MIN_WORD_HEIGHT * max(last.box.height, word.box.height):
        return False
    if any(len(text) == 1 and text.isalpha() for text in texts):
        is_same_ink = np.abs(np.subtract(last.colours, word.colours))[:3].max() < MAX_INK_DIFFERENCE
        return is_same_ink and gap < MAX_SPACE_AT_INITIAL
    return gap < MAX_SPACE


def is_ornament(word: str) -> bool:
    """A country's code, or what a flag or a marker reads as."""
    # Small capitals are often read as a mixture of cases.
    is_country = word.replace("l", "I").upper() in COUNTRIES and sum(map(str.isupper, word)) > 1
    return is_country or not any(map(str.isalpha, word))


def names_in_row(sighting: Sighting, cell: Box, unit: float) -> list[Token]:
    """Those that are large enough to name the side of a score in that `cell`. `unit` is the scores' height."""
    phrases = [each for each in sighting.phrases if is_level(each.box, cell) and each.box.height < 2 * unit]
    found = [name for phrase in phrases for name in names_in(sighting, phrase) if name.box.height > 0.5 * unit]
    return [name for name in found if is_clear(name.box, [cell]) and name.word.text != "AD"]


def names_beside(sighting: Sighting, first: Box, second: Box) -> tuple[Token, Token] | None:
    """For the two cells of a column. Names are long, near, and stand one above the other."""

    def merit(pair: tuple[Token, Token]) -> float:
        boxes = [name.box for name in pair]
        away = distance(first, Box.around(boxes)._replace(y0=first.y0, y1=first.y1))
        if away > MAX_NAME_DISTANCE or not is_in_column(*boxes):
            return 0
        return sum(1 if name.word.text in COUNTRIES else len(name.word.text) for name in pair) / (1 + away)

    upper, lower = (names_in_row(sighting, cell, max(first.height, second.height)) for cell in (first, second))
    best = max(product(upper, lower), key=merit, default=None)
    return best if best and merit(best) else None


def with_names(sighting: Sighting, choice: FieldChoice) -> FieldChoice:
    """With both sides' names, if it has either, and each of them whole."""
    tokens = with_both_names(sighting, choice).tokens
    names = {}
    for role in tokens.keys() & {"home_name", "away_name"}:
        taken = [token.box for other, token in tokens.items() if other != role]
        names[role] = whole_name(sighting, tokens[role], taken)
    return choice._replace(tokens=tokens | names)


def whole_name(sighting: Sighting, part: Token, taken: list[Box]) -> Token:
    """`part` may lack a word, or take in a crest as one. Its line decides the words, but frames a word less well."""
    lines = [phrase for phrase in sighting.phrases if is_level(phrase.box, part.box) and phrase.box.overlap(part.box)]
    names = [name for line in lines for name in names_in(sighting, line) if is_clear(name.box, taken)]
    name = max((name for name in names if not is_clear(name.box, [part.box])), key=width_of, default=part)
    return part if len(name.word.text.split()) == len(part.word.text.split()) else name


def width_of(token: Token) -> float:
    return token.box.width


def with_both_names(sighting: Sighting, choice: FieldChoice) -> FieldChoice:
    """Finds the names that were missed. A second one is of the first one's size, and as far from its own score."""
    tokens = choice.tokens
    named = [side for side in SIDES if {side, f"{side}_name"} <= tokens.keys()]
    if not named and tokens.keys() >= set(SIDES) and is_in_column(*(cells := [tokens[side].box for side in SIDES])):
        both = zip(("home_name", "away_name"), names_beside(sighting, *cells) or (), strict=False)
        return choice._replace(tokens=tokens | dict(both))
    if len(named) != 1:
        return choice
    model, other = tokens[f"{named[0]}_name"].box, other_side(named[0])
    score, taken = tokens[other].box, [token.box for token in tokens.values()]
    names = [name for name in names_in_row(sighting, score, score.height) if is_clear(name.box, taken)]
    names = [name for name in names if is_alike(name.box.height, model.height)]
    names = [name for name in names if distance(name.box, score) < MAX_NAME_DISTANCE]
    away = distance(model, tokens[named[0]].box)
    name = min(names, key=lambda name: abs(distance(name.box, score) - away), default=None)
    return choice._replace(tokens=tokens | {f"{other}_name": name}) if name else choice
