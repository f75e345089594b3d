"""Who may watch: on loopback, this machine's own pages and programs; elsewhere, whoever holds the token."""

import hmac
import html
import ipaddress
from pathlib import Path
from string import Template

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

PAGES = ("/", "/overlay", "/start")
TOKEN_PAGE = Path(__file__).with_name("page") / "token.html"
TOKEN_PAGE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'"
)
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
        typed = request.query.get("token", "").rpartition("token=")[2].strip()  # which may be the whole link
        if not any(map(is_token, (bearer, typed, request.cookies.get(cookie, "")))):
            raise refusal(request, stale=cookie in request.cookies)
        if request.path in PAGES and "token" in request.query:
            redirect = web.HTTPSeeOther(request.rel_url.without_query_params("token"))  # out of the address bar
            redirect.set_cookie(cookie, token, httponly=True, samesite="Lax", secure=request.secure)
            raise redirect
        return await handler(request)

    return check


def refusal(request: web.Request, *, stale: bool) -> web.HTTPUnauthorized:
    """A page asks for the token, and then leads on to where the user was going."""
    headers = {"WWW-Authenticate": "Bearer"}
    if request.path not in PAGES:
        return web.HTTPUnauthorized(text="Give the access token as ?token= or as a bearer token.", headers=headers)
    kept = (
        f'<input type="hidden" name="{html.escape(name)}" value="{html.escape(value)}" />'
        for name, value in request.query.items()
        if name != "token"
    )
    complaint = "That is not the token." if "token" in request.query else "The token has changed." * stale
    page = Template(TOKEN_PAGE.read_text("utf-8")).substitute(kept="".join(kept), complaint=complaint)
    headers["Content-Security-Policy"] = TOKEN_PAGE_POLICY
    return web.HTTPUnauthorized(text=page, content_type="text/html", headers=headers)


def host_of(request: web.Request) -> str | None:
    try:
        return request.url.host
    except ValueError:
        return None


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
