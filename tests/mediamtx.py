"""A real MediaMTX on loopback, and a publisher that loops a clip into it in real time."""

import json
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import av

USER, PASSWORD = "viewer", "hunter2secret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def wait_until(condition, seconds=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.02)
    return value


class MediaMTX:
    """Serves RTSP, RTMP and HLS. Reading the path `locked` takes USER and PASSWORD; paths `open...` take none.

    With a file that holds a `certificate` and its key, it also serves RTSPS and RTMPS, and its HLS is HTTPS.
    """

    def __init__(self, certificate=None):
        self._certificate = certificate
        schemes = ("rtsp", "rtmp", "rtsps", "rtmps", "https") if certificate else ("rtsp", "rtmp", "http")
        self.ports = {scheme: free_port() for scheme in schemes}

    def url(self, path, scheme="rtsp", login=""):
        return f"{scheme}://{login}127.0.0.1:{self.ports[scheme]}/{path}"

    def __enter__(self):
        anyone = [{"action": "publish"}, {"action": "read", "path": "~^open"}]
        settings = {
            "rtspAddress": f"127.0.0.1:{self.ports['rtsp']}",
            "rtspTransports": ["tcp"],
            "rtmpAddress": f"127.0.0.1:{self.ports['rtmp']}",
            "hlsAddress": f"127.0.0.1:{self.ports.get('http') or self.ports['https']}",
            "hlsVariant": "mpegts",
            "readTimeout": "60s",  # or a server that was frozen drops its camera as it wakes
            "webrtc": False,
            "srt": False,
            "authInternalUsers": [
                {"user": "any", "permissions": anyone},
                {"user": USER, "pass": PASSWORD, "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": {}},
        }
        if self._certificate:
            settings |= {"rtspEncryption": "optional", "rtmpEncryption": "optional", "hlsEncryption": True}
            settings |= {f"{scheme}Address": f"127.0.0.1:{self.ports[scheme]}" for scheme in ("rtsps", "rtmps")}
            for server in ("rtsp", "rtmp", "hls"):
                settings[f"{server}ServerCert"] = settings[f"{server}ServerKey"] = str(self._certificate)
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        (folder / "mediamtx.yml").write_text(json.dumps(settings))
        with (folder / "log").open("w") as log:
            self.process = subprocess.Popen(["mediamtx", "mediamtx.yml"], cwd=folder, stdout=log, stderr=log)
        wait_until(
            lambda: self.process.poll() or (folder / "log").read_text().count("listener opened") == len(self.ports)
        )
        assert self.process.poll() is None, (folder / "log").read_text()
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    @contextmanager
    def publishing(self, clip, path="open", tamper=lambda packet: None):
        """Sends the packets of `clip` over and over, as `tamper` leaves them. Gives the stream's RTSP address."""
        stop = threading.Event()
        with av.open(clip) as source:
            target = av.open(self.url(path), "w", "rtsp", {"rtsp_transport": "tcp"})
            stream = target.add_stream_from_template(source.streams.video[0])
            target.start_encoding()
            sender = threading.Thread(target=send_in_real_time, args=(source, target, stream, stop, tamper))
            sender.start()
            try:
                yield self.url(path)
            finally:
                stop.set()
                sender.join()
                with suppress(av.FFmpegError):  # the server may have been killed
                    target.close()


def send_in_real_time(source, target, stream, stop, tamper):
    video, began, elapsed = source.streams.video[0], time.monotonic(), 0
    while True:
        for packet in source.demux(video):
            if packet.size:
                packet.pts, packet.dts, packet.stream = packet.pts + elapsed, packet.dts + elapsed, stream
                if stop.wait(began + float(packet.dts * video.time_base) - time.monotonic()):
                    return
                tamper(packet)
                try:
                    target.mux(packet)
                except av.FFmpegError:
                    return
        elapsed += video.duration
        source.seek(0)
