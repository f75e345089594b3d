import asyncio
import re

import aiohttp
import cv2
import numpy as np
import pytest
from aiohttp import web

from streamtext import UsageError
from streamtext.server import Server, broadcast, endpoint, messages, sessions, whep
from streamtext.sources import open_source
from streamtext.sources.playback import Looped
from tests.servers import playing, until
from tests.viewers import offering, watching

SDP = {"Content-Type": "application/sdp"}


@pytest.fixture
async def server(gate_clip):
    async with playing(Looped(open_source(gate_clip), "gate")) as server:
        yield server


@pytest.fixture
async def http(server):
    async with aiohttp.ClientSession(server.url) as session:
        yield session


async def message_of(socket, type):
    while (message := await socket.receive_json())["type"] != type:
        pass
    return message


async def test_one_encoding_serves_all_viewers_and_none_is_done_for_none(server):
    shared = server.views[0].broadcast
    await until(lambda: shared.latest and shared.latest.frame.time > 0.3)
    assert shared.encoded == 0
    async with watching(server.url) as first, watching(server.url) as second:
        await asyncio.gather(first.recv(), second.recv())
        for _ in range(20):
            pictures = await asyncio.gather(first.recv(), second.recv())
        assert {(picture.width, picture.height) for picture in pictures} == {(320, 180)}
        sent = [(await session.peer.getSenders()[0].getStats()).values() for session in server.whep.sessions.values()]
        assert shared.encoded < sum(s.framesSent for stats in sent for s in stats if s.type == "outbound-rtp")
    assert not shared.viewers and not server.whep.sessions
    await asyncio.sleep(0.3)
    encoded, time = shared.encoded, shared.latest.frame.time
    await until(lambda: shared.latest.frame.time > time + 0.3)
    assert shared.encoded <= encoded + 1


async def test_a_viewer_who_comes_after_the_end_sees_the_last_picture(gate_clip):
    async with playing(open_source(gate_clip, end=0.1)) as server, watching(server.url) as track:
        assert (await track.recv()).to_ndarray(format="gray").max() > 200


async def test_a_viewer_that_falls_behind_skips_to_a_keyframe():
    class Packet:
        def __init__(self, number):
            self.number, self.is_keyframe = number, number % 50 == 0

    viewer = broadcast.Viewer(shared := broadcast.Broadcast())
    for number in range(45, 90):
        viewer.offer(Packet(number))
    assert [(await viewer.recv()).number for _ in range(15)] == list(range(50, 65))
    for number in range(90, 101):
        viewer.offer(Packet(number))
    assert (await viewer.recv()).number == 100
    shared.close()


async def test_a_peer_listens_only_on_loopback_calls_nobody_and_is_dropped_if_it_never_connects(
    server, http, monkeypatch
):
    monkeypatch.setattr(sessions, "CONNECT_WITHIN", 1)
    monkeypatch.setattr(whep, "MOST_VIEWERS", 1)
    peer, _ = await offering()
    reply = await http.post("/whep", data=peer.localDescription.sdp, headers=SDP)
    (session,) = server.whep.sessions.values()
    assert reply.status == 201
    assert re.findall(r"a=candidate:\S+ 1 udp \d+ (\S+) \d+ typ (\w+)", await reply.text()) == [("127.0.0.1", "host")]
    assert not session.peer.getSenders()[0].transport.transport.getRemoteCandidates()
    assert (await http.post("/whep", data=peer.localDescription.sdp, headers=SDP)).status == 503
    await until(lambda: not server.whep.sessions)
    assert server.views[0].broadcast.encoded == 0
    await peer.close()


async def test_wrong_requests_are_refused_and_leave_nothing_behind(server, http):
    listener, _ = await offering("audio")
    for offer in ("", "v=0\r\nm=video nonsense", listener.localDescription.sdp):
        assert (await http.post("/whep", data=offer, headers=SDP)).status == 400
    assert (await http.post("/whep", data="x" * 100_000, headers=SDP)).status == 413
    assert (await http.post("/whep", json={})).status == 415
    assert (await http.post("/views/2/whep", data="", headers=SDP)).status == 404
    assert (await http.delete("/whep/sessions/nobody")).status == 404
    await until(lambda: not server.whep.sessions)
    await listener.close()


async def test_texts_come_with_masks_and_the_picture_can_be_fetched(http):
    async with http.ws_connect("/messages") as socket:
        assert (await message_of(socket, "health"))["name"] == "gate"
        reply = None
        while not (reply and reply.ok):  # a text may be gone by the time its mask is asked for
            for text in (await message_of(socket, "texts"))["texts"]:
                reply = await http.get(f"/views/1/masks/{text['id']}.png")
    mask = cv2.imdecode(np.frombuffer(await reply.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    assert text["text"].startswith("Gate") and (mask.min(), mask.max()) == (0, 255)
    picture = await (await http.get("/views/1/picture.jpg")).read()
    assert cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR).shape == (180, 320, 3)


async def test_other_sites_and_other_names_are_refused(server, http):
    async def status(**headers):
        return (await http.get("/", headers=headers)).status

    assert server.url.startswith("http://127.0.0.1:") and server.token is None
    assert await status() == await status(Host="localhost:1") == await status(Origin=server.url.rstrip("/")) == 200
    for headers in ({"Host": "site.example"}, {"Host": "a:b"}, {"Origin": "http://site.example"}, {"Origin": "null"}):
        assert await status(**headers) == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect("/messages", origin="http://localhost:1")


async def test_off_loopback_every_route_needs_the_token_a_jobs_own_too(monkeypatch):
    async def score(_):
        return web.Response(text="97")

    monkeypatch.setattr(endpoint, "is_loopback", lambda _: False)  # so that the test itself stays on loopback
    server = Server(https=False)
    server.app.router.add_get("/score", score)
    async with server, aiohttp.ClientSession(server.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        for route in server.app.router.routes():
            path = re.sub(r"{\w+}", "1", route.resource.canonical)
            assert (await http.request(route.method, path)).status == 401
        assert (await http.get("/score?token=wröng")).status == 401
        assert (await http.get("/score", headers={"Authorization": f"Bearer {server.token}"})).status == 200
        assert str((await http.get(f"/?token={server.token}")).url) == server.url
        assert await (await http.get("/score")).text() == "97"
    with pytest.raises(UsageError, match="8 or more"):
        Server(token="")


async def test_a_late_client_gets_the_latest_of_what_is_kept(monkeypatch):
    monkeypatch.setattr(messages, "KEPT", 2)
    async with Server() as server, aiohttp.ClientSession(server.url) as http:
        for key, value in (("a", 1), ("b", 2), ("a", 3), ("c", 4), (None, 5)):
            server.messages.publish({"type": "score", "value": value}, keep=key)
        async with http.ws_connect("/messages") as socket:
            assert [(await socket.receive_json())["value"] for _ in range(2)] == [3, 4]
            await asyncio.to_thread(server.messages.publish, {"type": "score", "value": 6})
            assert (await socket.receive_json())["value"] == 6


async def test_a_client_that_falls_far_behind_is_dropped():
    async with Server() as server, aiohttp.ClientSession(server.url) as http, http.ws_connect("/messages") as socket:
        for _ in range(2 * messages.MOST_WAITING):
            server.messages.publish({"type": "noise"})
        assert len([message async for message in socket]) <= messages.MOST_WAITING


async def test_a_late_client_hears_of_a_pinned_message_however_old(monkeypatch):
    monkeypatch.setattr(messages, "KEPT", 2)
    async with Server() as server, aiohttp.ClientSession(server.url) as http:
        for value in range(6):
            server.messages.publish({"type": "event", "value": value}, keep=value, pinned=value == 1)
        async with http.ws_connect("/messages") as socket:
            assert [(await socket.receive_json())["value"] for _ in range(3)] == [1, 4, 5]
