import subprocess
import sys

import pytest

from streamtext.errors import OutputError, UsageError
from streamtext.outputs.mqtt import MqttClient
from tests.mediamtx import PASSWORD, USER, wait_until
from tests.mosquitto import Mosquitto


@pytest.fixture
def broker():
    with Mosquitto() as broker:
        yield broker


def test_a_short_run_delivers_its_events_in_order_and_leaves_its_state(broker):
    with broker.listening() as heard:
        with MqttClient(broker.url("hall/a", f"{USER}:{PASSWORD}@")) as publisher:
            for number in range(50):
                publisher.send("events", str(number))
                publisher.retain("count", str(number))
        wait_until(lambda: heard.on("hall/a/status") == ["online", "offline"])
        assert heard.on("hall/a/events") == [str(number) for number in range(50)]
    with broker.listening() as heard:
        wait_until(lambda: sorted(heard) == [("hall/a/count", "49"), ("hall/a/status", "offline")])


def test_a_broker_that_comes_back_gets_the_latest_state(broker, caplog):
    with MqttClient(broker.url()) as publisher:
        publisher.retain("home", "1")
        with broker.listening() as heard:
            wait_until(lambda: heard.on("streamtext/home"))
        broker.stop()
        wait_until(lambda: "lost the connection" in caplog.text)
        publisher.retain("home", "2")
        publisher.retain("home", "3")
        broker.start()
        with broker.listening() as heard:
            assert wait_until(lambda: heard.on("streamtext/home")) == ["3"]


def test_the_last_will_tells_of_a_killed_process(broker):
    program = f"from streamtext.outputs.mqtt import MqttClient\nwith MqttClient({broker.url()!r}): input()"
    with broker.listening() as heard, subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE) as run:
        wait_until(lambda: heard)
        run.kill()
        wait_until(lambda: heard.on("streamtext/status") == ["online", "offline"])


def test_a_refusal_is_told_once_and_without_the_password(broker, caplog):
    with (
        pytest.raises(OutputError, match="not authorized") as error,
        MqttClient(broker.url(login=f"{USER}:wrongsecret@")),
    ):
        wait_until(lambda: "refused the connection (not authorized)" in caplog.text)
    assert len(caplog.records) == 1
    assert "wrongsecret" not in caplog.text + str(error.value)


def test_tls_checks_the_certificate(tmp_path, monkeypatch, caplog):
    files = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    with Mosquitto(files) as broker, broker.listening() as heard:
        url = f"mqtts://127.0.0.1:{broker.tls_port}"
        with pytest.raises(OutputError), MqttClient(url):
            wait_until(lambda: "certificate verify failed" in caplog.text)
        assert not heard
        monkeypatch.setenv("SSL_CERT_FILE", str(files[0]))
        with MqttClient(url):
            wait_until(lambda: heard == [("streamtext/status", "online")])


@pytest.mark.parametrize(
    "url",
    [
        "localhost",
        "http://me:secret@localhost",
        "mqtt://",
        "mqtt://me:secret@localhost:port",
        "mqtt://me:secret/x@localhost",
        "mqtt://me:secret@localhost/a/+",
        "mqtt://me:secret@localhost/a/#b",
    ],
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(UsageError, match="expected mqtt") as error:
        MqttClient(url)
    assert "secret" not in str(error.value)
