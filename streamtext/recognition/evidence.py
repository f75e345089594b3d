"""What a line says, from the best few views of it."""

from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import TypeAlias

import cv2

from streamtext.geometry import Image, grey, resized
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.hypothesis import Hypothesis
from streamtext.recognition.readers import can_say
from streamtext.recognition.reading import Reading, unless_guessed
from streamtext.recognition.text_probability import legibility
from streamtext.recognition.view import View

KEPT = 4
CLEARLY_BETTER = 1.35

SecondPass: TypeAlias = tuple[float, tuple[Hypothesis, ...]]
"""The quality of a view, and what the dearer readers made of it."""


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
        passes: tuple[SecondPass, ...] = (),
        looks: int = 1,
        kept: int = KEPT,
    ) -> None:
        self._cascade, self._kept = cascade, kept
        self._views = tuple(sorted(dict.fromkeys(views), key=lambda pair: -pair[0])[:kept])
        self._passes = passes
        self.looks = looks
        self.quality, self.best_view = self._views[0]

    @classmethod
    def of(cls, cascade: Cascade, view: View, kept: int = KEPT) -> "Evidence":
        """A smear or a glint has edges too, so a view's quality also counts how well it reads."""
        quality = sharpness(view.strip) * (1 + 2 * legibility(cascade.first_impression(view)))
        return cls(cascade, ((quality, view),), kept=kept)

    def joined(self, other: "Evidence") -> "Evidence":
        views, passes = self._views + other._views, self._passes + other._passes
        return Evidence(self._cascade, views, passes[-self._kept :], self.looks + other.looks, self._kept)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        # Cubed, so that one good view outweighs several poor ones.
        return [
            hypothesis if quality == self.quality else replace(hypothesis, weight=(quality / self.quality) ** 3)
            for quality, hypotheses in (*((quality, view.hypotheses) for quality, view in self._views), *self._passes)
            for hypothesis in hypotheses
        ]

    @cached_property
    def reading(self) -> Reading:
        return self._cascade.conclude(self.hypotheses, self.best_view.quad.height)

    @cached_property
    def report(self) -> Reading:
        return unless_guessed(self.reading)

    @cached_property
    def wants_second_pass(self) -> bool:
        return self._cascade.wants_second_pass(self.reading) and self._next_for_second_pass is not None

    def second_pass(self) -> "Evidence":
        """What the dearer readers make of a view, as evidence to join to this."""
        quality, view = pair = self._next_for_second_pass or self._views[0]
        return Evidence(self._cascade, (pair,), ((quality, self._cascade.second_pass(view)),), 0)

    def holds(self, view: View) -> bool:
        return any(kept is view for _, kept in self._views)

    def log_likelihood(self, text: str) -> float:
        """ln P(text) for a text in any script, give or take spaces and homoglyphs. 0 without a reader."""
        return self._mean_support(text, self._voters(text))

    def log_ratio(self, other: "Evidence") -> float:
        """How much likelier, in logs, these views make their own text than that of `other`."""
        if self._spelling == other._spelling:
            return 0.0
        voters = self._voters(other._spelling)
        return self._mean_support(self._spelling, voters) - self._mean_support(other._spelling, voters)

    @cached_property
    def _spelling(self) -> str:
        """The text, or the guess at one that was not read."""
        guess = self.best_view.hypothesis
        return self.reading.text or (guess.text if guess else "")

    def _voters(self, rival: str) -> list[Hypothesis]:
        """Those that can say both this text and its `rival`. If none can, the rival is as unlikely as they find it."""
        able = [each for each in self.hypotheses if can_say(each.reader, self._spelling)] or self.hypotheses
        return [each for each in able if can_say(each.reader, rival)] or able

    @staticmethod
    def _mean_support(text: str, voters: list[Hypothesis]) -> float:
        return fmean([voter.letters_support(text) for voter in voters], [v.weight for v in voters]) if voters else 0.0

    @cached_property
    def _next_for_second_pass(self) -> tuple[float, View] | None:
        """The best view, if none as good has had one; else, once for every two looks, the best that has not."""
        passed = [quality for quality, _ in self._passes]
        if self.quality > CLEARLY_BETTER * max(passed, default=0):
            return self._views[0]
        if self.reading.text and len(passed) < min(self.looks // 2, self._kept - 1):
            return next((pair for pair in self._views if pair[0] not in passed), None)
        return None
