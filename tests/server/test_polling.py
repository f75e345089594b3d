"""Long polling, which stands in for a WebSocket that is refused."""

import aiohttp

from streamtext.server import Server, messages, polling
from tests.servers import until


async def join(http):
    async with http.post("/messages") as response:
        assert response.status == 201
        return response.headers["Location"]


async def poll(http, session):
    async with http.get(session) as response:
        return [message["value"] for message in await response.json()] if response.ok else response.status


async def test_what_is_kept_comes_first_and_nothing_is_lost_between_polls(monkeypatch):
    monkeypatch.setattr(polling, "HOLD_SECONDS", 0.05)
    async with Server() as server, aiohttp.ClientSession(server.url) as http:
        server.messages.publish({"type": "score", "value": 0}, keep="")
        session = await join(http)
        assert [await poll(http, session) for _ in range(2)] == [[0], []]
        for value in 1, 2:
            server.messages.publish({"type": "score", "value": value})
        assert await poll(http, session) == [1, 2]
        assert (await http.post(session, data=b"x" * 2000)).status == 413
        assert (await http.post(session, data=b"\xff")).status == 204
        await http.delete(session)
        assert await poll(http, session) == 404


async def test_a_client_that_stops_polling_or_falls_behind_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(messages, "MOST_CLIENTS", 1)
    async with Server() as server, aiohttp.ClientSession(server.url) as http:
        session = await join(http)
        assert (await http.post("/messages")).status == 503
        for value in range(messages.MOST_WAITING + 1):
            server.messages.publish({"type": "noise", "value": value})
        assert await poll(http, session) == 404

        monkeypatch.setattr(polling, "EXPIRY_SECONDS", 0.05)
        await until(lambda: not server.messages._clients)
        session = await join(http)
        await until(lambda: not server.messages._clients)
        assert await poll(http, session) == 404


async def test_polling_needs_the_token():
    async with Server(token="open-sesame") as server, aiohttp.ClientSession(server.url.partition("?")[0]) as http:
        assert (await http.post("/messages")).status == 401
