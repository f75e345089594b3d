"""The options that every command and the Python API share, and where their values come from."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from streamtext.errors import UsageError

DetectorName = Literal["auto", "mgd", "mser", "ccswt"]
ReaderName = Literal["auto", "builtin", "ppocr", "none"]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Described in docs/reference.md."""

    detector: DetectorName = "auto"
    reader: ReaderName = "auto"
    models: Path | None = None
    stride: Annotated[int, msgspec.Meta(ge=1, le=1000)] | None = None
    region: tuple[int, int, int, int] | None = None
    charset: Annotated[str, msgspec.Meta(min_length=1)] | None = None
    pattern: str | None = None
    words: tuple[str, ...] | None = None
    offline: bool = False

    @classmethod
    def load(cls, config: str | os.PathLike[str] | None = None, **given: Any) -> "Settings":
        """From `given` values, else `STREAMTEXT_<NAME>` variables, else the `config` file, else the defaults."""
        config = config or os.environ.get("STREAMTEXT_CONFIG")
        values = {}
        if config:
            values = {name: checked(name, value, f"in {config}") for name, value in read_toml(Path(config)).items()}
            if "models" in values:
                values["models"] = Path(config).parent / values["models"]
        for name in cls.__struct_fields__:
            if text := os.environ.get(variable := f"STREAMTEXT_{name.upper()}"):
                values[name] = checked(name, text, f"in {variable}")
        values |= {name: checked(name, value, "") for name, value in given.items() if value is not None}
        return cls(**values)


def checked(name: str, value: Any, origin: str) -> Any:
    """`value` as the setting's type. Lists may be written as text with commas."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    where = f"{name!r} {origin}".strip()
    if name not in kinds:
        close = difflib.get_close_matches(name.lower(), kinds, n=1)
        raise UsageError(
            f"unknown setting {where}; " + (f"did you mean {close[0]!r}?" if close else f"known: {', '.join(kinds)}")
        )
    if isinstance(value, str) and name in ("region", "words"):
        value = [part.strip() for part in value.split(",") if part.strip()]
    elif isinstance(value, str) and name in ("detector", "reader"):
        value = value.lower()
    try:
        result = msgspec.convert(value, kinds[name], strict=False, dec_hook=lambda _, path: Path(path).expanduser())
    except msgspec.ValidationError as error:
        raise UsageError(f"wrong value for {where}: {error}") from None
    if name == "region" and not (0 <= result[0] < result[2] and 0 <= result[1] < result[3]):
        raise UsageError(f"wrong value for {where}: expected x0,y0,x1,y1 with x0 < x1 and y0 < y1, got {result}")
    return result


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path} is not TOML saved as UTF-8: {error}") from None
