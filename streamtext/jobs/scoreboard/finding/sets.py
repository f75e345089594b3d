"""Says what the columns of a table are, by the rules of a sport: points, games, sets won or finished sets.

Every order of columns that the sport's graphics use is tried. A field is published only if nearly all the weight of
the readings that the rules allow agrees on it. With no sport named, all sports have a say.
"""

from collections import Counter
from collections.abc import Iterator

from streamtext.jobs.scoreboard.finding.relations import is_clear, is_in_column
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice
from streamtext.jobs.scoreboard.finding.table import Column, Table
from streamtext.jobs.scoreboard.finding.tokens import Token
from streamtext.jobs.scoreboard.sports import SIDES, SPORTS, TENNIS_POINTS, SetRules, Sport

MIN_AGREEMENT, MIN_AGREEMENT_OF_SPORTS = 0.6, 0.8
CERTAINTY_FROM_RULES = 0.5, 0.75  # for one column, and for several
JUST_FINISHED = 0.05  # how often the last column shows a set that is over, against one in play
DEUCE_GOES_ON = 0.7  # for each point past the goal
STRAY_COLUMN = 0.001  # how often a column at one end is something else, such as seeds or speeds


def set_fields(table: Table, sport: Sport | None) -> FieldChoice:
    sports = [sport] if sport else [each for each in SPORTS.values() if each.sets]
    votes, total = Counter[tuple[str, Column]](), 0.0
    for each in sports:
        for roles, weight in readings(table, each):
            votes.update(dict.fromkeys(roles.items(), weight))
            total += weight
    needed = total * (MIN_AGREEMENT if sport else MIN_AGREEMENT_OF_SPORTS)
    tokens: dict[str, Token] = {}
    votes = pooled(votes)
    for (role, column), weight in votes.items():
        if weight > needed:
            suffix = "" if role == "points" else f"_{role}"
            tokens |= {side + suffix: cell for side, cell in zip(SIDES, (column.first, column.second), strict=True)}
    is_complete = bool(total) and all(weight > needed or weight < total - needed for weight in votes.values())
    if not (tokens or sport is None):
        return FieldChoice()
    cells = [token.box for token in tokens.values()]
    others = {
        role: token
        for role, token in table.others.items()
        if role.endswith("_name") or (role == "period" and len(token.word.text) > 1)
        if is_clear(token.box, cells)
    }
    # Two names, with cells that the rules explain, are evidence of their own.
    is_explained = len(tokens) > 2 * (not table.is_stacked) and {"home_name", "away_name"} <= others.keys()
    certainty = max(table.certainty, CERTAINTY_FROM_RULES[len(tokens) > 2] if is_explained else 0)
    return FieldChoice(tokens | others, certainty, needs_sport=sport is None and not is_complete)


def pooled(votes: Counter[tuple[str, Column]]) -> Counter[tuple[str, Column]]:
    """Rival boxes around the same cells are one column, and the likeliest of them takes their votes."""
    pools = Counter[tuple[str, Column]]()
    for (role, column), weight in votes.most_common():
        rivals = (other for its_role, other in pools if its_role == role and other.texts == column.texts)
        pools[role, next((other for other in rivals if is_in_column(other.box, column.box)), column)] += weight
    return pools


def readings(table: Table, sport: Sport) -> Iterator[tuple[dict[str, Column], float]]:
    """Each way of giving the columns their roles that the rules allow, with its weight."""
    assert sport.sets is not None
    for columns, weight in table.ways:
        for kept, share in ((columns, 1), (columns[1:], STRAY_COLUMN), (columns[:-1], STRAY_COLUMN)):
            for order, usual in sport.sets.orders.items():
                roles = assigned(order.split(), kept)
                is_drawn_so = roles and (table.is_stacked or "games" not in roles)  # tennis always has a row a side
                if is_drawn_so and (likelihood := likelihood_of(roles, sport.sets)):
                    yield roles, weight * share * usual * likelihood


def assigned(order: list[str], columns: list[Column]) -> dict[str, Column]:
    """Empty if there are too few columns for that order, or too many."""
    if "finished" in order:
        at, finished = order.index("finished"), len(columns) - len(order) + 1
        order = [*order[:at], *(f"set{number}" for number in range(1, finished + 1)), *order[at + 1 :]]
    return dict(zip(order, columns, strict=True)) if len(order) == len(columns) else {}


def likelihood_of(roles: dict[str, Column], rules: SetRules) -> float:
    """Of the values in the columns, if they have these roles: one over the number of values that each could show."""
    texts = {role: column.texts for role, column in roles.items()}
    likelihood = 1.0
    if "games" in roles and "points" in roles:
        points = texts.pop("points")
        if set(points) <= {*TENNIS_POINTS, "00"} or "AD" in points:
            likelihood /= len(TENNIS_POINTS) ** 2
        elif texts["games"] == ("6", "6") and all(map(str.isdecimal, points)):
            likelihood /= 8**2  # a tie-break
        else:
            return 0
        texts["games"] = ("0", "0") if texts["games"] == ("6", "6") else texts["games"]
    if not all(text.isdecimal() for both in texts.values() for text in both):
        return 0
    values = {role: (int(first), int(second)) for role, (first, second) in texts.items()}
    finished = [both for role, both in values.items() if role[3:].isdecimal()]
    won = tuple(sum(both[side] > both[1 - side] for both in finished) for side in (0, 1))
    if not all(rules.is_finished(*both) for both in finished) or max(won) > rules.to_win:
        return 0
    goal = rules.goals[0]
    likelihood /= (2 * goal) ** len(finished)
    if sets := values.get("sets"):
        if max(sets) > rules.to_win or (finished and sets != won):
            return 0
        likelihood *= (JUST_FINISHED if rules.to_win in sets else 1) / rules.to_win**2
    now = values.get("games") or values["points"]
    if not rules.is_in_play(*now):
        likelihood *= JUST_FINISHED * rules.is_finished(*now)
    likelihood *= DEUCE_GOES_ON ** max(max(now) - max(rules.goals), 0)
    return likelihood / (goal * (3 + goal / 3))  # the two sides' scores stay close
