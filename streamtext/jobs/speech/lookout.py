"""Picks out the signs with words that the listener has asked about."""

from collections.abc import Iterable

from streamtext.geometry import Box
from streamtext.jobs.speech.sign import Sign
from streamtext.jobs.speech.signs import SignInView
from streamtext.jobs.speech.utterance import Utterance
from streamtext.jobs.speech.wording import is_number, keys, whereabouts
from streamtext.layout.phrase import Phrase

AWAY_SECONDS = 3.0  # for which a sign must have been out of view to be announced again
AIMING_SECONDS = 2.0  # for which a sign that is cut off waits for the camera to move


class Lookout:
    """It announces the whole sign: the rest of it may say DO NOT."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases = [Phrase(text) for text in dict.fromkeys(phrases)]
        self.found: list[SignInView] = []
        """Those in view that are yet to be announced."""
        self._announced: dict[object, float] = {}

    def wants(self, sign: Sign) -> bool:
        return any(phrase.occurs_in(sign.text) for phrase in self.phrases)

    def observe(self, in_view: list[SignInView], now: float) -> None:
        wanted = [each for each in in_view if self.wants(each.sign)]
        self._announced = {name: seen for name, seen in self._announced.items() if now - seen < AWAY_SECONDS}
        self._announced |= {name_of(each): now for each in wanted if name_of(each) in self._announced}
        ready = (each for each in wanted if each.is_ready(now) or now > each.ready_at + AIMING_SECONDS)
        self.found = [each for each in ready if name_of(each) not in self._announced]

    def take(self, now: float) -> Sign | None:
        if not self.found:
            return None
        first = self.found.pop(0)
        self._announced[name_of(first)] = now
        return first.sign


def name_of(in_view: SignInView) -> object:
    """A sign is the same while its clock runs, but not once it has come whole into view."""
    words = [word for word in keys(in_view.sign.text) if not (in_view.block.restless and is_number(word))]
    return bool(in_view.sign.clipped), "".join(words)


def announcement(sign: Sign, picture: Box) -> Utterance:
    return Utterance("found", f"Found {sign.wording()}, {whereabouts(sign.box, picture)}.", sign)
