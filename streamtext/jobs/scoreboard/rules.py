"""The model of the game: how each kind of value is written, and how it moves."""

import math
import re
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from streamtext.jobs.scoreboard.layout import Field
from streamtext.jobs.scoreboard.sports import Quantity

CLOCK = re.compile(r"\d{0,3}:[0-5]\d(\.\d\d?)?|\d{1,2}:[0-5]\d:[0-5]\d|\d{1,2}(\.\d\d?)?")
CLOCK_SHAPES = ("{}", "{}.#", "{}:##", "{}:##:##")
COUNTING = 0.5  # seconds: a number that moves again this soon is a running counter
FRESH_SHOT_CLOCKS = (14, 20, 24, 25, 30, 35, 40)


class Transition(Enum):
    """What a change is to the game, and so what it takes to be believed."""

    # prior weight, least probability of the reading, seconds that it must last
    NONE = 1.0, 0.25, 0.0
    TICK = 1.0, 0.15, 0.0  # a running clock, on time
    START = 0.8, 0.4, 0.03  # a clock or counter that moves no further than it could have
    USUAL = 0.7, 0.5, 0.06
    FIRST = 0.7, 0.6, 0.15
    ODD = 0.4, 0.6, 0.29  # a correction
    LOSS = 0.3, 0.6, 1.5  # fewer digits or none, which is also how a half-hidden or blinking field looks

    def __init__(self, prior: float, least: float, wait: float) -> None:
        self.prior, self.least, self.wait = prior, least, wait


class Shown(NamedTuple):
    """A value, when it appeared and when it was last seen. A clock's `direction` is 1, -1, or 0 if not yet known."""

    text: str
    since: float
    seen: float
    direction: int = 0


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


class Rules:
    """For text, which may change to anything but seldom does."""

    words: tuple[str, ...] = ()
    """The values that a field of digits may have in letters."""

    def spellings(self, digits: str, marked: str) -> list[str]:
        """The values that `digits` could stand for. `marked` is the same with the signs that the reader saw."""
        return []

    def meant(self, marked: str, recent: list[Shown], now: float) -> str:
        """`marked` with the signs that the board means by those it shows, given what it has just shown."""
        return marked

    def successors(self, old: Shown, now: float) -> list[str]:
        """The likeliest next values, which are worth looking for in a doubtful picture."""
        return []

    def step(self, old: Shown | None, new: str, now: float) -> Transition:
        if old and new == old.text:
            return Transition.NONE
        if not (old and old.text):
            return Transition.FIRST
        usual = self._usual_step(old, new, now) if new else None
        return usual or (Transition.LOSS if self.is_shorter(new, old.text) else Transition.ODD)

    def advanced(self, old: Shown | None, new: str, now: float) -> Shown:
        return old._replace(seen=now) if old and old.text == new else Shown(new, now, now)

    def is_shorter(self, new: str, old: str) -> bool:
        """Whether `new` could be what is left of `old` when part of it is hidden."""
        return sum(map(str.isalnum, new)) < sum(map(str.isalnum, old))

    def is_remnant(self, old: Shown, new: str, now: float, dimmed: bool) -> bool:
        """Whether a thin cover or a dead segment explains `new` best. `dimmed` says that no stroke has come on."""
        return False

    def _usual_step(self, old: Shown, new: str, now: float) -> Transition | None:
        return None


class CountRules(Rules):
    """For numbers, of which a sport may say how high they go and whether they return to zero."""

    def __init__(self, quantity: Quantity | None = None) -> None:
        self._most = quantity.most if quantity and quantity.most else math.inf
        self._resets = bool(quantity and quantity.resets)

    def _is_reset(self, new: str) -> bool:
        return self._resets and not new.strip("0")


class ScoreRules(CountRules):
    def __init__(self, steps: tuple[int, ...], quantity: Quantity | None = None) -> None:
        super().__init__(quantity)
        self._steps = steps

    def spellings(self, digits: str, marked: str) -> list[str]:
        return [digits] if 1 <= len(digits) <= 3 and int(digits) <= self._most else []

    def successors(self, old: Shown, now: float) -> list[str]:
        return [str(int(old.text) + step).zfill(len(old.text)) for step in self._steps]

    def is_remnant(self, old: Shown, new: str, now: float, dimmed: bool) -> bool:
        return dimmed and abs(int(new) - int(old.text)) not in (0, *self._steps)

    def _usual_step(self, old: Shown, new: str, now: float) -> Transition | None:
        return Transition.USUAL if int(new) - int(old.text) in self._steps or self._is_reset(new) else None


class LadderRules(ScoreRules):
    """Points that go 0, 15, 30, 40, AD and back to 40, or one by one in a tie-break."""

    def __init__(self, quantity: Quantity) -> None:
        super().__init__((1,), quantity)
        self._next = dict(pairwise(quantity.ladder)) | {quantity.ladder[-1]: quantity.ladder[-2]}
        self.words = tuple(value for value in quantity.ladder if not value.isdecimal())

    def successors(self, old: Shown, now: float) -> list[str]:
        return [text for text in self._following(old.text) if text.isdecimal()]

    def is_remnant(self, old: Shown, new: str, now: float, dimmed: bool) -> bool:
        return dimmed and new not in self._following(old.text) and self.is_shorter(new, old.text)

    def _following(self, text: str) -> list[str]:
        on_ladder = self._next.get(text.lstrip("0") or "0")
        in_tie_break = str(int(text) + 1) if text.isdecimal() else None
        return [value for value in (on_ladder, in_tie_break) if value]

    def _usual_step(self, old: Shown, new: str, now: float) -> Transition | None:
        return Transition.USUAL if new in self._following(old.text) or self._is_reset(new) else None


class NumberRules(CountRules):
    """Periods, fouls, counters and meters."""

    def spellings(self, digits: str, marked: str) -> list[str]:
        texts = [text for text in (marked, digits) if re.fullmatch(r"-?\d{1,9}(\.\d{1,6})?", text)]
        return [text for text in texts if float(text) <= self._most]

    def is_remnant(self, old: Shown, new: str, now: float, dimmed: bool) -> bool:
        return dimmed and self.step(old, new, now) is Transition.LOSS and float(new) != 0

    def _usual_step(self, old: Shown, new: str, now: float) -> Transition | None:
        if self._is_reset(new):
            return Transition.USUAL
        unit = unit_of(old.text)
        if unit != unit_of(new) or abs(float(new) - float(old.text)) > 1.5 * unit:
            return None
        return Transition.START if now - old.since < COUNTING else Transition.USUAL


class ClockRules(Rules):
    """Game and shot clocks: 12:00, 1:02:03, 59.9, 9.87, 24. They run either way, stop, and are set."""

    def spellings(self, digits: str, marked: str) -> list[str]:
        # Colons blink and points are tiny, so the common shapes are tried whatever signs were seen.
        texts = [written(digits, shape) for shape in CLOCK_SHAPES if len(digits) > shape.count("#")]
        return [text for text in dict.fromkeys([*texts, marked]) if CLOCK.fullmatch(text)]

    def meant(self, marked: str, recent: list[Shown], now: float) -> str:
        """Many boards light their colon for the last minute's fractions too, and a faint one looks like a point."""
        if not re.fullmatch(r"\d\d?[:.]\d\d?", marked):
            return marked
        fraction, minutes = marked.replace(":", "."), marked.replace(".", ":")
        if not CLOCK.fullmatch(minutes):
            return fraction
        for old in recent:
            text = fraction if has_hundredths(old.text) else minutes if ":" in old.text else None
            if text and (text == old.text or self._usual_step(old, text, now)):
                return text
        return marked

    def successors(self, old: Shown, now: float) -> list[str]:
        unit = unit_of(old.text)
        moves = {unit, max(round((now - old.since) / unit), 1) * unit} if now - old.seen < 2 else {unit}
        ways = [old.direction] if old.direction else [-1, 1]
        values = sorted(seconds_of(old.text) + way * move for way in ways for move in moves)
        return [text for value in values if value > -1e-6 and CLOCK.fullmatch(text := written_like(old.text, value))]

    def is_remnant(self, old: Shown, new: str, now: float, dimmed: bool) -> bool:
        """A hidden clock runs on, so strokes come on all the same. It shows one end of what is expected."""
        if self.step(old, new, now) is not Transition.LOSS or not seconds_of(new):
            return False
        return any(text.startswith(new) or text.endswith(new) for text in (old.text, *self.successors(old, now)))

    def advanced(self, old: Shown | None, new: str, now: float) -> Shown:
        shown = super().advanced(old, new, now)
        if not (old and old.text and new) or new == old.text:
            return shown
        move = seconds_of(new) - seconds_of(old.text)
        ran = move and abs(move) <= reach(old, new, now)
        return shown._replace(direction=(1 if move > 0 else -1) if ran else old.direction)

    def _usual_step(self, old: Shown, new: str, now: float) -> Transition | None:
        value = seconds_of(new)
        move = value - seconds_of(old.text)
        # 55.4 with its end hidden is 55, and after long enough 45.9 could have run down to what is left of it.
        may_be_part = self.is_shorter(new, old.text) and (old.text.startswith(new) or now - old.seen > 0.5)
        if move and abs(move) <= reach(old, new, now) and move * old.direction >= 0 and not may_be_part:
            unit = unit_of(old.text)
            on_time = abs(abs(move) - (now - old.since)) < 0.2 * unit + 0.05 and unit == unit_of(new)
            return Transition.TICK if old.direction and on_time and now - old.seen < 0.3 else Transition.START
        was_set = new.endswith(":00") or (new.isdecimal() and ":" not in old.text and value in FRESH_SHOT_CLOCKS)
        return Transition.USUAL if was_set and not self.is_shorter(new, old.text) else None


def reach(old: Shown, new: str, now: float) -> float:
    """The most seconds by which a clock can have moved since it was last seen."""
    return 1.05 * (now - old.seen) + max(unit_of(old.text), unit_of(new)) + 0.11


def seconds_of(clock: str) -> float:
    return sum(float(part or 0) * 60**place for place, part in enumerate(reversed(clock.split(":"))))


def has_hundredths(value: str) -> bool:
    return len(value.partition(".")[2]) == 2


def unit_of(value: str) -> float:
    return 0.1 ** len(value.partition(".")[2])


def written(digits: str, shape: str) -> str:
    """`digits` in a shape such as `{}:##`, whose `#` are filled from the end and whose `{}` takes the rest."""
    split = len(digits) - shape.count("#")
    return shape.replace("#", "{}").format(digits[:split], *digits[split:])


def written_like(clock: str, seconds: float) -> str:
    """`seconds` with as many parts and decimals as `clock`, and with its leading zero if it has one."""
    head, *rest = clock.partition(".")[0].split(":")
    decimals = len(clock.partition(".")[2])
    count, fraction = divmod(round(seconds * 10**decimals), 10**decimals)
    tail = f".{fraction:0{decimals}}" if decimals else ""
    for _ in rest:
        count, part = divmod(count, 60)
        tail = f":{part:02}{tail}"
    return str(count).zfill(len(head) if head.startswith("0") else 1) + tail


def rules_for(field: Field, quantity: Quantity | None = None) -> Rules:
    """`quantity` is what the sport says of a field of that name."""
    match field.kind:
        case "clock":
            return ClockRules()
        case "score":
            return LadderRules(quantity) if quantity and quantity.ladder else ScoreRules(field.steps, quantity)
        case "number" | "lamps":
            return NumberRules(quantity)
        case "text":
            return Rules()
