"""What a field's strokes may say, and with what probability."""

import math
import re
from fnmatch import fnmatchcase
from statistics import fmean

from streamtext.geometry import Image, resized
from streamtext.jobs.scoreboard.debouncer import Debouncer
from streamtext.jobs.scoreboard.ink import Ink
from streamtext.jobs.scoreboard.labels import INNING, PERIOD, as_period, numbers_in_text
from streamtext.jobs.scoreboard.rules import ClockRules, NumberRules, Rules, digits_of, has_hundredths
from streamtext.jobs.scoreboard.segments import mended
from streamtext.recognition.displays import DisplayReader, shows_display
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.lattice import BLANK, EVEN, Lattice
from streamtext.recognition.readers import BuiltinReader, Reader, WideReader
from streamtext.recognition.recognizer import Recognizer
from streamtext.settings import Settings

SIGNS = ":.- "
NUMERALS = Grammar(Settings(charset="0123456789" + SIGNS))
STRETCH = 1.35  # gives the reader enough columns for a 1 and a colon side by side
SECOND_STRETCH, LAST_STRETCH = 1.8, 1.5  # at one width, all readers lose the same narrow 1
SURE = 0.85
ILLEGIBLE_SAY = 0.7
MIN_TEXT_CONFIDENCE = 0.85  # no rule of the game would expose a misread name
DOUBT = 3.0  # in log likelihood: how much better another text must fit to unseat the value
# Where digits can be spelled in several ways, what is left of a spelling's probability if no sign was seen, or another.
SIGNS_UNSEEN, SIGNS_OTHERWISE = 0.55, 0.3


class Rendition:
    """One rendition of a field, read as digits. Signs are judged apart, being too small to be sure of."""

    def __init__(self, lattice: Lattice, debouncer: Debouncer, now: float) -> None:
        lattice, rules = NUMERALS.restrict(lattice), debouncer.rules
        self._rules, self.marked = rules, rules.meant(lattice.best().replace(" ", ""), debouncer.recent, now)
        self._lattice = lattice.renamed([BLANK if c in SIGNS else c for c in lattice.characters])
        self.texts = rules.spellings(digits_of(self.marked), self.marked)

    @property
    def saw_signs(self) -> bool:
        """Whether what it saw is a value as it stands."""
        return self.marked in self.texts

    def of_digits(self, texts: list[str]) -> list[float]:
        return [*map(math.exp, self._lattice.log_likelihoods([*map(digits_of, texts)]))]

    def of_signs(self, text: str) -> float:
        seen = written_as(self.marked, digits := digits_of(text))
        if text == seen or len(self._rules.spellings(digits, seen)) < 2:
            return 1.0
        return SIGNS_OTHERWISE if self.saw_signs and seen != digits else SIGNS_UNSEEN


def probabilities(texts: list[str], renditions: list[Rendition]) -> dict[str, float]:
    """A rendition in which no text is legible has less say than one that saw another text.

    One in which the signs have run into the digits has a say on the digits alone, and one that saw other digits has
    little say on the signs.
    """
    chances = {rendition: rendition.of_digits(texts) for rendition in renditions}
    says = [ILLEGIBLE_SAY + max(row, default=0) for row in chances.values()]
    sighted = [rendition for rendition in renditions if rendition.saw_signs] or renditions
    return {
        text: fmean([row[at] for row in chances.values()], says)
        * fmean([each.of_signs(text) for each in sighted], [0.1 + chances[each][at] for each in sighted])
        for at, text in enumerate(texts)
    }


def widened(strip: Image, stretch: float = STRETCH) -> Image:
    return resized(strip, stretch * strip.shape[1], strip.shape[0])


def written_as(marked: str, digits: str) -> str:
    """`digits` with the signs of `marked`, in the same places from the end."""
    spare = list(digits)
    tail = [c if not c.isdecimal() else spare.pop() if spare else "" for c in reversed(marked)]
    return "".join([*spare, *reversed(tail)])


def read_digits(reader: Reader, ink: Ink, debouncer: Debouncer, now: float) -> dict[str, float]:
    """One rendition does for a clear picture of what was expected. Any news is read in a second too.

    A reader makes the same mistake on frame after frame of the same picture, so waiting alone would not expose it.
    In doubt the wide reader adds a voice, and so does the reader of displays, which as one of four cannot overrule.
    """
    lattice, rules = reader.read(widened(ink.clean)), debouncer.rules
    seen = lattice.best()
    if isinstance(rules, NumberRules) and (PERIOD.fullmatch(period := as_period(seen)) or INNING.fullmatch(period)):
        return {digits_of(period): SURE}
    for word in rules.words:
        if seen.upper() in (word, word[0]) and lattice.log_likelihood(seen) > math.log(EVEN):
            return {word: SURE}
    first = Rendition(lattice, debouncer, now)
    expected = [text for text in first.texts if not debouncer.step_to(text, now).wait]
    for text, chance in probabilities(expected, [first]).items():
        if chance > SURE:
            return {text: chance}
    renditions = [first, Rendition(reader.read(widened(ink.plain, SECOND_STRETCH)), debouncer, now)]
    odds = odds_from(renditions, debouncer, now)
    if any(chance > SURE and not has_hundredths(text) for text, chance in odds.items()):
        return odds
    lattices = [(WideReader() if reader.kind == "quick" else reader).read(widened(ink.coloured, LAST_STRETCH))]
    lattices += filter(shows_display, [DisplayReader().read(widened(ink.clean, LAST_STRETCH))])
    renditions += [Rendition(lattice, debouncer, now) for lattice in lattices]
    odds = odds_from(renditions, debouncer, now)
    return odds if max(odds.values(), default=0) > SURE else with_dead_segment(ink, renditions, rules) or odds


def odds_from(renditions: list[Rendition], debouncer: Debouncer, now: float) -> dict[str, float]:
    """A colon with one faint dot is a point, so a clock has hundredths only if all say so, or it just had."""
    texts = [text for rendition in renditions for text in rendition.texts]
    is_plain = all(has_hundredths(rendition.marked) for rendition in renditions)
    just_had = any(has_hundredths(old.text) for old in debouncer.recent)
    if isinstance(debouncer.rules, ClockRules) and not (is_plain or just_had):
        texts = [text for text in texts if not has_hundredths(text)]
    return probabilities([*dict.fromkeys(texts + debouncer.expectations(now))], renditions)


def with_dead_segment(ink: Ink, renditions: list[Rendition], rules: Rules) -> dict[str, float]:
    """For doubt about one glyph alone, on a display whose other digits the reader and the segments agree on."""
    if not (found := mended(ink.mask)):
        return {}
    digits, choices = found
    seen = next((each.marked for each in renditions if fnmatchcase(digits_of(each.marked), digits)), None)
    if seen is None:
        return {}
    wholes = [digits.replace("?", choice) for choice in choices]
    texts = [text for whole in wholes for text in rules.spellings(whole, written_as(seen, whole))]
    return {text: SURE / len(texts) for text in texts}


def read_part(reader: Reader, ink: Ink, part: tuple[int, int], rules: Rules) -> dict[str, float]:
    """One of the numbers in a line such as "87-1" or "BOT 2". Two of three renditions must agree on its digits.

    A small point is more often lost than imagined, so one that any of them saw counts.
    """
    (place, count), votes = part, list[str]()
    wide = WideReader() if reader.kind == "quick" else reader
    for voter, crop in (
        (reader, widened(ink.clean)),
        (wide, ink.coloured),
        (reader, widened(ink.plain, SECOND_STRETCH)),
    ):
        numbers = numbers_in_text(voter.read(crop).best())
        if len(numbers) == count and (text := numbers[place - 1]) in rules.spellings(digits_of(text), text):
            votes.append(text)
            if len(alike := [vote for vote in votes if digits_of(vote) == digits_of(text)]) == 2:
                return {max(alike, key=len): SURE}
    return {}


def read_text(recognizer: Recognizer, ink: Ink, value: str | None, *, is_period: bool) -> dict[str, float]:
    """The value stands for as long as the strokes could well be showing it."""
    view = recognizer.read_crop(ink.plain, ink.box.quad)
    if value and (seen := view.hypothesis) and seen.support(value) > seen.support(seen.text) - DOUBT:
        return {value: 1.0}
    reading = recognizer.refine(view).reading
    if not reading.text:
        return {}
    if is_period and PERIOD.fullmatch(period := as_period(reading.text)):
        return {period: SURE}
    is_sure = reading.confidence > MIN_TEXT_CONFIDENCE or readers_agree(reading.text, ink)
    return {reading.text: SURE} if is_sure else {}


def readers_agree(text: str, ink: Ink) -> bool:
    """The lexicon doubts abbreviations and rare names, so two readers can vouch for one.

    Neither tells I from l, or O from 0.
    """
    lattices = BuiltinReader().read(ink.plain), WideReader().read(ink.coloured)
    is_ambiguous = re.search(r"^l|[A-Z]0\b|\b0[A-Z]", text)
    return not is_ambiguous and all(each.unspaced.best() == text.replace(" ", "") for each in lattices)
