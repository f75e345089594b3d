"""STUN and TURN, with a real coturn on loopback."""

import socket
import subprocess

import aiohttp
import pytest
from aiortc import RTCIceServer
from playwright.sync_api import expect

from streamtext import UsageError
from streamtext.server import Server, peer
from streamtext.sources import open_source
from streamtext.sources.playback import Looped
from tests.mediamtx import PASSWORD, USER, free_port, wait_until
from tests.servers import playing
from tests.viewers import watching


@pytest.fixture(scope="module")
def coturn(tmp_path_factory):
    """Gives its address."""
    folder, port = tmp_path_factory.mktemp("coturn"), free_port()
    options = f"""-n --listening-ip=127.0.0.1 --relay-ip=127.0.0.1 --listening-port={port} --allow-loopback-peers
        --lt-cred-mech --user={USER}:{PASSWORD} --realm=test --no-tls --no-dtls --no-cli --relay-threads=1
        --log-file=stdout --pidfile=pid --db=users"""

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(["turnserver", *options.split()], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(listens)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


async def test_a_viewer_that_cannot_reach_the_server_gets_the_picture_by_relay(coturn, gate_clip, monkeypatch):
    def listen_nowhere(connection, _):
        gather = connection.get_component_candidates
        connection.get_component_candidates = lambda component, addresses: gather(component, [])

    monkeypatch.setattr(peer, "listen_only_on", listen_nowhere)
    servers = {"stun": f"stun://{coturn}", "turn": f"turn://{USER}:{PASSWORD}@{coturn}"}
    async with playing(Looped(open_source(gate_clip), "gate"), **servers) as server:
        async with watching(server.url, [RTCIceServer(f"stun:{coturn}")]) as track:
            assert (await track.recv()).width == 320
        async with aiohttp.ClientSession(server.url) as http:
            assert await (await http.get("/ice-servers")).json() == [{"urls": f"stun:{coturn}"}]


def test_only_the_public_addresses_of_an_offer_are_called_and_only_to_cross_a_nat():
    lines = ["1 udp 9 10.0.0.2 5 typ host", "1 udp 9 a.local 5 typ srflx", "1 udp 9 192.0.2.1 5 typ srflx"]
    offer = "v=0\r\n" + "".join(f"a=candidate:1 {line}\r\n" for line in lines) + "a=end-of-candidates\r\n"
    assert peer.pruned(offer, crossing_nat=False) == "v=0\r\n"
    assert peer.pruned(offer, crossing_nat=True) == f"v=0\r\na=candidate:1 {lines[2]}\r\n"


@pytest.mark.parametrize(
    "servers",
    [
        {"stun": "127.0.0.1"},
        {"stun": "stun://127.0.0.1:99999"},
        {"turn": f"turn://a:{PASSWORD}@127.0.0.1"},
        {"stun": "stun://127.0.0.1", "turn": "turn://127.0.0.1"},
        {"stun": "stun://127.0.0.1", "turn": f"turn:a:{PASSWORD}@127.0.0.1"},
        {"stun": "stun://127.0.0.1", "turn": f"http://a:{PASSWORD}@127.0.0.1"},
    ],
)
def test_a_wrong_address_is_refused_without_its_password(servers):
    with pytest.raises(UsageError) as caught:
        Server(**servers)
    assert PASSWORD not in str(caught.value)


def test_the_page_offers_its_addresses_when_there_is_a_stun_server(coturn, serve, page, gate_clip):
    _, url = serve("run", gate_clip, "--serve", "--stun", f"stun://{coturn}")
    with page.expect_response("**/whep") as reply:
        page.goto(url)
    assert "a=candidate:" in reply.value.request.post_data and "typ srflx" in reply.value.text()
    expect(page.locator("video")).to_have_js_property("videoWidth", 320)
