"""The fields that the boards of common sports have, for the set-up page."""

from typing import Any


def fields(steps: list[int], clocks: str, numbers: str) -> dict[str, dict[str, Any]]:
    """The tables of a layout, without their boxes."""
    return (
        {name: {"kind": "clock"} for name in clocks.split()}
        | {name: {"kind": "score", "steps": steps} for name in ("home", "away")}
        | {name: {"kind": "number"} for name in numbers.split()}
        | {name: {"kind": "text"} for name in ("home_name", "away_name")}
    )


SPORTS = {
    "American football": fields([1, 2, 3, 6], "clock play_clock", "period down to_go"),
    "Baseball": fields([1, 2, 3, 4], "", "period balls strikes outs"),
    "Basketball": fields([1, 2, 3], "clock shot_clock", "period home_fouls away_fouls"),
    "Handball": fields([1], "clock", "period"),
    "Ice hockey": fields([1], "clock home_penalty away_penalty", "period home_shots away_shots"),
    "Rugby": fields([1, 2, 3, 4, 5, 7], "clock", "period"),
    "Soccer": fields([1], "clock", "period"),
    "Volleyball": fields([1], "", "period home_sets away_sets"),
    "Water polo": fields([1], "clock shot_clock", "period"),
}
