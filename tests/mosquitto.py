"""A real Mosquitto on loopback, and a subscriber that keeps what it hears."""

import getpass
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.mediamtx import PASSWORD, USER, free_port, wait_until


class Mosquitto:
    """Lets in anyone without a name, and USER with PASSWORD. `stop` and `start` make an outage; it forgets all.

    With `certificate`, the paths of a certificate and its key, it also speaks TLS on `tls_port`.
    """

    def __init__(self, certificate=None):
        self.port, self.tls_port = free_port(), free_port()
        self._certificate = certificate

    def url(self, prefix="", login=""):
        return f"mqtt://{login}127.0.0.1:{self.port}/{prefix}"

    def __enter__(self):
        self._temporary = tempfile.TemporaryDirectory()
        self._folder = Path(self._temporary.name)
        subprocess.run(["mosquitto_passwd", "-b", "-c", "passwords", USER, PASSWORD], cwd=self._folder, check=True)
        lines = [f"user {getpass.getuser()}", "allow_anonymous true", "password_file passwords"]
        lines.append(f"listener {self.port} 127.0.0.1")
        if self._certificate:
            lines.append("listener {} 127.0.0.1\ncertfile {}\nkeyfile {}".format(self.tls_port, *self._certificate))
        (self._folder / "mosquitto.conf").write_text("\n".join(lines) + "\n")
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self._temporary.cleanup()

    def start(self):
        log = self._folder / "log"
        with log.open("w") as file:
            self.process = subprocess.Popen(["mosquitto", "-c", "mosquitto.conf"], cwd=self._folder, stderr=file)
        wait_until(lambda: self.process.poll() or " running" in log.read_text())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def listening(self, topics="#"):
        """Gives a `Heard`, which fills as messages arrive, the retained ones first."""
        heard, subscribed = Heard(), threading.Event()
        client = Client(CallbackAPIVersion.VERSION2)
        client.on_message = lambda _client, _data, message: heard.append((message.topic, message.payload.decode()))
        client.on_subscribe = lambda *_: subscribed.set()
        client.connect("127.0.0.1", self.port)
        client.subscribe(topics, qos=1)
        client.loop_start()
        try:
            assert subscribed.wait(60)
            yield heard
        finally:
            client.disconnect()
            client.loop_stop()


class Heard(list):
    """Pairs of topic and payload."""

    def on(self, topic):
        return [payload for name, payload in self if name == topic]
