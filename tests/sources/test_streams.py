"""Network streams, against servers on loopback."""

import signal
import socket
import time
import traceback
from itertools import islice

import numpy as np
import pytest

import streamtext
from streamtext.errors import SourceError, UsageError
from streamtext.sources import connection, open_source, selection
from tests import authority
from tests.clips import captions, write_clip
from tests.mediamtx import PASSWORD, USER, free_port


@pytest.fixture
def website(tmp_path):
    with authority.website(tmp_path) as server:
        yield server.url


@pytest.mark.parametrize(("scheme", "path"), [("rtsp", "open"), ("rtmp", "open"), ("http", "open/index.m3u8")])
def test_a_live_stream_gives_timed_frames(mediamtx, gate_clip, scheme, path):
    with mediamtx.publishing(gate_clip), open_source(mediamtx.url(path, scheme)) as source:
        frames = list(islice(source, 10))
    assert source.live and source.duration is None
    assert frames[0].time == 0 and frames[0].luma.shape == (180, 320)
    assert np.diff([frame.time for frame in frames[1:]]) == pytest.approx(0.04, abs=0.002)
    assert abs(frames[-1].captured - time.time()) < 30


def test_the_right_password_opens_a_stream_and_a_wrong_one_is_named_but_not_shown(mediamtx, gate_clip):
    with mediamtx.publishing(gate_clip, "locked"):
        with open_source(mediamtx.url("locked", login=f"{USER}:{PASSWORD}@")) as source:
            assert next(iter(source)).luma.shape == (180, 320)
        assert source.name == mediamtx.url("***", login=f"{USER}:***@")
        wrong = mediamtx.url("locked", login=f"{USER}:{PASSWORD}x@")
        with pytest.raises(SourceError, match="password is wrong") as caught, open_source(wrong):
            pass
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))


def test_a_file_on_a_website_is_not_live(website, tmp_path):
    write_clip(tmp_path / "a.mp4", captions(("Exit", 25)), movflags="faststart")
    with open_source(f"{website}/a.mp4") as source:
        assert (source.live, source.duration, len(list(source))) == (False, 1, 25)


@pytest.mark.parametrize("name", ["a.mkv", "a.h264"])
def test_a_download_is_read_once_even_if_it_states_no_duration(website, tmp_path, name):
    write_clip(tmp_path / name, captions(("Exit", 25)))
    events = list(streamtext.events(f"{website}/{name}", reader="builtin"))
    assert [(event.type, event.captured) for event in events] == [("appeared", None), ("ended", None)]


def test_a_download_that_is_not_there_is_not_waited_for(website, tmp_path):
    (tmp_path / "index.html").write_text("<p>Welcome</p>")
    for url in (f"{website}/gone", f"{website}/", f"http://127.0.0.1:{free_port()}/a.mp4?key=1"):
        with pytest.raises(SourceError, match="cannot open"):
            next(streamtext.events(url))


def test_a_picture_that_is_too_large_is_refused(gate_clip, monkeypatch):
    monkeypatch.setattr(selection, "MOST_PIXELS", 320 * 179)
    with pytest.raises(SourceError, match="320x180 is larger"), open_source(gate_clip):
        pass
    monkeypatch.undo()
    monkeypatch.setitem(connection.DECODING, "max_pixels", "1000")  # as if the header had lied
    with pytest.raises(SourceError), open_source(gate_clip) as source:
        next(iter(source))


def test_a_playlist_on_a_website_cannot_name_a_local_file(website, tmp_path):
    private = write_clip(tmp_path / "private.ts", captions(("Exit", 25)))
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    (tmp_path / "fair.m3u8").write_text(playlist.format("private.ts"))
    (tmp_path / "prying.m3u8").write_text(playlist.format(f"file://{private}"))
    with open_source(f"{website}/fair.m3u8") as source:
        assert len(list(source)) == 25
    (tmp_path / "prying.ffconcat").write_text(f"ffconcat version 1.0\nfile 'file:{private}'\n")
    for spec in (f"{website}/prying.m3u8", f"{website}/prying.ffconcat", f"concat:{private}|{private}"):
        with pytest.raises(SourceError), open_source(spec):
            pass
    with pytest.raises(UsageError):
        open_source(f"file://{private}")


def test_a_server_that_refuses_or_says_nothing_is_reported(monkeypatch):
    with pytest.raises(SourceError, match="refused"), open_source(f"rtsp://127.0.0.1:{free_port()}/a"):
        pass
    monkeypatch.setattr(connection, "TIMEOUT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(SourceError, match="nothing arrived"):
        open_source(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/a").__enter__()


def test_a_stream_that_falls_silent_has_broken_off(mediamtx, gate_clip, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 3)
    with mediamtx.publishing(gate_clip) as url, open_source(url) as source:
        next(frames := iter(source))
        mediamtx.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(SourceError, match="broke off: nothing arrived"):
                list(frames)
        finally:
            mediamtx.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("spec", ["ftp://127.0.0.1/a.mp4", "camera:", ""])
def test_a_name_that_is_no_source_is_a_wrong_call(spec):
    with pytest.raises(UsageError):
        open_source(spec)
