"""Joins the events of a camera's successive workers into those of one run."""

from dataclasses import replace

from streamtext.event import Event


class EventMerger:
    """Each worker counts ids from 1, and a live camera's time from 0. After this, both run on."""

    def __init__(self) -> None:
        self.time = 0.0
        """Of the latest frame."""
        self._open: dict[int, Event] = {}
        self._last_id = self._earlier_ids = 0
        self._lead: float | None = 0.0
        """What to add to this worker's times; None until it has given one."""
        self._advanced_at: float | None = None

    def take(self, events: tuple[Event, ...], time: float, *, live: bool, now: float) -> tuple[Event, ...]:
        """`events` came with the frame at the worker's `time`, and arrived at `now` on the monotonic clock."""
        if self._lead is None:
            self._lead = self.time + now - self._advanced_at - time if live and self._advanced_at else 0.0
        if time + self._lead > self.time:
            self.time, self._advanced_at = time + self._lead, now
        ids, lead = self._earlier_ids, self._lead
        events = tuple(
            replace(
                e, id=e.id + ids, replaces=e.replaces and e.replaces + ids, time=e.time + lead, start=e.start + lead
            )
            for e in events
        )
        for event in events:
            self._last_id = max(self._last_id, event.id)
            if event.type == "ended":
                self._open.pop(event.id, None)
            elif event.type != "found":
                self._open[event.id] = event
        return events

    def cut(self) -> tuple[Event, ...]:
        """Ends the texts that the worker left open, at the last frame that it told of."""
        left, self._open = self._open.values(), {}
        self._earlier_ids, self._lead = self._last_id, None
        return tuple(self._ending(event, max(self.time, event.time)) for event in left)

    @staticmethod
    def _ending(event: Event, time: float) -> Event:
        captured = event.captured and event.captured + time - event.time
        return replace(event, type="ended", time=time, captured=captured, previous=None, replaces=None)
