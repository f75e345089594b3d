"""The options that every command and the Python API share, and where their values come from."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from streamtext.errors import UsageError
from streamtext.redaction import without_addresses

DetectorName = Literal["auto", "mgd", "mser", "ccswt"]
ReaderName = Literal["auto", "builtin", "ppocr", "none"]

FORMAT_VERSION = 1
WINDOWS_PATHS = "write a path with backslashes in single quotes"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The options that all jobs share. A wrong value raises `UsageError`.

    `Settings(...)` takes only its arguments. `Settings.load(...)` also reads the environment and a TOML file.

    Attributes:
        detector: The text detector: "auto" (the neural network), or the classical "mgd", "mser" or "ccswt".
        reader: The recognizer: "builtin", "ppocr", "auto" (both), or "none" for detection and tracking only.
        models: A folder with PP-OCRv6, a fine-tuned `reader.onnx`, or both.
        stride: Frames between periodic detection passes, from 1 to 1000. By default the job chooses.
        region: `(x0, y0, x1, y1)` in pixels. Only text inside it is detected.
        language: Names or ISO 639-1 codes. Only the letters of these languages are recognized.
        charset: The only characters to recognize, besides the space.
        pattern: A regular expression that a whole line must match to be reported.
        words: Known labels, or a file with one on each line. A line must consist of them to be reported.
        offline: Never download a model.
        reconnect: Whether to wait for a live source that is lost.
        camera_size: `(width, height)` for a `camera:` source.
        camera_rate: Frames per second for a `camera:` source.
        ca_file: A PEM file of certificates to trust for sources, in place of the system's.
        verify: Whether to verify a source's TLS certificate.

    Example:
        >>> settings = Settings(reader="builtin", region=(0, 400, 1280, 720))
        >>> pipeline = Pipeline(settings)
    """

    detector: DetectorName = "auto"
    reader: ReaderName = "auto"
    models: Path | None = None
    stride: Annotated[int, msgspec.Meta(ge=1, le=1000)] | None = None
    region: tuple[int, int, int, int] | None = None
    language: tuple[str, ...] | None = None
    charset: Annotated[str, msgspec.Meta(min_length=1)] | None = None
    pattern: str | None = None
    words: tuple[str, ...] | None = None
    offline: bool = False
    reconnect: bool = True
    camera_size: tuple[Annotated[int, msgspec.Meta(ge=1)], Annotated[int, msgspec.Meta(ge=1)]] | None = None
    camera_rate: Annotated[float, msgspec.Meta(gt=0, le=1000)] | None = None
    ca_file: Path | None = None
    verify: bool = True

    def __post_init__(self) -> None:
        for field in msgspec.structs.fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                msgspec.structs.force_setattr(self, field.name, checked(field.name, value, ""))

    @classmethod
    def load(cls, config: str | os.PathLike[str] | None = None, **given: Any) -> "Settings":
        """Takes each setting from `given`, else `STREAMTEXT_<NAME>`, else the `config` file, else its default.

        Args:
            config: A TOML file. By default, the one that `STREAMTEXT_CONFIG` names, if any.
            given: Settings by name. None counts as not given.

        Returns:
            The validated settings.

        Raises:
            UsageError: If a name is unknown, a value is wrong, or the file cannot be read.

        Example:
            >>> Settings.load(language="zh,en").language
            ('zh', 'en')
        """
        values = {}
        if path := config_file(config):
            table = read_toml(path)
            check_version(table.pop("version", 1), path)
            values = settings_in(table, f"in {path}", path.parent, beside="cameras")
        for name in cls.__struct_fields__:
            if text := os.environ.get(variable := f"STREAMTEXT_{name.upper()}"):
                values[name] = checked(name, text, f"in {variable}")
        values |= {name: checked(name, value, "") for name, value in given.items() if value is not None}
        return cls(**values)


def config_file(given: str | os.PathLike[str] | None) -> Path | None:
    name = given or os.environ.get("STREAMTEXT_CONFIG")
    return Path(name) if name else None


def check_version(version: object, path: Path) -> None:
    if type(version) is not int or version < 1:
        raise UsageError(f"wrong value for 'version' in {path}: expected a whole number from 1")
    if version > FORMAT_VERSION:
        raise UsageError(f"{path} has version {version}, and this streamtext reads up to {FORMAT_VERSION}; update it")


def settings_in(table: dict[str, Any], origin: str, folder: Path, *, beside: str) -> dict[str, Any]:
    """The settings in a table of a file in `folder`. The key `beside` may stand there too, and is left out."""
    refuse_unknown(table, (*Settings.__struct_fields__, beside), origin)
    values = {name: checked(name, value, origin, folder) for name, value in table.items() if name != beside}
    return {name: folder / value if isinstance(value, Path) else value for name, value in values.items()}


def refuse_unknown(keys: Iterable[str], known: Collection[str], origin: str = "") -> None:
    for key in keys:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"known: {', '.join(known)}"
            raise UsageError(f"unknown key {without_addresses(repr(key))} {origin}".strip() + f"; {hint}")


def checked(name: str, value: Any, origin: str, folder: Path = Path()) -> Any:
    """`value` as the setting's type. Lists may be written as text with commas, and words as a file in `folder`."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    refuse_unknown([name], kinds, origin)
    where = f"{name!r} {origin}".strip()
    if name == "words" and isinstance(value, str | os.PathLike) and names_a_file(value, folder):
        value = read_words(folder / Path(value).expanduser())
    elif isinstance(value, str) and name in ("region", "words", "language"):
        value = [part.strip() for part in value.split(",") if part.strip()]
    elif isinstance(value, str) and name == "camera_size":
        if not re.fullmatch(r"\d+[xX×]\d+", value):
            raise UsageError(f"wrong value for {where}: expected WIDTHxHEIGHT, as in 1280x720")
        value = re.split(r"\D", value)
    elif isinstance(value, str) and name in ("detector", "reader"):
        value = value.lower()
    try:
        result = msgspec.convert(value, kinds[name], strict=False, dec_hook=lambda _, path: Path(path).expanduser())
    except msgspec.ValidationError as error:
        hint = f"; known: {', '.join(get_args(kinds[name]))}" if get_origin(kinds[name]) is Literal else ""
        raise UsageError(f"wrong value for {where}: {without_addresses(error)}{hint}") from None
    if name == "region" and not (0 <= result[0] < result[2] and 0 <= result[1] < result[3]):
        raise UsageError(f"wrong value for {where}: expected x0,y0,x1,y1 with x0 < x1 and y0 < y1, got {result}")
    if name == "language":  # "pt-BR" has the letters of "pt"
        return tuple(re.split("[-_]", code.lower())[0] for code in result)
    return result


def names_a_file(value: str | os.PathLike[str], folder: Path) -> bool:
    """Labels may hold dots and slashes too, but a mistyped file must not pass for one."""
    if not isinstance(value, str) or value.lower().endswith(".txt"):
        return True
    return os.path.isfile(folder / os.path.expanduser(value))  # noqa: PTH111, PTH113  Path's raise on a long label


def read_words(path: Path) -> list[str]:
    if words := [word for line in read_text(path).splitlines() if (word := line.strip())]:
        return words
    raise UsageError(f"{path} holds no words; write one on each line")


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{path} is in another encoding than UTF-8; save it as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        hint = f"; {WINDOWS_PATHS}" if re.match("Unescaped|Invalid hex", str(error)) else ""
        raise UsageError(f"{path} is not TOML: {without_addresses(error)}{hint}") from None


def data_folder() -> Path:
    """Where the index and the start page's results are kept unless the user names a place."""
    from platformdirs import user_data_path

    return user_data_path("streamtext", appauthor=False)
