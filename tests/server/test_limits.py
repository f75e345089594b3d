"""Clients that stall, send nonsense or are too many."""

import asyncio

import aiohttp

from streamtext.server import Server, app, limits, messages
from tests.servers import until

UPGRADE = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + "A" * 22 + "=="
)
POST = "POST /whep HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\nv=0"


async def reply_to(server, request):
    """All that the server sends before it hangs up, or the first line if it answers."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(request.encode())
    line = await asyncio.wait_for(reader.readline(), 30)
    writer.close()
    return line.decode()


async def test_a_request_that_is_never_finished_is_dropped(monkeypatch):
    for module in (app, limits):
        monkeypatch.setattr(module, "IDLE_TIMEOUT", 0.2)
    async with Server() as server:
        assert await reply_to(server, "") == await reply_to(server, "GET / HTTP/1.1\r\nHo") == ""
        assert " 408 " in await reply_to(server, POST.format(100))


async def test_a_large_request_is_refused_before_it_has_been_sent():
    async with Server() as server:
        assert " 413 " in await reply_to(server, POST.format(10**9))


async def test_a_malformed_request_leaves_no_token_in_the_log(caplog):
    async with Server(token="open-sesame") as server:
        assert " 400 " in await reply_to(server, "GET /?token=open-sesame HTTP/9\r\n\r\n")
    assert "open-sesame" not in caplog.text and "Traceback" not in caplog.text


async def test_one_client_too_many_is_refused_until_another_leaves(monkeypatch):
    monkeypatch.setattr(messages, "MOST_CLIENTS", 1)
    joining = f"GET /events HTTP/1.1\r\nHost: localhost\r\n{UPGRADE}\r\n\r\n"
    async with Server() as server, aiohttp.ClientSession(server.url) as http:
        async with http.ws_connect("/events"):
            assert " 503 " in await reply_to(server, joining)
        await until(lambda: not server.events._clients)
        assert " 101 " in await reply_to(server, joining)


async def test_a_client_that_stops_reading_is_dropped_and_the_others_miss_nothing(monkeypatch):
    monkeypatch.setattr(messages, "MOST_WAITING", 10)
    async with Server() as server, aiohttp.ClientSession(server.url) as http, http.ws_connect("/events") as reading:
        _, stalled = await asyncio.open_connection("127.0.0.1", server.port)
        stalled.write(f"GET /events HTTP/1.1\r\nHost: localhost\r\n{UPGRADE}\r\n\r\n".encode())
        await until(lambda: len(server.events._clients) == 2)
        for number in range(200):  # more than the sockets' buffers hold
            server.events.publish({"type": "noise", "number": number, "padding": "x" * 100_000})
            assert (await reading.receive_json())["number"] == number
        assert len(server.events._clients) == 1
        stalled.close()
