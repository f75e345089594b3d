"""The start page of `streamtext app`. It reads no text itself: each job is a `streamtext` command that it starts."""

from streamtext.server.start.routes import StartPage

__all__ = ["StartPage"]
