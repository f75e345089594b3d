"""The one place that hides passwords."""

import re

SCHEME = r"^(?:[^:/]+://|\s*(?i:rtsp|rtmp|http|mqtt)s?[:;]?[/\\]+)"  # a mistyped one holds a password too
# Greedy up to the last "@", because people paste passwords that hold "@", "/" or "#" without escaping them.
PASSWORD = re.compile(rf"({SCHEME}[^:/]*:).*(?=@)", re.DOTALL)
SECRET_PARAMETER = re.compile(r"(?<=[?&;/_])([a-z-]*(?:pass|pwd|token|key|secret|auth|sig|streamid)[\w-]*=)[^&]*", re.I)


def without_secrets(spec: str) -> str:
    """`spec` as it may be shown. Every name in a message, an event or the page has passed through here."""
    if not re.match(SCHEME, spec):
        return spec
    return SECRET_PARAMETER.sub(r"\1***", PASSWORD.sub(r"\1***", spec))


def without_addresses(complaint: object) -> str:
    """A complaint quotes what it objects to, and that may be a camera's address, pasted in the wrong place."""
    return re.sub(r"""(['"]).*(://|@).*['"]""", "'***'", str(complaint))
