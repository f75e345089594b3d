"""Puts FFmpeg's errors into words, and tells those that may pass from those that the user must mend."""

import errno

import av

from streamtext.errors import SourceError
from streamtext.sources.address import Address

RECORDINGS = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi")
# These say "I/O error" for whatever keeps them from a camera that they have listed.
REFUSALS = {
    "dshow": "another program is using the camera, Windows' privacy settings forbid it, or it is virtual and off",
    "avfoundation": "macOS refuses it; allow this terminal under Privacy & Security, Camera",
}


class OutageError(SourceError):
    """A stream or camera is away, and may come back by itself."""


def cause_of(error: av.FFmpegError, address: Address) -> str:
    """Never FFmpeg's own message, which holds the URL, password and all."""
    kind = address.kind
    if isinstance(error, av.HTTPUnauthorizedError):
        return "the user name or password is wrong"
    if isinstance(error, av.HTTPNotFoundError):
        return "the server has nothing at this path"
    if isinstance(error, av.ProtocolNotFoundError):
        return "the FFmpeg inside PyAV was built without this protocol; relay the stream as RTSP"
    if kind == "camera" and error.errno == errno.EBUSY:
        return "another program is using the camera"
    if kind == "camera" and error.errno in (errno.ENOENT, errno.ENODEV):
        return "there is no such camera"
    if kind == "camera" and error.errno == errno.EIO and address.format in REFUSALS:
        return REFUSALS[address.format]
    if kind == "screen" and error.errno == errno.EIO:
        return "the display cannot be reached, or does not allow capture"
    if address.file and isinstance(error, av.InvalidDataError | av.EOFError | av.ArgumentError):
        is_empty = not address.file.stat().st_size
        return "the file is empty" if is_empty else "it is not a video, or is damaged or cut short"
    return str(error.strerror)


def may_pass(error: av.FFmpegError, address: Address, timed_out: bool) -> bool:
    """Whether a failure to open `address` may only mean that its server, or whatever feeds that, is not up yet."""
    mistakes = av.HTTPUnauthorizedError | av.HTTPForbiddenError | av.ProtocolNotFoundError | av.ArgumentError
    if address.kind != "stream" or isinstance(error, mistakes):
        return False
    if not address.is_web:
        return True
    # A website may hold a recording just as well, and nobody wants to wait for ever for one of those.
    is_no_video = isinstance(error, av.HTTPClientError | av.InvalidDataError) and not timed_out
    return not (is_no_video or address.path.endswith(RECORDINGS))
