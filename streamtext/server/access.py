"""Who may watch: on loopback, this machine's own pages and programs; elsewhere, whoever holds the token."""

import hmac
import ipaddress

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

PAGES = ("/", "/overlay")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def guard(token: str | None, cookie: str) -> Middleware:
    """Checks every request, whichever route it is for. A browser keeps the link's token in `cookie`."""

    def is_token(given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), (token or "").encode())

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Origin") not in (None, f"http://{request.host}", f"https://{request.host}"):
            raise web.HTTPForbidden(text="Pages from other sites may not use this server.")
        if token is None:
            # Another site can point its own name at 127.0.0.1, but cannot change the name that its requests carry.
            if not is_loopback(host_of(request)):
                raise web.HTTPForbidden(text="Without a token, this server answers only as localhost.")
            return await handler(request)

        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not any(map(is_token, (bearer, request.query.get("token", ""), request.cookies.get(cookie, "")))):
            text = "Open the link that streamtext printed: it carries the access token."
            raise web.HTTPUnauthorized(text=text, headers={"WWW-Authenticate": "Bearer"})
        if request.path in PAGES and "token" in request.query:
            redirect = web.HTTPSeeOther(request.rel_url.without_query_params("token"))  # out of the address bar
            redirect.set_cookie(cookie, token, httponly=True, samesite="Lax")
            raise redirect
        return await handler(request)

    return check


def host_of(request: web.Request) -> str | None:
    try:
        return request.url.host
    except ValueError:
        return None


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
