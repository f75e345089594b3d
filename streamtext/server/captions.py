"""Puts a subtitle capture on the page."""

from streamtext.event import Result
from streamtext.outputs.transcript import Transcript
from streamtext.server.messages import Messages


class Captions:
    """An output, to come after its transcript."""

    def __init__(self, transcript: Transcript, messages: Messages) -> None:
        self._transcript, self._messages = transcript, messages
        self._current: list[str] | None = None

    def __call__(self, result: Result) -> None:
        if (current := self._transcript.capture.current()) != self._current:
            self._current = current
            self._messages.publish({"type": "caption", "rows": current}, keep="now")
        cues = self._transcript.newest
        for number, cue in enumerate(cues, self._transcript.written - len(cues) + 1):
            self._messages.publish({"type": "cue", "number": number, "start": cue.start, "text": cue.text}, keep=number)
