"""What a line is allowed to say: `--language`, `--charset`, `--pattern` and `--words`."""

import logging
from bisect import bisect_left
from functools import cache, partial

from streamtext.errors import UsageError
from streamtext.recognition.beam import spellings
from streamtext.recognition.languages import Languages
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT, Lattice
from streamtext.recognition.scripts import RIGHT_TO_LEFT, TWINS, reordered, scripts_in
from streamtext.settings import Settings

LOOK_ALIKES = ("0Oo", "1Il|", "5Ss", "2Zz", "8B", ".,", "-_—")
FORCED = 5.0  # a text this much less likely than the best, in logs, is the grammar's and not the picture's
PATIENCE = 0.05  # seconds; a pattern that backtracks for longer has all but surely failed

logger = logging.getLogger(__name__)


class Labels:
    """The lines that `--words` allows: its labels, in any case, with a space between each two."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self._spellings = {" ".join(label.casefold().split()): label for label in labels}
        self._sorted = sorted(self._spellings)

    def as_listed(self, text: str, *, partial: bool = False) -> str | None:
        """`text` as the user wrote its labels, or None if it is not allowed. A `partial` one need only begin so."""
        words = text.casefold().split(" ")
        spelled: dict[int, list[str]] = {0: []}  # by the number of words that the labels cover
        for end in range(1, len(words) + 1):
            for start in list(spelled):
                if label := self._spellings.get(" ".join(words[start:end])):
                    spelled.setdefault(end, [*spelled[start], label])
        if partial and any(self._begins_a_label(" ".join(words[start:])) for start in spelled):
            return text
        return " ".join(spelled[len(words)]) if len(words) in spelled else None

    def _begins_a_label(self, text: str) -> bool:
        at = bisect_left(self._sorted, text)
        return at < len(self._sorted) and self._sorted[at].startswith(text)


class Grammar:
    def __init__(self, settings: Settings) -> None:
        self.languages = Languages(settings.language) if settings.language else None
        self._charset = settings.charset and frozenset({*settings.charset, " ", BLANK, OTHER_SCRIPT})
        self._labels = Labels(settings.words) if settings.words else None
        self._pattern, self._warned = None, False
        self._stand_in = cache(self._find_stand_in)
        self.scripts = scripts_in((settings.charset or "") + "".join(set("".join(settings.words or ()))))
        """Those that the user has named, in one way or another."""
        self.scripts |= self.languages.scripts if self.languages else set()
        if settings.pattern:
            import regex  # unlike `re`, it can tell whether a text may still grow into a match

            try:
                self._pattern = regex.compile(settings.pattern)
            except regex.error as error:
                raise UsageError(f"the pattern {settings.pattern!r} is not a regular expression: {error}") from None

    @property
    def is_open(self) -> bool:
        """Whether a line may say anything, so that ordinary words are the likeliest."""
        return not (self._charset or self.binds_lines)

    @property
    def binds_lines(self) -> bool:
        """Whether a word cannot be judged apart from the rest of its line."""
        return bool(self._pattern or self._labels)

    def restrict(self, lattice: Lattice) -> Lattice:
        """With only the characters allowed. The probability of the others goes to an allowed look-alike, or is lost."""
        if not (self._charset or self.languages):
            return lattice
        return lattice.renamed([self._stand_in(character) for character in lattice.characters])

    def can_write(self, text: str) -> bool:
        """Whether all its characters are allowed."""
        return all(self._stand_in(character) == character for character in text)

    def as_listed(self, text: str) -> str:
        """`text` with labels spelled as the user wrote them."""
        return (self._labels and self._labels.as_listed(text)) or text

    def texts(self, lattice: Lattice) -> list[str]:
        """The likeliest of its texts that are allowed, as they stand on the page. There may be none."""
        best = lattice.best()
        try:
            if OTHER_SCRIPT in best or self._allows(best):
                return [best]
            # A line that runs leftwards grows from its end, so it can be judged only when it is whole.
            may_grow = bool if RIGHT_TO_LEFT.search(best) else partial(self._allows, partial=True)
            found = [text for text in spellings(lattice, may_grow) if self._allows(text)]
        except TimeoutError:
            if not self._warned:
                logger.warning("the pattern backtracks too long on some lines, which count as not matching")
            self._warned = True
            return []
        least, *likelihoods = lattice.log_likelihoods([best, *found])
        return [text for text, likelihood in zip(found, likelihoods, strict=True) if likelihood > least - FORCED]

    def _allows(self, text: str, *, partial: bool = False) -> bool:
        text = reordered(text)
        if self._labels and self._labels.as_listed(text, partial=partial) is None:
            return False
        return not self._pattern or bool(self._pattern.fullmatch(text, partial=partial, timeout=PATIENCE))

    def _find_stand_in(self, character: str) -> str | None:
        if self.languages:
            character = self.languages.stand_in(character)
        if not self._charset:
            return character
        twins = [forms.get(character, character) for forms in TWINS.values()]
        alike = next((group for group in LOOK_ALIKES if twins[0] in group), "")
        return next((c for c in (character, character.swapcase(), *twins, *alike) if c in self._charset), None)
