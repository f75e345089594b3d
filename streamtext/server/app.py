"""The HTTP server and its routes."""

import asyncio
import errno
import logging
import re
import secrets
import socket
from pathlib import Path
from typing import Self

from aiohttp import web

from streamtext.errors import OutputError, UsageError
from streamtext.pipeline.runner import Runner
from streamtext.server.access import add_headers, guard, is_loopback
from streamtext.server.messages import Messages
from streamtext.server.view import View
from streamtext.server.whep import Whep

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")
LARGEST_REQUEST = 64 * 1024


class Server:
    """Takes its port when made, so that a clash shows before any work starts, and serves inside `async with`.

    Before that, a job may add routes to `app`, which are guarded like the rest. It talks to the page through
    `messages.publish`.
    """

    def __init__(self, host: str = "127.0.0.1", port: int = 0, token: str | None = None) -> None:
        if token is not None and not re.fullmatch(r"[\w.~-]{8,}", token, re.ASCII):
            raise UsageError("a token must be 8 or more letters, digits and the signs . _ ~ -")
        self._socket = listening_socket(host, port)
        self.host, self.port = self._socket.getsockname()[:2]
        self._made_up_token = token is None and not is_loopback(self.host)
        self.token = secrets.token_urlsafe(16) if self._made_up_token else token
        self.messages, self.whep = Messages(), Whep()
        self.views: list[View] = []
        # Browsers share cookies between the ports of a host.
        check = guard(self.token, cookie=f"streamtext-{self.port}")
        self.app = web.Application(middlewares=[check], client_max_size=LARGEST_REQUEST)
        self.app.on_response_prepare.append(add_headers)
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.static("/page", PAGE),
                web.get("/messages", self.messages.connect),
                web.post("/whep", self._join),
                web.post(r"/views/{view:\d{1,9}}/whep", self._join),
                web.delete("/whep/sessions/{name}", self.whep.leave),
                web.get(r"/views/{view:\d{1,9}}/picture.jpg", self._picture),
                web.get(r"/views/{view:\d{1,9}}/masks/{id:\d{1,18}}.png", self._mask),
            ]
        )
        self.app.on_shutdown.append(self._say_goodbye)

    @property
    def url(self) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"

    def show(self, runner: Runner) -> View:
        """The output that puts `runner` on the page. Call it on the event loop."""
        self.views.append(View(len(self.views) + 1, runner, self.messages))
        return self.views[-1]

    async def __aenter__(self) -> Self:
        self._http = web.AppRunner(self.app, access_log=None, shutdown_timeout=1)
        await self._http.setup()
        await web.SockSite(self._http, self._socket).start()
        # A token that the user chose is theirs to keep out of logs.
        token = f"?token={self.token if self._made_up_token else '<your token>'}" if self.token else ""
        log.info("watch at %s%s", self.url, token)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.cleanup()

    def close(self) -> None:
        """Frees the port of a server that never got to serve."""
        self._socket.close()

    async def _say_goodbye(self, _: web.Application) -> None:
        self.messages.close()
        await self.whep.close()
        for view in self.views:
            view.close()

    def _view(self, request: web.Request) -> View:
        number = int(request.match_info.get("view", 1))
        if not 1 <= number <= len(self.views):
            raise web.HTTPNotFound
        return self.views[number - 1]

    async def _page(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def _join(self, request: web.Request) -> web.Response:
        return await self.whep.join(request, self._view(request).broadcast)

    async def _picture(self, request: web.Request) -> web.Response:
        return image(await asyncio.to_thread(self._view(request).picture), "image/jpeg")

    async def _mask(self, request: web.Request) -> web.Response:
        return image(self._view(request).mask(int(request.match_info["id"])), "image/png")


def image(body: bytes | None, content_type: str) -> web.Response:
    return web.Response(body=body, content_type=content_type) if body else web.Response(status=404)


def listening_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OutputError(f"port {port} is in use; choose another with --port") from None
        cause = str(error.strerror).partition(" (while")[0]
        raise OutputError(f"cannot listen on {host} port {port}: {cause}") from None
