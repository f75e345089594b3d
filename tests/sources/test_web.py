"""Certificates, playlists and MJPEG cameras, against servers on loopback."""

import base64
import os
import re
import time
from itertools import islice

import cv2
import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import streamtext
from streamtext import Settings, SourceError, UsageError
from streamtext.sources import open_source, trust
from tests.authority import Authority, Files, website
from tests.clips import blank, captions, write_clip
from tests.mediamtx import MediaMTX

SECURE = [("rtsps", "open"), ("rtmps", "open"), ("https", "open/index.m3u8")]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"), "ours")


@pytest.fixture(scope="module")
def secure(ours, gate_clip):
    with MediaMTX(ours.issue("127.0.0.1")) as server, server.publishing(gate_clip):
        yield server


def read(url, most=None, **settings):
    with open_source(url, settings=Settings(**settings)) as source:
        return list(islice(source, most))


def write_playlist(folder, name="index", seconds=4, size=(64, 48), **options):
    options = {"hls_time": "1", "hls_playlist_type": "vod", **options}
    return write_clip(folder / f"{name}.m3u8", [blank(*size)] * 25 * seconds, **options)


@pytest.mark.parametrize(("scheme", "path"), SECURE)
def test_a_stream_opens_only_if_its_certificate_is_trusted(secure, ours, scheme, path):
    url = secure.url(path, scheme)
    assert read(url, 1, ca_file=ours.file) and read(url, 1, verify=False)
    with pytest.raises(SourceError, match=r"certificate is not trusted .*--ca-file"):
        next(streamtext.events(url))  # which would wait, if this counted as an outage
    with pytest.raises(SourceError, match="Hostname mismatch"):
        read(url.replace("127.0.0.1", "localhost"), 1, ca_file=ours.file)


@pytest.mark.parametrize("store", ["Debian's", "SSL_CERT_FILE"])
def test_https_trusts_what_the_system_trusts(ours, tmp_path, monkeypatch, store):
    write_clip(tmp_path / "a.mp4", captions(("Exit", 25)), movflags="faststart")
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    with website(tmp_path, ours.issue("127.0.0.1")) as site:
        with pytest.raises(SourceError, match="certificate is not trusted"):
            read(f"{site.url}/a.mp4")
        if store == "SSL_CERT_FILE":
            monkeypatch.setenv(store, str(ours.file))
        else:
            assert "/etc/ssl/certs/ca-certificates.crt" in trust.LINUX_BUNDLES
            monkeypatch.setattr(trust, "LINUX_BUNDLES", ("/nowhere", str(ours.file)))
        assert len(read(f"{site.url}/a.mp4")) == 25


def test_a_file_of_certificates_must_hold_one(tmp_path, gate_clip):
    for file, cause in ((tmp_path / "none.pem", "No such file"), (gate_clip, "no PEM certificate")):
        with pytest.raises(UsageError, match=cause):
            read("https://127.0.0.1:1/a.mp4", ca_file=file)


@pytest.mark.parametrize("name", ["index.m3u8", "play"])
@pytest.mark.parametrize("first", [0, 2])
def test_segments_on_a_server_that_is_not_trusted_are_not_fetched(ours, tmp_path, name, first):
    class Typed(Files):
        def guess_type(self, _):
            return "application/vnd.apple.mpegurl"

    playlist, stranger = write_playlist(tmp_path).read_text(), Authority(tmp_path, "stranger")
    with (
        website(tmp_path, ours.issue("127.0.0.1"), Typed) as site,
        website(tmp_path, stranger.issue("127.0.0.1")) as cdn,
    ):
        (tmp_path / name).write_text(playlist)
        assert len(read(f"{site.url}/{name}", ca_file=ours.file)) == 100
        (tmp_path / name).write_text(re.sub(f"index[{first}-9].ts", rf"{cdn.url}/\g<0>", playlist))
        with pytest.raises(SourceError, match="certificate is not trusted"):
            read(f"{site.url}/{name}", ca_file=ours.file)
    assert not cdn.asked


def test_of_a_master_playlist_only_the_largest_rendition_is_fetched(tmp_path):
    master = '#EXTM3U\r\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="en",URI="sound.m3u8"\r\n'
    for name, width in (("low", 32), ("high", 128), ("middle", 64)):
        write_playlist(tmp_path, name, size=(width, 48))
        master += f'#EXT-X-STREAM-INF:BANDWIDTH={width},RESOLUTION={width}x48,AUDIO="a"\r\n{name}.m3u8\r\n'
    (tmp_path / "master.m3u8").write_text(master)
    with website(tmp_path) as site:
        assert [frame.luma.shape for frame in read(f"{site.url}/master.m3u8")] == [(48, 128)] * 100
    assert set(site.asked) == {"/master.m3u8", "/high.m3u8", *(f"/high{number}.ts" for number in range(4))}


class Guarded(Files):
    """As a content network may be: it wants a password, redirects, sets a cookie and serves ranges."""

    def do_GET(self):  # noqa: N802
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"viewer:p@ss").decode():
            return self.answer(401, {"WWW-Authenticate": 'Basic realm="video"'})
        if self.path == "/start.m3u8":
            return self.answer(302, {"Location": "/a%20b/index.m3u8", "Set-Cookie": "seen=1"})
        if self.headers["Cookie"] != "seen=1":
            return self.answer(403, {})
        if not (span := self.headers["Range"]):
            return super().do_GET()
        first, last = map(int, re.findall(r"\d+", span))
        with open(self.translate_path(self.path), "rb") as file:  # noqa: PTH123
            return self.answer(206, {}, file.read()[first : last + 1])

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize("options", [{}, {"hls_flags": "single_file"}, {"hls_segment_type": "fmp4"}])
def test_a_playlist_may_lie_behind_a_password_a_redirection_and_a_cookie(tmp_path, options):
    (tmp_path / "a b").mkdir()
    write_playlist(tmp_path / "a b", **options)
    with website(tmp_path, handler=Guarded) as site:
        url = site.url.replace("//", "//viewer:p%40ss@") + "/start.m3u8"
        assert [frame.time for frame in read(url)] == pytest.approx(np.arange(100) / 25, abs=1e-3)
        with open_source(url, start=2.4) as source:
            assert next(iter(source)).time == pytest.approx(2.4)
        with pytest.raises(SourceError, match="password is wrong"):
            next(streamtext.events(url.replace("%40", "")))


def test_encrypted_segments_are_read(tmp_path):
    playlist, key = write_playlist(tmp_path), b"#" + os.urandom(15)
    (tmp_path / "key").write_bytes(key)
    playlist.write_text(playlist.read_text().replace("#EXTINF", '#EXT-X-KEY:METHOD=AES-128,URI="key"\n#EXTINF', 1))
    for number in range(4):
        padding = 16 - len(data := (segment := tmp_path / f"index{number}.ts").read_bytes()) % 16
        cipher = Cipher(algorithms.AES(key), modes.CBC(number.to_bytes(16))).encryptor()
        segment.write_bytes(cipher.update(data + bytes([padding] * padding)))
    with website(tmp_path) as site:
        assert len(read(f"{site.url}/index.m3u8")) == 100


@pytest.mark.parametrize(("lost", "complaint"), [(1, "unreadable from 1.0 s to 2.0 s"), (3, "nothing at this path")])
def test_a_missing_segment_costs_only_itself_and_is_told(tmp_path, lost, complaint):
    write_playlist(tmp_path)
    (tmp_path / f"index{lost}.ts").unlink()
    frames = []
    with (
        website(tmp_path) as site,
        pytest.raises(SourceError, match=complaint),
        open_source(f"{site.url}/index.m3u8") as source,
    ):
        frames.extend(source)
    assert len(frames) == 75


@pytest.mark.parametrize("rate", [5, 50])
def test_an_mjpeg_camera_is_timed_by_the_clock(tmp_path, rate):
    jpeg, sent = cv2.imencode(".jpg", blank())[1].tobytes(), []

    class Camera(Files):
        def do_GET(self):  # noqa: N802
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while True:
                self.wfile.write(
                    b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
                )
                sent.append(time.monotonic())
                time.sleep(1 / rate)

    with website(tmp_path, handler=Camera) as site:
        frames = read(f"{site.url}/video", 2 * rate)
    assert frames[-1].time - frames[0].time == pytest.approx(sent[len(frames) - 1] - sent[0], abs=0.5)


def test_byte_ranges_are_right_from_a_server_that_ignores_them(tmp_path):
    pictures = [blank(64, 48, (shade,) * 3) for shade in range(20, 220, 2)]
    write_clip(tmp_path / "index.m3u8", pictures, hls_time="1", hls_playlist_type="vod", hls_flags="single_file")
    with website(tmp_path) as site:
        frames = read(f"{site.url}/index.m3u8")
        assert [frame.bgr.mean() for frame in frames] == pytest.approx(list(range(20, 220, 2)), abs=4)
        assert site.asked.count("/index.ts") == 1
        with open_source(f"{site.url}/index.m3u8", start=2.4) as source:
            assert next(iter(source)).bgr.mean() == pytest.approx(140, abs=4)


def test_another_range_than_the_one_asked_for_is_a_failure(tmp_path):
    class Mistaken(Files):
        def do_GET(self):  # noqa: N802
            if not self.headers["Range"]:
                return super().do_GET()
            body = (tmp_path / "index.ts").read_bytes()
            return Guarded.answer(self, 206, {"Content-Range": f"bytes 0-{len(body) - 1}/{len(body)}"}, body)

    write_playlist(tmp_path, hls_flags="single_file")
    with website(tmp_path, handler=Mistaken) as site, pytest.raises(SourceError, match="did not send the range"):
        read(f"{site.url}/index.m3u8")


def test_the_segments_that_a_live_playlist_drops_unread_are_counted(tmp_path):
    def offer(*numbers):
        segments = "".join(f"#EXTINF:1.0,\nindex{number}.ts\n" for number in numbers)
        (tmp_path / "live.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:{numbers[0]}\n{segments}"
        )

    write_playlist(tmp_path, seconds=7)
    offer(0, 1)
    with website(tmp_path) as site, open_source(f"{site.url}/live.m3u8") as source:
        offer(4, 5, 6)
        assert any(frame.time > 3.9 for frame in source)
        assert source.skipped == 50
