"""A real Chromium that can reach a WebRTC peer on loopback."""

import shutil
from contextlib import contextmanager

FLAGS = ["--allow-loopback-in-peer-connection", "--disable-features=WebRtcHideLocalIpsWithMdns"]
# Each WebSocket goes to a path that the server does not have, so that its handshake fails.
REFUSE_WEBSOCKETS = "window.WebSocket = class extends WebSocket { constructor() { super('/refused'); } };"


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium")
    assert program, "the tests need chromium on the PATH"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)
