"""Gives the narrator a voice, and the listener controls."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from streamtext.event import Result
from streamtext.jobs.speech.narrator import Narrator
from streamtext.jobs.speech.page import NO_TEXT, PageScan
from streamtext.jobs.speech.utterance import Utterance
from streamtext.jobs.speech.voice import Voice
from streamtext.layout.phrase import pieces_of
from streamtext.pipeline.runner import Runner
from streamtext.sources.browser import NO_CAMERA

SLOWEST, FASTEST, RATE_STEP = 0.5, 3.0, 0.25
HELP = (
    "Commands: repeat, spell, all, pause, faster, slower, page, next, back, close, "
    "find and a word, or find alone to stop looking."
)
NO_PAGE = "No page is open."
ENDED = "The video has ended."


class Speaker:
    """An output. `listeners` are told of each utterance as it starts; every command is answered by one.

    If it `holds_the_picture`, as suits a recording, the next frame waits until everything in this one is said.
    From the `runner` it learns why there is no picture, if there is none.
    """

    def __init__(
        self,
        narrator: Narrator,
        voice: Voice,
        listeners: Sequence[Callable[[Utterance], None]] = (),
        *,
        rate: float = 1.0,
        holds_the_picture: bool = False,
        runner: Runner | None = None,
    ) -> None:
        self.narrator, self.voice, self.listeners, self.rate = narrator, voice, list(listeners), rate
        self._holds_the_picture, self._runner = holds_the_picture, runner
        self.ended = self._camera_off = False
        self._current: Utterance | None = None
        self._unfinished: Utterance | None = None
        """What a change of speed has cut short. It comes next, even if it has left the view."""
        self._last_read: Utterance | None = None
        self._keeps_place = False
        self._notices: list[Utterance] = []
        self._lock = threading.Lock()

    def __call__(self, result: Result) -> None:
        with self._lock:
            self._camera_off = result.frame.luma is NO_CAMERA
            self.narrator.observe(result)
            if self._current and self.narrator.outranks(self._current):
                self._interrupt()
        if self.speak() and self._holds_the_picture:
            self.wait()

    def wait(self) -> None:
        """Until there is nothing left to say."""
        while self.speak():
            time.sleep(0.02)

    def speak(self) -> bool:
        """Starts the next utterance if the voice is free, and says whether it is busy now."""
        with self._lock:
            while not (busy := self.voice.busy) and (utterance := self._next()):
                self._say(utterance)
            return busy

    async def keep_talking(self) -> None:
        """Frames prompt it too, but a page is read on after the last of them."""
        while not self._holds_the_picture:
            await asyncio.to_thread(self.speak)
            await asyncio.sleep(0.05)

    def finish(self) -> None:
        """A listener who cannot see the picture stop must be told."""
        if not (self._holds_the_picture or self.narrator.stills):
            with self._lock:
                self.ended = True
                self._notices.append(Utterance("reply", ENDED))

    def command(self, typed: str) -> None:
        """One of those in HELP, or its first letters. Each is answered at once. Any thread may call it."""
        word, _, argument = typed.strip().partition(" ")
        actions: dict[str, Callable[[], Utterance | str]] = {
            "repeat": lambda: self._again(spell=False),
            "spell": lambda: self._again(spell=True),
            "all": self._read_all,
            "pause": self._pause,
            "find": lambda: self._find(argument),
            "faster": lambda: self._change_rate(RATE_STEP),
            "slower": lambda: self._change_rate(-RATE_STEP),
            "page": self._read_page,
            "next": lambda: self._step(1),
            "back": lambda: self._step(-1),
            "close": self._close_page,
        }
        word = {"+": "faster", "-": "slower"}.get(word, word.lower())
        name = next((name for name in actions if name.startswith(word)), None)
        with self._lock:
            if name in ("repeat", "spell", "next", "back"):
                self._current = self._unfinished = None  # it is said again anyway, or is skipped
            if name in ("faster", "slower"):
                self._set_aside()
            else:
                self._interrupt()
            self._keeps_place = False
            if reply := actions[name]() if name else HELP:
                self._say(Utterance("reply", reply) if isinstance(reply, str) else reply)
        self.speak()

    @contextmanager
    def changing_listener(self, *, is_present: bool) -> Iterator[None]:
        """What the last listener was cut off in is said again. Without a new one, an open page waits for a command."""
        with self._lock:
            self._interrupt()
            self._keeps_place = not is_present and bool(self.narrator.scan or self.narrator.document)
            yield

    def _next(self) -> Utterance | None:
        if self._keeps_place:
            return None
        if unfinished := self._unfinished:
            self._unfinished = None
            return unfinished
        return self._notices.pop(0) if self._notices else self.narrator.next()

    def _say(self, utterance: Utterance) -> None:
        self._current = utterance
        if utterance.sign:
            self._last_read = utterance
        self.voice.say(utterance, self.rate)
        for listener in self.listeners:
            listener(utterance)

    def _interrupt(self) -> None:
        self._set_aside()
        if self._unfinished:
            self.narrator.unsay(self._unfinished)
        self._unfinished = None

    def _set_aside(self) -> None:
        """Stops the voice, and keeps the text that it was reading."""
        if self.voice.busy and self._current and self._current.sign:
            self._unfinished = self._current
        self.voice.stop()
        self._current = None

    def _absence(self) -> str | None:
        if self._camera_off:
            return "The camera is off."
        if self.ended:
            return ENDED
        return "No picture is coming from the camera." if self._runner and self._runner.problem else None

    def _again(self, *, spell: bool) -> Utterance | str:
        """The whole of the last sign, as well as it has been read by now."""
        if not (sign := self._last_read and self._last_read.sign):
            return "Nothing has been read yet."
        return Utterance("reply", self.narrator.memory.latest(sign).wording(as_last_seen=True, spell=spell), sign)

    def _read_all(self) -> str:
        was_paused, found = self.narrator.paused, self.narrator.read_all()
        return ("Reading." if was_paused else "") if found else self._absence() or NO_TEXT

    def _pause(self) -> str:
        self.narrator.paused = not self.narrator.paused
        return "Paused." if self.narrator.paused else "Reading."

    def _find(self, listed: str) -> str:
        phrases = [phrase.strip() for phrase in listed.split(",") if pieces_of(phrase)]
        self.narrator.look_for(phrases)
        if absent := self.narrator.absent_from_page():
            return f"Not found on this page: {', '.join(absent)}."
        return f"Looking for {' or '.join(phrases)}." if phrases else "Not looking for anything."

    def _change_rate(self, step: float) -> str:
        self.rate = min(max(self.rate + step, SLOWEST), FASTEST)
        return f"Speed {self.rate:g}."

    def _read_page(self) -> str:
        """Asked for again while aiming, it takes the page as it is."""
        narrator = self.narrator
        if narrator.stills:
            return self._read_all()
        if absence := self._absence():
            return absence
        narrator.paused = False
        if narrator.scan:
            narrator.scan.shoot()
            return ""
        narrator.scan, narrator.document = PageScan(narrator.settings), None
        return "Hold the camera over the page."

    def _step(self, by: int) -> Utterance | str:
        return self.narrator.document.step(by) if self.narrator.document else NO_PAGE

    def _close_page(self) -> str:
        if self.narrator.stills or not (self.narrator.scan or self.narrator.document):
            return "There is no page to close."
        self.narrator.scan = self.narrator.document = None
        return "Page closed. Reading signs."
