"""Cameras on Windows."""

import re

from streamtext.sources.address import Address
from streamtext.sources.devices.driver import Device, log_of
from streamtext.sources.devices.mode import COMPRESSED, Mode

TICKS = 10_000_000  # of DirectShow's clock in a second
DEVICE = re.compile(r'^"(.*)" \(([\w, ]*)\)\n +Alternative name "(.*)"', re.MULTILINE)
AUDIO_CATEGORY = "33D9A762-90C8-11D0-BD43-00A0C911CE86"  # DirectShow's, which is part of a microphone's unique name
MODE = re.compile(r"(?:pixel_format|vcodec)=(\w+) +min s=\S+ fps=([\d.]+) max s=(\d+)x(\d+) fps=([\d.]+)")


class DirectShow:
    def devices(self) -> list[Device]:
        """From the log, since `av.enumerate_input_devices` fails on a PC that has no microphone.

        FFmpeg gives some cameras, mostly virtual ones, the type "none". They come last, and so shift no other's number.
        """
        listed = DEVICE.findall(log_of("dshow", "dummy", list_devices="1"))
        cameras = [(name, unique) for name, types, unique in listed if "video" in types]
        cameras += [
            (name, unique) for name, types, unique in listed if types == "none" and AUDIO_CATEGORY not in unique.upper()
        ]
        return [Device(number, name, f"video={unique}") for number, (name, unique) in enumerate(cameras)]

    def modes(self, device: Device) -> list[Mode]:
        found = MODE.findall(log_of("dshow", device.url, list_options="1"))
        return [
            Mode(int(width), int(height), float(top), format, float(low)) for format, low, width, height, top in found
        ]

    def addresses(self, device: Device, mode: Mode | None) -> list[Address]:
        """PyAV cannot ask for a codec, but FFmpeg takes the first format that has the size and the rate."""
        options = {"rtbufsize": "64M"}
        if not mode:
            return [Address("camera", device.url, "dshow", options)]
        options["video_size"] = mode.size
        if mode.format and mode.format not in COMPRESSED:
            options["pixel_format"] = mode.format
        # FFmpeg rounds a rate down to an interval, which must be the camera's to the tick, and lists it with too
        # few digits to tell which. So both neighbours are tried, each by a rate that falls in its middle.
        interval = TICKS / mode.rate
        ticks = sorted((int(interval), int(interval) + 1), key=lambda tick: abs(tick - interval))
        rates = (f"{TICKS / (tick + 0.5):.9f}" for tick in ticks)
        return [Address("camera", device.url, "dshow", {**options, "framerate": rate}) for rate in rates]
