"""What the pipeline expects of the text that it looks for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    thorough: bool
    """Whether the locator takes a second look at full size."""
    patience: float
    """Seconds for which a line may be hidden, and keep its id."""
    sweep: float
    """Seconds between two searches of all that has changed, while nothing new turns up."""


SCENE = Policy(thorough=True, patience=1.0, sweep=0.5)
OVERLAYS = Policy(thorough=False, patience=0.4, sweep=3.0)
"""Nothing passes in front of an overlay, and it is switched on so suddenly that no sweep need find it."""
