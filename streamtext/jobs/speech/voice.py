"""What the speaker needs of a voice."""

from typing import Protocol

from streamtext.jobs.speech.utterance import Utterance


class Voice(Protocol):
    @property
    def busy(self) -> bool: ...

    def say(self, utterance: Utterance, rate: float) -> None:
        """Starts, and does not wait. A `rate` of 1 is the voice's usual speed."""

    def stop(self) -> None: ...


class Silence:
    busy = False

    def say(self, utterance: Utterance, rate: float) -> None:
        pass

    def stop(self) -> None:
        pass
