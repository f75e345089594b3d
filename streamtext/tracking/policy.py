"""What the pipeline expects of the text that it looks for."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Policy:
    """The defaults suit any text under any camera."""

    overlays: bool = False
    """Whether text is taken to be drawn over the picture.

    Nothing passes in front of such text, so a line that is erased ends at once. It does not move with the camera, and
    its successors come in the same place.
    """
    max_space: float = 0.3
    """Line heights between two detections that are joined into one line."""
    min_probability: float = 0.75
    """The probability of being text from which a short line is reported, once it has been seen twice."""
    sure_probability: float = 0.95
    """The same, at first sight."""
    replacement_odds: float = 1
    """A factor on the fitted odds that a line was replaced."""
    refines: bool = True
    """Whether doubtful lines go to the slower recognizers."""
    reads_tickers: bool = True


SCENE = Policy()
OVERLAYS = Policy(overlays=True, max_space=1.2)
SUBTITLES = replace(
    OVERLAYS, min_probability=0, sure_probability=0, replacement_odds=20, refines=False, reads_tickers=False
)
"""Every line is reported, and in doubt as a new one: the job joins, judges and refines them over the whole film."""
