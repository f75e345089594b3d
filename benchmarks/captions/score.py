"""Compares the cues that were captured from a clip with its labels."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from models.clips import RATE, Labels

MIN_LIKENESS = 0.5  # below which a cue is another text, and not a misreading
MAX_TIMING_ERROR_SECONDS = 2.5 / RATE  # two frames, whatever the rounding


class Caption(NamedTuple):
    text: str
    start: float
    end: float

    def __str__(self) -> str:
        return f"{self.text!r} from {self.start:.2f} to {self.end:.2f}"

    @property
    def characters(self) -> str:
        """A line break counts as a space."""
        return " ".join(self.text.split())

    def likeness(self, other: "Caption") -> float:
        return Levenshtein.normalized_similarity(self.characters, other.characters)

    def shared_seconds(self, other: "Caption") -> float:
        return min(self.end, other.end) - max(self.start, other.start)

    def is_timed_like(self, other: "Caption") -> bool:
        return max(abs(self.start - other.start), abs(self.end - other.end)) < MAX_TIMING_ERROR_SECONDS


def true_captions(labels: Labels) -> list[Caption]:
    return [
        Caption("\n".join(labels.texts[row] for row in cue["rows"]), cue["start"], cue["end"]) for cue in labels.cues
    ]


def matches(truths: list[Caption], captured: list[Caption]) -> Iterator[tuple[Caption, Caption]]:
    """One to one, among those that are shown together: the most alike first, and then the longest together."""
    pairs = [(true, said) for true in truths for said in captured if true.shared_seconds(said) > 0]
    pairs = [(true, said) for true, said in pairs if true.likeness(said) >= MIN_LIKENESS]
    while pairs:
        yield (best := max(pairs, key=lambda pair: (Caption.likeness(*pair), Caption.shared_seconds(*pair))))
        pairs = [(true, said) for true, said in pairs if true is not best[0] and said is not best[1]]


class Score:
    """`counts` add up over clips. Every character of a lost or an extra cue is an error."""

    def __init__(self, truths: list[Caption], captured: list[Caption]) -> None:
        self.counts = Counter(cues=len(truths), characters=sum(len(true.characters) for true in truths))
        self.faults: list[str] = []
        lost, extra = list(truths), list(captured)
        for true, said in matches(truths, captured):
            lost.remove(true)
            extra.remove(said)
            self._compare(true, said)
        for kind, captions in ("lost", lost), ("extra", extra):
            self.counts[kind] = len(captions)
            self.counts["errors"] += sum(len(caption.characters) for caption in captions)
            self.faults += [f"{kind}: {caption}" for caption in captions]

    def _compare(self, true: Caption, said: Caption) -> None:
        errors, is_on_time = Levenshtein.distance(true.characters, said.characters), true.is_timed_like(said)
        self.counts.update(errors=errors, exact=int(not errors), on_time=int(is_on_time))
        if errors or not is_on_time:
            self.faults.append(f"{'misread' if errors else 'mistimed'}: {true} as {said}")


def summary(counts: Counter[str]) -> dict[str, object]:
    return {
        "cues": counts["cues"],
        "exact": counts["exact"],
        "on time": counts["on_time"],
        "lost": counts["lost"],
        "extra": counts["extra"],
        "character error rate": f"{counts['errors'] / counts['characters']:.3f}" if counts["characters"] else "",
        "CPU seconds": f"{counts['milliseconds'] / 1000:.1f}",
    }
