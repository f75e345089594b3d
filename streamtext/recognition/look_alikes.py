"""Characters that many fonts draw alike. A network may be sure of the wrong one, so the other is proposed too."""

import re

from streamtext.recognition.lexicon import commonness
from streamtext.recognition.scripts import LATIN, TWINS

MISPLACED_I_OR_L = re.compile(r"\bl|l(?=[A-Z])|(?<=\w[A-Z])l\b|(?<=[a-z])I(?![A-Z])")
OTHER_UPRIGHT = {"l": "I", "I": "l"}
AS_CODE = str.maketrans(TWINS[LATIN] | {"З": "3"})
SKELETON = str.maketrans("I10З", "llo3", " ")


def skeleton(text: str) -> str:
    """The same for texts that differ only in look-alikes, case and spaces."""
    return text.translate(SKELETON).lower()


def look_alikes(text: str) -> list[str]:
    """What else the word may be: "Iowa" for an unlisted "lowa", and "MP3" for its twin in Cyrillic letters."""
    if "З" in text and text.isupper():
        code = text.translate(AS_CODE)
        return [code] if code.isascii() else []
    places = [match.start() for match in MISPLACED_I_OR_L.finditer(text)]
    if not places or commonness(text)[0] == 1:
        return []
    return [text[:at] + OTHER_UPRIGHT[text[at]] + text[at + 1 :] for at in places]


def passes_for_listed(text: str) -> bool:
    """Whether an I for an l, or the reverse, would make a listed word of it."""
    return "З" not in text and any(commonness(other)[0] == 1 for other in look_alikes(text))
