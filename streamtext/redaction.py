"""The one place that hides secrets. Any part of an address may be one, so it shows only what is known to be safe."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, TextIO

HIDDEN = "***"
SCHEME = re.compile(
    r"\s*(?:[a-z][a-z\d+.-]{0,15}://|(?:rtsp|rtmp|http|mqtt|turn|stun|ws)s?(?:[:;][/\\]*|[/\\]{2}))", re.I
)
HOST = r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?"
# What gives an address away when its scheme was forgotten.
BARE_ADDRESS = re.compile(
    rf""".:(?![/\\]).*@ | ..:.*@ | ^:.*@ | @({HOST}/|[\d.]{{7}}|.*:\d)  # a login
    | \?.*=  # a query
    | ^[\w-]+((\.[\w-]+)+(:\d+)?|:\d+)/  # a host with a path""",
    re.DOTALL | re.VERBOSE,
)

USERS = {"admin", "administrator", "guest", "operator", "root", "service", "user", "viewer"}
PATH_WORDS = re.compile(
    r"(?:[_.-]|\d{1,3}(?!\d)|amp|api|av|axis|bin|cam(?:era)?|cgi|ch(?:annels?)?|events?|feed|high|hls|h(?=26[45])"
    r"|index|live|low|main|master|media|mjpe?g|onvif|open|playlist|preview|profile|realmonitor|stream(?:ing|text)?"
    r"|sub|videos?){0,6}",
    re.I,
)
"""What the paths of cameras and media servers are made of."""
SUFFIX = re.compile(r"\.(?:m3u8|mp4|m4v|mov|mkv|webm|avi|ts|flv|sdp|mjpe?g|jpe?g|png|cgi)$", re.I)
PARAMETERS = {"action", "camera", "channel", "fps", "resolution", "size", "subtype", "transport", "videocodec"}


def without_secrets(spec: str) -> str:
    """`spec` as it may be shown: a file's name whole, and of an address the host and the words that all have."""
    if found := SCHEME.match(spec):
        scheme = found[0]
    elif "://" in spec or (BARE_ADDRESS.search(spec) and not is_on_disk(spec)):
        scheme = ""
    else:
        return spec
    # Up to the last "@", because people paste passwords that hold "@", "/" or "#" without escaping them.
    login, at, place = spec.removeprefix(scheme).rpartition("@")
    parts = re.fullmatch(rf"({HOST})?(/[^?#]*)?(\?[^#]*)?(#.*)?", place, re.S)
    if not parts or re.search(r"[/?].*=", login, re.S):  # then the "@" may as well be inside a parameter
        return scheme + HIDDEN
    host, path, query, fragment = parts.groups("")
    user, colon, _ = login.partition(":")
    login = f"{user}:{HIDDEN}@" if colon and user in USERS else f"{HIDDEN}@" * bool(at)
    segments = [shown_segment(segment) for segment in path.split("/")]
    if "rtmp" in scheme.lower() and path.strip("/"):  # a stream key, however plain it looks
        segments[2 if any(segments[2:]) else 1 :] = [HIDDEN]
    query = query and "?" + "&".join(map(shown_parameter, query[1:].split("&")))
    return scheme + login + host + "/".join(segments) + query + f"#{HIDDEN}" * bool(fragment)


def is_on_disk(spec: str) -> bool:
    """Whether `spec` names a file, or lies in a folder whose name only looks like a host's."""
    return os.path.lexists(spec) or (not re.search("[@?]", spec) and os.path.isdir(spec.partition("/")[0]))  # noqa: PTH112


def shown_segment(segment: str) -> str:
    stem = SUFFIX.sub("", segment)
    return segment if PATH_WORDS.fullmatch(stem) else HIDDEN + segment.removeprefix(stem)


def shown_parameter(parameter: str) -> str:
    if not (found := re.fullmatch(r"([a-z_-]{1,20})=([^=].*)", parameter, re.I | re.S)):
        return HIDDEN
    is_safe = found[1].lower() in PARAMETERS and re.fullmatch(r"\w{1,10}", found[2])
    return parameter if is_safe else f"{found[1]}={HIDDEN}"


def without_addresses(complaint: object) -> str:
    """A complaint quotes what it objects to, and that may be a camera's address, pasted in the wrong place."""
    return re.sub(r"""(['"]).*(://|@|\?.*=).*['"]""", "'***'", str(complaint))


class RedactingStream:
    """A text stream that hides the secrets of the `given` arguments, whichever library quotes them."""

    def __init__(self, stream: TextIO, given: Iterable[str]) -> None:
        self._stream = stream
        values = {re.sub(r"^--?[\w-]+=", "", argument) for argument in given}
        self._shown = {
            quoted: shown
            for value in values
            if (shown := without_secrets(value)) != value
            for form in (value, value.lower(), str(PurePath(value)), PurePath(value).as_posix())
            for quoted in (form, repr(form)[1:-1])
        }
        self._secrets = re.compile("|".join(map(re.escape, sorted(self._shown, key=len, reverse=True))) or "(?!)")

    def write(self, text: str) -> int:
        self._stream.write(self._secrets.sub(lambda found: self._shown[found[0]], text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # through which click would write past this
            raise AttributeError(name)
        return getattr(self._stream, name)
