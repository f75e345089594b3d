import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext.errors import UsageError
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.sports import SPORTS

HOME = '[fields.home]\nkind = "score"\nbox = [10, 20, 90, 60]\n'


def load(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "board.toml").write_bytes(text.encode(encoding))
    return Layout.load(path)


@pytest.mark.parametrize(
    "text",
    [
        HOME,
        "version = 1\n" + HOME,
        "\ufeff" + HOME.replace("\n", "\r\n"),
        HOME.replace('"score"', '"Score "').replace("10", "10.0"),
        'fields.home = { kind = "score", box = [10, 20, 90, 60] }',
    ],
)
def test_a_layout_opens_however_it_was_typed(tmp_path, text):
    assert load(tmp_path, text) == Layout({"home": Field("score", (10, 20, 90, 60))})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            HOME.replace("score", "points"),
            "field 'home': kind must be one of clock, score, number, text, lamps, not 'points'",
        ),
        (HOME.replace("box", "bxo"), "field 'home': unknown key 'bxo'; did you mean 'box'"),
        (HOME.replace(", 60", ""), r"field 'home': box must be \[x0, y0, x1, y1\]"),
        (HOME.replace("90", "5"), "field 'home': box must be .* past x0"),
        (HOME.replace("90", "nan"), "field 'home': box must be"),
        (HOME.replace("90", "9000"), "field 'home': .* times as wide"),
        ('[fields.home]\nkind = "score"', "field 'home': box is missing"),
        (HOME.replace("score", "clock") + "steps = [1]", "field 'home': only a score has steps"),
        (HOME.replace("home", '"../home"'), "field '../home': a name is"),
        (HOME.replace("home", "stale"), "field 'stale': the outputs use that name"),
        (HOME + HOME.replace("home", "Home"), "field 'Home': another field has the same name"),
        (HOME.replace("fields", "field"), "unknown key 'field'; did you mean 'fields'"),
        ("version = 2\nnovelty = 1", "has version 2, and this streamtext reads up to 1"),
        (HOME.replace('"score"', "score"), "is not TOML.*line 2"),
    ],
)
def test_a_mistake_names_the_file_the_field_and_the_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"board.toml.*{cause}"):
        load(tmp_path, text)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["home", "Gäste", "shot-clock", "得点"]), st.integers(-50, 2000), st.integers(4, 150))
def test_what_is_saved_opens_the_same(name, corner, side):
    box = corner, corner, corner + side, corner + side
    layout = Layout({name: Field("score", box, (1, 6)), "clock": Field("clock", box)}, (1280, 720))
    document = tomllib.loads(layout.to_toml())
    assert document["version"] == 1
    assert Layout.parse(document) == layout


@pytest.mark.parametrize(
    "home",
    [
        '[fields.home]  # left\nkind = "score"\nbox = [1, 1, 9, 9]  # tight',
        '[fields]  # left\nhome = {kind = "score", box = [1, 1, 9, 9]}  # tight',
        'fields.home.kind = "score"  # left\nfields.home.box = [1, 1, 9, 9]  # tight',
    ],
)
def test_saving_keeps_the_comments(home):
    layout = Layout({"home": Field("score", (2, 2, 20, 20)), "clock": Field("clock", (0, 0, 9, 9))}, (640, 360))
    saved = layout.to_toml(f'# North gym\n{home}\n[fields.gone]\nkind = "text"\nbox = [1, 1, 9, 9]\n')
    assert Layout.parse(tomllib.loads(saved)) == layout
    assert all(comment in saved for comment in ("# North gym", "# left", "# tight"))


def test_boxes_follow_the_size_of_the_picture_and_must_lie_in_it():
    fields = {"home": Field("score", (400, 20, 480, 60))}
    assert Layout(fields, (640, 360)).boxes_in(Box(0, 0, 320, 180)) == {"home": (200, 10, 240, 30)}
    with pytest.raises(UsageError, match=r"field 'home': .* outside the 320x180 picture"):
        Layout(fields).boxes_in(Box(0, 0, 320, 180))


@pytest.mark.parametrize("sport", SPORTS)
def test_each_sport_makes_a_layout(sport):
    fields = {name: {"kind": quantity.kind, "box": [0, 0, 9, 9]} for name, quantity in SPORTS[sport].fields.items()}
    layout = Layout.parse({"sport": sport, "fields": fields})
    assert layout.quantity_of("runs" if sport == "cricket" else "home").kind == "score"
