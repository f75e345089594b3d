"""The jobs that the start page offers, and the command that each of them is. A new job is one entry in `JOB_KINDS`."""

import json
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, NamedTuple

import msgspec

from streamtext.errors import UsageError
from streamtext.geometry import Quad
from streamtext.layout import blocks_of
from streamtext.recognition.languages import language_codes
from streamtext.redaction import without_secrets
from streamtext.server.start.sources import Chosen, Medium
from streamtext.settings import checked


class LoggedText(NamedTuple):
    quad: Quad
    text: str


def texts_in_log(log: str) -> str:
    """An event log for people: each text's final reading after the second in which it appeared, in reading order."""
    by_second = defaultdict[int, list[LoggedText]](list)
    for event in map(json.loads, log.split("\n")[:-1]):  # the last line may still be being written
        if event["type"] == "ended" and event["text"]:
            by_second[int(event["start"])].append(LoggedText(Quad._make(map(tuple, event["quad"])), event["text"]))
    return "".join(
        f"{timedelta(seconds=second)}  {line.text}\n"
        for second in sorted(by_second)
        for block in blocks_of(by_second[second])
        for line in block.lines
    )


@dataclass(frozen=True)
class JobKind:
    """One choice on the start page."""

    title: str
    summary: str
    command: str
    """{source} is the source, and {name} the stem of the outputs. It may end with `> FILE`."""
    media: tuple[Medium, ...]
    page: Literal["never", "off", "on", "always"] = "off"
    """Whether `--serve` is added for a file; the user can switch "off" and "on". A live source always gets it."""
    as_text: tuple[str, Callable[[str], str]] | None = None
    """The output that the start page shows as plain text, and the function that makes it so."""
    editor: str | None = None
    """The output that is an editor page."""
    handed_on: str | None = None
    """A pattern for the files that a job takes over from the last of its kind."""


JOB_KINDS = {
    "text": JobKind(
        "Read text",
        "Every sign, slide and caption, with its time.",
        "run {source} --events {name}.jsonl",
        ("recording", "live", "browser"),
        as_text=("{name}.jsonl", texts_in_log),
    ),
    "image": JobKind(
        "Read text",
        "The lines of a picture or a scan, in reading order.",
        "image {source} > {name}.txt",
        ("picture",),
        page="never",
        as_text=("{name}.txt", str),
    ),
    "subtitles": JobKind(
        "Capture subtitles",
        "Burned-in subtitles as an .srt file, with an editor.",
        "subtitles {source} -o {name}.srt --review {name}.html",
        ("recording", "live"),
        editor="{name}.html",
    ),
    "scoreboard": JobKind(
        "Scoreboard",
        "The clock and the scores, as an overlay for OBS and a log.",
        "scoreboard {source} --auto --events {name}.jsonl",
        ("recording", "live", "browser"),
        page="on",
        handed_on="scoreboard*.toml",
    ),
    "speak": JobKind(
        "Read aloud",
        "Each text is said once, in this browser's voice.",
        "speak {source} --voice none > {name}.txt",
        ("recording", "picture", "live", "browser"),
        page="always",
        as_text=("{name}.txt", str),
    ),
    "search": JobKind(
        "Search",
        "Find words that were on screen, and play from there.",
        "index {source} --index {name}.db",
        ("recording",),
        page="always",
    ),
    "search-live": JobKind(
        "Search",
        "Keep all that is seen, with its time and picture, and search it.",
        "run {source} --index {name}.db",
        ("live", "browser"),
    ),
}


class Order(msgspec.Struct, forbid_unknown_fields=True):
    """What the user has chosen on the start page."""

    source: str
    kind: str
    region: tuple[int, int, int, int] | None = None
    languages: list[str] = []
    watch: bool = False


class Command(NamedTuple):
    """The arguments of `streamtext`, and the file that gets its standard output."""

    arguments: list[str]
    output: str | None

    @property
    def serves(self) -> bool:
        return "--serve" in self.arguments

    def __str__(self) -> str:
        """As it is typed into this system's shell, but with an address's secrets hidden."""
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        line = join(["streamtext", *map(without_secrets, self.arguments)])
        return f"{line} > {join([self.output])}" if self.output else line


def command_for(order: Order, source: Chosen, shared_options: Sequence[str]) -> Command:
    """The command that carries out `order`. Raises UsageError if there is none."""
    if not (kind := JOB_KINDS.get(order.kind)):
        raise UsageError(f"there is no such job; known: {', '.join(JOB_KINDS)}")
    if source.medium not in kind.media:
        raise UsageError(f"{kind.title} cannot take this source")
    template, _, output = kind.command.partition(" > ")
    arguments = [word.format(source=source.argument, name=source.stem) for word in template.split()]
    if (order.watch and kind.page != "never") or kind.page == "always" or source.medium in ("live", "browser"):
        arguments.append("--serve")
    arguments += shared_options
    if order.region:
        arguments += ["--region", ",".join(map(str, checked("region", order.region, "")))]
    if order.languages:
        arguments += ["--language", ",".join(language_codes(order.languages))]
    return Command(arguments, output.format(name=source.stem) or None)
