"""From a picture to a layout, or to the reason why there is none."""

from typing import NamedTuple

from msgspec.structs import replace

from streamtext.frame import Frame
from streamtext.geometry import Box, Image, resized
from streamtext.jobs.scoreboard.finding.boxes import field_for
from streamtext.jobs.scoreboard.finding.choice import outline_of
from streamtext.jobs.scoreboard.finding.families import MIN_CERTAINTY, fields_of, fields_of_any_sport
from streamtext.jobs.scoreboard.finding.names import with_names
from streamtext.jobs.scoreboard.finding.sighting import FieldChoice, Sighting
from streamtext.jobs.scoreboard.finding.tokens import Token, strip_of
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.labels import meaning_of
from streamtext.jobs.scoreboard.layout import SMALLEST_SIDE, Layout, other_side
from streamtext.jobs.scoreboard.sports import ANY_TIMED, SIDES, SPORTS, Family
from streamtext.recognition.recognizer import Recognizer

FAINT_CERTAINTY = 0.05  # that two numbers are the scores
MIN_LEAD = 1.5  # times as likely as the next pair
UNSURE = "the likeliest numbers may not be scores"
NEEDS_SPORT = "these numbers mean different things in different sports, so --sport is needed"
TYPICAL_SPORTS = {
    "timed": ANY_TIMED,
    "sets": SPORTS["tennis"],
    "baseball": SPORTS["baseball"],
    "cricket": SPORTS["cricket"],
}
"""For each family, the sport whose fields are assumed when none is named."""
MAX_PIXELS, MAX_PIXELS_CLOSER = 1280 * 800, 1920 * 1080  # that are searched
MAX_ZOOM = 2


class Proposal(NamedTuple):
    layout: Layout
    doubt: str | None = None
    """Why it has no fields."""
    certainty: float = 0
    """That its scores are the scores."""
    names: tuple[str, ...] = ()
    """Of the sides, where the board gives them."""
    is_labelled: bool = True
    """Whether names or labels tell its sides apart."""
    family: Family = "timed"
    needs_sport: bool = False
    """Whether it leaves out numbers that only the sport's name would explain."""


def propose(
    frame: Frame,
    region: Box,
    recognizer: Recognizer,
    earlier: Frame | None = None,
    sport: str = "",
    closer: bool = False,
) -> Proposal:
    """An `earlier` frame, by about a second, shows what stays put and what ticks. `recognizer` reads the labels.

    A `closer` search is slower, and makes out smaller writing.
    """
    zoom = min((MAX_PIXELS_CLOSER if closer else MAX_PIXELS) / region.area, (MAX_ZOOM if closer else 1) ** 2) ** 0.5

    def searched(each: Frame) -> Image:
        return resized(each.bgr[region.slices], zoom * region.width, zoom * region.height)

    history = (searched(earlier), frame.time - earlier.time) if earlier else ()
    size, choices = (int(frame.box.width), int(frame.box.height)), []
    for view in views_of(searched(frame)):
        sighting = Sighting(view.picture, view.tokens(*history), *view.located())
        if sport:
            choice, family = fields_of(sighting, SPORTS[sport]), SPORTS[sport].family
        else:
            choice, family = fields_of_any_sport(sighting)
        outlined = {name: outline_of(token, sighting.tokens) for name, token in choice.tokens.items()}
        choices.append((with_names(sighting, choice._replace(tokens=outlined)), family, view))
    if not choices:
        return Proposal(Layout({}, size, sport=sport), doubt="no writing is in view")
    choice, family, view = max(choices, key=lambda each: merit_of(each[0]))
    if doubt := doubt_about(choice):
        return Proposal(Layout({}, size, sport=sport), doubt=doubt)

    def placed(box: Box) -> Box:
        return view.in_layout(box).scaled(1 / zoom).moved(region.x0, region.y0).snapped().clipped(frame.box)

    tokens, fields = named(choice, view, recognizer), {}
    for name, quantity in (SPORTS[sport] if sport else TYPICAL_SPORTS[family]).fields.items():
        if token := tokens.get(name):
            field = field_for(name, token, quantity, choice, view.picture)
            if min((box := placed(Box(*field.box))).width, box.height) >= SMALLEST_SIDE:
                fields[name] = replace(field, box=box)
    return Proposal(
        Layout(fields, size, *view.viewpoint, sport=sport or ("tennis" if "home_games" in fields else "")),
        certainty=choice.certainty,
        names=tuple(tokens[name].word.text for name in ("home_name", "away_name") if name in tokens),
        is_labelled=bool({"home_name", "away_name", "runs"} & choice.tokens.keys()),
        family=family,
        needs_sport=choice.needs_sport,
    )


def merit_of(choice: FieldChoice) -> tuple[bool, float]:
    """Whether it can be published, and how many of its fields can be expected to be right."""
    return doubt_about(choice) is None, choice.certainty * max(len(choice.tokens), 1)


def doubt_about(choice: FieldChoice) -> str | None:
    if choice.certainty < FAINT_CERTAINTY:
        return "no pair of scores is in view"
    if choice.certainty < MIN_LEAD * choice.rival:
        return "more than one pair of numbers could be the scores"
    # With no label, names, game clock or count beside them, they could be on two shirts, or on any equipment.
    names = [choice.tokens[role].word.text for role in ("home_name", "away_name") if role in choice.tokens]
    is_named = len(names) == 2 or any(meaning_of(name) in SIDES for name in names)
    is_bare = not (is_named or {"clock", "home_sets", "home_games", "balls", "outs", "runs"} & choice.tokens.keys())
    if choice.certainty < MIN_CERTAINTY or (is_bare and not choice.needs_sport):
        return UNSURE
    return NEEDS_SPORT if is_bare else None


def named(choice: FieldChoice, view: LevelledPicture, recognizer: Recognizer) -> dict[str, Token]:
    """The first side is at home unless a label says otherwise. A label such as GUEST is no name."""
    tokens, meanings = dict(choice.tokens), {}
    for role in ("home_name", "away_name"):
        if label := tokens.get(role):
            first_reading = recognizer.read_crop(strip_of(label.box, view.picture), label.box.quad)
            text = recognizer.refine(first_reading).reading.text or ""
            meanings[role] = meaning_of(text) or meaning_of(label.word.text)
            if meanings[role] in ("home", "away") or not any(map(str.isalpha, text)):
                del tokens[role]
    is_swapped = meanings.get("home_name") == "away" or meanings.get("away_name") == "home"
    return {other_side(name) if is_swapped else name: token for name, token in tokens.items()}
