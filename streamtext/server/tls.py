"""HTTPS, which hides the token from the network, and without which a browser lends its camera only to localhost."""

import ipaddress
import logging
import os
import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from platformdirs import user_state_path

from streamtext.errors import UsageError
from streamtext.outputs.writing import writing

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=397)  # the longest that every browser accepts
RENEWAL = timedelta(days=7)


def context_for(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    """From PEM files. Without a `key`, it is in the certificate's file."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = f"{certificate} and {key}" if key else certificate
    try:
        context.load_cert_chain(certificate, key, password="")  # else OpenSSL would prompt for one
    except ssl.SSLError:
        raise UsageError(f"expected a PEM certificate and its own unencrypted key in {files}") from None
    except OSError as error:
        raise UsageError(f"cannot read {files}: {error.strerror}") from None
    return context


def own_certificate(address: str) -> Path:
    """A self-signed certificate for an IP address, with its key. It is kept, so that a browser asks about it once."""
    path = user_state_path("streamtext") / f"{address.replace(':', '-')}.pem"
    if not is_current(path):
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=path.parent)  # which only its owner can read
            with os.fdopen(descriptor, "wb") as file:
                file.write(self_signed(address))
            Path(draft).replace(path)
    fingerprint = x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(SHA256())
    log.info("a browser will ask whether to trust this machine's own certificate; its SHA-256 is %s", fingerprint.hex())
    return path


def is_current(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + RENEWAL
    return False


def self_signed(address: str) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "streamtext")])
    since = datetime.now(UTC) - timedelta(days=1)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), since, since + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)  # it can vouch for no other
        .sign(key, SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
