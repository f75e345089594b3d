"""A certificate authority of the tests' own, and a website on loopback that may use it."""

import ipaddress
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Authority:
    """`file` holds its certificate."""

    def __init__(self, folder, name):
        self._key, self._name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
        self.file = folder / f"{name}.pem"
        self.file.write_bytes(self._signed(self._name, self._key, x509.BasicConstraints(ca=True, path_length=None)))

    def issue(self, *hosts):
        """A file with a certificate for `hosts`, and its key."""
        key, path = ec.generate_private_key(ec.SECP256R1()), self.file.with_suffix(f".{'+'.join(hosts)}.pem")
        names = [x509.IPAddress(ipaddress.ip_address(h)) if h[0].isdigit() else x509.DNSName(h) for h in hosts]
        certificate = self._signed(x509.Name.from_rfc4514_string("CN=server"), key, x509.SubjectAlternativeName(names))
        path.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        return path

    def _signed(self, name, key, extension):
        valid = datetime.now(UTC) - timedelta(days=1), datetime.now(UTC) + timedelta(days=1)
        draft = x509.CertificateBuilder(self._name, name, key.public_key(), x509.random_serial_number(), *valid)
        draft = draft.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        return draft.sign(self._key, SHA256()).public_bytes(Encoding.PEM)


class Files(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)

    def log_message(self, *_):
        pass


@contextmanager
def website(folder, certificate=None, handler=Files):
    """Serves `folder`. The server has its `url`, and the paths that it was `asked` for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.asked = f"http{'s' * bool(certificate)}://127.0.0.1:{server.server_port}", []
        server.handle_error = lambda *_: None  # a reader that has had enough just hangs up
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
