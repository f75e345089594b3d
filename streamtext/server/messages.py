"""Pushes JSON messages to every open page, over a WebSocket or by long polling."""

import asyncio
import json
import threading
from collections import defaultdict
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import WSMsgType, web

from streamtext.server.client import MAX_MESSAGE_BYTES, Client, Hear
from streamtext.server.polling import Polling

KEPT = 1000
"""Messages of each type that are kept for pages yet to connect, beside those that are pinned."""
MOST_WAITING = 1000
"""A client this many messages behind is dropped. A page then reconnects, and catches up from what is kept."""
MOST_CLIENTS = 100


async def ignore(page: web.Request, said: str | None) -> None:
    pass


class Messages:
    """Each message is an object with a `type`, on which the page's modules subscribe (page/messages.js)."""

    def __init__(self, hear: Hear = ignore) -> None:
        self._hear = hear
        self._kept: dict[str, dict[Hashable, str]] = defaultdict(dict)
        self._pinned: set[tuple[str, Hashable]] = set()
        self._clients: set[Client] = set()
        self._lock = threading.Lock()

    def publish(self, message: dict[str, Any], keep: Hashable | None = None, *, pinned: bool = False) -> None:
        """Sends `message` without waiting; any thread may call it.

        With `keep`, pages that connect later get it too, until one of the same type and key takes its place. The
        oldest make room for newer ones, unless they are `pinned`.
        """
        text = json.dumps(message)
        with self._lock:
            if keep is not None:
                self._keep(message["type"], keep, text, pinned)
            for client in self._clients:
                client.loop.call_soon_threadsafe(client.offer, text)

    def forget(self, key: Hashable) -> None:
        """Stops keeping the messages, of any type, that were kept under `key`."""
        with self._lock:
            for kind, kept in self._kept.items():
                kept.pop(key, None)
                self._pinned.discard((kind, key))

    def _keep(self, kind: str, key: Hashable, text: str, pinned: bool) -> None:
        kept = self._kept[kind]
        kept.pop(key, None)
        kept[key] = text
        (self._pinned.add if pinned else self._pinned.discard)((kind, key))
        if len(kept) > KEPT + len(self._pinned):
            del kept[next(old for old in kept if (kind, old) not in self._pinned)]

    def routes(self, path: str) -> list[web.RouteDef]:
        """A WebSocket at `path`, and long polling for a page that is refused one."""
        return [web.get(path, self.connect), *Polling(self._joined, self._hear).routes(path)]

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(heartbeat=20, max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1)
        async with self._joined(request) as client:
            await socket.prepare(request)
            sending = asyncio.create_task(send_all(client, socket))
            try:
                async for message in socket:  # even with nobody to hear, reading is what notices that a client has left
                    if message.type is WSMsgType.TEXT:
                        await self._hear(request, message.data)
            finally:
                sending.cancel()
        return socket

    def close(self) -> None:
        for client in tuple(self._clients):
            client.offer(None)

    @asynccontextmanager
    async def _joined(self, request: web.Request) -> AsyncIterator[Client]:
        if len(self._clients) >= MOST_CLIENTS:
            raise web.HTTPServiceUnavailable(text=f"There are already {MOST_CLIENTS} clients.")
        with self._lock:
            client = Client(request, [text for kept in self._kept.values() for text in kept.values()], MOST_WAITING)
            self._clients.add(client)
        try:
            yield client
        finally:
            with self._lock:
                self._clients.remove(client)
            await self._hear(request, None)


async def send_all(client: Client, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while texts := await client.take():
            for text in texts:
                await socket.send_str(text)
        await asyncio.shield(socket.close())
