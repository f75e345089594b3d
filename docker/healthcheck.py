"""The image's health check: asks the server in this container for /health, and exits with 1 unless all is well.

Without STREAMTEXT_TOKEN it cannot know the token that the server made up, and takes a refusal as a sign of life.
"""

import os
import ssl
import sys
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection

TIMEOUT_SECONDS = 4


def ask(port: int, token: str | None) -> HTTPResponse:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    unverified = ssl.create_default_context()  # the certificate is for another name than loopback's
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    connection: HTTPConnection = HTTPSConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS, context=unverified)
    try:
        connection.connect()
    except ssl.SSLError:
        connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
    connection.request("GET", "/health", headers=headers)
    return connection.getresponse()


def main() -> None:
    token = os.environ.get("STREAMTEXT_TOKEN")
    try:
        response = ask(int(os.environ.get("STREAMTEXT_PORT") or 8765), token)
        answer = response.read().decode(errors="replace")
    except (OSError, HTTPException) as error:
        sys.exit(f"streamtext does not answer: {error}")
    is_locked = response.status == HTTPStatus.UNAUTHORIZED and not token
    # The start page has no report to give while it runs no job.
    is_idle = response.status == HTTPStatus.SERVICE_UNAVAILABLE and response.headers.get_content_subtype() != "json"
    if not (response.status == HTTPStatus.OK or is_locked or is_idle):
        sys.exit(answer)


if __name__ == "__main__":
    main()
