"""Which language each stretch of an utterance is in, so that it gets a voice that can say it."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import NamedTuple

import regex

from streamtext.jobs.speech.utterance import Utterance
from streamtext.recognition import scripts
from streamtext.recognition.language_id import identifier, language_probabilities, languages_in

OWN = "en"  # of advice and replies
USUAL = {
    scripts.LATIN: OWN, scripts.CYRILLIC: "ru", scripts.GREEK: "el", scripts.HAN: "zh", scripts.KANA: "ja",
    scripts.HANGUL: "ko", scripts.ARABIC: "ar", scripts.HEBREW: "he", scripts.DEVANAGARI: "hi", scripts.THAI: "th",
}  # fmt: skip
# The odds by which a language must beat the one expected: a few words say little, and names mislead.
MIN_ODDS_IF_NAMED, MIN_ODDS_IF_GUESSED = 20, 50
WORD = regex.compile(r"(\P{L}*)(\p{Latin}[\p{Latin}\p{M}]*|[^\P{L}\p{Latin}][^\p{Latin}\s]*)(\P{L}*)")


class Passage(NamedTuple):
    text: str
    language: str
    """ISO 639-1."""


class Linguist:
    """It chooses among the `allowed` languages if any is written in a text's script."""

    def __init__(self, allowed: Iterable[str] | None = None) -> None:
        self._allowed = tuple(allowed or ())
        loader = ThreadPoolExecutor(1, "streamtext-languages")  # it takes half a second, in which the camera can start
        self._loading = loader.submit(identifier)
        loader.shutdown(wait=False)

    def passages(self, utterance: Utterance) -> list[Passage]:
        """Numbers and marks go with the word before them."""
        written = utterance.sign.text if utterance.sign else ""
        quoted = {word for _, word, _ in WORD.findall(written)}
        language_in = cache(lambda script: self._language_of(written or utterance.text, script))

        def language_of(piece: tuple[str, str, str]) -> str:
            script = scripts.script_of(word := piece[1])
            is_own = script == scripts.LATIN and word not in quoted and not (written and len(word) == 1)
            return OWN if is_own else language_in(script)

        runs = groupby(WORD.findall(utterance.text), language_of)
        passages = [Passage("".join(map("".join, pieces)), language) for language, pieces in runs]
        return passages or [Passage(utterance.text, self._allowed[0] if self._allowed else OWN)]

    def _language_of(self, text: str, script: str) -> str:
        if script == scripts.HAN and scripts.KANA in scripts.scripts_in(text):
            script = scripts.KANA
        allowed = [code for code in self._allowed if code in languages_in(script)]
        expected = allowed[0] if allowed else USUAL.get(script, OWN)
        words = (word for _, word, _ in WORD.findall(text) if scripts.script_of(word) == script)
        self._loading.result()
        chances = language_probabilities(words, [expected, *(allowed or languages_in(script))])
        chances[expected] *= MIN_ODDS_IF_NAMED if allowed else MIN_ODDS_IF_GUESSED
        return max(chances, key=chances.__getitem__)
