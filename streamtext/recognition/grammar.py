"""What a line is allowed to say: `--charset`, `--pattern` and `--words`."""

from functools import lru_cache, partial

from streamtext.errors import UsageError
from streamtext.recognition.beam import spellings
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT, Lattice
from streamtext.settings import Settings

LOOK_ALIKES = ("0Oo", "1Il|", "5Ss", "2Zz", "8B", ".,", "-_")
FORCED = 5.0  # a text this much less likely than the best, in logs, is the grammar's and not the picture's


class Grammar:
    def __init__(self, settings: Settings) -> None:
        self._charset = settings.charset and frozenset({*settings.charset, " ", BLANK, OTHER_SCRIPT})
        self._labels = {label.casefold(): label for label in settings.words or ()}
        self._patterns = []
        if settings.pattern or self._labels:
            import regex  # unlike `re`, it can tell whether a text may still grow into a match

            label = "(?:" + "|".join(map(regex.escape, self._labels)) + ")"
            sources = [settings.pattern, self._labels and f"(?fi){label}(?: {label})*"]
            try:
                self._patterns = [regex.compile(source) for source in sources if source]
            except regex.error as error:
                raise UsageError(f"the pattern {settings.pattern!r} is not a regular expression: {error}") from None

    @property
    def is_open(self) -> bool:
        """Whether a line may say anything, so that ordinary words are the likeliest."""
        return not (self._charset or self._patterns)

    def restrict(self, lattice: Lattice) -> Lattice:
        """Without the characters outside the charset, whose probability goes to an allowed look-alike, or is lost."""
        if not (allowed := self._charset):
            return lattice
        return lattice.renamed([stand_in(character, allowed) for character in lattice.characters])

    def allows(self, text: str, *, partial: bool = False) -> bool:
        return all(pattern.fullmatch(text, partial=partial) for pattern in self._patterns)

    def as_listed(self, text: str) -> str:
        """`text` with labels spelled as the user wrote them."""
        return self._labels.get(text.casefold()) or " ".join(self._labels.get(w.casefold(), w) for w in text.split(" "))

    def decode(self, lattice: Lattice) -> str:
        """The likeliest text that is allowed; empty if there is none."""
        best = lattice.best()
        if OTHER_SCRIPT in best or self.allows(best):
            return best
        found = spellings(lattice, may_grow=partial(self.allows, partial=True))
        text = next((text for _, text, _ in found if self.allows(text)), "")
        return text if lattice.log_likelihood(text) > lattice.log_likelihood(best) - FORCED else ""


@lru_cache(4096)
def stand_in(character: str, allowed: frozenset[str]) -> str | None:
    twins = next((group for group in LOOK_ALIKES if character in group), "")
    return next((c for c in (character, character.swapcase(), *twins) if c in allowed), None)
