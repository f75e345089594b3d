"""Cameras on macOS."""

import re

from streamtext.sources.address import Address
from streamtext.sources.devices.driver import Device, log_of
from streamtext.sources.devices.mode import Mode


class AVFoundation:
    def devices(self) -> list[Device]:
        listing = log_of("avfoundation", "", list_devices="1").partition("audio devices:")[0]
        found = re.findall(r"^\[(\d+)\] (?!Capture screen \d)(.+)", listing, re.MULTILINE)
        return [Device(int(number), name.strip(), f"{number}:none") for number, name in found]

    def modes(self, device: Device) -> list[Mode]:
        """They are listed in answer to one that is impossible. Of a range of rates, FFmpeg takes only the top."""
        listing = log_of("avfoundation", device.url, video_size="2x2")
        found = re.findall(r"(\d+)x(\d+)@\[[\d.]+ ([\d.]+)\]fps", listing)
        return [Mode(int(width), int(height), float(rate)) for width, height, rate in found]

    def addresses(self, device: Device, mode: Mode | None) -> list[Address]:
        # FFmpeg's default rate, 29.97, is one that most cameras refuse. NV12 needs no conversion to give its luma.
        options = {"framerate": f"{mode.rate:g}", "video_size": mode.size} if mode else {"framerate": "30"}
        return [Address("camera", device.url, "avfoundation", {**options, "pixel_format": "nv12"})]
