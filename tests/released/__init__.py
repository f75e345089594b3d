"""Files as streamtext 0.1.0 wrote or documented them, before their formats had versions."""

from pathlib import Path

RELEASED = Path(__file__).parent
