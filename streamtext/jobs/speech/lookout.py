"""Watches for words that the listener has asked about."""

from collections.abc import Iterable

from streamtext.geometry import Box
from streamtext.jobs.speech.sign import Sign
from streamtext.jobs.speech.utterance import Utterance
from streamtext.jobs.speech.watched import WatchedLine
from streamtext.jobs.speech.wording import sound, whereabouts
from streamtext.layout.phrase import Phrase

AWAY = 3.0  # seconds for which a sign must have been out of view to be announced again
AIMING = 2.0  # seconds for which a sign that is cut off waits for the camera to move


class Lookout:
    """It announces the whole sign: the rest of it may say DO NOT."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases = [Phrase(text) for text in dict.fromkeys(phrases)]
        self.found: list[Sign] = []
        """Those in view that are yet to be announced."""
        self._announced: dict[str, float] = {}
        self._cut_since: dict[WatchedLine, float] = {}

    def wants(self, sign: Sign) -> bool:
        return any(phrase.occurs_in(sign.text) for phrase in self.phrases)

    def observe(self, signs: list[Sign], now: float) -> None:
        wanted = list(filter(self.wants, signs))
        cut = (sign.read[0] for sign in wanted if sign.cut)
        self._cut_since = {line: self._cut_since.get(line, now) for line in cut}
        self._announced = {name: seen for name, seen in self._announced.items() if now - seen < AWAY}
        self._announced |= {name_of(sign): now for sign in wanted if name_of(sign) in self._announced}
        ready = (sign for sign in wanted if sign.is_whole or now - self._cut_since.get(sign.read[0], now) > AIMING)
        self.found = [sign for sign in ready if name_of(sign) not in self._announced]

    def take(self, picture: Box, now: float) -> Utterance | None:
        if not self.found:
            return None
        self._announced[name_of(sign := self.found.pop(0))] = now
        return announcement(sign, picture)


def name_of(sign: Sign) -> str:
    """A sign is the same while its clock runs, but not once it has come whole into view."""
    return f"{bool(sign.cut)} {sound(' '.join(str(line.text) for line in sign.read if not line.restless))}"


def announcement(sign: Sign, picture: Box) -> Utterance:
    return Utterance("found", f"Found {sign.wording()}, {whereabouts(sign.box, picture)}.", sign)
