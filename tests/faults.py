"""A camera behind a real MediaMTX, everything that can go wrong with them, and a reader that notes how it fares."""

import random
import select
import signal
import socket
import socketserver
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from streamtext import Settings
from streamtext.pipeline.runner import Runner
from streamtext.sources import open_source
from tests.mediamtx import MediaMTX, wait_until


class Cable(socketserver.ThreadingTCPServer):
    """Carries TCP to a port on loopback. Cutting it silences the open connections for good, and tells neither end."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.cuts, self.whole = port, 0, threading.Event()
        self.whole.set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def finish_request(self, near, _):
        self.whole.wait()
        cuts = self.cuts
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as far:
            while data := (end := select.select([near, far], [], [])[0][0]).recv(65536):
                if self.cuts == cuts:
                    (far if end is near else near).sendall(data)


class Rig:
    """Sends the first of `clips`, which differ in size, to `url`. Each of FAULTS lasts as long as its `with` block."""

    FAULTS = ("killed", "frozen", "unplugged", "resized", "cut_off", "damaged", "jumping")

    def __init__(self, clips):
        self._clips, self._camera, self._random = list(clips), ExitStack(), random.Random(1)
        self._damaging, self._leap = False, 0

    def __enter__(self):
        self.server = MediaMTX().__enter__()
        self._cable = Cable(self.server.ports["rtsp"])
        self.url = f"rtsp://127.0.0.1:{self._cable.server_address[1]}/open"
        self._plug_in()
        return self

    def __exit__(self, *exception):
        self.server.__exit__()
        self._camera.close()
        self._cable.shutdown()
        self._cable.server_close()

    @contextmanager
    def killed(self):
        self.server.__exit__()
        with self.unplugged():
            yield
            self.server.__enter__()

    @contextmanager
    def frozen(self):
        self.server.process.send_signal(signal.SIGSTOP)
        yield
        self.server.process.send_signal(signal.SIGCONT)

    @contextmanager
    def unplugged(self):
        self._camera.close()
        yield
        self._plug_in()

    def resized(self):
        self._clips.append(self._clips.pop(0))
        return self.unplugged()

    @contextmanager
    def cut_off(self):
        self._cable.whole.clear()
        self._cable.cuts += 1
        yield
        self._cable.whole.set()

    @contextmanager
    def damaged(self):
        self._damaging = True
        yield
        self._damaging = False

    @contextmanager
    def jumping(self):
        """Three leaps of five hours, which take RTP's 32-bit timestamp once round."""
        for _ in range(3):
            self._leap += 5 * 3600
            time.sleep(0.2)
        yield

    def _plug_in(self):
        self._leap = 0
        self._camera.enter_context(self.server.publishing(self._clips[0], tamper=self._tamper))

    def _tamper(self, packet):
        leap = round(self._leap / packet.time_base)
        packet.pts, packet.dts = packet.pts + leap, packet.dts + leap
        if self._damaging:
            data = bytearray(packet)
            for place in self._random.choices(range(5, len(data)), k=1 + len(data) // 20):
                data[place] = self._random.randrange(256)
            packet.update(data)


class Witness:
    """Reads `url` on a thread, as every command does, and keeps the events and each frame's times and size."""

    def __init__(self, url):
        self.runner = Runner(open_source(url), Settings(reader="builtin"))
        self.events, self.frames = [], []
        self._thread = threading.Thread(target=self._read)

    def __enter__(self):
        self.runner.__enter__()
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self.runner.stop()
        self._thread.join()
        self.runner.__exit__()

    def _read(self):
        for result in self.runner:
            self.frames.append((result.frame.time, result.frame.captured, result.frame.luma.shape))
            self.events += result.events

    def recovery(self, texts, seconds=60):
        """Seconds from now to the next frame, and to the arrival of the next in which one of `texts` appears anew."""
        now = time.time()

        def appearances():
            return [e.captured for e in self.events if e.type == "appeared" and e.captured > now and e.text in texts]

        read = wait_until(appearances, seconds)[0]
        return next(captured for _, captured, _ in self.frames if captured > now) - now, read - now
