"""The page, and the HTTP, WebSocket and WebRTC behind it."""

from streamtext.server.app import Server

__all__ = ["Server"]
