"""Turns the name of a source into what FFmpeg needs to open it."""

import logging
import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from streamtext.errors import SourceError, UsageError
from streamtext.redaction import without_secrets

log = logging.getLogger(__name__)

# What each kind of URL may open in its turn. No list has "file", so a playlist cannot reach into the disk.
PROTOCOLS = {
    "http": "http,https,tcp,tls,crypto,httpproxy",
    "https": "http,https,tcp,tls,crypto,httpproxy",
    "rtsp": "tcp,udp,rtp",
    "rtsps": "tcp,tls,udp,rtp,srtp",
    "rtmp": "rtmp,tcp",
    "rtmps": "rtmps,tcp,tls",
    "srt": "srt",
    "udp": "udp",
}
STREAM_OPTIONS = {
    "rtsp_flags": "prefer_tcp",  # UDP loses packets whenever the machine is busy
    "allowed_media_types": "video",
    "analyzeduration": "1000000",  # microseconds; RTMP would wait five seconds for sound that may not exist
    "fpsprobesize": "0",  # frames spent on measuring the rate would arrive later, in a burst
    "overrun_nonfatal": "1",
}
SCREEN_RATE = "10"


@dataclass(frozen=True)
class Address:
    kind: Literal["file", "stream", "camera", "screen"]
    url: str = field(repr=False)
    format: str | None = None
    options: dict[str, str] = field(default_factory=dict)

    @property
    def is_web(self) -> bool:
        """Only opening such an address shows whether it is live."""
        return self.url.startswith(("http://", "https://"))

    @property
    def path(self) -> str:
        """In lower case, without the query."""
        return re.split("[?#]", self.url.rpartition("@")[2])[0].lower()

    @property
    def is_playlist(self) -> bool:
        return self.is_web and self.path.endswith(".m3u8")

    @property
    def file(self) -> Path | None:
        return Path(self.url.removeprefix("file:")) if self.kind == "file" else None


def address_of(spec: str, platform: str = sys.platform) -> Address:
    if spec == "screen":
        return screen(platform)
    if spec.startswith("camera:"):
        if not (name := spec.removeprefix("camera:").strip()):
            raise UsageError("expected a camera's number or name, as in camera:0; `streamtext devices` lists them")
        return Address("camera", name)  # looked up anew for each connection
    scheme, is_url, rest = spec.partition("://")
    if not is_url:
        # The prefix keeps a name with a colon from being taken for a protocol.
        return Address("file", f"file:{spec}", options={"protocol_whitelist": "file,crypto"})
    if (scheme := scheme.lower()) not in PROTOCOLS:
        raise UsageError(f"cannot open {without_secrets(spec)}: a URL must be one of {', '.join(PROTOCOLS)}")
    options = {"protocol_whitelist": PROTOCOLS[scheme], **STREAM_OPTIONS}
    return Address("stream", f"{scheme}://{rest}", options=options)


def screen(platform: str) -> Address:
    options = {"framerate": SCREEN_RATE}
    if platform == "darwin":
        return Address("screen", "Capture screen 0:none", "avfoundation", options)
    options["draw_mouse"] = "0"  # a pointer that crosses a word would count as a change to it
    if platform == "win32":
        return Address("screen", "desktop", "gdigrab", options)
    if not (display := os.environ.get("DISPLAY")):
        raise SourceError("cannot open screen: DISPLAY is not set, and capture needs an X11 session")
    if os.environ.get("WAYLAND_DISPLAY"):
        log.warning("this is a Wayland session, in which `screen` sees only X11 windows, if any")
    return Address("screen", display, "x11grab", options)
