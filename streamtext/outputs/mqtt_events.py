"""Events over MQTT."""

import json
import threading
from typing import Any

from streamtext.event import Result
from streamtext.outputs.mqtt import MqttClient


class MqttEvents:
    """Sends each event to `events`, and retains in `texts` the latest event of each text that has not ended.

    Several sources may share it.
    """

    def __init__(self, client: MqttClient) -> None:
        self._client = client
        self._open: dict[tuple[str, int], dict[str, Any]] = {}
        self._lock = threading.Lock()
        client.retain("texts", "[]")  # the broker may still hold the texts of a run that was killed

    def __call__(self, result: Result) -> None:
        if not result.events:
            return
        with self._lock:
            for event in result.events:
                record = event.to_dict()
                self._client.send("events", json.dumps(record))
                if event.type == "ended":
                    del self._open[event.source, event.id]
                elif event.type != "found":
                    self._open[event.source, event.id] = record
            self._client.retain("texts", json.dumps(list(self._open.values())))
