"""A scoreboard's values in the forms that graphics tools take. Each output is called with each new `State`."""

import csv
import io
import json
import logging
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from streamtext.errors import OutputError, UsageError
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.publisher import State
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.kinds import FIELD
from streamtext.outputs.writing import make_folder, replace_atomically, writing

if TYPE_CHECKING:
    from streamtext.outputs.mqtt import MqttClient

log = logging.getLogger(__name__)

RETRY_INTERVAL = 0.1


def draft_of(path: Path) -> Path:
    """Where the edits to a layout are kept until they are saved."""
    return path.with_name(f"{path.stem}.unsaved.toml")


def numbered(path: Path) -> list[Path]:
    """Those of `gym.toml`, `gym-2.toml`, `gym-3.toml` and so on that exist, the newest first."""
    name = re.compile(rf"{re.escape(path.stem)}(-\d+)?{re.escape(path.suffix)}")
    found = [other for other in path.parent.glob("*") if name.fullmatch(other.name) and other.is_file()]
    return sorted(found, key=lambda other: -other.stat().st_mtime_ns)


def unused(path: Path) -> Path:
    """The first of those names that no file has."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(other for other in chain([path], others) if not other.exists())


def saved_layouts(path: Path) -> dict[Path, Layout]:
    """What the page has saved under that name. A file that is no layout is left alone."""
    layouts = {}
    for other in numbered(path):
        with suppress(UsageError):
            layouts[other] = Layout.load(other)
    return layouts


def save_layout(layout: Layout, path: Path) -> None:
    with writing(path):
        try:
            text = layout.to_toml(path.read_text("utf-8-sig") if path.exists() else "")
        except ValueError:
            raise OutputError(f"will not save over {path}: it has been edited, and is no longer TOML") from None
    replace_atomically(path, text)


def row_of(state: State) -> dict[str, str]:
    """One flat row of text: each field, then the names of the stale ones."""
    return {name: text or "" for name, text in state.fields.items()} | {"stale": " ".join(state.stale)}


def as_json(state: State) -> str:
    return json.dumps([row_of(state)], ensure_ascii=False)


def as_xml(state: State) -> str:
    root = ElementTree.Element("scoreboard")
    for name, text in row_of(state).items():
        ElementTree.SubElement(root, name).text = text
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode()


def as_csv(state: State) -> str:
    """What a spreadsheet would run as a formula gets a leading apostrophe."""
    row, table = row_of(state), io.StringIO()
    cells = [f"'{text}" if re.match(r"[=@]|[-+](?![\d.]*$)", text) else text for text in row.values()]
    csv.writer(table).writerows([row, cells])
    return table.getvalue()


class FieldFiles:
    """Keeps `<name>.txt` in `folder` for each field, and `stale.txt`. The file of a removed field goes blank."""

    def __init__(self, folder: Path, destinations: Destinations) -> None:
        self._folder, self._destinations = folder, destinations
        self._wanted: dict[str, str] = {}
        self._written: dict[str, str] = {}
        self._failure: OutputError | None = None
        self._retry: threading.Timer | None = None
        self._lock = threading.Lock()
        make_folder(folder)

    def check(self, names: Iterable[str]) -> None:
        for name in (*names, "stale"):
            self._destinations.check(self._folder / f"{name}.txt", FIELD)

    def __call__(self, state: State) -> None:
        self._wanted = dict.fromkeys(self._wanted, "") | row_of(state)
        self._write()

    def close(self) -> None:
        """Raises if a file is left with a value that is no longer true."""
        if retry := self._retry:
            retry.join()
        self._write(again=False)
        if self._failure:
            raise self._failure

    def _write(self, *, again: bool = True) -> None:
        """Windows refuses to replace a file while OBS is reading it, and the next change may be minutes away."""
        with self._lock:
            if self._retry:
                self._retry.cancel()
            failure = None
            for name, text in self._wanted.items():
                if self._written.get(name) != text:
                    try:
                        replace_atomically(self._folder / f"{name}.txt", text)
                        self._written[name] = text
                    except OutputError as error:
                        failure = error
            if failure and again:
                if not self._failure:
                    log.warning("%s; trying again", failure)
                self._retry = threading.Timer(RETRY_INTERVAL, self._write)
                self._retry.daemon = True
                self._retry.start()
            self._failure = failure


class FieldTopics:
    """Retains the whole state under `scoreboard`, and each value as plain text under `scoreboard/<name>`."""

    def __init__(self, client: "MqttClient") -> None:
        self._client = client
        self._row: dict[str, str] = {}

    def __call__(self, state: State) -> None:
        self._client.retain("scoreboard", json.dumps(state.to_dict(), ensure_ascii=False))
        removed, self._row = dict.fromkeys(self._row, ""), row_of(state)
        for name, text in (removed | self._row).items():
            self._client.retain(f"scoreboard/{name}", text)
