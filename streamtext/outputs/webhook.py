"""Posts events to a URL, without ever making the caller wait for it."""

import logging
import threading
import urllib.request
from contextlib import suppress
from queue import Full, Queue
from typing import Self
from urllib.parse import unquote

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, NewConnectionError, ProxyError, SSLError
from urllib3.exceptions import TimeoutError as NoAnswerError

from streamtext.errors import OutputError, UsageError
from streamtext.event import Result
from streamtext.outputs.event_log import json_lines

log = logging.getLogger(__name__)
THREAD = "streamtext-webhook"
# Its lines about retries quote the path.
logging.getLogger("urllib3.connectionpool").addFilter(lambda record: record.threadName != THREAD)

TIMEOUT = 5.0
RETRY = urllib3.Retry(
    total=3,
    backoff_factor=0.5,
    allowed_methods=["POST"],
    status_forcelist=[408, 429, *range(500, 600)],
    raise_on_status=False,
    respect_retry_after_header=False,  # which would have no bound
)
MOST_WAITING = 10_000


class Webhook:
    """An output, which several sources may share: one event in each request, in order. Enter it to start posting.

    Leaving waits for the events that are still waiting, and raises if any was not delivered.
    """

    def __init__(self, url: str) -> None:
        try:
            parts = urllib3.util.parse_url(url)
        except LocationParseError:
            parts = urllib3.util.Url()
        if parts.scheme not in ("http", "https") or not parts.host:
            raise UsageError("expected a webhook's address as http[s]://[user:password@]host[:port][/path]")
        self.name = f"the webhook at {parts.scheme}://{parts.netloc}"  # most services put their secret in the path
        self.problem: str | None = None
        """Why the latest event was not delivered."""
        self._url = parts._replace(auth=None).url
        login = urllib3.make_headers(basic_auth=parts.auth and unquote(parts.auth), basic_auth_encoding="utf-8")
        self._headers = {"Content-Type": "application/json", "User-Agent": "streamtext", **login}
        self._http = pool_for(parts)
        self._waiting = Queue[bytes | None](MOST_WAITING)
        self._taken = self._delivered = 0
        self._lock = threading.Lock()
        self._leaving, self._cause = False, "no answer came"
        self._thread = threading.Thread(target=self._deliver, name=THREAD, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._leaving, before = True, None
        with suppress(Full):
            self._waiting.put_nowait(None)
        while self._thread.is_alive() and self._delivered != before:  # a trickle of bytes never times out
            before = self._delivered
            self._thread.join(2 * TIMEOUT)
        if lost := self._taken - self._delivered:
            message = f"{lost} of {self._taken} events did not reach {self.name}: {self._cause}"
            if not failure:
                raise OutputError(message)
            log.warning(message)

    def __call__(self, result: Result) -> None:
        with self._lock:
            for event in result.events:
                self._taken += 1
                try:
                    self._waiting.put_nowait(json_lines([event.to_dict()]))
                except Full:
                    self._complain(f"over {MOST_WAITING} were waiting")

    def _deliver(self) -> None:
        with self._http:
            while not (self._leaving and self._waiting.empty()) and (body := self._waiting.get()):
                if cause := self._post(body):
                    self._complain(cause)
                    if self._leaving:
                        return
                else:
                    self._delivered += 1
                    if self.problem and self._waiting.empty():
                        log.info("%s accepts events again", self.name)
                        self.problem = None

    def _post(self, body: bytes) -> str | None:
        """Why it failed, and never in urllib3's words, which quote the URL."""
        try:
            answer = self._http.urlopen(
                "POST", self._url, body=body, headers=self._headers, redirect=False, preload_content=False
            )
            with answer:
                answer.read(1 << 16, decode_content=False)  # an answer read to its end leaves the connection open
        except HTTPError as error:
            return cause_of(getattr(error, "reason", error))
        return None if 200 <= answer.status < 300 else f"it answered {answer.status}"

    def _complain(self, cause: str) -> None:
        """Once for each spell of trouble."""
        problem = f"events are not reaching {self.name}: {cause}"
        if not (self.problem or self._leaving):
            log.warning(problem)
        self.problem, self._cause = problem, cause


def pool_for(url: urllib3.util.Url) -> urllib3.PoolManager:
    """Goes through the proxy that `http_proxy`, `https_proxy` and `no_proxy`, or the system's settings, give."""
    timeout = urllib3.Timeout(total=TIMEOUT)
    address = urllib.request.getproxies().get(str(url.scheme))
    if not address or urllib.request.proxy_bypass(str(url.netloc)):
        return urllib3.PoolManager(timeout=timeout, retries=RETRY)
    try:
        proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
        login = urllib3.make_headers(
            proxy_basic_auth=proxy.auth and unquote(proxy.auth), proxy_basic_auth_encoding="utf-8"
        )
        return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=login, timeout=timeout, retries=RETRY)
    except ValueError:
        raise UsageError(f"expected {url.scheme}_proxy as http[s]://[user:password@]host[:port]") from None


def cause_of(error: object) -> str:
    if isinstance(error, ProxyError):
        return f"its proxy failed: {cause_of(error.original_error)}"
    if isinstance(error, SSLError):
        return f"TLS failed ({error})"
    if isinstance(error, NewConnectionError):
        return getattr(error.__cause__, "strerror", None) or "it cannot be reached"
    return f"no answer came in {TIMEOUT:g} s" if isinstance(error, NoAnswerError) else "the connection broke"
