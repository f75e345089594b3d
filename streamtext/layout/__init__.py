"""What belongs together, and in which order it is read. Works on anything with a `quad` and a `text`."""

from streamtext.layout.blocks import Block, blocks_of
from streamtext.layout.orientation import Written

__all__ = ["Block", "Written", "blocks_of"]
