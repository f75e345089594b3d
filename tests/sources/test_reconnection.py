"""Streams that fail and come back, as a `Runner` reads them. How soon they do is measured in benchmarks/faults.py."""

import logging
import socket
import subprocess
import sys
import threading
import time
from contextlib import aclosing
from fractions import Fraction
from itertools import islice, pairwise
from types import SimpleNamespace

import av
import numpy as np
import pytest

import streamtext
from streamtext import Settings, SourceError
from streamtext.pipeline.runner import Runner
from streamtext.sources import backlog, connection, devices, open_source, reconnection, video
from streamtext.sources.address import Address
from streamtext.sources.clock import Clock
from streamtext.sources.reconnection import Reconnection
from tests.clips import captions, write_clip
from tests.faults import Rig, Witness
from tests.mediamtx import PASSWORD, USER, MediaMTX, free_port, wait_until

TEXTS = ("Gate 12", "Gate 13")


@pytest.fixture
def rig(gate_clip, tmp_path):
    larger = write_clip(tmp_path / "larger.mp4", captions(*((text, 25) for text in TEXTS), width=400, height=240))
    with Rig([gate_clip, larger]) as rig:
        yield rig


def open_ids(events):
    return {e.id for e in events if e.type == "appeared"} - {e.id for e in events if e.type == "ended"}


def test_each_outage_ends_the_texts_is_told_once_and_is_survived(rig, caplog):
    caplog.set_level(logging.INFO, "streamtext")
    with Witness(rig.url) as witness:
        witness.recovery(TEXTS)
        for fault in (rig.killed, rig.frozen, rig.cut_off, rig.resized):
            caplog.clear()
            with fault():
                wait_until(lambda: witness.runner.source.outage and not open_ids(witness.events))
                time.sleep(0.4)  # several attempts
                last = witness.frames[-1][0]
                assert last - 1 <= witness.events[-1].time <= last + 0.5
                assert rig.url in witness.runner.problem
            witness.recovery(TEXTS)
            assert witness.events[-1].time > last + 0.4 and witness.runner.problem is None
            assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]
    assert witness.runner.source.outages == 4 and witness.frames[-1][2] == (240, 400)
    assert min(np.diff([moment for moment, *_ in witness.frames])) >= 0


def test_damaged_packets_and_leaping_timestamps_do_not_stop_the_reading(rig):
    with Witness(rig.url) as witness:
        witness.recovery(TEXTS)
        for fault in (rig.damaged, rig.jumping):
            with fault():
                time.sleep(0.5)
            witness.recovery(TEXTS)
    (first, began, _), (last, ended, _) = witness.frames[0], witness.frames[-1]
    assert last - first == pytest.approx(ended - began, abs=3)


def test_the_end_of_a_span_is_no_outage_and_counts_across_one(rig):
    first = next(events := streamtext.events(rig.url, end=4, reader="builtin"))
    with rig.unplugged():
        pass
    events = [first, *events]
    assert not open_ids(events) and events[-1].time < 4.5


def test_a_stream_that_goes_on_but_cannot_be_decoded_has_broken_off(rig, monkeypatch):
    with open_source(rig.url) as source, pytest.raises(SourceError, match="no picture could be decoded"):
        monkeypatch.setattr("streamtext.sources.watchdog.LONGEST_BLINDNESS", 0.3)
        source._stream.codec_context.skip_frame = "ALL"
        list(source)


@pytest.mark.parametrize("bits", [32, 33])
def test_time_runs_on_where_timestamps_wrap(bits):
    clock, stamps = Clock(None, 25, spliced=True), [index * 3600 % 2**bits for index in range(-3, 4)]
    pictures = [SimpleNamespace(best_effort_timestamp=stamp, time_base=1 / 90000, duration=0) for stamp in stamps]
    assert np.diff([clock.time(picture) for picture in pictures]) == pytest.approx(0.04)


@pytest.mark.parametrize(("scheme", "path"), [("rtmp", "open"), ("http", "open/index.m3u8")])
async def test_watch_waits_for_a_server_that_is_late(gate_clip, scheme, path, caplog):
    late, done = MediaMTX(), threading.Event()

    def start_late():
        wait_until(lambda: "Connection refused; trying again" in caplog.text)
        with late, late.publishing(gate_clip):
            done.wait(120)

    threading.Thread(target=start_late).start()
    try:
        async with aclosing(streamtext.watch(late.url(path, scheme), reader="builtin")) as results:
            async for result in results:
                if any(track.text in TEXTS for track in result.tracks):
                    break
    finally:
        done.set()
    assert result.tracks and result.frame.captured and len(caplog.records) == 1


def test_a_password_that_is_wrong_from_the_start_is_not_tried_again(mediamtx, gate_clip):
    with mediamtx.publishing(gate_clip, "locked"), pytest.raises(SourceError, match="password is wrong"):
        next(streamtext.events(mediamtx.url("locked", login=f"{USER}:x@"), reader="builtin"))


def test_a_password_that_turns_wrong_is_named_and_tried_again(mediamtx, gate_clip, monkeypatch, caplog):
    monkeypatch.setattr(reconnection, "PAUSE_AFTER_REFUSAL", 0.1)
    with mediamtx.publishing(gate_clip, "locked"):
        witness = Witness(mediamtx.url("locked", login=f"{USER}:{PASSWORD}@")).__enter__()
        witness.recovery(TEXTS)
        source = witness.runner.source
        right, source._address = source._address, video.address_of(mediamtx.url("locked", login=f"{USER}:x@"))
    wait_until(lambda: "password is wrong; trying again" in caplog.text)
    source._address = right
    with mediamtx.publishing(gate_clip, "locked"):
        witness.recovery(TEXTS)
        witness.__exit__()
    assert PASSWORD not in caplog.text and source.outages == 1


def test_without_reconnecting_a_stream_fails_or_ends(mediamtx, gate_clip):
    with pytest.raises(SourceError, match="refused"):
        next(streamtext.events(f"rtsp://127.0.0.1:{free_port()}/a", reconnect=False))
    with mediamtx.publishing(gate_clip) as url:
        first = next(events := streamtext.events(url, reader="builtin", reconnect=False))
    assert not open_ids([first, *events])


def test_a_server_that_says_nothing_holds_up_neither_the_start_nor_the_stop(monkeypatch):
    monkeypatch.setattr("streamtext.pipeline.feed.LONGEST_START", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source = open_source(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/a")
        with Runner(source, Settings(reader="builtin")) as runner:
            assert "no frame has come" in runner.problem
            runner.stop()
            assert list(runner) == [] and source.outage is None


def test_a_camera_must_be_there_at_the_start_but_may_be_unplugged_later(gate_clip, tmp_path, monkeypatch):
    device = tmp_path / "video0"  # a file stands in for the device, and its end for the pulling of the plug
    monkeypatch.setattr(devices, "camera_addresses", lambda *_: [Address("camera", str(device))])
    with pytest.raises(SourceError, match="no such camera"):
        next(streamtext.events("camera:0"))
    device.symlink_to(gate_clip)
    with Witness("camera:0") as witness:
        device.unlink()
        wait_until(lambda: "no such camera" in str(witness.runner.problem))
        frames = witness.runner.frames
        device.symlink_to(gate_clip)
        wait_until(lambda: witness.runner.frames > frames)


def test_a_stream_with_long_gaps_between_its_frames_is_given_longer(mediamtx, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "SHORT_TIMEOUT", 0.2)
    slow = write_clip(tmp_path / "slow.mp4", captions(("Exit", 1)), Fraction(5, 4))
    with mediamtx.publishing(slow) as url:
        arrivals = list(islice(Reconnection(source := open_source(url), threading.Event(), False), 6))
    assert arrivals.count(None) == source.outages == 1


def test_a_decoder_that_is_too_slow_skips_to_keyframes_and_counts_what_it_skipped(monkeypatch):
    now, lags, numbers, thinner = [0.0], [], [], backlog.Backlog()
    monkeypatch.setattr(backlog, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def arriving():
        for number in range(25 * 600):
            packet = av.Packet(b"x")
            packet.dts, packet.time_base, packet.is_keyframe = number, Fraction(1, 25), number % 50 == 0
            now[0] = max(now[0], number / 25)
            yield packet

    for packet in thinner.thinned(arriving(), 25):
        lags.append(now[0] - packet.dts / 25)
        numbers.append(packet.dts)
        now[0] += 0.1
    assert max(lags) < 1.2 and len(numbers) + thinner.skipped == 25 * 600 and len(numbers) > 3000
    assert all(later == earlier + 1 or later % 50 == 0 for earlier, later in pairwise(numbers))


def test_a_program_may_exit_while_ffmpeg_waits_for_a_silent_server():
    program = """
import ctypes, gc, sys
from streamtext.pipeline import feed
from streamtext.sources import open_source
libc = ctypes.CDLL(None)
getattr(libc, "__cxa_atexit")(libc.usleep, 300_000, None)  # as if the libraries were slow to unload
feed.LONGEST_START = 0.3
(waiting := feed.Feed(open_source(sys.argv[1]), False, reconnect=True)).start()
waiting.stop()
gc.freeze()  # as the command does, which makes the shutdown quick
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        subprocess.run([sys.executable, "-c", program, f"rtsp://127.0.0.1:{silent.getsockname()[1]}/a"], check=True)
