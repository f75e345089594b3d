"""A reverse proxy, through which a job's own page and routes are served at the app's address and behind its guard."""

import asyncio
from contextlib import suppress

import aiohttp
from aiohttp import web

from streamtext.server.client import MAX_MESSAGE_BYTES
from streamtext.server.sessions import ARRIVED_AT

REQUEST_HEADERS = ("Content-Type", "Range")
RESPONSE_HEADERS = ("Content-Type", "Content-Security-Policy", "Location", "Allow", "Accept-Post")
FILE_HEADERS = ("Accept-Ranges", "Content-Range", "Content-Length", "Content-Disposition")

Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


async def forward(request: web.Request, client: aiohttp.ClientSession, origin: str, token: str) -> web.StreamResponse:
    """Answers `request` with what the server at `origin` gives. WebRTC's packets do not pass through here."""
    url = f"{origin}/{request.rel_url.raw_path_qs.removeprefix('/')}"
    headers = {name: request.headers[name] for name in REQUEST_HEADERS if name in request.headers}
    headers |= {"Authorization": f"Bearer {token}", ARRIVED_AT: request.get_extra_info("sockname")[0]}
    try:
        if web.WebSocketResponse().can_prepare(request):
            async with client.ws_connect(url, headers=headers) as inner:
                return await bridge(request, inner)
        body = await request.read() or None
        async with client.request(request.method, url, headers=headers, data=body, allow_redirects=False) as answer:
            kept = {name: answer.headers[name] for name in RESPONSE_HEADERS if name in answer.headers}
            if "Accept-Ranges" in answer.headers:
                return await stream_file(request, answer, kept)
            return web.Response(status=answer.status, body=await answer.read(), headers=kept)
    except (aiohttp.ClientError, TimeoutError):
        raise web.HTTPBadGateway(text="The job does not answer.") from None


async def stream_file(
    request: web.Request, inner: aiohttp.ClientResponse, headers: dict[str, str]
) -> web.StreamResponse:
    """Piece by piece, since it may be a film."""
    headers = headers | {name: inner.headers[name] for name in FILE_HEADERS if name in inner.headers}
    outer = web.StreamResponse(status=inner.status, headers=headers)
    try:
        await outer.prepare(request)
        async for piece in inner.content.iter_any():
            await outer.write(piece)
    except (ConnectionError, aiohttp.ClientError, TimeoutError):  # a player then asks for the rest
        outer.force_close()
    return outer


async def bridge(request: web.Request, inner: aiohttp.ClientWebSocketResponse) -> web.WebSocketResponse:
    outer = web.WebSocketResponse(heartbeat=20, max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1)
    await outer.prepare(request)
    await asyncio.gather(relay(inner, outer), relay(outer, inner))
    return outer


async def relay(source: Socket, target: Socket) -> None:
    with suppress(ConnectionError):
        async for message in source:
            if message.type is aiohttp.WSMsgType.TEXT:
                await target.send_str(message.data)
    await target.close()
