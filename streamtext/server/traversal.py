"""The STUN and TURN servers through which WebRTC crosses a NAT. There are none unless the user names them."""

from urllib.parse import unquote, urlsplit

from aiohttp import web
from aiortc import RTCIceServer
from aiortc.rtcicetransport import parse_stun_turn_uri

from streamtext.errors import UsageError
from streamtext.redaction import without_secrets

STUN, TURN = "stun://HOST[:PORT]", "turn[s]://USER:PASSWORD@HOST[:PORT][?transport=tcp]"


class Traversal:
    """Only streamtext's end uses the relay, so its password reaches no page. Pages are told of the STUN server."""

    def __init__(self, stun: str | None, turn: str | None) -> None:
        if turn and not stun:
            raise UsageError(
                "--turn needs --stun, so that viewers can find their public address; one server may be both"
            )
        self.servers = [server_at(url, form) for url, form in ((stun, STUN), (turn, TURN)) if url]

    async def for_the_page(self, _: web.Request) -> web.Response:
        return web.json_response([{"urls": server.urls} for server in self.servers[:1]])


def server_at(url: str, form: str) -> RTCIceServer:
    try:
        parts = urlsplit(url)
        uri = f"{parts.scheme}:{parts.netloc.rpartition('@')[2]}" + f"?{parts.query}" * bool(parts.query)
        parse_stun_turn_uri(uri)
        if parts.scheme not in (("stun",) if form == STUN else ("turn", "turns")) or parts.port == 0:
            raise ValueError
        if bool(parts.username and parts.password) != (form == TURN):
            raise ValueError
    except ValueError:
        raise UsageError(f"expected {form}" + f", got {without_secrets(url)}" * ("://" in url)) from None
    return RTCIceServer(uri, unquote(parts.username or ""), unquote(parts.password or ""))
