"""Cameras without the hardware. On Linux FFmpeg's own code runs, against a stand-in for the kernel's driver."""

import os
import subprocess
import sys
import threading
from itertools import islice
from pathlib import Path

import av
import cv2
import pytest

from streamtext import Settings, SourceError, UsageError
from streamtext.sources import connection, devices, open_source, video
from streamtext.sources.address import address_of
from streamtext.sources.devices.avfoundation import AVFoundation
from streamtext.sources.devices.dshow import DirectShow
from streamtext.sources.devices.mode import Mode, best_mode
from streamtext.sources.reconnection import Reconnection
from tests.clips import blank, with_text
from tests.sources.stand_ins import Mac, Windows

ON_LINUX = """
import pathlib, sys, streamtext.cli, streamtext.sources.devices.v4l2 as v4l2
v4l2.FOLDER = pathlib.Path.cwd()
"""
DESCRIBE = """
from streamtext import Settings
from streamtext.sources import open_source
with open_source(sys.argv[1], settings=Settings.load()) as source:
    print(source._stream.name, next(iter(source)).luma.shape, source.rate)
"""


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dev")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "uvc.so", Path(__file__).with_name("uvc.c")], check=True)
    for number in range(3):
        jpeg = cv2.imencode(".jpg", with_text(blank(1280, 720), "Gate 12"))[1].tobytes()
        (folder / f"video{number}").write_bytes(jpeg.ljust(2 * 1920 * 1080, b"\0"))

    def linux(*arguments, program="streamtext.cli.main()", **variables):
        call = [sys.executable, "-c", ON_LINUX + program, *arguments]
        variables = {**os.environ, "LD_PRELOAD": str(folder / "uvc.so"), **variables}
        done = subprocess.run(call, cwd=folder, env=variables, capture_output=True, text=True, timeout=60)
        return done.stdout + done.stderr

    return linux


def test_devices_lists_each_camera_once_with_its_modes(linux):
    listing = linux("devices")
    assert [line for line in listing.splitlines() if line[0] != " "] == [
        "camera:0  HD Pro Webcam C920",
        "camera:2  USB Capture",
    ]
    assert "1280x720  mjpeg    30, 60 fps  (default, at 30)\n   1280x720  yuyv422  5, 10 fps\n" in listing


@pytest.mark.parametrize(
    ("spec", "variables", "mode"),
    [
        ("camera:0", {}, "mjpeg (720, 1280) 30.0"),
        ("camera:c920", {"STREAMTEXT_CAMERA_RATE": "10"}, "rawvideo (720, 1280) 10.0"),
        ("camera:0", {"STREAMTEXT_CAMERA_SIZE": "640x480"}, "rawvideo (480, 640) 30.0"),
    ],
)
def test_a_usb_camera_opens_in_its_best_mode_or_the_one_asked_for(linux, spec, variables, mode):
    assert linux(spec, program=DESCRIBE, **variables).strip() == mode


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("camera:2", "another program is using the camera"),
        ("camera:1", "there is no such camera"),
        ("camera:0 --camera-size 1920x1080 --camera-rate 60", "it does not offer 1920x1080 at 60 fps"),
    ],
)
def test_a_camera_that_cannot_be_had_says_why(linux, arguments, cause):
    assert linux("run", *arguments.split()).startswith(f"streamtext: cannot open {arguments.split()[0]}: {cause}")


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        ([Mode(640, 480, 30), Mode(1920, 1080, 30), Mode(3840, 2160, 30)], 1),
        ([Mode(1280, 720, 10), Mode(1920, 1080, 30, "mjpeg"), Mode(1920, 1080, 30, "h264")], 1),
        ([Mode(1280, 720, 30, "mjpeg"), Mode(1280, 720, 30, "nv12"), Mode(1280, 720, 60, "nv12")], 1),
        ([Mode(320, 240, 30), Mode(720, 576, 25), Mode(1280, 720, 5)], 1),
        ([Mode(640, 480, 30), Mode(2592, 1944, 15)], 1),
    ],
)
def test_the_default_mode_is_the_cheapest_that_shows_720p_at_full_rate(offered, chosen):
    assert best_mode(offered) == offered[chosen]


@pytest.fixture
def mac(monkeypatch, gate_clip):
    monkeypatch.setattr(devices, "system_driver", AVFoundation)
    monkeypatch.setattr(video, "address_of", lambda spec: address_of(spec, "darwin"))
    monkeypatch.setattr(av, "open", stand_in := Mac(gate_clip))
    return stand_in


@pytest.fixture
def windows(monkeypatch, gate_clip):
    monkeypatch.setattr(devices, "system_driver", DirectShow)
    monkeypatch.setattr(av, "open", stand_in := Windows(gate_clip))
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: av.error.err_check(-5))
    return stand_in


@pytest.mark.parametrize(
    ("spec", "opened"), [("camera:facetime", ("0:none", "1280x720")), ("screen", ("Capture screen 0:none", None))]
)
def test_on_macos_the_wait_for_a_frame_is_no_outage(mac, spec, opened):
    frames = list(islice(Reconnection(source := open_source(spec), threading.Event(), False), 12))
    assert all(frames) and source.outages == 0 and mac.opened == [opened]


def test_on_macos_a_camera_that_stops_delivering_is_an_outage(mac, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 0.5)
    mac.frames = 3
    with pytest.raises(SourceError, match="nothing arrived"), open_source("camera:0") as source:
        list(source)
    assert [device.name for device in AVFoundation().devices()] == ["FaceTime HD Camera"]


@pytest.mark.parametrize(
    ("spec", "settings", "opened"),
    [
        ("camera:0", {}, ("vcodec=mjpeg", 1280, 720, 30)),
        ("camera:Integrated Camera", {"camera_rate": 8}, ("pixel_format=yuyv422", 640, 480, 8)),
        ("camera:hd60", {"camera_size": "1920x1080"}, ("pixel_format=nv12", 1920, 1080, 59.94)),
        ("camera:obs", {}, ("pixel_format=nv12", 1280, 720, 30)),
        ("camera:文档", {"camera_rate": 15}, ("vcodec=mjpeg", 2592, 1944, 15)),
    ],
)
def test_on_windows_without_a_microphone_cameras_open_in_their_modes(windows, spec, settings, opened):
    with open_source(spec, settings=Settings(**settings)) as source:
        assert next(iter(source)) and windows.opened == [opened]
    assert av.logging.get_level() is None


def test_on_windows_a_camera_that_cannot_be_had_says_why(windows):
    windows.busy = True
    for spec, kind, cause in (
        ("camera:0", SourceError, "another program is using the camera"),
        ("camera:4", SourceError, "no such camera"),
        ("camera:ca", UsageError, r"could be camera:0 \(Integrated Camera\) or camera:1"),
    ):
        with pytest.raises(kind, match=cause), open_source(spec):
            pass


def test_each_system_has_its_way_to_the_screen(monkeypatch):
    monkeypatch.setenv("DISPLAY", ":7")
    found = [address_of("screen", system) for system in ("linux", "win32")]
    assert [(address.format, address.url) for address in found] == [("x11grab", ":7"), ("gdigrab", "desktop")]


def test_wayland_is_warned_of(monkeypatch, caplog):
    monkeypatch.setenv("DISPLAY", ":7")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    address_of("screen", "linux")
    assert "sees only X11 windows" in caplog.text
