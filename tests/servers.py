"""The server in the test's own event loop."""

import asyncio
from contextlib import asynccontextmanager

from streamtext import Settings
from streamtext.pipeline.runner import Runner
from streamtext.server import Server


@asynccontextmanager
async def playing(source, **serving):
    async with Runner(source, Settings(reader="builtin"), real_time=True) as runner, Server(**serving) as server:
        running = asyncio.create_task(runner.run([server.show(runner)]))
        yield server
        runner.stop()
        await running


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
