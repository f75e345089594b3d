"""Lends the speaker a page's voice and controls."""

import asyncio
import secrets
import time

from aiohttp import web

from streamtext.jobs.speech.language import Linguist
from streamtext.jobs.speech.speaker import Speaker
from streamtext.jobs.speech.utterance import Utterance
from streamtext.server.app import Server
from streamtext.server.messages import Messages

SLOWEST_SPEECH = 5.0
"""Characters a second. A page that has not finished by then, such as a phone gone to sleep, is not waited for."""


class PageVoice:
    """A voice. Every page shows the utterances and the controls' state, but one at most says them.

    A page connects to /speech?page=NAME. It sends commands, `done N` after utterance N, and `listen` to take the
    voice, `offer` to take it unless another page has it, or `leave`. While none has it the speaker's own is used.
    """

    def __init__(self, speaker: Speaker, server: Server, linguist: Linguist) -> None:
        self._speaker, self._messages, self._own_voice = speaker, server.messages, speaker.voice
        self._linguist = linguist
        self._pages = Messages(self._hear)
        self._listener: web.Request | None = None
        self._run, self._said = secrets.token_hex(4), 0
        self._deadline = 0.0
        speaker.voice = self
        server.app.add_routes(self._pages.routes("/speech"))
        server.app.on_shutdown.append(self._hang_up)
        self._show_controls()

    @property
    def busy(self) -> bool:
        return self._own_voice.busy or time.monotonic() < self._deadline

    def say(self, utterance: Utterance, rate: float) -> None:
        self._said = number = self._said + 1
        passages = [passage._asdict() for passage in self._linguist.passages(utterance)]
        message = {"run": self._run, "number": number, "kind": utterance.kind, "passages": passages}
        if listener := self._listener:
            self._deadline = time.monotonic() + 2 + len(utterance.text) / SLOWEST_SPEECH / rate
            self._pages.publish({"type": "say", "page": name_of(listener), "rate": rate, **message})
        else:
            self._own_voice.say(utterance, rate)
        self._messages.publish({"type": "utterance", "text": utterance.text, **message}, keep=number)
        self._show_controls()

    def stop(self) -> None:
        self._own_voice.stop()
        self._deadline = 0
        self._pages.publish({"type": "stop"})

    def _show_controls(self) -> None:
        narrator, document = self._speaker.narrator, self._speaker.narrator.document
        state = {
            "paused": narrator.paused,
            "rate": self._speaker.rate,
            "find": [phrase.text for phrase in narrator.lookout.phrases],
            "stills": narrator.stills,
            "aiming": narrator.scan is not None,
            "paragraph": document and [document.position, len(document.paragraphs)],
            "listener": self._listener and name_of(self._listener),
            "said": self._said,
        }
        self._messages.publish({"type": "speech", **state}, keep="")

    async def _hear(self, page: web.Request, said: str | None) -> None:
        # By name, since a page whose network dropped out is back before its old connection is known to be dead.
        has_voice = self._listener is not None and name_of(self._listener) == name_of(page)
        if said is None:
            if self._listener is page:
                self._hand_to(None)
        elif said == "listen" or (said == "offer" and (has_voice or self._listener is None)):
            self._hand_to(page)
        elif said == "leave" and has_voice:
            self._hand_to(None)
        elif said == f"done {self._said}" and has_voice:
            self._deadline = 0
        elif said not in ("offer", "leave") and not said.startswith("done "):
            await asyncio.to_thread(self._speaker.command, said)

    def _hand_to(self, page: web.Request | None) -> None:
        if page is not self._listener:
            with self._speaker.changing_listener(is_present=page is not None):
                self._listener = page
            self._show_controls()

    async def _hang_up(self, _: web.Application) -> None:
        self._pages.close()


def name_of(page: web.Request) -> str:
    return page.query.get("page", "")
