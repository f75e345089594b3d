"""One page or program that takes messages, by whichever transport."""

import asyncio
from collections.abc import Awaitable, Callable

from aiohttp import web

MAX_MESSAGE_BYTES = 1024  # from a client

Hear = Callable[[web.Request, str | None], Awaitable[None]]
"""Takes the request with which a client joined, and each text that it sends. The last is None: it has left."""


class Client:
    """The messages that wait for one client. It is dropped when more than `most_waiting` do, beside the `kept` ones."""

    def __init__(self, request: web.Request, kept: list[str], most_waiting: int) -> None:
        self.loop = asyncio.get_running_loop()
        self.request = request
        self.drop: Callable[[], None] = self._abort
        self._waiting, self._room, self._most_waiting = kept, most_waiting, most_waiting
        self._is_closed = False
        self._news = asyncio.Event()

    def offer(self, text: str | None) -> None:
        """None closes it, once the rest are taken."""
        if text is None:
            self._is_closed = True
        elif self._room:
            self._waiting.append(text)
            self._room -= 1
        else:
            self._waiting, self._is_closed = [], True
            self.drop()
        self._news.set()

    async def take(self) -> list[str]:
        """All that wait, as soon as any does. Nothing once it is closed."""
        while not (self._waiting or self._is_closed):
            self._news.clear()
            await self._news.wait()
        texts, self._waiting, self._room = self._waiting, [], self._most_waiting
        return texts

    def _abort(self) -> None:
        if transport := self.request.transport:
            transport.abort()
