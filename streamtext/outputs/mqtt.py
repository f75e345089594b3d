"""Publishes to an MQTT broker, without ever making the caller wait for it."""

import logging
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import MQTT_ERR_QUEUE_SIZE, Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from streamtext.errors import OutputError, UsageError
from streamtext.redaction import without_secrets

log = logging.getLogger(__name__)

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEPALIVE = 10
"""Seconds. The broker announces the last will after one and a half times this in silence."""
MOST_WAITING = 10_000
FAREWELL = 2.0
"""Seconds for which leaving waits for a broker that confirms nothing."""


class MqttClient:
    """For `mqtt[s]://[user:password@]host[:port][/prefix]`. Enter it to connect; it reconnects until it is left.

    Topics go under the prefix, `streamtext` unless given. `<prefix>/status` holds `online`, or `offline` once the
    process has ended, however it ended. Any thread may call `send` and `retain`. Leaving raises if something was not
    delivered.
    """

    def __init__(self, url: str) -> None:
        self.name = without_secrets(url)
        try:
            parts = urlsplit(url)
            self._address = (parts.hostname or "").encode("idna").decode(), parts.port or PORTS[parts.scheme]
            self._prefix = unquote(parts.path).strip("/") or "streamtext"
            if not parts.hostname or parts.query or parts.fragment or set(self._prefix) & set("+#@\0"):
                raise ValueError
        except (KeyError, ValueError):
            raise UsageError(f"expected mqtt[s]://[user:password@]host[:port][/prefix], got {self.name}") from None
        self._state: dict[str, str] = {}
        self._lock = threading.Lock()
        self._connected = threading.Event()
        self.problem: str | None = None
        """Why the broker is away."""
        self._leaving = self._overflowed = False
        self._dropped = 0
        self._unconfirmed: set[int] = set()
        self._confirmed = SimpleQueue[int]()  # paho's thread must not wait for our lock while it holds its own

        self._client = client = Client(CallbackAPIVersion.VERSION2)
        if parts.username:
            client.username_pw_set(unquote(parts.username), parts.password and unquote(parts.password))
        if parts.scheme == "mqtts":
            client.tls_set()
        client.will_set(f"{self._prefix}/status", "offline", qos=1, retain=True)
        client.max_queued_messages_set(MOST_WAITING)
        client.reconnect_delay_set(1, 5)
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_connect_fail = self._on_connect_fail
        client.on_publish = lambda _client, _data, number, *_: self._confirmed.put(number)

    def __enter__(self) -> Self:
        self.retain("status", "online")
        self._client.connect_async(*self._address, KEEPALIVE)
        self._client.loop_start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        # A short run can end before the broker has answered.
        if reached := self._connected.wait(FAREWELL):
            goodbye = self._client.publish(f"{self._prefix}/status", "offline", qos=1, retain=True)
            self._unconfirmed.add(goodbye.mid)
            with suppress(Empty):
                while self._unconfirmed:
                    self._unconfirmed.discard(self._confirmed.get(timeout=FAREWELL))
            reached = goodbye.mid not in self._unconfirmed
            self._unconfirmed.discard(goodbye.mid)
        cause = self.problem or f"{self.name} did not keep up"
        self._leaving = True
        self._client.disconnect()  # this ends paho's thread; joining it could take as long as a connection attempt
        if (lost := self._dropped + len(self._unconfirmed)) or not reached:
            message = f"{lost} events were not delivered: {cause}" if lost else f"the last state was not sent: {cause}"
            if not failure:
                raise OutputError(message)
            log.warning(message)

    def send(self, topic: str, payload: str) -> None:
        """An event: delivered at least once and in order. While the broker is away, up to `MOST_WAITING` wait."""
        with self._lock:
            self._note_confirmations()
            sent = self._client.publish(f"{self._prefix}/{topic}", payload, qos=1)
            if sent.rc != MQTT_ERR_QUEUE_SIZE:
                self._unconfirmed.add(sent.mid)
                return
            if not self._overflowed:
                log.warning("%d messages are waiting for %s; newer ones are dropped", MOST_WAITING, self.name)
            self._dropped, self._overflowed = self._dropped + 1, True

    def retain(self, topic: str, payload: str) -> None:
        """A state: only the latest counts, and whoever subscribes later gets it. An empty payload clears it."""
        with self._lock:
            self._note_confirmations()
            if self._state.get(topic) != payload:
                self._state[topic] = payload
                if self._connected.is_set():
                    self._publish_state(topic)

    def _note_confirmations(self) -> None:
        while not self._confirmed.empty():
            self._unconfirmed.discard(self._confirmed.get())

    def _publish_state(self, topic: str) -> None:
        # Each connection starts with the whole state. A retry at QoS 1 could put an old value on top of that.
        self._client.publish(f"{self._prefix}/{topic}", self._state[topic], qos=0, retain=True)

    def _on_connect(self, _client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            self._complain(f"{self.name} refused the connection ({str(reason).lower()})")
            return
        if self.problem:
            log.info("connected to %s", self.name)
        with self._lock:
            self.problem, self._overflowed = None, False
            for topic in self._state:
                self._publish_state(topic)
            self._connected.set()

    def _on_connect_fail(self, *_: Any) -> None:
        cause = sys.exception()  # paho passes none, but calls this while handling it
        self._complain(f"cannot reach {self.name} ({getattr(cause, 'strerror', None) or cause})")

    def _on_disconnect(self, *_: Any) -> None:
        self._connected.clear()
        self._complain(f"lost the connection to {self.name}")

    def _complain(self, trouble: str) -> None:
        """Once for each outage."""
        if not (self.problem or self._leaving):
            log.warning("%s; trying again", trouble)
        self.problem = self.problem or trouble
