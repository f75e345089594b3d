"""A line that was detected and recognised in one frame."""

from dataclasses import dataclass
from functools import cached_property

from streamtext.geometry import Quad
from streamtext.recognition.orientation import letters_read
from streamtext.recognition.text_probability import legibility, text_probability
from streamtext.recognition.view import View
from streamtext.tracking.history import Moment
from streamtext.tracking.template import Template


@dataclass(frozen=True, eq=False)
class Observation:
    moment: Moment
    view: View
    template: Template
    score: float
    """The detector's."""
    clipped: bool
    """Whether it runs into an edge of the picture."""

    @property
    def quad(self) -> Quad:
        return self.view.quad

    @property
    def text(self) -> str | None:
        return self.view.reading.text

    @cached_property
    def legibility(self) -> float:
        """The confidence in a typical word. Without a recognizer, no view is better than another."""
        return legibility(self.view.reading) if self.view.hypotheses else 1

    @cached_property
    def letters(self) -> float:
        """About how many were read right."""
        return letters_read(self.view, self.quad)

    @cached_property
    def probability(self) -> float:
        """That it is text."""
        return text_probability(self.view.reading, self.score)
