"""Calls back characters that the classifier dropped (thesis 4.3), and links characters into lines (4.4)."""

import numpy as np

from streamtext.detection.papers.grouping import Flags, Indices, Pairs, chains, level, neighbours
from streamtext.detection.papers.lines import Lines
from streamtext.detection.papers.mser.features import Description

COLOUR_DISTANCE = 30  # (4.3.4) and (4.4.4)
STROKE_RATIO = 2  # (4.3.5) and (4.4.5)
WIDE = 2  # width over height, from which a region may be several characters that touch
MOST_WIDE = 48


def few_holes(regions: Description) -> Flags:
    """4.1: a character has at most two. A region with more can only come back as a line."""
    return regions.holes <= 2


def alike(regions: Description, pairs: Pairs) -> Pairs:
    """Those that agree in colour and stroke width, as retrieval and grouping both ask."""
    colours = np.linalg.norm(pairs.differences(regions.colours), axis=1)
    return pairs.where((colours < COLOUR_DISTANCE) & (pairs.ratios(regions.characters.strokes) < STROKE_RATIO))


def with_single_characters(regions: Description, kept: Flags) -> Flags:
    """4.3.1: the `kept` regions, and all that a chain of close, level and like ones leads to from them."""
    characters, boxes = regions.characters, regions.characters.boxes
    pairs = alike(regions, level(characters, neighbours(characters)))
    distances = np.linalg.norm(pairs.differences((boxes[:, :2] + boxes[:, 2:]) / 2), axis=1)
    close = distances < 2 * pairs.smaller(np.maximum(characters.widths, characters.heights))  # (4.3.1)
    groups = chains(len(kept), pairs.where(close & pairs.smaller(few_holes(regions))))
    return np.isin(groups, groups[kept])


def counterpart_lines(regions: Description, kept: Flags) -> Indices:
    """4.3.2: the dropped regions whose texture is worth a look, which are the wide ones of the highest contrast."""
    characters = regions.characters
    wide = np.flatnonzero(~kept & (characters.widths >= WIDE * characters.heights))
    return wide[np.argsort(-abs(characters.contrasts[wide]))[:MOST_WIDE]]


def grouped(regions: Description) -> Lines:
    """4.4: chains of the pairs that meet the five rules, of which `neighbours` applies (4.4.2) and (4.4.3)."""
    characters = regions.characters
    pairs = alike(regions, level(characters, neighbours(characters)))
    close = pairs.gaps(characters.boxes) < 1.5 * pairs.larger(characters.widths)  # (4.4.1)
    return Lines.chained(characters, pairs.where(close)).without_strays()
