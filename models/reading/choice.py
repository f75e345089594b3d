"""Fits the conditional logit of recognition/fusion.py: one set of weights for each panel of readers."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize

from models.reading.strips import Strip
from streamtext.recognition.displays import shows_display
from streamtext.recognition.fusion import ballots
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.readers import PpocrReader, Reader
from streamtext.recognition.recognizer import is_latin
from streamtext.recognition.scripts import shares_of
from streamtext.settings import Settings

PANELS = [kinds for size in (1, 2, 3) for kinds in combinations(("ppocr", "quick", "wide"), size)]
PANELS += [("displays", *kinds) for kinds in PANELS]
REAL_WEIGHT = 8.0  # of a real word against a drawn one, whose language the lexicon knows too well
# A drawn word with O beside a digit weighs less, as it is far rarer in the world. Least if it has no zero to compare.
O_WITH_ZERO_WEIGHT, O_WITHOUT_ZERO_WEIGHT = 0.3, 0.03
O_BESIDE_DIGIT = re.compile(r"\dO|O\d")
RIDGE = 1.0


class Example(NamedTuple):
    strip: int
    features: NDArray[np.float64]
    right: list[bool]
    weight: float


@cache
def grammar_for(charset: str | None) -> Grammar:
    return Grammar(Settings(charset=charset))


def as_labelled(text: str, strip: Strip) -> str:
    """Real labels are careless about case and marks, but not about a meter's point."""
    if strip.charset:
        return text.replace(" ", "")
    if strip.is_real:
        return " ".join(re.sub(r"[^\w ]|_", "", text.casefold()).split())
    return re.sub(f"{OTHER_SCRIPT}[ {OTHER_SCRIPT}]*", OTHER_SCRIPT, text)


def parted(truth: str, drafts: list[str]) -> list[str]:
    """The part of `truth` that answers to each of the `drafts` of its words."""
    draft = " ".join(drafts)
    places = np.zeros(len(draft) + 1, int)
    for _, start, end, other_start, other_end in Levenshtein.opcodes(draft, truth):
        places[start:end] = np.linspace(other_start, other_end, end - start, endpoint=False)
    cuts = [places[end - 1] for end in accumulate(len(word) + 1 for word in drafts[:-1])]
    return [truth[start:end].strip() for start, end in pairwise([0, *cuts, len(truth)])]


def would_sit(panel: tuple[str, ...], strip: Strip, readers: dict[str, Reader]) -> bool:
    """Whether the recognizer might put this strip before that panel."""
    if "displays" in panel:
        return bool(strip.charset) and shows_display(readers["displays"].read(strip.picture))
    if panel == ("ppocr", "quick") and len(strip.text) % 3:  # rare, so a sample will do
        return False
    if "quick" in panel:
        return is_latin(readers["quick"].read(strip.picture))
    is_known = PpocrReader.knows(readers["wide"].read(strip.picture).best())
    if "ppocr" in panel and not is_known:
        return "wide" not in panel and len(strip.text) % 3 == 0  # alone, it must learn to doubt itself there
    return len(strip.text) % 2 == 0 or not is_latin(readers["quick"].read(strip.picture))


def weight_of(word: str, strip: Strip) -> float:
    if strip.is_real:
        return REAL_WEIGHT
    if not O_BESIDE_DIGIT.search(word):
        return 1
    return O_WITH_ZERO_WEIGHT if "0" in word else O_WITHOUT_ZERO_WEIGHT


def examples(panel: tuple[str, ...], strips: list[Strip], readers: dict[str, Reader]) -> Iterator[Example]:
    for number, strip in enumerate(strips):
        if would_sit(panel, strip, readers):
            grammar, before = grammar_for(strip.charset), shares_of(strip.before)
            heard = [Hypothesis(grammar.restrict(readers[k].read(strip.picture)), readers[k], before) for k in panel]
            words = list(ballots(heard, grammar))
            for word, truth in zip(words, parted(strip.text, [word.texts[0] for word in words]), strict=True):
                right = [as_labelled(text, strip) == as_labelled(truth, strip) for text in word.texts]
                yield Example(number, word.features, right, weight_of(truth, strip))


def fit(found: list[Example]) -> NDArray[np.float64]:
    """Maximises the probability of the right spellings, or of "none of these" where none is right."""
    features = np.vstack([np.vstack([word.features, 0 * word.features[0]]) for word in found])
    right = np.array([flag for word in found for flag in (*word.right, not any(word.right))])
    sizes, weights = np.array([len(word.right) + 1 for word in found]), np.array([word.weight for word in found])
    firsts, scale = np.cumsum(sizes) - sizes, np.maximum(features.std(0), 1)
    features /= scale

    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp((features @ w).clip(-50, 50))
        everything, wanted = np.add.reduceat(odds, firsts), np.add.reduceat(odds * right, firsts)
        slopes = odds * (np.repeat(weights / everything, sizes) - right * np.repeat(weights / wanted, sizes))
        return weights @ np.log(everything / wanted) + RIDGE * w @ w / 2, slopes @ features + RIDGE * w

    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x / scale
