"""The HTTP server and its routes."""

import errno
import logging
import re
import secrets
import socket
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from aiohttp import web

from streamtext.errors import OutputError, UsageError
from streamtext.pipeline.runner import Runner
from streamtext.server.access import add_headers, guard, is_loopback
from streamtext.server.health import Health
from streamtext.server.limits import IDLE_TIMEOUT, LARGEST_REQUEST, whole_request, without_bad_requests
from streamtext.server.link import draw_qr_code, reachable_address
from streamtext.server.messages import Messages
from streamtext.server.tls import context_for, own_certificate
from streamtext.server.traversal import Traversal
from streamtext.server.view import View
from streamtext.server.whep import Whep
from streamtext.server.whip import Whip
from streamtext.sources import Source
from streamtext.sources.browser import BrowserCamera

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")
SCHEMA = Path(__file__).parents[1] / "event.schema.json"


class Server:
    """Takes its port when made, so that a clash shows before any work starts, and serves inside `async with`.

    Before that, a job may add routes to `app`, which are guarded like the rest. It talks to the page through
    `messages.publish`. If `browser` is among the `sources`, the page sends its camera in, and off loopback `https`
    is then the default.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        https: bool | None = None,
        certificate: Path | None = None,
        key: Path | None = None,
        stun: str | None = None,
        turn: str | None = None,
        sources: Iterable[Source] = (),
    ) -> None:
        if token is not None and not re.fullmatch(r"[\w.~-]{8,}", token, re.ASCII):
            raise UsageError("a token must be 8 or more letters, digits and the signs . _ ~ -")
        if (key and not certificate) or (certificate and https is False):
            raise UsageError("--key needs --certificate, and --certificate cannot go with --http")
        if len(cameras := [source for source in sources if isinstance(source, BrowserCamera)]) > 1:
            raise UsageError("only one source can be the browser")
        traversal = Traversal(stun, turn)
        self._tls = context_for(certificate, key) if certificate else None
        self._socket = listening_socket(host, port)
        self.host, self.port = self._socket.getsockname()[:2]
        self._address = reachable_address(self.host)
        if not self._tls and (https or (https is None and cameras and not is_loopback(self.host))):
            self._tls = context_for(own_certificate(self._address))
        self._made_up_token = token is None and not is_loopback(self.host)
        self.token = secrets.token_urlsafe(16) if self._made_up_token else token
        self.messages, self.events = Messages(), Messages()
        self.whep, self.whip = Whep(traversal.servers), Whip(cameras[0], traversal.servers) if cameras else None
        self.views: list[View] = []
        health = Health(self.views)
        self.front_page = PAGE / "index.html"
        # Browsers share cookies between the ports of a host.
        check = guard(self.token, cookie=f"streamtext-{self.port}")
        self.app = web.Application(middlewares=[check, whole_request], client_max_size=LARGEST_REQUEST)
        self.app.on_response_prepare.append(add_headers)
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.static("/page", PAGE),
                web.get("/messages", self.messages.connect),
                web.get("/events", self.events.connect),
                web.get("/event.schema.json", self._schema),
                web.get("/health", health.check),
                web.get("/metrics", health.metrics),
                web.get("/ice-servers", traversal.for_the_page),
                web.post("/whep", self._join),
                web.post(r"/views/{view:\d{1,9}}/whep", self._join),
                web.delete("/whep/sessions/{name}", self.whep.leave),
                web.get(r"/views/{view:\d{1,9}}/picture.jpg", self._picture),
                web.get(r"/views/{view:\d{1,9}}/masks/{id:\d{1,18}}.png", self._mask),
            ]
        )
        if self.whip:
            self.app.add_routes(
                [web.post("/whip", self.whip.join), web.delete("/whip/sessions/{name}", self.whip.leave)]
            )
            self.messages.publish({"type": "camera-wanted"}, keep="")
        self.app.on_shutdown.append(self._say_goodbye)

    @property
    def url(self) -> str:
        host = f"[{self._address}]" if ":" in self._address else self._address
        return f"{'https' if self._tls else 'http'}://{host}:{self.port}/"

    def show(self, runner: Runner) -> View:
        """The output that puts `runner` on the page. Call it on the event loop."""
        self.views.append(View(len(self.views) + 1, runner, self.messages, self.events))
        return self.views[-1]

    async def __aenter__(self) -> Self:
        log.addFilter(without_bad_requests)
        self._http = web.AppRunner(
            self.app, logger=log, access_log=None, keepalive_timeout=IDLE_TIMEOUT, shutdown_timeout=1
        )
        await self._http.setup()
        await web.SockSite(self._http, self._socket, ssl_context=self._tls).start()
        # A token that the user chose is theirs to keep out of logs.
        token = f"?token={self.token if self._made_up_token else '<your token>'}" if self.token else ""
        log.info("watch at %s%s", self.url, token)
        if not is_loopback(self.host) and sys.stderr.isatty():
            draw_qr_code(f"{self.url}?token={self.token}", sys.stderr)
        elif self.whip and is_loopback(self.host):
            log.info("open that page to send this machine's camera; for a phone's, add --host 0.0.0.0")
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.cleanup()

    def close(self) -> None:
        """Frees the port of a server that never got to serve."""
        self._socket.close()

    async def _say_goodbye(self, _: web.Application) -> None:
        self.messages.close()
        self.events.close()
        await self.whep.close()
        if self.whip:
            await self.whip.close()
        for view in self.views:
            view.close()

    def _view(self, request: web.Request) -> View:
        number = int(request.match_info.get("view", 1))
        if not 1 <= number <= len(self.views):
            raise web.HTTPNotFound
        return self.views[number - 1]

    async def _page(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(self.front_page)

    async def _schema(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(SCHEMA)

    async def _join(self, request: web.Request) -> web.Response:
        return await self.whep.join(request, self._view(request).broadcast)

    async def _picture(self, request: web.Request) -> web.Response:
        return image(await self._view(request).picture(), "image/jpeg")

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
