"""Language identification of a text, by py3langid's model of byte n-grams."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from streamtext.recognition.languages import ALPHABETS, WHOLE_SCRIPTS, Languages


@cache
def identifier() -> Any:
    """The model. It takes over half a second to load."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def languages_in(script: str) -> list[str]:
    """The ISO 639-1 codes of the known languages that are written in `script`."""
    return [code for code in ALPHABETS | WHOLE_SCRIPTS if script in Languages([code]).scripts]


def language_probabilities(words: Iterable[str], candidates: Iterable[str]) -> dict[str, float]:
    """For each of the candidate languages, the probability that `words` are in it rather than in another of them."""
    # The spaces give it the start of the first word and the end of the last, which are much of a short text.
    ranked = dict(identifier().rank(f" {' '.join(words).lower()} "))
    scores = {code: ranked.get(code, 0.0) for code in candidates}
    total = sum(scores.values()) or 1.0
    return {code: score / total for code, score in scores.items()}
