"""One thing to say."""

from dataclasses import dataclass
from typing import Literal

from streamtext.jobs.speech.sign import Sign


@dataclass(frozen=True)
class Utterance:
    kind: Literal["text", "change", "found", "highlight", "guidance", "reply"]
    text: str
    sign: Sign | None = None
    """What it reads out, if anything. Its other words are the narrator's, in English."""
