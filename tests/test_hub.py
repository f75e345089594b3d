"""The download, against a stand-in hub on loopback that serves the real model."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import pytest
import yaml

from streamtext.geometry import Box
from streamtext.hub import RAPIDOCR_MODEL, REPOSITORY, REVISION
from streamtext.inference import shared_network
from tests.clips import blank, text_box, with_text


@pytest.fixture(scope="module")
def published(ppocr_folder):
    """The files as the publisher has them: the characters are in the YAML, and not in the model."""
    model = ppocr_folder / RAPIDOCR_MODEL
    characters = shared_network(model).metadata["character"].split("\n")
    configuration = yaml.dump({"PostProcess": {"character_dict": characters}}, Dumper=yaml.CDumper, allow_unicode=True)
    anonymous = b"xharacter".join(model.read_bytes().rsplit(b"character", 1))
    return {"inference.onnx": anonymous, "inference.yml": configuration.encode()}


@pytest.fixture
def hub(published):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            body = server.files.get(self.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/"), b"")
            self.send_response(200 if body else 403)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests = published, []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def read(hub, published, tmp_path):
    """The stand-in's files are made here, so the command is told their checksums in place of the publisher's."""
    sharp = with_text(blank(), "Exit 9")
    cv2.imwrite(str(tmp_path / "sign.png"), sharp)
    cv2.imwrite(str(tmp_path / "smudge.png"), cv2.blur(sharp[Box(*text_box("Exit 9")).grown(9, 9).slices], (15, 15)))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("STREAMTEXT_", "HF_"))}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "cache")}
    checksums = {name: hashlib.sha256(body).hexdigest() for name, body in published.items()}
    program = f"from streamtext import cli, hub; hub.SHA256.update({checksums}); cli.main()"

    def run(*flags, doubtful=False):
        picture = [tmp_path / "smudge.png", "--line"] if doubtful else [tmp_path / "sign.png"]
        command = [sys.executable, "-c", program, "image", *picture, *flags]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_the_reader_is_fetched_when_a_line_first_needs_it_and_only_once(hub, read):
    done = read()
    assert (done.stdout, done.stderr, hub.requests) == ("Exit 9\n", "", [])
    assert "built-in" not in read(doubtful=True).stderr
    assert {path.rpartition("/")[2] for path in hub.requests} == {"inference.onnx", "inference.yml"}
    hub.requests.clear()
    assert read("--reader", "ppocr").stdout == "Exit 9\n"
    assert hub.requests == []


def test_offline_contacts_no_hub(hub, read):
    assert "--offline forbids" in read("--offline", doubtful=True).stderr
    assert hub.requests == []


@pytest.mark.parametrize(
    ("changed", "cause"), [(b"", "cannot fetch"), (b"another model", "does not match its SHA-256")]
)
def test_a_refused_or_altered_download_costs_one_line_and_the_built_in_readers_go_on(hub, read, changed, cause):
    hub.files = hub.files | {"inference.onnx": changed}
    done = read(doubtful=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 0 and cause in line and "built-in readers" in line
    assert read("--reader", "ppocr").returncode == 1


def test_a_folder_without_the_model_is_an_error(read, tmp_path):
    done = read("--models", tmp_path)
    assert done.returncode == 1
    assert "holds neither" in done.stderr
