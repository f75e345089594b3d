"""`--obs` against real OBS Studio, and against a server that is slow or goes away."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from streamtext.errors import OutputError, UsageError
from streamtext.jobs.scoreboard.publisher import State
from streamtext.outputs import obs as module
from streamtext.outputs.obs import ObsTextSources
from tests.boards import LAYOUT, TIP_OFF, draw
from tests.clips import write_clip
from tests.mediamtx import wait_until
from tests.obs import PASSWORD, remote, running_obs


async def test_a_value_changes_in_real_obs(command, tmp_path, caplog, monkeypatch):
    clip = write_clip(tmp_path / "gym.mp4", [draw(TIP_OFF)] * 5 + [draw(TIP_OFF | {"home": "105"})] * 5, 10)
    (layout := tmp_path / "gym.toml").write_text(LAYOUT.to_toml())
    with running_obs(tmp_path) as port:
        url = f"ws://:{PASSWORD}@127.0.0.1:{port}"
        async with remote(port) as ask:

            async def add(name):
                await ask("CreateInput", sceneName="Scene", inputName=name, inputKind="text_ft2_source_v2")

            async def until_shown(name, text):
                async with asyncio.timeout(20):
                    while (await ask("GetInputSettings", inputName=name))["inputSettings"].get("text") != text:
                        pass

            await add("home")
            with ObsTextSources(url) as sources:
                sources(State({"home": "7", "late": "<b>é"}))
                await until_shown("home", "7")
                await add("late")
                await until_shown("late", "<b>é")
            monkeypatch.setenv("STREAMTEXT_OBS", url)
            done = await asyncio.to_thread(command, "scoreboard", clip, "--layout", layout)
            await until_shown("home", "105")
        assert (done.returncode, done.stdout) == (0, "")
        assert done.stderr.count("no source named away") == 1 and PASSWORD not in done.stderr
        with pytest.raises(OutputError, match="refused the password"), ObsTextSources(url.replace("s3cret", "wrong")):
            pass
    assert "p@ss" not in caplog.text


async def test_a_slow_obs_gets_the_newest_value_and_a_restarted_one_gets_all(monkeypatch):
    monkeypatch.setattr(module, "RETRY_SECONDS", 0.05)
    heard, sockets, may_answer = [], [], asyncio.Event()

    async def serve(request):
        sockets.append(socket := web.WebSocketResponse())
        await socket.prepare(request)
        await socket.send_json({"op": 0, "d": {}})
        await socket.receive_json()
        await socket.send_json({"op": 2, "d": {}})
        async for message in socket:
            asked = message.json()["d"]
            if asked["requestId"] == "clock":
                heard.append(asked["requestData"]["inputSettings"]["text"])
            await may_answer.wait()
            await socket.send_json({"op": 7, "d": {"requestId": asked["requestId"], "requestStatus": {"code": 100}}})
        return socket

    (app := web.Application()).router.add_get("/", serve)
    async with TestServer(app) as server:
        sources = ObsTextSources(f"ws://127.0.0.1:{server.port}").__enter__()
        sources(State({"clock": "0"}))
        await asyncio.to_thread(wait_until, lambda: heard)
        for second in range(1, 100):
            sources(State({"clock": str(second)}))
        may_answer.set()
        await asyncio.to_thread(wait_until, lambda: len(heard) == 2)
        await sockets[0].close()
        await asyncio.to_thread(wait_until, lambda: len(heard) == 3)
        await asyncio.to_thread(sources.__exit__, None)
    assert heard == ["0", "99", "99"]


@pytest.mark.parametrize(
    "url", [":hunter2@localhost", "http://:hunter2@localhost", "ws:/:hunter2@a", "ws://:hunter2@a:99999"]
)
def test_a_wrong_address_is_refused_without_its_password(url):
    with pytest.raises(UsageError, match="expected ws://") as refusal:
        ObsTextSources(url)
    assert "hunter2" not in str(refusal.value)
