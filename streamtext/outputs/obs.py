"""Pushes a scoreboard's values to the text sources of OBS Studio, over obs-websocket 5."""

import asyncio
import base64
import hashlib
import logging
import re
import threading
from contextlib import suppress
from enum import IntEnum
from typing import Any, Self
from urllib.parse import unquote

import aiohttp

from streamtext.errors import OutputError, UsageError
from streamtext.jobs.scoreboard.publisher import State
from streamtext.outputs.scoreboard import row_of
from streamtext.redaction import HOST, without_secrets

log = logging.getLogger(__name__)

ADDRESS = re.compile(rf"(?P<scheme>wss?)://(?::(?P<password>.*)@)?(?P<host>{HOST})/?", re.DOTALL)
DEFAULT_PORT = 4455
RETRY_SECONDS, ANSWER_SECONDS, FAREWELL_SECONDS = 1.0, 5.0, 3.0
INPUT_EVENTS = 1 << 3  # a subscription
WRONG_PASSWORD = 4009  # a code with which OBS closes the connection
NOT_FOUND, NOT_READY = 600, 207  # statuses of a request


class Op(IntEnum):
    HELLO = 0
    IDENTIFY = 1
    IDENTIFIED = 2
    EVENT = 5
    REQUEST = 6
    RESPONSE = 7


class ObsTextSources:
    """Sets the text source of each field's name, for `ws://[:PASSWORD@]HOST[:PORT]`. Call it with each new `State`.

    Enter it to connect, on a thread of its own; it reconnects until it is left. A call never waits for OBS. Each source
    has one request under way at most, so a slow OBS gets the newest value and skips the others. Leaving raises
    OutputError if the last state has not arrived.
    """

    def __init__(self, url: str) -> None:
        self.name = without_secrets(url)
        address = ADDRESS.fullmatch(url)
        port = re.search(r":(\d+)$", address["host"]) if address else None
        if not address or (port and int(port[1]) > 65535):
            raise UsageError(f"expected ws://[:PASSWORD@]HOST[:PORT], got {self.name}")
        self.problem: str | None = None
        """Why OBS is away."""
        self._url = f"{address['scheme']}://{address['host']}" + ("" if port else f":{DEFAULT_PORT}")
        self._password = unquote(address["password"] or "")
        self._wanted: dict[str, str] = {}
        self._sent: dict[str, str] = {}
        self._unanswered: set[str] = set()
        self._missing: set[str] = set()
        self._loop, self._wake, self._settled = asyncio.new_event_loop(), asyncio.Event(), threading.Event()

    def __enter__(self) -> Self:
        self._task = self._loop.create_task(self._stay_connected())
        self._thread = threading.Thread(target=self._run, name="streamtext-obs", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._settled.clear()
        self._loop.call_soon_threadsafe(self._wake.set)
        is_delivered = self._settled.wait(FAREWELL_SECONDS)
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(FAREWELL_SECONDS)
        if not (is_delivered or failure):
            raise OutputError(f"the last state was not sent: {self.problem or f'{self.name} did not answer'}")

    def __call__(self, state: State) -> None:
        """The source of a field that has been removed goes blank."""
        self._wanted = dict.fromkeys(self._wanted, "") | row_of(state)
        with suppress(RuntimeError):  # the page can still override a value after this has been left
            self._loop.call_soon_threadsafe(self._wake.set)

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.close()

    async def _stay_connected(self) -> None:
        timeout = aiohttp.ClientTimeout(total=ANSWER_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout) as http:
            while True:
                try:
                    async with http.ws_connect(self._url, heartbeat=ANSWER_SECONDS) as socket:
                        await self._converse(socket)
                    trouble = f"lost the connection to {self.name}"
                except PermissionError:
                    trouble = f"{self.name} refused the password; it is under Tools, WebSocket Server Settings"
                except (aiohttp.ClientError, OSError):
                    trouble = f"cannot reach {self.name}; enable its server under Tools, WebSocket Server Settings"
                except (KeyError, TypeError, ValueError):
                    trouble = f"{self.name} does not speak obs-websocket 5"
                if trouble != self.problem:
                    log.warning("%s; trying again", trouble)
                self.problem = trouble
                await asyncio.sleep(RETRY_SECONDS)

    async def _converse(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        hello = (await socket.receive_json(timeout=ANSWER_SECONDS))["d"]
        identity: dict[str, Any] = {"rpcVersion": 1, "eventSubscriptions": INPUT_EVENTS}
        if test := hello.get("authentication"):
            identity["authentication"] = digest(digest(self._password + test["salt"]) + test["challenge"])
        await socket.send_json({"op": Op.IDENTIFY, "d": identity})
        if (await socket.receive(ANSWER_SECONDS)).data == WRONG_PASSWORD:
            raise PermissionError
        if self.problem and not socket.closed:
            log.info("connected to %s", self.name)
            self.problem = None
        self._sent, self._unanswered = {}, set()
        sending = asyncio.create_task(self._send_changes(socket))
        try:
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._hear(**message.json())
        finally:
            sending.cancel()

    async def _send_changes(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with suppress(aiohttp.ClientError, OSError):  # the receiving side reports it
            while True:
                self._wake.clear()
                wanted = self._wanted
                for name, text in wanted.items():
                    if self._sent.get(name) != text and name not in self._unanswered:
                        self._sent[name] = text
                        self._unanswered.add(name)
                        data = {"inputName": name, "inputSettings": {"text": text}}
                        request = {"requestType": "SetInputSettings", "requestId": name, "requestData": data}
                        await socket.send_json({"op": Op.REQUEST, "d": request})
                if not self._unanswered and self._sent == self._wanted:
                    self._settled.set()
                await self._wake.wait()

    def _hear(self, op: int, d: dict[str, Any]) -> None:
        if op == Op.EVENT and d["eventType"] in ("InputCreated", "InputNameChanged"):
            self._sent.pop(d["eventData"]["inputName"], None)
        elif op == Op.RESPONSE:
            name, status = d["requestId"], d["requestStatus"]["code"]
            if status == NOT_READY:  # OBS is starting, or changing its scene collection
                self._loop.call_later(RETRY_SECONDS, self._try_again, name)
                return
            self._unanswered.discard(name)
            if status == NOT_FOUND and name not in self._missing and name != "stale":
                self._missing.add(name)
                log.warning("OBS has no source named %s; add a text source of that name to show it", name)
        self._wake.set()

    def _try_again(self, name: str) -> None:
        self._sent.pop(name, None)
        self._unanswered.discard(name)
        self._wake.set()


def digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
