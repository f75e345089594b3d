"""Pushes JSON messages to every open page, over a WebSocket."""

import asyncio
import json
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

KEPT = 1000
"""Messages of each type that are kept for pages yet to connect, beside those that are pinned."""
MOST_WAITING = 1000
"""A client this many messages behind is dropped. A page then reconnects, and catches up from what is kept."""
MOST_CLIENTS = 100


class Messages:
    """Each message is an object with a `type`, on which the page's modules subscribe (page/messages.js)."""

    def __init__(self) -> None:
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

    async def connect(
        self, request: web.Request, hear: Callable[[str], Awaitable[None]] | None = None
    ) -> web.WebSocketResponse:
        if len(self._clients) >= MOST_CLIENTS:
            raise web.HTTPServiceUnavailable(text=f"There are already {MOST_CLIENTS} clients.")
        socket = web.WebSocketResponse(heartbeat=20, max_msg_size=1024, compress=False, timeout=1)
        await socket.prepare(request)
        with self._lock:
            client = Client(request, socket, [text for kept in self._kept.values() for text in kept.values()])
            self._clients.add(client)
        try:
            async for message in socket:  # even with nobody to hear, reading is what notices that a client has left
                if hear and message.type is WSMsgType.TEXT:
                    await hear(message.data)
        finally:
            with self._lock:
                self._clients.remove(client)
            client.sending.cancel()
        return socket

    def close(self) -> None:
        for client in tuple(self._clients):
            client.offer(None)


class Client:
    """One WebSocket and the messages waiting for it. None closes it once the rest are sent."""

    def __init__(self, request: web.Request, socket: web.WebSocketResponse, kept: list[str]) -> None:
        self.loop = asyncio.get_running_loop()
        self._request = request
        self._waiting = asyncio.Queue[str | None](MOST_WAITING)
        self.sending = asyncio.create_task(self._send(socket, kept))

    def offer(self, text: str | None) -> None:
        if not self._waiting.full():
            self._waiting.put_nowait(text)
        elif transport := self._request.transport:
            transport.abort()

    async def _send(self, socket: web.WebSocketResponse, kept: list[str]) -> None:
        with suppress(ConnectionError):
            for old in kept:
                await socket.send_str(old)
            while text := await self._waiting.get():
                await socket.send_str(text)
            await asyncio.shield(socket.close())
