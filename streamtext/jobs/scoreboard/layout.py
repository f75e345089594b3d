"""Which fields a board has and where they are: the stored format, described in docs/scoreboard.md."""

import json
import re
from collections.abc import Iterable, MutableMapping
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec

from streamtext.errors import UsageError
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.sports import SPORTS, Kind, Quantity, sport_named
from streamtext.jobs.scoreboard.viewpoint import STEEPEST, Viewpoint
from streamtext.settings import read_toml, refuse_unknown

VERSION = 1
MOST_FIELDS = 64
SMALLEST_SIDE = 4
LONGEST = 40  # in heights
NAME = re.compile(r"[^\W\d][\w-]{0,39}")  # fit for a file, an XML element and an MQTT topic

Pixels = Annotated[float, msgspec.Meta(ge=-100_000, le=100_000)]
Count = Annotated[int, msgspec.Meta(ge=1, le=100_000)]

EXPECTED = {
    "kind": f"one of {', '.join(get_args(Kind))}",
    "box": "[x0, y0, x1, y1] in pixels",
    "steps": "a list of points, as in [1, 2, 3]",
    "part": "which number it is and how many the box holds, as in [1, 2]",
    "sport": f"one of {', '.join(SPORTS)}",
    "size": "[width, height] in pixels",
    "fields": "tables such as [fields.home]",
    "tilt": f"degrees from -{STEEPEST} to {STEEPEST}",
    "mirrored": "true or false",
    "upside_down": "true or false",
    "version": "a whole number from 1",
}


class Field(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: Kind
    box: tuple[Pixels, Pixels, Pixels, Pixels]
    steps: Annotated[tuple[Count, ...], msgspec.Meta(max_length=20)] = (1, 2, 3)
    """The points by which a score usually rises."""
    part: tuple[Count, Count] | None = None
    """For a box that holds words or several numbers, as "87-1" does: which number this is, and of how many."""


class Layout(msgspec.Struct, frozen=True, omit_defaults=True):
    fields: dict[str, Field]
    size: tuple[Count, Count] | None = None
    """Of the picture on which the boxes were drawn."""
    tilt: Annotated[float, msgspec.Meta(ge=-STEEPEST, le=STEEPEST)] = 0
    mirrored: bool = False
    upside_down: bool = False
    sport: str = ""

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.tilt, self.mirrored, self.upside_down)

    def quantity_of(self, name: str) -> Quantity | None:
        """What the sport says of that field."""
        return SPORTS[self.sport].fields.get(name) if self.sport else None

    def for_sport(self, sport: str) -> "Layout":
        """With the steps of that sport's scores. An empty name takes the sport away."""
        known = sport_named(sport).fields if sport else {}
        fields = {
            name: msgspec.structs.replace(field, steps=known[name].steps)
            for name, field in self.fields.items()
            if name in known and field.kind == known[name].kind == "score"
        }
        return msgspec.structs.replace(self, fields=self.fields | fields, sport=sport)

    @classmethod
    def load(cls, path: Path) -> "Layout":
        document = read_toml(path)
        try:
            return cls.parse(document)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None

    @classmethod
    def parse(cls, document: Any) -> "Layout":
        """From the tables of a layout file. One without a version is version 1."""
        if not isinstance(document, dict):
            raise UsageError("a layout must be a table")
        if (version := converted("version", document.get("version", 1), Count)) > VERSION:
            raise UsageError(f"the layout has version {version}, and this streamtext reads up to {VERSION}; update it")
        types = {field.name: field.type for field in msgspec.structs.fields(cls) if field.name != "fields"}
        refuse_unknown(document, ("version", *types, "fields"))
        if sport := converted("sport", document.get("sport", ""), str):
            sport_named(sport)
        tables = converted("fields", document.get("fields", {}), dict[str, Any])
        if len(tables) > MOST_FIELDS:
            raise UsageError(f"there are {len(tables)} fields, and at most {MOST_FIELDS} are allowed")
        fields: dict[str, Field] = {}
        for name, table in tables.items():
            try:
                check_name(name, fields)
                fields[name] = parse_field(table)
            except UsageError as error:
                raise UsageError(f"field {name!r}: {error}") from None
        return cls(
            fields, **{key: converted(key, document[key], kind) for key, kind in types.items() if key in document}
        )

    def swapped(self) -> "Layout":
        """With the fields of the two sides in each other's places."""
        names = sorted(map(other_side, self.fields), key=[*self.fields, *map(other_side, self.fields)].index)
        return msgspec.structs.replace(self, fields={name: self.fields[other_side(name)] for name in names})

    def boxes_in(self, picture: Box) -> dict[str, Box]:
        """Each field's box, scaled to `picture` if it was drawn on another size."""
        width, height = self.size or (picture.width, picture.height)
        x, y = picture.width / width, picture.height / height
        boxes = {name: Box(f.box[0] * x, f.box[1] * y, f.box[2] * x, f.box[3] * y) for name, f in self.fields.items()}
        for name, box in boxes.items():
            if box.clipped(picture).area < 0.5 * box.area:
                where = f"the {picture.width}x{picture.height} picture"
                raise UsageError(f"field {name!r}: its box {whole(self.fields[name].box)} lies outside {where}")
        return boxes

    def to_toml(self, earlier: str = "") -> str:
        """As an edit of the `earlier` text of its file, whose comments stay."""
        import tomlkit

        fields = {name: msgspec.to_builtins(field) | {"box": whole(field.box)} for name, field in self.fields.items()}
        tables = {"version": VERSION, **msgspec.to_builtins(self)}
        del tables["fields"]
        tables["fields"] = fields  # last, as TOML has its tables
        tables, document = json.loads(json.dumps(tables)), tomlkit.parse(earlier)  # TOML's arrays equal only lists
        edit(document, tables)
        if list(document["fields"]) != list(fields):
            for name in fields:
                document["fields"][name] = document["fields"].pop(name)
        written = tomlkit.parse(text := document.as_string()).unwrap()
        if written == tables and list(written["fields"]) == list(fields):
            return text
        # tomlkit misplaces a table that is added among dotted keys. The comments of such a file go to its top.
        return "".join(f"{comment}\n" for comment in re.findall(r"#.*", earlier)) + tomlkit.dumps(tables)


def edit(table: MutableMapping[str, Any], wanted: dict[str, Any]) -> None:
    """Makes `table` equal to `wanted`, and touches only what differs."""
    for key in table.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(table.get(key), MutableMapping):
            edit(table[key], value)
        elif table.get(key) != value:
            table[key] = value


def other_side(name: str) -> str:
    """`away_name` for `home_name`, and so on. Any other name is its own."""
    return re.sub(r"^(home|away)(?=$|[_-])", lambda side: "away" if side[0] == "home" else "home", name)


def whole(box: Iterable[float]) -> list[int]:
    return [round(side) for side in box]


def check_name(name: str, others: Iterable[str]) -> None:
    if not (NAME.fullmatch(name) and name.replace("-", "_").isidentifier()):
        raise UsageError("a name is up to 40 letters, digits, _ and -, and starts with a letter")
    if name.casefold() == "stale":
        raise UsageError("the outputs use that name for the list of stale fields")
    if name.casefold() in map(str.casefold, others):
        raise UsageError("another field has the same name but for its case, so their files would clash")


def parse_field(table: Any) -> Field:
    if not isinstance(table, dict):
        raise UsageError(f"expected a table with kind and box, got {table!r}")
    types = {field.name: field.type for field in msgspec.structs.fields(Field)}
    refuse_unknown(table, types)
    for key in ("kind", "box"):
        if key not in table:
            raise UsageError(f"{key} is missing; it must be {EXPECTED[key]}")
    table = table | {"kind": str(table["kind"]).strip().lower()}
    field = Field(**{key: converted(key, value, types[key]) for key, value in table.items()})
    box = Box(*field.box)
    if min(box.width, box.height) < SMALLEST_SIDE:
        rule = f"x1 and y1 at least {SMALLEST_SIDE} past x0 and y0"
        raise UsageError(f"box must be {EXPECTED['box']}, with {rule}, not {table['box']}")
    if box.width > LONGEST * box.height:
        raise UsageError(f"box {table['box']} is over {LONGEST} times as wide as it is high")
    if "steps" in table and field.kind != "score":
        raise UsageError(f"only a score has steps, and this is a {field.kind}")
    if field.part and (field.kind not in ("score", "number") or field.part[0] > field.part[1]):
        raise UsageError(f"part is for a score or a number, and must be {EXPECTED['part']}")
    return field


def converted(key: str, value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        raise UsageError(f"{key} must be {EXPECTED[key]}, not {value!r:.60}") from None
