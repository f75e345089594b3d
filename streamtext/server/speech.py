"""Lends the speaker a page's voice and controls."""

import asyncio
import time
from itertools import count

from aiohttp import web

from streamtext.jobs.speech.narrator import Utterance
from streamtext.jobs.speech.speaker import Speaker
from streamtext.server.app import Server
from streamtext.server.messages import Messages

SLOWEST_SPEECH = 5.0
"""Characters a second. A page that has not finished by then, such as a phone gone to sleep, is not waited for."""


class PageVoice:
    """A voice. Every page shows the utterances, but only the one that last connected to /speech says them.

    It sends back `done N` after utterance N, and commands. Without such a page the speaker's own voice is used.
    """

    def __init__(self, speaker: Speaker, server: Server) -> None:
        self._speaker, self._messages, self._own_voice = speaker, server.messages, speaker.voice
        self._page: Messages | None = None
        self._numbers = count(1)
        self._awaited = 0
        self._deadline = 0.0
        speaker.voice = self
        speaker.listeners.append(self._show)
        server.app.router.add_get("/speech", self._listen)
        server.app.on_shutdown.append(self._hang_up)
        self._show_controls()

    @property
    def busy(self) -> bool:
        return self._own_voice.busy or time.monotonic() < self._deadline

    def say(self, text: str, rate: float) -> None:
        if page := self._page:
            self._awaited = next(self._numbers)
            self._deadline = time.monotonic() + 2 + len(text) / SLOWEST_SPEECH / rate
            page.publish({"type": "say", "number": self._awaited, "text": text, "rate": rate})
        else:
            self._own_voice.say(text, rate)

    def stop(self) -> None:
        self._own_voice.stop()
        self._deadline = 0
        if page := self._page:
            page.publish({"type": "stop"})

    def _show(self, utterance: Utterance) -> None:
        self._messages.publish({"type": "utterance", "kind": utterance.kind, "text": utterance.text})

    def _show_controls(self) -> None:
        state = {"paused": self._speaker.narrator.paused, "rate": self._speaker.rate}
        self._messages.publish({"type": "speech", **state}, keep="")

    async def _listen(self, request: web.Request) -> web.WebSocketResponse:
        if self._page:
            self._page.publish({"type": "dismissed"})
        await self._hang_up()
        self._page = page = Messages()
        try:
            return await page.connect(request, self._hear)
        finally:
            if self._page is page:
                await self._hang_up()

    async def _hear(self, said: str) -> None:
        if said == f"done {self._awaited}":
            self._deadline = 0
        elif not said.startswith("done "):
            await asyncio.to_thread(self._speaker.command, said)
            self._show_controls()

    async def _hang_up(self, _: web.Application | None = None) -> None:
        if self._page:
            self._page.close()
        self._page, self._deadline = None, 0
