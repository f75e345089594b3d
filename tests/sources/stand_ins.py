"""Stand in for `av.open` on macOS and Windows. They log and fail as FFmpeg's avfoundation.m and dshow.c do."""

import errno
import time
from fractions import Fraction

import av
import av.logging

EXIT = -1414092869  # AVERROR_EXIT
real_open = av.open


def say(*pieces, level=av.logging.INFO):
    for piece in pieces:
        av.logging.log(level, "device", piece)


def fail(code=-errno.EIO):
    av.error.err_check(code)


class Polled:
    """A clip that has a frame every 40 ms, and answers EAGAIN in between. With `frames`, it then has no more."""

    duration = None

    def __init__(self, clip, frames):
        self._container, self._due, self.flags = real_open(clip), time.monotonic(), 0
        self._packets = [packet for packet in self._container.demux() if packet.size][:frames]

    def __getattr__(self, name):
        return getattr(self._container, name)

    def demux(self):
        while self._packets and time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.04
            yield self._packets.pop(0)
        fail(-errno.EAGAIN)


class Mac:
    MODES = ((640, 480, 15, 30), (1280, 720, 15, 30.00003), (1080, 1920, 15, 30), (1920, 1080, 15, 30))

    def __init__(self, clip):
        self.clip, self.frames, self.opened = clip, None, []

    def __call__(self, url, mode="r", *, format, container_options, **_):
        assert format == "avfoundation"
        if container_options.get("list_devices"):
            say("AVFoundation video devices:\n", "[0] FaceTime HD Camera\n", "[1] Capture screen 0\n")
            say("AVFoundation audio devices:\n", "[0] MacBook Pro Microphone\n")
            fail()
        size, rate = container_options.get("video_size"), float(container_options.get("framerate", 29.97))
        offered = any(size in (None, f"{w}x{h}") and abs(rate - top) < 0.01 for w, h, _, top in self.MODES)
        if not (offered or url.startswith("Capture screen")):
            lines = (f"  {w}x{h}@[{low:f} {top:f}]fps\n" for w, h, low, top in self.MODES)
            say("Supported modes:\n", *lines, level=av.logging.ERROR)
            fail()
        self.opened.append((url, size))
        return Polled(self.clip, self.frames)


class Windows:
    """A PC without a working microphone. Its modes have their shortest and longest interval, in ticks of 100 ns."""

    CAMERAS = {  # noqa: RUF012
        "Integrated Camera": [
            ("pixel_format=yuyv422", 640, 480, 333333, 2000000),
            ("pixel_format=yuyv422", 1280, 720, 1000000, 2000000),
            ("vcodec=mjpeg", 1280, 720, 333333, 2000000),
        ],
        "Game Capture HD60 S+": [("pixel_format=nv12", 1920, 1080, 166833, 166833)],
        "文档摄像头": [("vcodec=mjpeg", 2592, 1944, 666666, 666666)],
    }

    VIRTUAL = "@device_sw_{860BB310-5D01-11D0-BD3B-00A0C911CE86}"

    def __init__(self, clip):
        self.clip, self.busy, self.opened = clip, False, []

    def __call__(self, url, mode="r", *, format, container_options, **_):
        assert format == "dshow"
        if container_options.get("list_devices"):
            say('"OBS Virtual Camera"', " (none)", "\n", f'  Alternative name "{self.VIRTUAL}"\n')
            for number, name in enumerate(self.CAMERAS):
                say(f'"{name}"', " (video", ")", "\n", f'  Alternative name "@device_pnp_\\\\?\\usb#{number}"\n')
            say(
                '"Line In"', " (none)", "\n", '  Alternative name "@device_cm_{33D9A762-90C8-11D0-BD43-00A0C911CE86}"\n'
            )
            say("Could not enumerate audio only devices (or none found).\n", level=av.logging.ERROR)
            fail(EXIT)
        if url == f"video={self.VIRTUAL}":
            modes = [("pixel_format=nv12", 1280, 720, 333333, 333333)]
        else:
            modes = list(self.CAMERAS.values())[int(url.removeprefix("video=@device_pnp_\\\\?\\usb#"))]
        if container_options.get("list_options"):
            for kind, w, h, shortest, longest in modes:
                say(f"  {kind}", f"  min s={w}x{h} fps={1e7 / longest:g} max s={w}x{h} fps={1e7 / shortest:g}", "\n")
            fail(EXIT)
        size, pixels, rate = map(container_options.get, ("video_size", "pixel_format", "framerate"))
        interval = rate and int(10**7 / Fraction(rate).limit_denominator(1001000 // int(float(rate) + 1)))
        for kind, w, h, shortest, longest in modes:
            fits = size in (None, f"{w}x{h}") and kind.endswith(pixels or "")
            if fits and (not rate or shortest <= interval <= longest) and not self.busy:
                self.opened.append((kind, w, h, round(1e7 / (interval or shortest), 2)))
                return real_open(self.clip)
        return fail()
