"""Fetches an HLS playlist and its segments for FFmpeg, which would verify the certificate of the playlist alone."""

import errno
import http.client
import io
import re
import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from streamtext.sources.trust import distrust

LARGEST_PLAYLIST = 16 * 1024 * 1024
SKIP_BYTES = 1024 * 1024
VARIANT = re.compile(r"^#EXT-X-STREAM-INF:(.*)\n(?:\s*#.*\n)*\s*(\S.*)", re.MULTILINE)
SEGMENT = re.compile(r"^#EXTINF:(\d+\.?\d*).*\n(?:\s*#.*\n)*\s*(\S.*)", re.MULTILINE)
REFERENCE = re.compile(r'^[^#\s].*|(?<=URI=")[^"]*', re.MULTILINE)
FAILURES = (OSError, ValueError, http.client.HTTPException)


class Playlist:
    """`open` is PyAV's `io_open`. It raises nothing, since FFmpeg would go on regardless, but keeps its `failure`."""

    def __init__(self, context: ssl.SSLContext, timeout: float) -> None:
        self.failure: Exception | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self.skipped_seconds = 0.0
        """Of the segments of a live playlist that were gone before there was time to fetch them."""
        self._segments: dict[str, tuple[int, float]] = {}
        self._last_segment: int | None = None
        self._timeout = timeout
        self._whole_file: WholeFile | None = None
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
            is_encrypted, url = url.startswith("crypto+"), url.removeprefix("crypto+")
            if "end_offset" in options:
                data = self._get_range(url, int(options["offset"]), int(options["end_offset"]))
                return io.BytesIO(decrypted(data, options["key"], options["iv"]) if is_encrypted else data)
            self._count_skipped(url)
            response = self._get(url)
            if is_encrypted:
                with response:
                    return io.BytesIO(decrypted(response.read(), options["key"], options["iv"]))
            if not response.peek(1).startswith(b"#") or response.length == 16:  # a key may begin with any byte
                return SegmentBody(response, self._fail)
            with response:
                text = response.read(LARGEST_PLAYLIST).decode(errors="surrogateescape").replace("\r", "")
            # FFmpeg is not told of redirections, so it could not resolve a relative address.
            text = REFERENCE.sub(lambda found: urljoin(response.url, found[0].strip()), text)
            self._segments = segments_of(text)
            return io.BytesIO(with_one_variant(text).encode(errors="surrogateescape"))
        except FAILURES as error:
            self._fail(error)
            return io.BytesIO()

    def _count_skipped(self, url: str) -> None:
        if url in self._segments:
            number, seconds = self._segments[url]
            if self._last_segment is not None:
                self.skipped_seconds += max(number - self._last_segment - 1, 0) * seconds
            self._last_segment = number

    def _get_range(self, url: str, start: int, end: int) -> bytes:
        """A server may ignore the range and send the whole file. Later ranges are then taken from that one answer."""
        if self._whole_file and (data := self._whole_file.take(url, start, end)):
            return data
        response = self._get(url, {"Range": f"bytes={start}-{end - 1}"})
        if response.status == http.HTTPStatus.PARTIAL_CONTENT:
            with response:
                is_other = not response.headers.get("Content-Range", f"bytes {start}-").startswith(f"bytes {start}-")
                data = b"" if is_other else response.read(end - start)
        else:
            self._whole_file = WholeFile(url, response)
            data = self._whole_file.take(url, start, end)
        if len(data) < end - start:
            raise OSError(errno.EIO, "the server did not send the range of bytes that the playlist names")
        return data

    def _get(self, url: str, headers: dict[str, str] | None = None) -> http.client.HTTPResponse:
        parts = urlsplit(url)
        url = parts._replace(netloc=(host := parts.netloc.rpartition("@")[2])).geturl()
        if parts.username:
            login = unquote(parts.username), unquote(parts.password or "")
            self._logins.add_password(None, f"{parts.scheme}://{host}/", *login)
        headers = {"User-Agent": "streamtext", **(headers or {})}
        request = urllib.request.Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers=headers)
        return self._opener.open(request, timeout=self._timeout)

    def _fail(self, error: Exception) -> None:
        reason = getattr(error, "reason", None)
        self.failure = reason if isinstance(reason, OSError) else error
        self.on_failure()


class WholeFile:
    """A response that holds a whole file, from which ranges of bytes are taken in rising order."""

    def __init__(self, url: str, response: http.client.HTTPResponse) -> None:
        self._url, self._response, self._position = url, response, 0

    def take(self, url: str, start: int, end: int) -> bytes:
        """Empty, and closed, if this response cannot give all of that range."""
        with suppress(*FAILURES):
            if url == self._url and self._position <= start:
                for at in range(self._position, start, SKIP_BYTES):
                    self._response.read(min(SKIP_BYTES, start - at))
                data, self._position = self._response.read(end - start), end
                if len(data) == end - start:
                    return data
        self._response.close()
        return b""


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


def segments_of(playlist: str) -> dict[str, tuple[int, float]]:
    """The sequence number and the seconds of each segment, by its address."""
    first = re.search(r"^#EXT-X-MEDIA-SEQUENCE:(\d+)", playlist, re.MULTILINE)
    numbered = enumerate(SEGMENT.findall(playlist), int(first[1]) if first else 0)
    return {url: (number, float(seconds)) for number, (seconds, url) in numbered}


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
