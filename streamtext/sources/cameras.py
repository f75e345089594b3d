"""The cameras of a settings file: each a source with a name, and with settings of its own."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from streamtext.errors import UsageError
from streamtext.redaction import without_secrets
from streamtext.settings import WINDOWS_PATHS, Settings, config_file, read_toml, settings_in
from streamtext.sources import Source, open_source

NAME = re.compile(r"\w[\w .-]{0,63}")  # it becomes part of a file's name
NOT_A_PATH = re.compile(r"screen|browser|camera:.*|.*://.*", re.DOTALL)


@dataclass(frozen=True)
class Camera:
    """A source given on the command line has no `name`, and goes by its address.

    Where two addresses differ only in what is hidden, each has its place among the sources as a `suffix`.
    """

    spec: str = field(repr=False)
    settings: Settings
    name: str | None = None
    suffix: str = ""

    def source(self, *, start: float | None = None, end: float | None = None, served: bool = False) -> Source:
        source = open_source(self.spec, start=start, end=end, served=served, settings=self.settings)
        source.name = self.name or source.name + self.suffix
        return source

    def portable(self) -> "Camera":
        """The same camera, under the same name, for a process that has another working folder."""
        values = msgspec.structs.asdict(self.settings)
        paths = {name: value.absolute() for name, value in values.items() if isinstance(value, Path)}
        settings = msgspec.structs.replace(self.settings, **paths)
        return Camera(seen_from(Path.cwd(), self.spec), settings, self.source().name)


def seen_from(folder: Path, spec: str) -> str:
    """An address whose scheme was forgotten stays as it is, since as part of a path it would pass for safe."""
    path = str(folder / os.path.expanduser(spec))  # noqa: PTH111 (~a.mp4)
    is_address = without_secrets(spec) != spec and not os.path.lexists(path)
    return spec if is_address or NOT_A_PATH.fullmatch(spec) else path


def choose_cameras(specs: Sequence[str], config: str | None, shared: Settings) -> list[Camera]:
    """One for each of `specs`, which may name cameras of the `config` file; without any, all of that file's."""
    path = config_file(config)
    listed = cameras_in(path, shared) if path else {}
    if not (specs or listed):
        raise UsageError("name a SOURCE, or give --config a file with a [cameras.NAME] table for each camera")
    cameras = [listed.get(spec) or Camera(spec, shared) for spec in specs or listed]
    shown = Counter(map(without_secrets, set(specs)))
    return [
        replace(camera, suffix=f" #{place}") if shown[without_secrets(camera.spec)] > 1 else camera
        for place, camera in enumerate(cameras, 1)
    ]


def cameras_in(path: Path, shared: Settings) -> dict[str, Camera]:
    """No complaint quotes a source, or a name that might be one."""
    tables = read_toml(path).get("cameras", {})
    if not (isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values())):
        raise UsageError(f'{path}: expected a table for each camera, as in [cameras.dock] with source = "..." below it')
    cameras: dict[str, Camera] = {}
    for number, (name, table) in enumerate(tables.items(), 1):
        if not NAME.fullmatch(name):
            raise UsageError(f"{path}: the name of camera {number} must be up to 64 letters, digits, spaces, _ . and -")
        if name.casefold() in map(str.casefold, cameras):
            raise UsageError(f"{path}: the name {name!r} differs from another camera's only in case")
        own = settings_in(table, f"for camera {name!r} in {path}", path.parent, beside="source")
        if not (isinstance(spec := table.get("source"), str) and (spec := spec.strip())):
            raise UsageError(f'{path}: camera {name!r} needs a source, as in source = "rtsp://..."')
        if re.search(r"[\x00-\x1f]", spec):  # "C:\temp" holds a tab
            raise UsageError(f"{path}: the source of camera {name!r} holds a control character; {WINDOWS_PATHS}")
        cameras[name] = Camera(seen_from(path.absolute().parent, spec), msgspec.structs.replace(shared, **own), name)
    return cameras
