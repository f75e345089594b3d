"""Fetches an HLS playlist and its segments for FFmpeg, which would verify the certificate of the playlist alone."""

import http.client
import io
import re
import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from streamtext.sources.trust import distrust

LARGEST_PLAYLIST = 16 * 1024 * 1024
VARIANT = re.compile(r"^#EXT-X-STREAM-INF:(.*)\n(?:\s*#.*\n)*\s*(\S.*)", re.MULTILINE)
REFERENCE = re.compile(r'^[^#\s].*|(?<=URI=")[^"]*', re.MULTILINE)
FAILURES = (OSError, ValueError, http.client.HTTPException)


class Playlist:
    """`open` is PyAV's `io_open`. It raises nothing, since FFmpeg would go on regardless, but keeps its `failure`."""

    def __init__(self, context: ssl.SSLContext, timeout: float) -> None:
        self.failure: Exception | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self._timeout = timeout
        self._logins = logins = urllib.request.HTTPPasswordMgrWithPriorAuth()
        self._opener = urllib.request.OpenerDirector()  # not the usual one, which also opens files
        for handler in (
            urllib.request.ProxyHandler(),
            urllib.request.UnknownHandler(),
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler(context=context),
            urllib.request.HTTPCookieProcessor(),
            urllib.request.HTTPRedirectHandler(),
            urllib.request.HTTPBasicAuthHandler(logins),
            urllib.request.HTTPDigestAuthHandler(logins),
            urllib.request.HTTPDefaultErrorHandler(),
            urllib.request.HTTPErrorProcessor(),
        ):
            self._opener.add_handler(handler)

    @property
    def is_distrusted(self) -> bool:
        return isinstance(self.failure, ssl.SSLCertVerificationError)

    @property
    def status(self) -> int | None:
        return self.failure.code if isinstance(self.failure, urllib.error.HTTPError) else None

    def cause(self) -> str | None:
        """Never the error's own message, which may quote an address."""
        if isinstance(error := self.failure, ssl.SSLCertVerificationError):
            return distrust(error)
        if status := self.status:
            known = {401: "the user name or password is wrong", 404: "the server has nothing at this path"}
            return known.get(status, f"the server answered with status {status}")
        if isinstance(error, TimeoutError):
            return f"nothing arrived for {self._timeout:g} s"
        return (getattr(error, "strerror", None) or "a part of the playlist cannot be fetched") if error else None

    def open(self, url: str, _flags: int, options: dict[str, str]) -> Any:
        try:
            if self.is_distrusted:
                return io.BytesIO()
            response = self._get(url.removeprefix("crypto+"), options)
            if url.startswith("crypto+"):
                with response:
                    return io.BytesIO(decrypted(response.read(), options["key"], options["iv"]))
            if not response.peek(1).startswith(b"#") or response.length == 16:  # a key may begin with any byte
                return SegmentBody(response, self._fail)
            with response:
                text = response.read(LARGEST_PLAYLIST).decode(errors="surrogateescape").replace("\r", "")
            # FFmpeg is not told of redirections, so it could not resolve a relative address.
            text = REFERENCE.sub(lambda found: urljoin(response.url, found[0].strip()), text)
            return io.BytesIO(with_one_variant(text).encode(errors="surrogateescape"))
        except FAILURES as error:
            self._fail(error)
            return io.BytesIO()

    def _get(self, url: str, options: dict[str, str]) -> http.client.HTTPResponse:
        parts = urlsplit(url)
        url = parts._replace(netloc=(host := parts.netloc.rpartition("@")[2])).geturl()
        if parts.username:
            login = unquote(parts.username), unquote(parts.password or "")
            self._logins.add_password(None, f"{parts.scheme}://{host}/", *login)
        headers = {"User-Agent": "streamtext"}
        if "end_offset" in options:
            headers["Range"] = f"bytes={options['offset']}-{int(options['end_offset']) - 1}"
        request = urllib.request.Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers=headers)
        return self._opener.open(request, timeout=self._timeout)

    def _fail(self, error: Exception) -> None:
        reason = getattr(error, "reason", None)
        self.failure = reason if isinstance(reason, OSError) else error
        self.on_failure()


class SegmentBody:
    """A response that ends, and calls `fail`, where it would raise."""

    def __init__(self, response: http.client.HTTPResponse, fail: Callable[[Exception], None]) -> None:
        self._response, self._fail, self.close = response, fail, response.close

    def read(self, size: int) -> bytes:
        try:
            if not (data := self._response.read1(size)) and self._response.length:
                raise http.client.IncompleteRead(data)
            return data
        except FAILURES as error:
            self._fail(error)
            return b""


def with_one_variant(playlist: str) -> str:
    """A master playlist with only its largest picture, and no sound or subtitles. FFmpeg would fetch them all."""

    def quality(variant: tuple[str, str]) -> tuple[int, int]:
        size, bits = re.search(r"RESOLUTION=(\d+)x(\d+)", variant[0]), re.search(r"(?<!-)BANDWIDTH=(\d+)", variant[0])
        return int(size[1]) * int(size[2]) if size else 0, int(bits[1]) if bits else 0

    if not (variants := VARIANT.findall(playlist)):
        return playlist
    return "#EXTM3U\n#EXT-X-STREAM-INF:{}\n{}\n".format(*max(variants, key=quality))


def decrypted(data: bytes, key: str, iv: str) -> bytes:
    """HLS's AES-128: CBC, padded as in PKCS #7."""
    plain = Cipher(algorithms.AES(bytes.fromhex(key)), modes.CBC(bytes.fromhex(iv))).decryptor().update(data)
    return plain and plain[: -plain[-1]]
