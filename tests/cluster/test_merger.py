import random
from collections import Counter

import pytest

from streamtext import Box, Event
from streamtext.cluster.merger import EventMerger
from tests.clips import blank

LOOKS = {"source": "a", "quad": Box(0, 0, 9, 9).quad, "confidence": 1, "text": "A", "crop": blank(), "mask": blank()}


def reports(count):
    """A worker's: each second a new text replaces the last."""
    for time in range(count):
        ended = [Event(type="ended", id=time, start=time - 1, time=time, **LOOKS)] * bool(time)
        yield time, (*ended, Event(type="appeared", id=time + 1, start=time, time=time, replaces=time or None, **LOOKS))


@pytest.mark.parametrize("seed", range(10))
def test_however_workers_come_and_go_the_events_are_those_of_one_run(seed):
    chance, merger, now, events = random.Random(seed), EventMerger(), 100.0, []
    for _ in range(8):
        for time, reported in reports(chance.randrange(5)):
            events += merger.take(reported, time, live=True, now=(now := now + 1))
        events += merger.cut()
        now += chance.uniform(0, 9)
    appeared, ended = ({e.id: e for e in events if e.type == kind} for kind in ("appeared", "ended"))
    assert set(Counter(event.id for event in events).values()) == {2} and appeared.keys() == ended.keys()
    assert (times := [event.time for event in events]) == sorted(times)
    assert all(ended[id].start == event.time and event.replaces in (None, id - 1) for id, event in appeared.items())


def test_a_live_clock_runs_on_through_the_gap_and_a_recording_keeps_its_own():
    for live, expected in ((True, 15), (False, 6)):
        merger = EventMerger()
        merger.take((), 5, live=live, now=100)
        merger.cut()
        merger.take((), 6, live=live, now=110)
        assert merger.time == expected
