"""The `browser` source without a browser: WHIP, HTTPS and the link."""

import asyncio
import io
import ssl
import stat
import sys
from types import SimpleNamespace

import aiohttp
import av
import cv2
import ifaddr
import numpy as np
import pytest
from aiortc import RTCSessionDescription, VideoStreamTrack

import streamtext
from streamtext import Settings, UsageError
from streamtext.pipeline.runner import Runner
from streamtext.server import Server, endpoint, tls
from streamtext.server.link import reachable_address
from streamtext.server.peer import listen_only_on, new_peer
from streamtext.sources import open_source
from tests.clips import blank, with_text
from tests.viewers import offering

SDP = {"Content-Type": "application/sdp"}


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tls, "user_state_path", lambda name: tmp_path / name)
    return tmp_path / "streamtext"


class Sign(VideoStreamTrack):
    def __init__(self, text):
        super().__init__()
        self._picture = with_text(blank(), text)

    async def recv(self):
        frame = av.VideoFrame.from_ndarray(self._picture, "bgr24")
        frame.pts, frame.time_base = await self.next_timestamp()
        return frame


async def send(http, text):
    peer = new_peer()
    listen_only_on(peer.addTransceiver(Sign(text), "sendonly").sender.transport.transport._connection, "127.0.0.1")
    await peer.setLocalDescription(await peer.createOffer())
    reply = await http.post("/whip", data=peer.localDescription.sdp, headers=SDP, raise_for_status=True)
    await peer.setRemoteDescription(RTCSessionDescription(await reply.text(), "answer"))
    return peer, reply.headers["Location"]


async def test_a_new_camera_takes_over_and_the_last_one_leaving_ends_its_texts():
    async def next_event(kind):
        while (event := await events.receive_json())["type"] != kind:
            pass
        return event["source"], event["text"]

    source = open_source("browser", served=True)
    async with Runner(source, Settings(reader="builtin")) as runner, Server(sources=[source]) as server:
        running = asyncio.create_task(runner.run([server.show(runner)]))
        async with aiohttp.ClientSession(server.url) as http, http.ws_connect("/events") as events:
            first, _ = await send(http, "Bakery")
            assert await next_event("appeared") == ("browser", "Bakery")
            viewer, _ = await offering()
            for offer in ("v=0\r\nm=video nonsense", viewer.localDescription.sdp):
                assert (await http.post("/whip", data=offer, headers=SDP)).status == 400
            second, session = await send(http, "Toilets")
            assert await next_event("appeared") == ("browser", "Toilets")
            assert len(server.whip.sessions) == 1
            assert (await http.delete(session)).ok
            while await next_event("ended") != ("browser", "Toilets"):
                pass
            await asyncio.gather(first.close(), second.close(), viewer.close())
        runner.stop()
        await running


FFMPEG = """
import sys, time, av
from tests.clips import blank, with_text
with av.open(sys.argv[1], "w", "whip", {"cert_file": sys.argv[2], "key_file": sys.argv[2]}) as whip:
    video = whip.add_stream("libx264", 25, {"profile": "high", "bf": "0", "g": "10", "tune": "zerolatency"})
    video.width, video.height = 320, 180
    for _ in range(500):
        whip.mux(video.encode(av.VideoFrame.from_ndarray(with_text(blank(), "Bakery"), "bgr24")))
        time.sleep(0.04)
"""


async def test_ffmpeg_can_send_h264_of_the_high_profile(pytestconfig, tmp_path):
    (own := tmp_path / "ffmpeg.pem").write_bytes(tls.self_signed("127.0.0.1"))
    source = open_source("browser", served=True)
    async with Runner(source, Settings(reader="builtin")) as runner, Server(sources=[source]) as server:
        async with aiohttp.ClientSession(server.url) as http:
            for route in ("/whip", "/whep"):
                assert (await http.options(route, raise_for_status=True)).headers["Accept-Post"] == "application/sdp"
        call = sys.executable, "-c", FFMPEG, f"{server.url}whip", own
        ffmpeg = await asyncio.create_subprocess_exec(*call, cwd=pytestconfig.rootpath)
        async for result in runner:
            assert ffmpeg.returncode is None
            if any(track.text == "Bakery" for track in result.tracks):
                break
        ffmpeg.kill()
        await ffmpeg.wait()


@pytest.mark.parametrize(("https", "scheme"), [(None, "https"), (False, "http")])
async def test_off_loopback_the_token_is_encrypted_unless_http_is_asked_for(monkeypatch, state_folder, https, scheme):
    monkeypatch.setattr(endpoint, "is_loopback", lambda _: False)  # so that the test itself stays on loopback
    async with Server(https=https) as server, aiohttp.ClientSession() as http:
        trust = ssl.create_default_context(cafile=next(state_folder.glob("*.pem"), None))
        assert server.url.startswith(f"{scheme}://")
        assert (await http.get(f"{server.url}health?token={server.token}", ssl=trust)).ok


async def test_a_phones_camera_gets_https_a_token_and_a_qr_code_of_the_link(monkeypatch, state_folder):
    monkeypatch.setattr(endpoint, "is_loopback", lambda _: False)  # so that the test itself stays on loopback
    monkeypatch.setattr(sys, "stderr", terminal := io.StringIO())
    terminal.isatty = lambda: True
    async with Server(sources=[open_source("browser", served=True)]) as server:
        (certificate,) = state_folder.iterdir()
        trust = ssl.create_default_context(cafile=certificate)
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
            assert (await http.post(f"{server.url}whip", ssl=trust)).status == 401
            link = scanned(terminal.getvalue())
            assert link == f"https://127.0.0.1:{server.port}/?token={server.token}"
            assert "streamtext" in await (await http.get(link, ssl=trust, raise_for_status=True)).text()
    assert stat.S_IMODE(certificate.stat().st_mode) == 0o600


def scanned(drawing):
    """As light letters on a dark terminal show it."""
    rows = [[c in lit for c in row] for row in drawing.splitlines() for lit in ("█▀", "█▄")]
    picture = np.pad(np.kron(rows, np.full((6, 6), 255)), 30, constant_values=255).astype(np.uint8)
    return cv2.QRCodeDetector().detectAndDecode(picture)[0]


def test_the_certificate_is_kept_until_it_is_about_to_expire_or_damaged(monkeypatch):
    first = (path := tls.own_certificate("127.0.0.1")).read_bytes()
    assert tls.own_certificate("127.0.0.1").read_bytes() == first
    path.write_text("damaged")
    second = tls.own_certificate("127.0.0.1").read_bytes()
    monkeypatch.setattr(tls, "RENEWAL", tls.LIFETIME)
    assert tls.own_certificate("127.0.0.1").read_bytes() not in (first, second, b"damaged")


async def test_the_users_own_certificate_is_served_and_a_wrong_one_is_named(tmp_path, state_folder):
    mine, other = tmp_path / "mine.pem", tmp_path / "other.pem"
    for path in (mine, other):
        path.write_bytes(tls.self_signed("127.0.0.1"))
    async with Server(certificate=mine) as server, aiohttp.ClientSession() as http:
        assert (await http.get(server.url, ssl=ssl.create_default_context(cafile=mine))).ok
    assert not state_folder.exists()
    for options, cause in (
        ({"certificate": mine, "key": other}, "its own unencrypted key"),
        ({"certificate": tmp_path / "none.pem"}, "none.pem: No such file"),
        ({"key": mine}, "needs --certificate"),
    ):
        with pytest.raises(UsageError, match=cause):
            Server(**options)


def test_the_link_names_the_local_network_before_virtual_ones(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.7.7", "wlan0": "192.168.1.20"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert (reachable_address("0.0.0.0"), reachable_address("127.0.0.1")) == ("192.168.1.20", "127.0.0.1")


def test_without_a_page_there_is_no_browser():
    with pytest.raises(UsageError, match="works only with"):
        next(streamtext.events("browser"))
