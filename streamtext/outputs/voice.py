"""The system's own voice: `say` on macOS, SAPI on Windows, and eSpeak NG elsewhere."""

import math
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from html import escape
from typing import Self

from streamtext.errors import OutputError
from streamtext.jobs.speech.language import Linguist, Passage
from streamtext.jobs.speech.utterance import Utterance

WORDS_A_MINUTE = 175
SAPI = (
    "$ErrorActionPreference = 'Stop'; [Console]::InputEncoding = [Text.Encoding]::UTF8;"
    "Add-Type -AssemblyName System.Speech; $voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "if ($env:STREAMTEXT_SAPI_VOICE) {{ $voice.SelectVoice($env:STREAMTEXT_SAPI_VOICE) }};"
    "$voice.Rate = {steps}; $voice.Speak([Console]::In.ReadToEnd())"
)


def command_for(name: str | None, rate: float, platform: str = sys.platform) -> list[str]:
    """Each takes the text on standard input, where it cannot be mistaken for an option."""
    if platform == "win32":  # ten of its steps treble the speed
        return ["powershell", "-NoProfile", "-Command", SAPI.format(steps=round(10 * math.log(rate, 3)))]
    program = ["say", "-r"] if platform == "darwin" else ["espeak-ng", "--stdin", "-m", "-b", "1", "-z", "-s"]
    return [*program, str(round(WORDS_A_MINUTE * rate)), *(["-v", name] if name else [])]


def inert(text: str) -> str:
    """Voices take double square brackets and control characters for commands."""
    return re.sub(r"[\[\]\x00-\x1f]", " ", text)


def marked_up(passages: list[Passage], voice: str | None) -> str:
    """SSML for eSpeak NG. A chosen `voice` keeps its own language, such as en-gb-scotland English."""
    own = (voice or "").lower().partition("-")[0]
    choices = (f'name="{escape(str(voice))}"' if code == own else f'xml:lang="{code}"' for _, code in passages)
    return "".join(
        f"<voice {choice}>{escape(inert(text), quote=False)}</voice>"
        for (text, _), choice in zip(passages, choices, strict=True)
    )


class SystemVoice:
    """One process for each utterance, so that ending the process stops the speech. Entering it tries the voice."""

    def __init__(self, name: str | None, linguist: Linguist) -> None:
        self._name, self._linguist = name, linguist
        self._process: subprocess.Popen[bytes] | None = None
        self._hushed = False

    def __enter__(self) -> Self:
        self.say(Utterance("reply", " "), 1)
        self._reap()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def busy(self) -> bool:
        if self._process and self._process.poll() is not None:
            self._reap()
        return self._process is not None

    def say(self, utterance: Utterance, rate: float) -> None:
        if self._hushed:
            return
        self._command = command_for(self._name, rate)
        is_espeak = self._command[0] == "espeak-ng"
        text = marked_up(self._linguist.passages(utterance), self._name) if is_espeak else inert(utterance.text)
        try:
            self._process = subprocess.Popen(
                self._command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | {"STREAMTEXT_SAPI_VOICE": self._name or ""},
            )
        except OSError:
            raise OutputError(f"cannot speak: install {self._command[0]}, or use --voice none") from None
        assert self._process.stdin
        with (
            suppress(OSError),
            self._process.stdin as pipe,
        ):  # a closed pipe; the cause is told when it is reaped
            pipe.write(text.encode(errors="replace"))

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()

    def _reap(self) -> None:
        assert self._process and self._process.stderr
        with self._process as process, self._process.stderr as errors:
            self._process, complaint = None, errors.read().decode(errors="replace").strip()
        self._hushed = process.returncode == -signal.SIGINT  # Ctrl-C reached it too, so do not read on to the end
        if "\nerror: " in f"\n{complaint}" and not process.returncode:  # eSpeak NG counts this as success
            raise OutputError(f"{self._command[0]} cannot speak: there is no sound device; use --voice none")
        if process.returncode > 0:
            cause = complaint.partition("\n")[0] or f"exit status {process.returncode}"
            raise OutputError(f"{self._command[0]} cannot speak: {cause}")
