"""Whose certificates are believed."""

import os
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from streamtext.errors import UsageError
from streamtext.settings import Settings

PORTS = {"https": 443, "rtsps": 322, "rtmps": 443}
# Of Debian, Ubuntu and Arch; Fedora; SUSE; Alpine. The FFmpeg in PyAV's Linux wheel looks only for Fedora's.
LINUX_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)


class Trust:
    """The authorities in the `ca_file` setting, else those in SSL_CERT_FILE, else the system's."""

    def __init__(self, settings: Settings) -> None:
        self._verify = settings.verify
        system = (path for path in LINUX_BUNDLES if sys.platform == "linux" and Path(path).is_file())
        self._file = settings.ca_file or os.environ.get("SSL_CERT_FILE") or next(system, None)
        if settings.ca_file:
            self.context()  # FFmpeg would take a missing file for an empty one

    def options(self) -> dict[str, str]:
        """For FFmpeg."""
        return {"tls_verify": str(int(self._verify))} | ({"ca_file": str(self._file)} if self._file else {})

    def context(self) -> ssl.SSLContext:
        """For Python."""
        import truststore

        context = (ssl.SSLContext if self._file else truststore.SSLContext)(ssl.PROTOCOL_TLS_CLIENT)
        if not self._verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif self._file:
            try:
                context.load_verify_locations(self._file)
            except OSError as error:
                cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
                raise UsageError(f"cannot read {self._file}: {cause}") from None
        return context

    def objection(self, url: str) -> str | None:
        """What is wrong with the certificate at `url`, if anything. FFmpeg says only "Input/output error"."""
        with suppress(OSError, ValueError):
            parts = urlsplit(url)
            if parts.scheme in PORTS and parts.hostname:
                with socket.create_connection((parts.hostname, parts.port or PORTS[parts.scheme]), 2) as plain:
                    try:
                        self.context().wrap_socket(plain, server_hostname=parts.hostname).close()
                    except ssl.SSLCertVerificationError as error:
                        return distrust(error)
        return None


def distrust(error: ssl.SSLCertVerificationError) -> str:
    reason = getattr(error, "verify_message", str(error)).rstrip(".")
    return (
        f"its certificate is not trusted ({reason}); give its issuer's certificate with --ca-file, or use --no-verify"
    )
