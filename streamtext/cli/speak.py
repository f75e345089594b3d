"""`streamtext speak`."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from streamtext.cli.options import shared_options
from streamtext.cli.serving import open_server, serving_options
from streamtext.cli.terminal import printable
from streamtext.errors import UsageError
from streamtext.settings import Settings

if TYPE_CHECKING:
    from streamtext.jobs.speech.utterance import Utterance


@click.command()
@click.argument("spec", metavar="SOURCE")
@click.option("--voice", metavar="NAME", envvar="STREAMTEXT_VOICE", help="One of the system's voices, or none.")
@click.option("--rate", metavar="N", default=1.0, envvar="STREAMTEXT_RATE", help="From 0.5 to 3 times the usual speed.")
@click.option("--guidance/--no-guidance", default=True, help="Give advice on aiming the camera.")
@click.option("--find", metavar="WORDS", multiple=True, help="Say at once where these words are; may be repeated.")
@click.option("--serve", is_flag=True, help="Listen, control and watch in a browser too.")
@serving_options
@shared_options
def speak(
    spec: str,
    voice: str | None,
    rate: float,
    guidance: bool,
    find: tuple[str, ...],
    serve: bool,
    settings: Settings,
    **serving: Any,
) -> None:
    """Read aloud the text that a camera sees.

    Each text is said once, and what is said is printed.
    With `browser` as the SOURCE, the camera and the voice are those of a phone or laptop that opens the page.
    On a live source, type repeat, spell, all, pause, faster, slower or find WORDS, then Enter.
    Type page to read a whole page, then next, back or close.
    """
    import asyncio

    from streamtext.cli.session import drive
    from streamtext.jobs.speech.language import Linguist
    from streamtext.jobs.speech.narrator import Narrator
    from streamtext.jobs.speech.photographs import Photographs
    from streamtext.jobs.speech.speaker import FASTEST, SLOWEST, Speaker
    from streamtext.jobs.speech.voice import Silence, Voice
    from streamtext.jobs.stream import require_reader
    from streamtext.layout.phrase import pieces_of
    from streamtext.outputs.voice import SystemVoice
    from streamtext.pipeline.runner import Runner
    from streamtext.recognition.languages import language_codes
    from streamtext.sources import open_source
    from streamtext.sources.folder import PictureFolder

    require_reader(settings, "speak")
    if not SLOWEST <= rate <= FASTEST:
        raise UsageError(f"expected a --rate from {SLOWEST:g} to {FASTEST:g}, got {rate:g}")
    if not all(map(pieces_of, find)):
        raise UsageError("--find needs a word or a number")
    source = open_source(spec, served=True)
    serve |= spec == "browser"
    silent = voice == "none" or (spec == "browser" and voice is None)

    with ExitStack() as stack:
        linguist = cache(lambda: Linguist(settings.language and language_codes(settings.language)))
        own_voice: Voice = Silence() if silent else stack.enter_context(SystemVoice(voice, linguist()))
        server = open_server(stack, serving, [source]) if serve else None
        core = Photographs(settings, source.name) if isinstance(source, PictureFolder) else None
        runner = Runner(source, settings, real_time=serve, core=core)
        narrator = Narrator(settings, guidance=guidance, stills=core is not None, find=find)
        live = source.live or serve
        speaker = Speaker(narrator, own_voice, [show], rate=rate, holds_the_picture=not live, runner=runner)
        if server:
            from streamtext.server.speech import PageVoice

            PageVoice(speaker, server, linguist())
        stack.enter_context(runner)
        if live and os.isatty(0):
            threading.Thread(target=take_commands, args=(speaker.command,), daemon=True).start()

        async def narrate() -> None:
            talking = asyncio.create_task(speaker.keep_talking())
            await drive({runner: [speaker]}, server, progress=False, finish=speaker.finish)
            if talking.done():
                talking.result()

        asyncio.run(narrate())
        if speaker.ended and not server:
            speaker.wait()


def show(utterance: "Utterance") -> None:
    click.echo(printable(utterance.text))


def take_commands(obey: Callable[[str], None]) -> None:
    """Whole lines, which suit a screen reader. Not through `sys.stdin`, whose lock would be held at exit."""
    with suppress(OSError):
        while typed := os.read(0, 1024):
            obey(typed.decode(errors="replace"))
