import threading

import pytest

from streamtext import Box, Event, Frame, OutputError, Result, UsageError
from streamtext.outputs import webhook
from streamtext.outputs.webhook import Webhook
from tests.clips import blank
from tests.hooks import receiver
from tests.mediamtx import free_port, wait_until


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(webhook, "RETRY", webhook.RETRY.new(backoff_factor=0))


def result(*ids):
    common = {"type": "appeared", "start": 0, "time": 1, "source": "a", "text": "出口", "confidence": 1}
    events = (Event(id=id_, quad=Box(0, 0, 9, 9).quad, crop=blank(), mask=blank(), **common) for id_ in ids)
    return Result(Frame.from_array(blank()), (), tuple(events))


def test_events_arrive_in_order_through_a_hiccup():
    with receiver(lambda count: 503 if count == 2 else 200) as (address, posts):
        with Webhook(f"http://me:p%40ss@{address}/hook?key=1") as hook:
            hook(result(1, 2, 3))
        assert [event["id"] for *_, event in posts] == [1, 2, 2, 3]
    path, headers, event = posts[0]
    assert (path, headers["Authorization"], event["text"]) == ("/hook?key=1", "Basic bWU6cEBzcw==", "出口")


@pytest.mark.parametrize(("status", "attempts"), [(500, 4), (404, 1), (307, 1)])
def test_retries_are_bounded_and_a_loss_is_told_without_secrets(caplog, status, attempts):
    with (
        receiver(lambda count: status if count <= attempts else 200) as (address, posts),
        pytest.raises(OutputError, match=f"1 of 2 events did not reach .* answered {status}") as error,
        Webhook(f"http://me:secret@{address}/secret?secret") as hook,
    ):
        hook(result(1))
        wait_until(lambda: hook.problem)
        hook(result(2))
        wait_until(lambda: not hook.problem)
    assert [event["id"] for *_, event in posts] == [1] * attempts + [2]
    assert "not reaching" in caplog.text and "secret" not in caplog.text + str(error.value)


def test_a_server_that_hangs_holds_up_nobody(monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT", 0.1)
    monkeypatch.setattr(webhook, "MOST_WAITING", 5)
    release = threading.Event()
    with receiver(lambda _: release.wait() and 200) as (address, _):
        with pytest.raises(OutputError, match="50 of 50"), Webhook(f"http://{address}") as hook:
            hook(result(*range(50)))
        release.set()


def test_a_closed_port_is_named(caplog):
    with pytest.raises(OutputError, match="refused"), Webhook(f"http://127.0.0.1:{free_port()}/secret") as hook:
        hook(result(1))
    assert "secret" not in caplog.text


@pytest.mark.parametrize(
    "url", ["127.0.0.1/secret", "ftp://127.0.0.1/secret", "http://me:secret/x@127.0.0.1", "http://"]
)
def test_a_wrong_address_is_refused_and_not_quoted(url):
    with pytest.raises(UsageError, match="expected a webhook") as error:
        Webhook(url)
    assert "secret" not in str(error.value)


def test_the_proxy_of_the_environment_is_used_except_where_it_says_not(monkeypatch):
    with receiver() as (proxy, relayed), receiver() as (address, posts):
        monkeypatch.setenv("http_proxy", f"http://me:p%40ss@{proxy}")
        with Webhook(f"http://{address}/hook") as hook:
            hook(result(1))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with Webhook(f"http://{address}/hook") as hook:
            hook(result(2))
    ((path, headers, event),) = relayed
    assert (path, headers["Proxy-Authorization"], event["id"]) == (f"http://{address}/hook", "Basic bWU6cEBzcw==", 1)
    assert [event["id"] for *_, event in posts] == [2]


@pytest.mark.parametrize(
    ("scheme", "cause"), [("http", "its proxy failed: .*refused"), ("socks5", "expected http_proxy")]
)
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, caplog, scheme, cause):
    monkeypatch.setenv("http_proxy", f"{scheme}://me:secret@127.0.0.1:{free_port()}")
    with (
        receiver() as (address, _),
        pytest.raises((OutputError, UsageError), match=cause) as error,
        Webhook(f"http://{address}") as hook,
    ):
        hook(result(1))
    assert "secret" not in caplog.text + str(error.value)
