"""What one HTTP client may cost the server in memory, time and lines of log."""

import asyncio
import logging

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

LARGEST_REQUEST = 64 * 1024
IDLE_TIMEOUT = 15.0
"""Seconds that a connection may take over a request's headers, and again over its body."""
STREAMED = "streamed"
"""The name of the route that reads its body piece by piece, and has limits of its own."""


@web.middleware
async def whole_request(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Reads the body for the handler, so that none waits for ever on a client that stalls."""
    if request.match_info.route.name == STREAMED:
        return await handler(request)
    if (request.content_length or 0) > LARGEST_REQUEST:
        raise web.HTTPRequestEntityTooLarge(LARGEST_REQUEST, request.content_length or 0)
    if request.body_exists:
        try:
            await asyncio.wait_for(request.read(), IDLE_TIMEOUT)
        except (TimeoutError, ConnectionError):
            raise web.HTTPRequestTimeout from None
    return await handler(request)


def without_bad_requests(record: logging.LogRecord) -> bool:
    """aiohttp would log each malformed request with a traceback that quotes it, token and all."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))
