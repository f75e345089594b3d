"""Where the server listens, with what protection, and the link that leads there."""

import errno
import logging
import re
import secrets
import socket
import sys
from pathlib import Path

from streamtext.errors import OutputError, UsageError
from streamtext.server.access import is_loopback
from streamtext.server.link import draw_qr_code, reachable_address
from streamtext.server.tls import context_for, own_certificate

log = logging.getLogger(__name__)


class Endpoint:
    """Takes its port when made. Off loopback it has a token, and is encrypted unless `https` is False."""

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        https: bool | None = None,
        certificate: Path | None = None,
        key: Path | None = None,
        *,
        takes_camera: bool,
    ) -> None:
        if token is not None and not re.fullmatch(r"[\w.~-]{8,}", token, re.ASCII):
            raise UsageError("a token must be 8 or more letters, digits and the signs . _ ~ -")
        if (key and not certificate) or (certificate and https is False):
            raise UsageError("--key needs --certificate, and --certificate cannot be used with --http")
        self.tls = context_for(certificate, key) if certificate else None
        self.socket = listening_socket(host, port)
        bound, self.port = self.socket.getsockname()[:2]
        self._address, self._is_local, self._takes_camera = reachable_address(bound), is_loopback(bound), takes_camera
        if not self.tls and (not self._is_local if https is None else https):
            self.tls = context_for(own_certificate(self._address))
        self._made_up_token = token is None and not self._is_local
        self.token = secrets.token_urlsafe(16) if self._made_up_token else token

    @property
    def url(self) -> str:
        host = f"[{self._address}]" if ":" in self._address else self._address
        return f"{'https' if self.tls else 'http'}://{host}:{self.port}/"

    def announce(self) -> None:
        # A token that the user chose is theirs to keep out of logs, and the page asks for it.
        log.info("watch at %s%s", self.url, f"?token={self.token}" * self._made_up_token)
        if not self._is_local and sys.stderr.isatty():
            draw_qr_code(f"{self.url}?token={self.token}", sys.stderr)
        elif self._takes_camera and self._is_local:
            log.info("open that page to send this machine's camera; for a phone's, add --host 0.0.0.0")


def listening_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OutputError(f"port {port} is in use; choose another with --port") from None
        cause = str(error.strerror).partition(" (while")[0]
        raise OutputError(f"cannot listen on {host} port {port}: {cause}") from None
