"""Debian's real OBS Studio under Xvfb, with obs-websocket and a password, and a client that asks what it shows."""

import base64
import hashlib
import json
import os
import secrets
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager

import aiohttp

from tests.mediamtx import free_port, wait_until

PASSWORD = f"s3cret/p@ss{secrets.token_hex(8)}"  # OBS listens on every interface, and cannot be told otherwise
SETTINGS = """[General]
FirstRun=true
LastVersion=999999999
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
ServerPort={port}
AuthRequired=true
ServerPassword={password}
[Basic]
Profile=test
ProfileDir=test
"""
# Drawn in software, so as small and as slow as will do.
PROFILE = "[General]\nName=test\n[Video]\nBaseCX=160\nBaseCY=90\nOutputCX=160\nOutputCY=90\nFPSCommon=10\n"


@contextmanager
def running_obs(folder):
    """Gives its port."""
    port, settings = free_port(), folder / "obs-studio"
    (settings / "basic/profiles/test").mkdir(parents=True)
    (settings / "global.ini").write_text(SETTINGS.format(port=port, password=PASSWORD))
    (settings / "basic/profiles/test/basic.ini").write_text(PROFILE)
    screen_command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"]
    with (
        socket.socket() as dead_end,
        subprocess.Popen(screen_command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen,
    ):
        dead_end.bind(("127.0.0.1", 0))  # as its proxy, so that its check for updates stays on loopback
        try:
            display = f":{screen.stdout.readline().strip()}"
            environment = os.environ | {"DISPLAY": display, "HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
            environment["https_proxy"] = f"http://127.0.0.1:{dead_end.getsockname()[1]}"
            command = ["obs", "--multi", "--disable-updater", "--disable-missing-files-check", "--minimize-to-tray"]
            with (log := folder / "log").open("w") as file:
                obs = subprocess.Popen(command, env=environment, stdout=file, stderr=file)
            try:
                wait_until(lambda: obs.poll() is not None or "Server started successfully" in log.read_text())
                assert obs.poll() is None, log.read_text()
                yield port
            finally:
                obs.kill()
                obs.wait()
        finally:
            screen.terminate()


@asynccontextmanager
async def remote(port):
    """Gives `ask(request, **data)`."""

    def digest(text):
        return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

    async with aiohttp.ClientSession() as http, http.ws_connect(f"ws://127.0.0.1:{port}") as link:
        test = (await link.receive_json())["d"]["authentication"]
        answer = digest(digest(PASSWORD + test["salt"]) + test["challenge"])
        await link.send_json({"op": 1, "d": {"rpcVersion": 1, "authentication": answer, "eventSubscriptions": 0}})
        await link.receive_json()

        async def ask(request, **data):
            await link.send_json({"op": 6, "d": {"requestType": request, "requestId": "1", "requestData": data}})
            reply = (await link.receive_json())["d"]
            assert reply["requestStatus"]["result"], json.dumps(reply)
            return reply.get("responseData")

        yield ask
