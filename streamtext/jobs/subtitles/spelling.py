"""Settles doubtful readings by the rest of the film: by its alphabet, and by how it spells the same words elsewhere."""

import math
import re
from collections import Counter
from dataclasses import replace

from streamtext.jobs.subtitles.row import Row
from streamtext.recognition.evidence import UNSURE
from streamtext.recognition.scripts import TWINS, script_of

UNIT = re.compile(r"(?=([\u0e00-\u0e7f]{4}|[\u3040-\u9fff]{2}))|([^\W\d_\u0e00-\u0e7f\u3040-\u9fff]{3,})")
"""Words, and runs of characters in the scripts that have no spaces."""
PSEUDOCOUNT = 0.25  # times that a spelling is taken to have been seen, before it has been
MOST_UNITS = 50_000
MAIN_SCRIPT = 0.9  # share of the letters


class Vocabulary:
    def __init__(self) -> None:
        self._units: Counter[str] = Counter()
        self._scripts: Counter[str] = Counter()

    def learn(self, row: Row) -> None:
        if row.switched and row.text:
            self._units.update(dict.fromkeys(units_of(row.text), row.confidence))
            self._scripts.update(filter(None, map(script_of, row.text * (row.confidence > UNSURE))))
        if len(self._units) > MOST_UNITS:
            self._units = Counter(dict(self._units.most_common(MOST_UNITS // 2)))

    def respelt(self, row: Row) -> Row:
        """With the likeliest of its readings, the film's counts being the prior."""
        if not row.text:
            return row
        own, best, most = units_of(row.text), row.text, 0.0
        for text, log_ratio in row.rivals:
            theirs = units_of(text)
            if (gained := theirs - own) and (lost := own - theirs):
                # The row itself is among the counts, and the overlapping runs of one name are one piece of evidence.
                against = max(max(self._units[unit] for unit in lost) - row.confidence * row.switched, 0)
                favour = max(self._units[unit] for unit in gained)
                odds = min(log_ratio, 0) + math.log((favour + PSEUDOCOUNT) / (against + PSEUDOCOUNT))
                best, most = (text, odds) if odds > most else (best, most)
        best = self._in_main_script(best)
        return row if best == row.text else replace(row, text=best, rivals=())

    def _in_main_script(self, text: str) -> str:
        """A short line may be made of homoglyphs alone, like the Russian for no."""
        for script, count in self._scripts.most_common(1):
            others = [letter for letter in text if script_of(letter) not in ("", script)]
            if count > MAIN_SCRIPT * self._scripts.total() and all(c in TWINS.get(script, ()) for c in others):
                return text.translate({ord(letter): TWINS[script][letter] for letter in others})
        return text


def units_of(text: str) -> set[str]:
    return {run or word for run, word in UNIT.findall(text.lower())}
