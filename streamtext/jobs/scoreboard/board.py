"""The synchronous core of the job: a frame in, the board's values out."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import msgspec

from streamtext.frame import Frame
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.stabiliser import UNMOVED, Stabiliser
from streamtext.jobs.scoreboard.watcher import LampWatcher, Watcher
from streamtext.pipeline.readers import create_recognizer
from streamtext.recognition.recognizer import Recognizer
from streamtext.settings import Settings

FOLLOW_INTERVAL = 0.5  # seconds; a board that seems still is checked this often for drift
SHORTEST_STEPS = 0.07, 0.035  # seconds between looks at a moving board: without tenths on it, and with


class Values(NamedTuple):
    """A field is None until it has been read, and empty while it is blank. A stale one holds its last value."""

    fields: dict[str, str | None]
    stale: list[str]


class Readers(NamedTuple):
    """Digits go to the built-in reader, which knows displays. The accurate one is loaded only if there is text."""

    digits: Callable[[], Recognizer]
    text: Callable[[], Recognizer]

    @classmethod
    def of(cls, settings: Settings, *, live: bool = False) -> "Readers":
        quick = msgspec.structs.replace(settings, reader="builtin") if settings.reader == "auto" else settings
        return cls(cache(partial(create_recognizer, quick)), cache(partial(create_recognizer, settings, wait=not live)))


class Board:
    """The boxes of `layout` refer to `first`, or to the frame in which the board turns up if it is not there yet.

    A field that has not been touched since the board `before` keeps its value, so an edit leaves the others on air.
    """

    def __init__(self, layout: Layout, first: Frame, readers: Readers, before: "Board | None" = None) -> None:
        self.picture = first.box
        self.watchers: dict[str, Watcher] = {}
        for name, box in layout.boxes_in(first.box).items():
            kind = layout.fields[name].kind
            recognizer = readers.text() if kind == "text" else readers.digits()
            self.watchers[name] = (LampWatcher if kind == "lamps" else Watcher)(name, layout, box, recognizer)
        self._stabiliser: Stabiliser | None = None
        for watcher, old in product(self.watchers.values(), before.watchers.values() if before else ()):
            watcher.take_over_from(old)

    def read(self, frame: Frame) -> Values:
        now, watchers = frame.time, list(self.watchers.values())
        if not self._can_skip(now, watchers):
            self._watch(frame, watchers)
        debouncers = {name: watcher.debouncer for name, watcher in self.watchers.items()}
        stale = [name for name, debouncer in debouncers.items() if debouncer.is_stale(now)]
        return Values({name: debouncer.value for name, debouncer in debouncers.items()}, stale)

    def fits(self, frame: Frame) -> bool:
        """Whether every box of digits holds one whole legible value, where the layout put it."""
        watchers = [watcher for watcher in self.watchers.values() if watcher.field.kind != "text"]
        for watcher in watchers:
            watcher.look(frame, 0)
            watcher.check_box(frame, list(self.watchers.values()), may_widen=False)
        return all(watcher.reading and not watcher.overflow.is_cut for watcher in watchers)

    def _can_skip(self, now: float, watchers: list[Watcher]) -> bool:
        """Following is the main cost. While a moving board shows no news, every second or third frame is enough."""
        stabiliser = self._stabiliser
        if stabiliser is None or not stabiliser.is_moving(now):
            return False
        step = SHORTEST_STEPS[any("." in (watcher.debouncer.value or "") for watcher in watchers)]
        return now - stabiliser.followed_at < step and not any(watcher.is_urgent(now) for watcher in watchers)

    def _watch(self, frame: Frame, watchers: list[Watcher]) -> None:
        held = self._follow(frame, watchers)
        due = [w for w in watchers if not (w in held and w.keep(frame.time)) and w.is_due(frame.time)]
        for watcher in due:
            watcher.look(frame, max(w.ink.contrast if w.ink else 0 for w in watchers))
            watcher.check_box(frame, watchers, may_widen=self._stabiliser is None or self._stabiliser.seen)
        if due and self._has_turned_up(frame, watchers):
            self._judge(frame, watchers, due)

    def _follow(self, frame: Frame, watchers: list[Watcher]) -> list[Watcher]:
        """Moves the fields with the picture, and gives those whose strokes are unchanged."""
        if not (stabiliser := self._stabiliser):
            return []
        at_rest = not stabiliser.is_moving(frame.time) and frame.time - stabiliser.followed_at < FOLLOW_INTERVAL
        if at_rest and stabiliser.seen and (held := [watcher for watcher in watchers if watcher.holds(frame)]):
            return held
        stabiliser.follow(frame)
        for watcher in watchers:
            watcher.pose = stabiliser.pose
        return [watcher for watcher in watchers if watcher.holds(frame)]

    def _has_turned_up(self, frame: Frame, watchers: list[Watcher]) -> bool:
        """Until a field has a value, the board counts as there only while more fields are legible than not."""
        if self._stabiliser and any(watcher.debouncer.value for watcher in watchers):
            return True
        written = [w for w in watchers if w.field.kind != "lamps"] or watchers  # any picture shows no lamps
        if sum(bool(w.reading) for w in written) < max(sum(w.reading is None for w in written), 1):
            self._stabiliser = None
            for watcher in watchers:
                watcher.pose = UNMOVED
        elif self._stabiliser is None:
            self._stabiliser = Stabiliser(frame, [watcher.start.box for watcher in watchers])
        return self._stabiliser is not None

    def _judge(self, frame: Frame, watchers: list[Watcher], due: list[Watcher]) -> None:
        stabiliser = self._stabiliser
        assert stabiliser is not None
        scores = [watcher.reading for watcher in watchers if watcher.field.kind == "score"]
        is_reset = all(score and not score.strip("0") for score in scores)
        is_seen = stabiliser.seen or all(w.field.kind == "lamps" for w in watchers)  # lamps alone are no landmark
        for watcher in due:
            watcher.judge(frame, board_seen=is_seen, is_reset=is_reset and watcher.field.kind == "score")
        lit = [w.debouncer.shown for w in watchers if w.debouncer.shown and w.debouncer.shown.text]
        in_full_view = 4 * sum(shown.seen == frame.time for shown in lit) >= 3 * len(lit) > 0
        if in_full_view:
            stabiliser.remember(frame)
