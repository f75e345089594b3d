import threading

import numpy as np
import pytest

from streamtext import Frame, NonBlockingPipeline, Pipeline, UsageError
from tests.clips import blank, captions, with_text
from tests.mediamtx import wait_until


def test_while_it_is_busy_only_the_newest_frame_is_kept_and_the_caller_does_not_wait(monkeypatch):
    busy, release, times, process = threading.Event(), threading.Event(), [], Pipeline.process

    def held_up(pipeline, frame):
        busy.set()
        assert release.wait(60)
        times.append(frame.time)
        return process(pipeline, frame)

    monkeypatch.setattr(Pipeline, "process", held_up)
    with NonBlockingPipeline(reader="builtin") as pipeline:
        pipeline.process(blank(), 0)
        assert busy.wait(60)
        assert [pipeline.process(blank(), time) for time in (1, 2, 3)] == [None] * 3
        release.set()
        pipeline.finish()
    assert (times, pipeline.dropped) == ([0, 3], 2)


def test_no_event_is_lost_between_polls_and_the_buffer_may_be_reused():
    buffer, events, clock = blank(), [], iter(range(10**6))

    def show(text):
        buffer[:] = with_text(blank(), text)
        result = pipeline.process(buffer, next(clock) / 100)
        buffer[:] = 0
        events.extend(result.events if result else ())
        return result and [track.text for track in result.tracks] == [text]

    with NonBlockingPipeline(reader="builtin", source="arm") as pipeline:
        wait_until(lambda: show("Gate 12"))
        wait_until(lambda: show("Gate 13"))
        events += pipeline.finish()
    assert [(event.type, event.text, event.source) for event in events] == [
        (kind, text, "arm") for text in ("Gate 12", "Gate 13") for kind in ("appeared", "ended")
    ]


def test_a_callback_gets_each_result_with_the_frame_that_was_given():
    results, frame = [], Frame.from_array(blank(), 7)
    with NonBlockingPipeline(reader="builtin", on_result=results.append) as pipeline:
        assert pipeline.process(frame) is None
        pipeline.finish()
        assert pipeline.poll() is None
    assert [result.frame for result in results] == [frame]


def test_mistakes_are_raised_on_the_callers_thread():
    with NonBlockingPipeline(reader="builtin", region=(500, 500, 600, 600)) as pipeline:
        with pytest.raises(UsageError, match=r"expected shape .* got \(3, 180, 320\)"):
            pipeline.process(blank().transpose(2, 0, 1))
        with pytest.raises(UsageError, match="expected a finite time"):
            pipeline.process(blank(), float("nan"))
        with pytest.raises(UsageError, match="lies outside"):
            pipeline.process(blank())
            pipeline.finish()
    with pytest.raises(UsageError, match="has ended"):
        pipeline.process(blank())


def test_the_blocking_form_gives_the_same_events_for_any_layout_in_memory():
    def replay(arrange):
        pipeline, events = Pipeline(reader="builtin"), []
        for index, picture in enumerate(captions(("Gate 12", 8), ("Gate 13", 8))):
            (picture := arrange(picture)).flags.writeable = False
            events += pipeline.process(picture, time=1_700_000_000 + index / 10).events
        return [event.to_dict() for event in (*events, *pipeline.finish())]

    plain = replay(np.copy)
    assert [event["time"] for event in plain] == [1_700_000_000 + time for time in (0, 0.8, 0.8, 1.6)]
    assert plain == replay(np.asfortranarray) == replay(lambda picture: picture[::-1, :, ::-1].copy()[::-1, :, ::-1])
