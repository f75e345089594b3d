"""What a line says, from the best few views of it."""

from dataclasses import replace
from functools import cached_property

import cv2

from streamtext.geometry import Image, grey, resized
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.fusion import Hypothesis, Reading, preference
from streamtext.recognition.view import View

KEPT = 4
CLEARLY_BETTER = 1.35
UNSURE, SETTLED = 0.6, 0.9  # confidence


def sharpness(strip: Image) -> float:
    """Edge energy at the size the readers see: lower for a blurred, faint or distant view."""
    plane = resized(grey(strip), min(strip.shape[1] * 32 / len(strip), 2000), 32)
    return cv2.norm(cv2.Laplacian(cv2.blur(plane, (2, 2)), cv2.CV_16S)) / plane.size**0.5 + 1e-3


class Evidence:
    """Never changes once made, so a worker thread may use it while the tracker moves on."""

    def __init__(
        self,
        cascade: Cascade,
        views: tuple[tuple[float, View], ...],
        reviews: tuple[tuple[float, Hypothesis], ...] = (),
        looks: int = 1,
    ) -> None:
        self._cascade = cascade
        self._views = tuple(sorted({id(pair[1]): pair for pair in views}.values(), key=lambda pair: -pair[0])[:KEPT])
        self._reviews = reviews
        self.looks = looks
        self.quality, self.best_view = self._views[0]

    @classmethod
    def of(cls, cascade: Cascade, view: View) -> "Evidence":
        return cls(cascade, ((sharpness(view.strip), view),))

    def joined(self, other: "Evidence") -> "Evidence":
        mine, theirs = (evidence.reading.text or "" for evidence in (self, other))
        cut_short = other.looks and len(mine) < len(theirs) and mine in theirs
        if cut_short and other.reading.confidence > max(self.reading.confidence, UNSURE):
            return Evidence(self._cascade, other._views, other._reviews, self.looks + other.looks)
        views, reviews = self._views + other._views, self._reviews + other._reviews
        return Evidence(self._cascade, views, reviews[-KEPT:], self.looks + other.looks)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        # Cubed, so that one good view outweighs several poor ones.
        weighed = [(quality, view.hypothesis) for quality, view in self._views if view.hypothesis] + list(self._reviews)
        return [replace(hypothesis, weight=(quality / self.quality) ** 3) for quality, hypothesis in weighed]

    @cached_property
    def reading(self) -> Reading:
        return self._cascade.conclude(self.hypotheses, self.best_view.quad.height)

    @property
    def foreign(self) -> bool:
        return bool(self.best_view.hypothesis and self.best_view.hypothesis.foreign)

    @property
    def wants_second_pass(self) -> bool:
        return self._cascade.wants_second_pass(self.reading) and self._next_to_review is not None

    @cached_property
    def _next_to_review(self) -> tuple[float, View] | None:
        """The best view, if none as good was reviewed; or, while the answer stays unsure, the best one not yet."""
        reviewed = [quality for quality, _ in self._reviews]
        if self.quality > CLEARLY_BETTER * max(reviewed, default=0):
            return self._views[0]
        if self.reading.text and self.reading.confidence < SETTLED and len(reviewed) < min(self.looks // 2, 3):
            return next((pair for pair in self._views if pair[0] not in reviewed), None)
        return None

    def second_pass(self) -> "Evidence":
        """The accurate reader's hypothesis of a view, as evidence to join to this."""
        quality, view = pair = self._next_to_review or self._views[0]
        return Evidence(self._cascade, (pair,), ((quality, self._cascade.second_pass(view)),), 0)

    def holds(self, view: View) -> bool:
        return any(kept is view for _, kept in self._views)

    def admits(self, other: "Evidence", doubt: float) -> bool:
        """Whether these views make the text of `other` at most `doubt` less likely than their own, in logs."""
        return preference(self.hypotheses, self.reading.text or "", other.reading.text or "") < doubt
