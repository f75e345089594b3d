"""Gives the narrator a voice, and the listener controls."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from streamtext.event import Result
from streamtext.jobs.speech.lookout import Lookout
from streamtext.jobs.speech.narrator import Narrator, Utterance
from streamtext.jobs.speech.wording import keys, spelled

SLOWEST, FASTEST, RATE_STEP = 0.5, 3.0, 0.25
HELP = "Commands: repeat, spell, all, pause, faster, slower, find and a word, or find alone to stop looking."


class Voice(Protocol):
    @property
    def busy(self) -> bool: ...

    def say(self, text: str, rate: float) -> None:
        """Starts, and does not wait. A `rate` of 1 is the voice's usual speed."""

    def stop(self) -> None: ...


class Silence:
    busy = False

    def say(self, text: str, rate: float) -> None:
        pass

    def stop(self) -> None:
        pass


class Speaker:
    """An output. `listeners` are told of each utterance as it starts.

    If it `holds_the_picture`, as suits a recording, the next frame waits until everything in this one is said.
    """

    def __init__(
        self,
        narrator: Narrator,
        voice: Voice,
        listeners: Sequence[Callable[[Utterance], None]] = (),
        *,
        rate: float = 1.0,
        holds_the_picture: bool = False,
    ) -> None:
        self.narrator, self.voice, self.listeners, self.rate = narrator, voice, list(listeners), rate
        self._holds_the_picture = holds_the_picture
        self._current: Utterance | None = None
        self._last_read: Utterance | None = None
        self._lock = threading.Lock()

    def __call__(self, result: Result) -> None:
        with self._lock:
            self.narrator.observe(result)
            if self._current and self.narrator.outranks(self._current):
                self._interrupt()
        while self.speak() and self._holds_the_picture:
            time.sleep(0.02)

    def speak(self) -> bool:
        """Starts the next utterance if the voice is free, and says whether it is busy now."""
        with self._lock:
            while not (busy := self.voice.busy) and (utterance := self.narrator.next()):
                self._say(utterance)
            return busy

    def command(self, typed: str) -> None:
        """One of those in HELP, or its first letters. Each is answered at once. Any thread may call it."""
        word, _, argument = typed.strip().partition(" ")
        actions: dict[str, Callable[[], str]] = {
            "repeat": lambda: self._again(str),
            "spell": lambda: self._again(spelled),
            "all": self._read_all,
            "pause": self._pause,
            "find": lambda: self._find(argument),
            "faster": lambda: self._change_rate(RATE_STEP),
            "slower": lambda: self._change_rate(-RATE_STEP),
        }
        word = {"+": "faster", "-": "slower"}.get(word, word.lower())
        name = next((name for name in actions if name.startswith(word)), None)
        with self._lock:
            if name in ("repeat", "spell"):
                self._current = None  # it is about to be said again anyway
            self._interrupt()
            if reply := actions[name]() if name else HELP:
                self._say(Utterance("reply", reply))
        self.speak()

    def _say(self, utterance: Utterance) -> None:
        self._current = utterance
        if utterance.lines:
            self._last_read = utterance
        self.voice.say(utterance.text, self.rate)
        for listener in self.listeners:
            listener(utterance)

    def _interrupt(self) -> None:
        if self.voice.busy and self._current:
            self.narrator.unsay(self._current.lines)
        self.voice.stop()
        self._current = None

    def _again(self, wording: Callable[[str], str]) -> str:
        """The whole of the last lines, as well as they have been read by now."""
        words = [word for line in self._last_read.lines for word in line.words] if self._last_read else []
        return wording(" ".join(words)) if words else "Nothing has been read yet."

    def _read_all(self) -> str:
        self.narrator.paused = False
        self.narrator.unsay(self.narrator.in_view)
        return "" if any(line.news for line in self.narrator.in_view) else "No text in view."

    def _pause(self) -> str:
        self.narrator.paused = not self.narrator.paused
        return "Paused." if self.narrator.paused else "Reading."

    def _find(self, listed: str) -> str:
        phrases = [phrase.strip() for phrase in listed.split(",") if keys(phrase)]
        self.narrator.lookout = Lookout(phrases)
        return f"Looking for {' or '.join(phrases)}." if phrases else "Not looking for anything."

    def _change_rate(self, step: float) -> str:
        self.rate = min(max(self.rate + step, SLOWEST), FASTEST)
        return f"Speed {self.rate:g}."
