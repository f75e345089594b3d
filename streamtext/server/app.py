"""The HTTP server and its routes."""

import logging
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from aiohttp import web

from streamtext.errors import UsageError
from streamtext.pipeline.runner import Runner
from streamtext.server.access import add_headers, guard
from streamtext.server.endpoint import Endpoint
from streamtext.server.health import Delivery, Health
from streamtext.server.history import History
from streamtext.server.limits import IDLE_TIMEOUT, LARGEST_REQUEST, whole_request, without_bad_requests
from streamtext.server.messages import Messages
from streamtext.server.sessions import BEHIND_APP
from streamtext.server.traversal import Traversal
from streamtext.server.view import SourceView
from streamtext.server.whep import Whep
from streamtext.server.whip import Whip
from streamtext.sources import Source
from streamtext.sources.browser import BrowserCamera

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")
SCHEMA = Path(__file__).parents[1] / "event.schema.json"
SITE_STYLE = Path(__file__).parents[1] / "outputs" / "editor" / "site.css"


class Server:
    """Takes its port when made, so that a clash shows before any work starts, and serves inside `async with`.

    Before that, a job may add routes to `app`, which are guarded like the rest. It talks to the page through
    `messages.publish`. If `browser` is among the `sources`, the page sends its camera in. With `behind_app`, its
    only client is the reverse proxy of `streamtext app`. Other keywords, such as `host` and `port`, go to the
    `Endpoint`.
    """

    def __init__(
        self,
        *,
        sources: Iterable[Source] = (),
        stun: str | None = None,
        turn: str | None = None,
        behind_app: bool = False,
        **endpoint: Any,
    ) -> None:
        if len(cameras := [source for source in sources if isinstance(source, BrowserCamera)]) > 1:
            raise UsageError("only one source can be the browser")
        traversal = Traversal(stun, turn)
        self._endpoint = Endpoint(**endpoint, takes_camera=bool(cameras) and not behind_app)
        self.url, self.port, self.token = self._endpoint.url, self._endpoint.port, self._endpoint.token
        self.messages, self.events = Messages(), Messages()
        self.whep, self.whip = Whep(traversal.servers), Whip(cameras[0], traversal.servers) if cameras else None
        self.views: list[SourceView] = []
        self._run = secrets.token_hex(4)
        """Tells a page that stays open this run's texts from the last one's, whose ids were the same."""
        self.history = History(self._run, self.messages)
        self.deliveries: list[Delivery] = []
        health = Health(self.views, self.deliveries)
        self.front_page = PAGE / "index.html"
        # Browsers share cookies between the ports of a host, and let no HTTP page replace one that HTTPS has set.
        check = guard(self.token, cookie=f"streamtext-{self.url.partition(':')[0]}-{self.port}")
        self.app = web.Application(middlewares=[check, whole_request], client_max_size=LARGEST_REQUEST)
        self.app[BEHIND_APP] = behind_app
        self.app.on_response_prepare.append(add_headers)
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.static("/page", PAGE),
                web.get("/site.css", self._site_style),
                *self.messages.routes("/messages"),
                web.get("/events", self.events.connect),
                web.get("/event.schema.json", self._schema),
                web.get("/health", health.check),
                web.get("/metrics", health.metrics),
                web.get("/ice-servers", traversal.for_the_page),
                web.post("/whep", self._join),
                web.options("/whep", self.whep.describe),
                web.options(r"/views/{view:\d{1,9}}/whep", self.whep.describe),
                web.post(r"/views/{view:\d{1,9}}/whep", self._join),
                web.delete("/whep/sessions/{name}", self.whep.leave),
                web.get(r"/views/{view:\d{1,9}}/picture.jpg", self._picture),
                web.get(r"/views/{view:\d{1,9}}/masks/{id:\d{1,18}}.png", self._mask),
                *self.history.routes(),
            ]
        )
        if self.whip:
            self.app.add_routes(
                [
                    web.post("/whip", self.whip.join),
                    web.options("/whip", self.whip.describe),
                    web.delete("/whip/sessions/{name}", self.whip.leave),
                ]
            )
            self.messages.publish({"type": "camera-wanted"}, keep="")
        self.app.on_shutdown.append(self._say_goodbye)

    def show(self, runner: Runner) -> SourceView:
        """The output that puts `runner` on the page. Call it on the event loop."""
        self.views.append(SourceView(len(self.views) + 1, self._run, runner, self.messages, self.events, self.history))
        return self.views[-1]

    def link_to_start_page(self, label: str) -> None:
        self.messages.publish({"type": "start-page", "label": label}, keep="")

    async def __aenter__(self) -> Self:
        log.addFilter(without_bad_requests)
        self._http = web.AppRunner(
            self.app, logger=log, access_log=None, keepalive_timeout=IDLE_TIMEOUT, shutdown_timeout=1
        )
        await self._http.setup()
        await web.SockSite(self._http, self._endpoint.socket, ssl_context=self._endpoint.tls).start()
        self._endpoint.announce()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.cleanup()

    def close(self) -> None:
        """Frees the port of a server that never got to serve."""
        self._endpoint.socket.close()

    async def _say_goodbye(self, _: web.Application) -> None:
        self.messages.close()
        self.events.close()
        await self.whep.close()
        if self.whip:
            await self.whip.close()
        for view in self.views:
            view.close()

    def _view(self, request: web.Request) -> SourceView:
        number = int(request.match_info.get("view", 1))
        if not 1 <= number <= len(self.views):
            raise web.HTTPNotFound
        return self.views[number - 1]

    async def _page(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(self.front_page)

    async def _site_style(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(SITE_STYLE)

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
