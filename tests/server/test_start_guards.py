"""What the start page refuses, and what it keeps, over plain HTTP."""

import asyncio
import gzip
import random
import re
import shutil
import socket
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from streamtext.server.start.catalogue import Order, command_for
from streamtext.server.start.sources import Chosen
from streamtext.server.start.uploads import safe_name
from streamtext.server.start.workspace import MAX_UNUSED_SECONDS, Workspace
from streamtext.settings import Settings
from tests.apps import eventually, running_app
from tests.clips import captions, write_clip
from tests.mediamtx import free_port
from tests.viewers import offering

TOKEN = "open-sesame"
LIMIT_BYTES = 2_000_000


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """With a token, as every app has that other machines can reach."""
    with running_app(tmp_path_factory.mktemp("shared"), "--upload-limit", LIMIT_BYTES / 1e9, token=TOKEN) as app:
        yield app


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("private")) as app:
        yield app


def test_another_site_can_neither_start_a_job_nor_read_a_result(private, gate_clip):
    source = private.upload(gate_clip.read_bytes(), "gate.mp4").json()
    order, before = {"source": source["id"], "kind": "text"}, private.jobs()
    for stranger in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
        assert private.call("POST", "start/jobs", order, **stranger).status == 403
        assert private.call("POST", "start/uploads?name=a.mp4", b"x", **stranger).status == 403
        assert private.call("GET", "start/jobs", **stranger).status == 403
    assert private.jobs() == before
    # A <video> or a frame on another site sends no Origin, so the browser is told to keep the answer from it.
    headers = private.call("GET", f"start/sources/{source['id']}/video").headers
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_a_visitor_needs_the_token_and_can_name_nothing_on_the_server(shared, gate_clip):
    for method, path in (("GET", "start"), ("GET", "start/jobs"), ("POST", "start/uploads"), ("GET", "messages")):
        assert shared.call(method, path, Authorization="").status == 401
    for spec in (str(gate_clip), "screen", "camera:0", f"{shared.url}page/icon.svg"):
        refusal = shared.call("POST", "start/sources", {"spec": spec})
        assert refusal.status == 403 and b"--allow-sources" in refusal.data
    assert shared.start({"id": str(gate_clip)}, "text").status == 400
    choices = shared.call("GET", "start/choices").json()
    assert (choices["allow_sources"], choices["cameras"], choices["folder"]) == (False, [], None)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4", "list.png"])
def test_an_uploaded_playlist_cannot_reach_the_servers_files(shared, tmp_path, name):
    own = write_clip(tmp_path / "private.ts", captions(("Secret", 5)))
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{own}\n#EXT-X-ENDLIST\n"
    refusal = shared.upload(playlist.encode(), name)
    assert refusal.status == 400 and b"it is not a" in refusal.data and bytes(shared.folder) not in refusal.data
    assert not shared.uploads()


def upload_begun(app, length):
    connection = socket.create_connection(("127.0.0.1", urlsplit(app.url).port))
    head = f"POST /start/uploads?name=a.mp4&token={TOKEN} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}"
    connection.sendall(f"{head}\r\n\r\n".encode())
    return closing(connection)


def test_an_upload_goes_to_disk_as_it_comes_and_is_removed_if_it_breaks_off(shared):
    with upload_begun(shared, LIMIT_BYTES) as connection:
        connection.sendall(bytes(500_000))
        eventually(lambda: any(file.stat().st_size > 400_000 for file in shared.uploads()))
    eventually(lambda: not list(shared.folder.glob(".uploads/*/*")))


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(shared):
    with upload_begun(shared, LIMIT_BYTES + 1) as connection:
        assert b" 413 " in connection.recv(1000)
    packed = gzip.compress(bytes(2 * LIMIT_BYTES))
    assert shared.call("POST", "start/uploads?name=a.mp4", packed, **{"Content-Encoding": "gzip"}).status == 411
    assert shared.call("POST", "start/jobs", bytes(100_000)).status == 413
    assert not shared.uploads()


def test_no_name_of_an_upload_is_a_path_an_option_a_device_or_a_program():
    pick = random.Random(0)
    pieces = [
        "..",
        "/",
        "\\",
        "-",
        ".",
        " ",
        "screen",
        "browser",
        "camera:0",
        "://",
        "%d",
        "\0",
        "é" * 99,
        ".py",
        ".mp4",
    ]
    for _ in range(2000):
        name = safe_name("".join(pick.choices(pieces, k=pick.randrange(6))))
        assert name.endswith((".mp4", ".video")) and name[0] not in "-. " and len(name.encode()) < 200
        assert not set(name) & set("/\\:%\0")
    assert safe_name("Mon été (2).MKV") == "Mon été (2).MKV"


def test_a_wrong_order_is_named_and_a_job_gives_only_its_own_files(shared, gate_clip):
    source = shared.upload(gate_clip.read_bytes(), "gate.mp4").json()
    wrong = {"languages": ["--config"]}, {"region": [9, 0, 1, 1]}, {"region": "all"}, {"output": "x"}
    assert [shared.start(source, "text", **order).status for order in wrong] == [400] * 4
    assert shared.start(source, "batch").status == shared.start(source, "image").status == 400
    shared.start(source, "text", region=[1000, 1000, 2000, 2000])
    job = shared.newest_when(lambda job: job["state"] == "failed")
    assert "region" in job["messages"][-1]
    for name in (".job.json", "..%2F.uploads", "gate.mp4"):
        assert shared.call("GET", f"start/jobs/{job['id']}/files/{name}").status == 404
    assert shared.uploads()
    shared.call("DELETE", f"start/jobs/{job['id']}")
    assert not shared.uploads() and not list(shared.folder.glob("[!.]*"))


def test_a_streams_password_is_not_shown(private):
    address = f"rtsp://admin:hunter22@127.0.0.1:{free_port()}/live"
    refusal = private.call("POST", "start/sources", {"spec": address})
    assert refusal.status == 400 and b"Connection refused" in refusal.data and b"hunter22" not in refusal.data
    command = command_for(Order("", "text"), Chosen(address, "live"), [])
    assert address in command.arguments and "admin:***@" in str(command)


def test_an_upload_that_no_job_uses_is_removed_after_an_hour(tmp_path, gate_clip):
    workspace = Workspace(tmp_path, Settings(), [], {}, LIMIT_BYTES)
    (tmp_path / "upload").mkdir()
    source = asyncio.run(workspace.choose_upload(upload := Path(shutil.copy(gate_clip, tmp_path / "upload"))))
    workspace.forget_old_sources()
    assert upload.exists()
    source.chosen_at -= MAX_UNUSED_SECONDS + 1
    workspace.forget_old_sources()
    assert not upload.exists() and not workspace.sources


def test_a_cancelled_job_keeps_what_was_read(private, tmp_path):
    clip = write_clip(tmp_path / "long.mp4", captions(("Gate 12", 25), ("Gate 13", 25)) * 60)
    private.start(private.upload(clip.read_bytes(), "long.mp4").json(), "text")
    job = private.newest_when(lambda job: job["progress"] and job["progress"][0] > 1)
    stopped = private.call("POST", f"start/jobs/{job['id']}/stop").json()
    assert stopped["state"] == "stopped" and "what was read is kept" in stopped["messages"][-1]
    assert private.call("GET", f"start/jobs/{job['id']}/text").data.startswith(b"0:00:00  Gate 12\n")


async def viewers_offer():
    peer, _ = await offering()
    await peer.close()
    return peer.localDescription.sdp


def test_a_killed_app_leaves_no_job_running_no_upload_and_every_result(tmp_path):
    slow = write_clip(tmp_path / "slow.mp4", captions(("Gate 12", 600)), rate=2).read_bytes()
    short = write_clip(tmp_path / "short.mp4", captions(("Exit", 5))).read_bytes()
    with running_app(tmp_path / "results", "--host", "127.0.0.2") as app:
        app.start(app.upload(short, "short.mp4").json(), "text", watch=True)
        app.newest_when(lambda job: job["state"] == "done" and job["has_page"])  # which the next job takes over
        source = app.upload(slow, "slow.mp4").json()
        app.start(source, "text", watch=True)
        job = app.newest_when(lambda job: job["has_page"] and job["progress"] and job["progress"][0] > 1)
        assert job["progress"][1] == 300
        assert b"one job at a time" in app.start(source, "speak").data
        answer = app.call("POST", "whep", asyncio.run(viewers_offer()), **{"Content-Type": "application/sdp"})
        assert re.findall(rb"(\S+) \d+ typ host", answer.data) == [b"127.0.0.2"]  # where the viewer reached the app
        (child,) = psutil.Process(app.process.pid).children()
        (listening,) = (found.laddr for found in child.net_connections() if found.status == "LISTEN")
        assert listening.ip == "127.0.0.1"
        app.url = f"http://127.0.0.1:{listening.port}/"
        assert app.call("GET", "health").status == 401  # its own port is no way round the app's guard
        app.process.kill()
        eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert app.uploads()

    with running_app(tmp_path / "results", "--allow-sources", token=TOKEN) as app:
        kept = [(job["state"], job["files"]) for job in app.jobs()]
        assert kept == [("stopped", ["slow.jsonl"]), ("done", ["short.jsonl"])]
        assert app.call("GET", f"start/jobs/{job['id']}/text").data == b"0:00:00  Gate 12\n"
        assert not list(app.folder.glob("**/*.mp4"))
        assert app.call("POST", "start/sources", {"spec": str(tmp_path / "slow.mp4")}).status == 200
        assert app.upload(slow, "slow.mp4").status == 200
    assert not app.uploads()
