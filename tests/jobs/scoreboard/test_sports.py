"""Each family of sports, on graphics that share no code with those that the finder was fitted on."""

import tomllib

import cv2
import numpy as np
import pytest

from streamtext.errors import UsageError
from streamtext.geometry import Box
from streamtext.jobs.scoreboard.finding.sets import set_fields
from streamtext.jobs.scoreboard.finding.table import Column, Table
from streamtext.jobs.scoreboard.finding.tokens import Spelling, Token
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Field, Layout
from streamtext.jobs.scoreboard.rules import rules_for
from streamtext.jobs.scoreboard.sports import SPORTS
from streamtext.settings import Settings
from tests.boards import LAYOUT, TIP_OFF, Design, draw
from tests.clips import blank, with_text
from tests.jobs.scoreboard.test_debouncer import delay
from tests.jobs.scoreboard.test_finding import pitch, with_bug
from tests.jobs.scoreboard.test_whole_values import RATE, on_air, play

PANEL = 60, 30, 20


def job_for(sport="", layout=None, **options):
    return Scoreboard(layout, Settings(reader="builtin"), sport=sport, **options)


def found(picture, sport="", frames=4):
    """What is fresh on air at the end."""
    state = play([picture] * frames, job=job_for(sport))[-1]
    return {name: text for name, text in state.fields.items() if text and name not in state.stale}


def graphic(area, *texts):
    """Each of the `texts` is `(text, x, y, size)`."""
    picture = cv2.rectangle(pitch(0), area[:2], area[2:], PANEL, -1)
    for text, x, y, size in texts:
        picture = with_text(picture, text, (x, y), size)
    return picture


def table(upper, lower, names=("DE VRIES", "OKAFOR")):
    cells = [
        (text, 250 + 46 * at, y, 22) for row, y in ((upper, 266), (lower, 302)) for at, text in enumerate(row.split())
    ]
    labels = [(name, 40, y, 22) for name, y in zip(names, (266, 302), strict=True)]
    return graphic((30, 260, 250 + 46 * len(upper.split()), 336), *labels, *cells)


def both(**columns):
    pairs = {"_name": ("DE VRIES", "OKAFOR")} | {f"_{key}".removesuffix("_points"): two for key, two in columns.items()}
    return {
        side + key: str(value) for key, two in pairs.items() for side, value in zip(("home", "away"), two, strict=True)
    }


@pytest.mark.parametrize(
    ("sport", "upper", "lower", "fields"),
    [
        ("tennis", "6 2 30", "4 3 15", both(set1=(6, 4), games=(2, 3), points=(30, 15))),
        ("tennis", "5 AD", "4 40", both(games=(5, 4), points=("AD", 40))),
        ("tennis", "6 3", "6 5", both(games=(6, 6), points=(3, 5))),
        ("tennis", "7 2", "5 4", both(set1=(7, 5), games=(2, 4))),
        ("badminton", "21 4", "17 6", both(set1=(21, 17), points=(4, 6))),
        ("table-tennis", "2 9", "3 10", both(sets=(2, 3), points=(9, 10))),
        ("volleyball", "23 2", "20 0", both(sets=(2, 0), points=(23, 20))),
        ("", "3 40", "2 15", both(games=(3, 2), points=(40, 15))),
        ("", "2 18", "0 16", both(sets=(2, 0), points=(18, 16))),
    ],
)
def test_the_columns_of_a_table_are_told_apart_by_the_rules(sport, upper, lower, fields):
    assert found(table(upper, lower), sport) == fields


def test_numbers_that_could_be_games_or_points_need_the_sport():
    job = job_for()
    assert play([table("3", "5")] * 4, job=job)[-1].fields.keys() <= both().keys()
    assert "--sport is needed" in job.finder.doubt
    job.choose_sport("tennis")
    assert play([table("3", "5")] * 4, job=job)[-1].fields == both(games=(3, 5))
    assert job.finder


def test_the_names_of_pairs_are_whole_and_without_their_countries():
    fields = found(table("12", "14", ("JPN ITO / SATO", "CHN LIU / ZHOU")), "badminton")
    assert [fields[name].replace(" ", "") for name in ("home_name", "away_name")] == ["ITO/SATO", "LIU/ZHOU"]


def test_a_name_of_two_words_is_whole_in_a_score_bug():
    texts = ("NORTH STATE", 40, 20), ("21", 215, 24), ("WEST LAKE", 280, 20), ("17", 430, 24), ("8:42", 500, 20)
    picture = graphic((30, 290, 580, 334), *((text, x, 310 - size // 2, size) for text, x, size in texts))
    fields = found(picture, "basketball")
    assert (fields["home_name"], fields["away_name"]) == ("NORTH STATE", "WEST LAKE")


def test_rival_boxes_around_one_column_do_not_split_its_vote():
    def column(x, *texts):
        spellings = [Spelling(text, 1) for text in texts]
        cells = (
            Token(Box(x, y, x + 20, y + 20), (), word=s, number=s) for y, s in zip((0, 30), spellings, strict=True)
        )
        return Column(*cells)

    ways = [([column(0, "4", "2"), column(x, "AD", "40")], 1) for x in (40, 41, 42)]
    tokens = set_fields(Table(ways, {}, is_stacked=True, certainty=1), SPORTS["tennis"]).tokens
    assert (tokens["home"].word.text, tokens["away"].word.text) == ("AD", "40")


def test_a_table_that_gains_a_column_is_understood_anew():
    states = play([table("5 40", "3 15")] * 5 + [table("6 0 0", "3 0 0")] * 3 * RATE, job=job_for("tennis"))
    assert (states[-1].fields, states[-1].stale) == (both(set1=(6, 3), games=(0, 0), points=(0, 0)), [])


@pytest.mark.parametrize(("sport", "total"), [("cricket", "187-4"), ("cricket", "4/187"), ("", "187/4")])
def test_runs_and_wickets_come_in_either_order_and_a_bowler_is_not_the_score(sport, total):
    main = ("IND", 40, 288, 26), (total, 120, 288, 26), ("OVERS 23.4", 230, 293, 19)
    picture = graphic((30, 280, 620, 330), *main, ("HILL 2-31", 420, 296, 16), ("6.4", 540, 296, 16))
    assert found(picture, sport) == {"batting": "IND", "runs": "187", "wickets": "4", "overs": "23.4"}


def test_a_larger_figure_on_a_hoarding_is_not_the_total():
    main = ("IND", 40, 292, 22), ("187-4", 110, 292, 22), ("23.4", 200, 296, 17)
    picture = graphic((30, 170, 400, 330), *main, ("OPEN 24/7", 60, 180, 56))
    assert found(picture, "cricket") == {"batting": "IND", "runs": "187", "wickets": "4", "overs": "23.4"}


def test_a_baseball_graphic_in_one_row_is_no_ticker():
    texts = ("CITY", 30, 24), ("0", 130, 24), ("OAKLAND", 190, 24), ("6", 330, 24), ("TOP 7", 390, 18), ("3-2", 470, 18)
    picture = graphic(
        (20, 280, 620, 324), *((text, x, 310 - size, size) for text, x, size in (*texts, ("1 OUT", 530, 18)))
    )
    state = {"period": "7", "balls": "3", "strikes": "2", "outs": "1"}
    assert found(picture, "baseball") == {
        "home": "0",
        "away": "6",
        "home_name": "CITY",
        "away_name": "OAKLAND",
        **state,
    }


def test_two_batters_are_not_two_sides():
    batters = [
        (text, x, y, 20)
        for y, row in ((262, "HILL 3"), (296, "SATO 1"))
        for text, x in zip(row.split(), (44, 170), strict=True)
    ]
    picture = graphic(
        (30, 255, 620, 330), *batters, ("IND", 280, 275, 26), ("4-0", 360, 275, 26), ("1.2", 450, 280, 19)
    )
    assert not found(picture, frames=RATE + 4).keys() & {"home", "away", "clock"}


def with_lamps(picture, x, y, lit, count=3):
    for at in range(count):
        cv2.circle(picture, (x + 22 * at, y), 8, (60, 210, 255), -1 if at < lit else 1, cv2.LINE_AA)
    return picture


@pytest.mark.parametrize("sport", ["baseball", ""])
def test_a_baseball_graphic_gives_its_inning_count_and_outs(sport):
    rows = [
        (text, x, y, 24)
        for y, row in ((236, "RIV 4"), (272, "OAK 2"))
        for text, x in zip(row.split(), (44, 130), strict=True)
    ]
    picture = with_lamps(
        graphic((30, 230, 380, 312), *rows, ("BOT 7", 200, 240, 20), ("3-1", 310, 240, 20)), 210, 290, 2
    )
    state = {"period": "7", "balls": "3", "strikes": "1", "outs": "2"}
    assert found(picture, sport) == {"home": "4", "away": "2", "home_name": "RIV", "away_name": "OAK", **state}


@pytest.mark.parametrize("tip", [64, 88])
def test_an_arrow_beside_an_inning_is_no_digit(tip):
    picture = cv2.fillConvexPoly(
        with_text(blank(), "7", (70, 58), 30), np.array([(40, 152 - tip), (64, 152 - tip), (52, tip)]), (255,) * 3
    )
    assert play([picture] * 4, Layout({"period": Field("number", (32, 56, 100, 98))}))[-1].fields == {"period": "7"}


def test_lamps_are_counted_and_held_while_hidden():
    layout = Layout(LAYOUT.fields | {"outs": Field("lamps", (100, 258, 180, 286))})
    pictures = [with_lamps(draw(TIP_OFF), 118, 272, lit) for lit in (0, 1, 3) for _ in range(6)]
    hidden = cv2.rectangle(pictures[-1].copy(), (90, 250), (190, 298), (70, 75, 130), -1)
    states = play([*pictures, *[hidden] * 3 * RATE], layout)
    assert [states[at].fields["outs"] for at in (5, 11, 17, -1)] == ["0", "1", "3", "3"]
    assert states[-1].stale == ["outs"]


@pytest.mark.parametrize(
    ("sport", "name", "old", "new"),
    [
        ("volleyball", "home", "25", "0"),
        ("tennis", "away", "AD", "0"),
        ("tennis", "home", "15", "30"),
        ("tennis", "home", "AD", "40"),
        ("tennis", "home_games", "6", "0"),
        ("baseball", "balls", "3", "0"),
    ],
)
def test_what_the_sport_expects_goes_on_air_at_once(sport, name, old, new):
    quantity = SPORTS[sport].fields[name]
    assert delay(rules_for(Field(quantity.kind, (0, 0, 9, 9)), quantity), old, new) <= 2


def test_a_figure_that_only_looks_like_tenths_is_no_clock():
    assert found(with_bug(pitch(0), 30, 20, "2", "1", "31.5")).keys() == {"home", "away", "home_name", "away_name"}


def test_one_word_beside_two_displays_makes_no_scoreboard():
    picture = draw({"home": "88", "away": "88"})
    picture[136:205, 260:380] = picture[136:168, 100:555] = Design().ground
    assert not found(with_text(picture, "VOLTS", (130, 138), 24), frames=RATE + 4)


def test_a_graphic_in_view_is_not_left_for_another():
    ours = with_bug(pitch(0), 30, 20, "2", "1", "44:59")
    both_bugs = with_bug(with_bug(pitch(0), 30, 20, "2", "1", ""), 170, 300, "5", "0", "45:00")
    assert on_air(play([ours] * 3 + [both_bugs] * 3 * RATE, job=job_for()), "home") == {"2"}


@pytest.mark.parametrize("layout", [None, LAYOUT], ids=["found", "stored"])
def test_the_sides_can_be_swapped(layout):
    fields = play([draw(TIP_OFF)] * 4, job=job_for(layout=layout, swap_sides=True))[-1].fields
    assert (fields["home"], fields["away"]) == ("8", "103")


@pytest.mark.parametrize("period", [3, 4, 7])
def test_a_board_whose_digits_flicker_in_turn_is_read(period):
    def flickering(values, index):
        picture = draw(values)
        for at, x in enumerate([222, 271, 320, 369, 99, 146, 193, 405, 452, 499]):
            if (index + at) % period < period / 3:
                picture[(slice(58, 126) if at < 4 else slice(172, 240)), x : x + 40] = Design().ground
        return picture

    shown = TIP_OFF | {"clock": "12:47", "away": "36"}
    pictures = [flickering(shown | {"home": "103" if index < 45 else "105"}, index) for index in range(70)]
    states = play(pictures, rate=25)
    assert (states[-1].fields, states[-1].stale) == (shown | {"home": "105"}, [])
    assert [on_air(states, name) for name in ("clock", "home", "away")] == [{"12:47"}, {"103", "105"}, {"36"}]


def test_a_layout_keeps_its_sport_and_parts():
    layout = Layout({"runs": Field("score", (0, 0, 80, 30), part=(1, 2))}).for_sport("cricket")
    assert Layout.parse(tomllib.loads(layout.to_toml())) == layout
    assert layout.fields["runs"].steps == (1, 2, 3, 4, 5, 6)
    with pytest.raises(UsageError, match="sport must be one of american-football, "):
        Layout.parse({"sport": "chess"})
    with pytest.raises(UsageError, match="part is for a score or a number"):
        Layout.parse({"fields": {"runs": {"kind": "score", "box": [0, 0, 80, 30], "part": [3, 2]}}})
