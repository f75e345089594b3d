"""Batches and cameras on a real Dask cluster."""

import json
import os
import re
import signal
import socket
from collections import Counter
from pathlib import Path

import psutil
import pytest

from streamtext.cluster import client
from streamtext.errors import StreamtextError
from streamtext.jobs.search.query import search
from tests.batches import by_stem, texts_in, write_signs
from tests.clips import captions, write_clip
from tests.dask_cluster import Cluster
from tests.mediamtx import PASSWORD, USER, free_port, wait_until

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


@pytest.fixture(scope="module")
def lasting_cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(lasting_cluster):
    lasting_cluster.fill()
    return lasting_cluster


def events_in(path):
    return [json.loads(line) for line in Path(path).read_text().split("\n")[:-1]] if Path(path).exists() else []


def worker_of(process, name):
    """The next one that `process` announces for the camera."""
    return next(found[1] for line in process.stderr if (found := re.search(rf"{name} runs on (\S+)", line)))


def connections(process):
    return psutil.Process(process.pid).net_connections()


def test_the_cluster_of_these_tests_listens_on_loopback_only(cluster):
    processes = [cluster.scheduler, *cluster.workers.values()]
    assert {connection.laddr.ip for process in processes for connection in connections(process)} == {"127.0.0.1"}


def test_an_index_is_filled_from_a_cluster(command, cluster, gate_clip):
    Path("gate.mp4").write_bytes(gate_clip.read_bytes())
    done = command("index", "gate.mp4", "--index", "a.db", "--scheduler", cluster.address)
    assert done.returncode == 0, done.stderr
    assert [hit.source for hit in search("gate 13", "a.db")] == ["gate.mp4"]


def test_the_files_of_a_worker_that_dies_go_to_the_other(start, cluster):
    signs = write_signs("in", 80)
    Path("junk.png").write_text("no picture")
    process = start(
        "batch", "image", *signs, "junk.png", "-o", "out", "--format", "txt", "--scheduler", cluster.address
    )
    wait_until(lambda: texts_in("out") and all(psutil.Process(w.pid).children() for w in cluster.workers.values()))
    cluster.kill(next(iter(cluster.workers)))
    assert len(texts_in("out")) < len(signs)
    errors = process.communicate()[1].splitlines()
    assert process.returncode == 1 and "junk.png" in errors[0] and errors[1:] == ["streamtext: 80 written, 1 failed"]
    assert texts_in("out") == by_stem(signs)
    saved = Counter(entry["output"] for entry in events_in("out/.streamtext-batch.jsonl") if entry["stamp"])
    assert set(saved.values()) == {1}


def test_recordings_give_the_same_events_and_crops_as_here_and_a_bad_one_fails_alone(command, cluster):
    clip = write_clip("a b.mp4", captions(("Gate 12", 25), ("Gate 13", 25)))
    here = command("run", clip, "--find", "gate", "--events", "-", "--crops", "here")
    there = command(
        "run", clip, "gone.mp4", "--find", "gate", "--events", "-", "--crops", "there", "--scheduler", cluster.address
    )
    assert there.stdout == here.stdout and '"found"' in here.stdout and there.returncode == 1
    assert there.stderr.count("cannot open gone.mp4") == 1
    crops = [{crop.name: crop.read_bytes() for crop in Path(folder).iterdir()} for folder in ("here", "there/1")]
    assert crops[0] == crops[1] != {}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_the_camera_of_a_worker_that_dies_or_freezes_moves_to_the_other(start, cluster, mediamtx, tmp_path, number):
    with mediamtx.publishing(write_clip("a.mp4", captions(("Dock", 10)), rate=10), "locked"):
        source = f'source = "{mediamtx.url("locked", login=f"{USER}:{PASSWORD}@")}"\n'
        Path("cameras.toml").write_text(f"[cameras.north]\n{source}[cameras.south]\n{source}")
        process = start("run", "--config", "cameras.toml", "--events", "log", "--scheduler", cluster.address)
        first, second = worker_of(process, "north"), worker_of(process, "south")
        assert first != second
        wait_until(lambda: len({event["source"] for event in events_in("log")}) == 2)
        cluster.workers[first].send_signal(number)
        assert worker_of(process, "north") == second
        cluster.kill(first)
        wait_until(lambda: any(event["id"] == 2 for event in events_in("log")))
        process.send_signal(signal.SIGTERM)
        errors = process.communicate()[1]
    assert process.returncode == 0 and PASSWORD not in errors + Path("log").read_text() + cluster.logs()
    north, south = (
        [e for e in events_in("log") if e["source"] == name and e["type"] != "changed"] for name in ("north", "south")
    )
    assert [(e["type"], e["id"]) for e in north] == [("appeared", 1), ("ended", 1), ("appeared", 2), ("ended", 2)]
    assert [(e["type"], e["id"]) for e in south] == [("appeared", 1), ("ended", 1)]
    assert (times := [event["time"] for event in north]) == sorted(times)


def test_workers_let_go_of_the_cameras_of_a_client_that_is_killed(start, cluster, mediamtx, gate_clip):
    def is_watched():
        ports = {c.raddr.port for worker in cluster.workers.values() for c in connections(worker) if c.raddr}
        return mediamtx.ports["rtsp"] in ports

    with mediamtx.publishing(gate_clip, "open-cluster") as stream:
        process = start("run", stream, "--scheduler", cluster.address)
        assert process.stdout.readline() and is_watched()
        process.kill()
        wait_until(lambda: not is_watched())


def test_a_worker_of_another_version_is_refused(cluster, tmp_path, monkeypatch):
    (tmp_path / "streamtext-9.9.dist-info").mkdir()
    (tmp_path / "streamtext-9.9.dist-info/METADATA").write_text("Name: streamtext\nVersion: 9.9\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(StreamtextError, match=r"needs streamtext 9\.9, and has"), client.connect(cluster.address):
        pass


def test_an_address_at_which_there_is_no_scheduler(cluster, mediamtx, monkeypatch):
    monkeypatch.setattr(client, "CONNECT_WITHIN", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        ports = free_port(), mute.getsockname()[1], mediamtx.ports["http"]
        for address in (*(f"127.0.0.1:{port}" for port in ports), next(iter(cluster.workers))):
            with pytest.raises(StreamtextError, match="no Dask scheduler answered"), client.connect(address):
                pass


@pytest.mark.parametrize(("address", "cause"), [("127.0.0.1", "tcp://HOST"), ("tls://127.0.0.1:1", "certificates")])
def test_a_wrong_address_gets_one_line(command, gate_clip, address, cause):
    run = command("run", gate_clip, "--scheduler", address)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and cause in run.stderr


def test_a_missing_extra_is_named(command, gate_clip):
    Path("distributed.py").write_text("raise ImportError")
    for arguments in (("run", gate_clip), ("batch", "run", gate_clip, "-o", "out")):
        run = command(*arguments, "--scheduler", f"127.0.0.1:{free_port()}", env=os.environ | {"PYTHONPATH": "."})
        assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "streamtext[cluster]" in run.stderr


def test_a_lost_scheduler_ends_a_batch_and_a_run_with_one_line(start, mediamtx, gate_clip):
    with Cluster() as cluster, mediamtx.publishing(gate_clip, "open-cluster") as stream:
        run = start("run", stream, "--events", "log", "--scheduler", cluster.address)
        wait_until(lambda: events_in("log"))
        batch = start(
            "batch", "image", *write_signs("in", 80), "-o", "out", "--format", "txt", "--scheduler", cluster.address
        )
        wait_until(lambda: texts_in("out"))
        cluster.scheduler.kill()
        for process in (run, batch):
            errors = process.communicate()[1]
            assert process.returncode == 1 and errors.endswith("scheduler was lost\n") and "Traceback" not in errors, (
                errors
            )
    kinds = Counter(event["type"] for event in events_in("log"))
    assert kinds["appeared"] == kinds["ended"]
