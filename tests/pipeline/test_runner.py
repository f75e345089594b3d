import asyncio
import threading
import time
from contextlib import aclosing
from itertools import islice

import cv2
import pytest

import streamtext
from streamtext import OutputError, Settings, SourceError
from streamtext.frame import Frame
from streamtext.pipeline.feed import Feed
from streamtext.pipeline.runner import Runner
from streamtext.pipeline.search import Search
from streamtext.sources import Source, open_source
from streamtext.sources.playback import Looped
from tests.clips import captions
from tests.mediamtx import wait_until

BUILTIN = Settings(reader="builtin")


class Scripted(Source):
    """Gives one frame, and the rest of `count` once `go` is set."""

    name, rate = "scripted", 25

    def __init__(self, count, live=False, error=None):
        self.count, self.live, self.error = count, live, error
        self.go, self.given, self.threads = threading.Event(), 0, []

    def __exit__(self, *exception):
        self.threads.append(threading.current_thread())

    def __iter__(self):
        self.threads.append(threading.current_thread())
        for picture in captions(("Gate 12", self.count)):
            self.given += 1
            yield Frame.from_array(picture, self.given / 25)
            self.go.wait()
        if self.error:
            raise self.error


def story(events):
    return [(event.type, event.text, round(event.time, 2)) for event in events if event.type != "changed"]


def test_a_live_source_drops_its_oldest_frames_and_counts_them():
    feed = Feed(source := Scripted(100, live=True), real_time=False)
    feed.start()
    next(frames := iter(feed))
    source.go.set()
    wait_until(lambda: len(source.threads) == 2)
    rest = [frame.time for frame in frames]
    assert rest == [index / 25 for index in range(93, 101)]
    assert 1 + len(rest) + feed.dropped == 100


def test_news_of_an_outage_is_not_dropped_with_the_frames():
    feed = Feed(Scripted(0, live=True), real_time=False)
    frames = [Frame.from_array(picture, index) for index, picture in enumerate(captions(("", 20)))]
    for arrival in (frames[0], None, frames[1], None, *frames[2:]):
        feed._put(arrival)
    assert list(feed._frames) == [None, *frames[-7:]]


def test_when_searching_is_slow_the_stride_grows_and_the_frames_go_on(gate_clip, monkeypatch):
    searches, allowed, search = [], threading.Event(), Search.run

    def slow_search(*arguments):
        searches.append(allowed.wait(60))
        return search(*arguments)

    monkeypatch.setattr(Search, "run", slow_search)
    with Runner(Looped(open_source(gate_clip), "gate"), BUILTIN, real_time=True) as runner:
        results = iter(runner)
        assert len(list(islice(results, 20))) == 20 and not searches
        allowed.set()
        assert next(event for result in results for event in result.events).text.startswith("Gate")


def test_a_run_that_stands_still_has_a_problem(monkeypatch):
    with Runner(source := Scripted(5, live=True), BUILTIN) as runner:
        next(iter(runner))
        assert runner.problem is None
        monkeypatch.setattr("streamtext.pipeline.runner.STALLED_AFTER", 0)
        assert "no frame of scripted has been read" in runner.problem
        source.go.set()


def test_a_recording_waits_for_its_reader():
    feed = Feed(source := Scripted(100), real_time=False)
    source.go.set()
    feed.start()
    wait_until(lambda: source.given == 9)
    time.sleep(0.1)
    assert source.given == 9
    assert (len(list(feed)), feed.dropped) == (100, 0)


def test_a_source_that_breaks_still_ends_its_tracks():
    source, events = Scripted(25, error=SourceError("broke off")), []
    source.go.set()
    with pytest.raises(SourceError, match="broke off"), Runner(source, BUILTIN) as runner:
        for result in runner:
            events += result.events
    assert [kind for kind, *_ in story(events)] == ["appeared", "ended"]


def test_stopping_does_not_wait_for_a_silent_source_which_is_closed_by_its_own_thread():
    with Runner(source := Scripted(5, live=True), BUILTIN) as runner:
        results = iter(runner)
        first = next(results)
        threading.Timer(0.05, runner.stop).start()
        assert [result.frame for result in results] == [first.frame]
        source.go.set()
    wait_until(lambda: len(source.threads) == 2)
    assert source.threads[0] is source.threads[1] is not threading.current_thread()


async def test_an_output_that_fails_stops_the_run_but_the_others_are_finished(gate_clip):
    def full_disk(result):
        if result.tracks:
            raise OutputError("disk full")

    results = []
    with pytest.raises(OutputError, match="disk full"):
        async with Runner(open_source(gate_clip), BUILTIN) as runner:
            await runner.run([full_disk, results.append])
    assert [kind for kind, *_ in story(e for result in results for e in result.events)] == ["appeared", "ended"]


def test_a_loop_plays_in_real_time_with_times_that_run_on(gate_clip):
    with Runner(Looped(open_source(gate_clip, end=0.2), "loop"), BUILTIN, real_time=True) as runner:
        frames = [result.frame for result in islice(runner, 12)]
    assert [frame.time for frame in frames] == pytest.approx([index / 25 for index in range(12)])
    assert frames[-1].captured - frames[0].captured > 0.4


def test_events_of_a_file(gate_clip):
    assert story(streamtext.events(gate_clip, reader="builtin")) == [
        ("appeared", "Gate 12", 0),
        ("ended", "Gate 12", 1),
        ("appeared", "Gate 13", 1),
        ("ended", "Gate 13", 2),
    ]
    assert story(streamtext.events(gate_clip, start=1.2, reader="builtin"))[0] == ("appeared", "Gate 13", 1.2)


async def test_watch_gives_what_events_gives(gate_clip):
    results = [result async for result in streamtext.watch(gate_clip, reader="builtin")]
    assert len(results) == 51
    assert [e for result in results for e in result.events] == list(streamtext.events(gate_clip, reader="builtin"))


async def test_watch_reads_rtsp_and_leaves_no_thread_when_cancelled(mediamtx, gate_clip):
    seen = asyncio.Queue()

    async def follow(url):
        async with aclosing(streamtext.watch(url, reader="builtin")) as results:
            async for result in results:
                for event in result.events:
                    seen.put_nowait(event)

    with mediamtx.publishing(gate_clip) as url:
        task = asyncio.create_task(follow(url))
        while (event := await seen.get()).text != "Gate 13":
            pass
        task.cancel()
        await asyncio.wait([task])
        wait_until(lambda: not any(thread.name.startswith("streamtext") for thread in threading.enumerate()))
    assert event.source == url and event.captured


def test_read_image_takes_a_path_or_an_array(tmp_path):
    (picture,) = captions(("Gate 12", 1))
    cv2.imwrite(tmp_path / "a.png", picture)
    lines = streamtext.read_image(picture, reader="builtin")
    assert [line.text for line in lines] == ["Gate 12"]
    assert streamtext.read_image(tmp_path / "a.png", reader="builtin") == lines


def test_every_public_name_exists_and_options_are_checked(gate_clip):
    assert all(getattr(streamtext, name) for name in streamtext.__all__)
    with pytest.raises(streamtext.UsageError, match="did you mean 'stride'"):
        next(streamtext.events(gate_clip, strid=3))
