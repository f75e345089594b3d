"""Settles doubtful readings by the rest of the film: by its alphabet, its font, and its spelling of the same words."""

import math
import re
from collections import Counter
from dataclasses import replace

from streamtext.jobs.subtitles.font import Font
from streamtext.jobs.subtitles.row import Row
from streamtext.recognition.language_id import language_probabilities, languages_in
from streamtext.recognition.scripts import LATIN, TWINS, script_of
from streamtext.recognition.text_probability import LIKELY

UNIT = re.compile(r"(?=([\u0e00-\u0e7f]{4}|[\u3040-\u9fff]{2}))|([^\W\d_\u0e00-\u0e7f\u3040-\u9fff]{3,})")
"""Words, and runs of characters in the scripts that have no spaces."""
PSEUDOCOUNT = 0.25  # times that a spelling is taken to have been seen, before it has been
MOST_UNITS = 50_000
MAIN_SCRIPT = 0.9  # share of the letters
EXEMPLARY = 0.8  # confidence from which a row shows what its letters look like
HOPELESS, RELUCTANCE = -8.0, 0.5  # nats: the least log ratio of a rival that is heard, and what a glyph must outweigh
ARABIC_ONLY, PERSIAN_ONLY, OUTWEIGHS = "يكةىإ", "یکپچژگ", 2
TO_ARABIC, TO_PERSIAN = str.maketrans("یک", "يك"), str.maketrans("يىك", "ییک")
WITH_IL = "fr", "it", "ca"  # the languages that have "Il" or "l'"
TELLING_WORDS = 30  # the commonest of a film, which tell its language


class Vocabulary:
    def __init__(self) -> None:
        self._units: Counter[str] = Counter()
        self._letters: Counter[str] = Counter()
        self._scripts: Counter[str] = Counter()
        self._font = Font()

    def learn(self, row: Row) -> bool:
        """Whether its lettering has taught something of the font."""
        if not (row.switched and row.text):
            return False
        self._units.update(dict.fromkeys(units_of(row.text), row.confidence))
        self._letters.update(dict.fromkeys(row.text, row.confidence))
        self._scripts.update(filter(None, map(script_of, row.text * (row.confidence > LIKELY))))
        if len(self._units) > MOST_UNITS:
            self._units = Counter(dict(self._units.most_common(MOST_UNITS // 2)))
        return bool(row.lettering and row.confidence > EXEMPLARY and self._font.learn(row.lettering))

    def respelt(self, row: Row) -> Row:
        """With the likeliest of its readings, given the rest of the film."""
        if not row.text:
            return row
        odds = {
            text: min(log_ratio, 0) + self._by_words(row, text) + self._by_font(row, text)
            for text, log_ratio in row.rivals
            if log_ratio > HOPELESS
        }
        best = max([row.text, *odds], key=lambda text: odds.get(text, 0))
        best = self._in_main_orthography(self._in_main_script(best))
        if (with_l := with_l_for_i(best)) != best and self._has_il(with_l):
            best = with_l
        return row if best == row.text else replace(row, text=best, rivals=())

    def _by_words(self, row: Row, rival: str) -> float:
        """The log odds for a `rival` reading, from how often the film has the words in which the two differ."""
        own, theirs = units_of(row.text or ""), units_of(rival)
        if not ((gained := theirs - own) and (lost := own - theirs)):
            return 0
        # The row itself is among the counts, and the overlapping runs of one name are one piece of evidence.
        against = max(max(self._units[unit] for unit in lost) - row.confidence * row.switched, 0)
        return math.log((max(self._units[unit] for unit in gained) + PSEUDOCOUNT) / (against + PSEUDOCOUNT))

    def _by_font(self, row: Row, rival: str) -> float:
        """The same if they differ in one letter, from how it looks."""
        line, letters = row.lettering, rival.replace(" ", "")
        if not line or len(letters) != len(line.letters):
            return 0
        places = [at for at, letter in enumerate(letters) if letter != line.letters[at]]
        return max(self._font.log_ratio(line, places[0], letters[places[0]]) - RELUCTANCE, 0) if len(places) == 1 else 0

    def _has_il(self, text: str) -> bool:
        """Whether the row or the film is in a language with "Il". In others, "II" before a word is the numeral."""
        in_film = [word for word, _ in self._units.most_common(TELLING_WORDS) if script_of(word) == LATIN]
        in_row = [word for word in text.split() if word != "Il"]
        guesses = (language_probabilities(words, languages_in(LATIN)) for words in (in_row, in_film) if words)
        return sum(chances[code] for chances in guesses for code in WITH_IL) > 0.5

    def _in_main_script(self, text: str) -> str:
        """A short line may be made of homoglyphs alone, like the Russian for no."""
        for script, count in self._scripts.most_common(1):
            others = [letter for letter in text if script_of(letter) not in ("", script)]
            if count > MAIN_SCRIPT * self._scripts.total() and all(c in TWINS.get(script, ()) for c in others):
                return text.translate({ord(letter): TWINS[script][letter] for letter in others})
        return text

    def _in_main_orthography(self, text: str) -> str:
        """Arabic and Persian each have their own yeh and kaf, which mostly look the same."""
        arabic, persian = (sum(self._letters[letter] for letter in own) for own in (ARABIC_ONLY, PERSIAN_ONLY))
        if arabic > OUTWEIGHS * persian:
            return re.sub(r"ی\b", "ى", text).translate(TO_ARABIC)
        return text.translate(TO_PERSIAN) if persian > OUTWEIGHS * arabic else text


def with_l_for_i(text: str) -> str:
    """Many fonts draw I and l alike, and a lexicon has "II" and "I" as well as the French and Italian "Il" and "l'"."""
    text = re.sub(r"(^|^- ?|[.!?] )(?:II|ll)(?=s? [a-zà-ÿ])", r"\1Il", text)
    return re.sub(r"(?<=[a-zà-ÿ,] )I(?=['’][aeiouhyà-ÿ])", "l", text)


def units_of(text: str) -> set[str]:
    return {run or word for run, word in UNIT.findall(text.lower())}
