"""A moment of a game: its clock, its scores, and the other numbers and words that are shown beside them."""

import random
import string
from random import choice, randint
from typing import NamedTuple

from models.synthesis.camera import chance

PLACES = (
    "Lions", "Tigers", "Eagles", "Wildcats", "Bulldogs", "Falcons", "Panthers", "Rovers", "United", "City",
    "Athletic", "North State", "Duke", "West Lake", "St. Mary", "Porto", "Lyon", "Milano", "Sporting", "Real Sur",
    "Dynamo", "Texas Tech", "Iowa", "Utah", "Boston", "Oslo", "Ohio", "New York", "Golden Bay", "Brasil", "France",
    "Japan", "India", "Illinois", "Warriors", "Kings", "Спартак", "Зенит", "北京", "广东", "서울",
)  # fmt: skip
SLOGANS = (
    "PREMIER CUP", "LIVE", "Super League", "SPORT 1", "Channel 7", "TV2 HD", "bet 247", "FINAL FOUR", "Week 12",
    "GAME 3", "Fly Air", "24/7", "EURO 2024", "Round 2", "Series tied 1-1", "AGG 2-1", "Bank of the West", "REPLAY",
    "Cola Zero", "Call 555 0199", "4K", "DIRECTO", "SUBSCRIBE", "www.tickets.com", "Energy 360", "Class of 2019",
    "State Champions 98", "GO TEAM", "EXIT", "Motors", "Insurance",
)  # fmt: skip
SIDES = [("HOME", "GUEST")] * 6 + [("HOME", "VISITOR"), ("HOME", "AWAY"), ("HOME", "GUESTS"), ("HOME", "VISITORS")] * 2
SIDES += [("HEIM", "GAST"), ("LOCAL", "VISITANTE"), ("LOCAUX", "VISITEURS"), ("CASA", "OSPITI"), ("THUIS", "UIT")]
SIDES += [("HEMMA", "BORTA"), ("ХОЗЯЕВА", "ГОСТИ"), ("主队", "客队")]
SPORTS = {  # the highest score, the longest clock in minutes, and the longest shot clock
    "soccer": (4, 95, 0),
    "basketball": (125, 20, 30),
    "american-football": (45, 15, 40),
    "ice-hockey": (7, 20, 0),
    "hockey": (5, 15, 0),
    "rugby": (50, 80, 0),
    "water-polo": (15, 8, 30),
    "handball": (36, 60, 0),
    "baseball": (12, 0, 0),
}


class Game(NamedTuple):
    """A value that this game does not show is empty."""

    sport: str
    scores: tuple[str, str]
    names: tuple[str, str]
    clock: str
    first_clock: str
    shot_clock: str
    period: int


def game_at(seconds: float, sport: str) -> Game:
    """Draws the same random numbers at any time, so that a seed gives one game whose clocks run on."""
    most, minutes, shot = SPORTS.get(sport, (25, 0, 0))
    level = random.random() ** 1.3 * most
    first, second = (str(max(round(level + random.gauss(0, 0.6 + most / 16)), 0)) for _ in range(2))
    if chance(0.3):  # a rout
        first, second = random.sample([choice([first, str(randint(0, most))]), str(randint(0, choice([9, most])))], 2)
    if chance(0.08):
        first = second = "0"
    counts_up, pace = sport in ("soccer", "handball", "rugby"), chance(0.65)
    in_tenths, zeros = not counts_up and chance(0.15), chance(0.7 if counts_up else 0.15)
    start = random.uniform(4, 59) if in_tenths else random.uniform(4, 60 * max(minutes, 1))
    if chance(0.08):
        start, pace, in_tenths = 60 * randint(0, minutes), False, False

    def clock_at(time: float) -> str:
        value = start + pace * (time if counts_up else -time)
        text = f"{value:.1f}" if in_tenths else f"{int(value // 60):0{1 + zeros}}:{int(value % 60):02}"
        return text if minutes else ""

    shot_clock = str(int(randint(4, max(shot, 4)) + start % 1 - pace * seconds)) if shot and chance(0.65) else ""
    return Game(sport, (first, second), names(), clock_at(seconds), clock_at(0), shot_clock, randint(1, 4))


def names() -> tuple[str, str]:
    if chance(0.55):
        first, second = ("".join(random.choices(string.ascii_uppercase, k=choice([2, 3, 3, 3, 3, 4]))) for _ in "ab")
        return first, second
    first, second = random.sample(PLACES, 2)
    return (first.upper(), second.upper()) if chance(0.75) else (first, second)


def period_in_words(game: Game) -> str:
    count = game.period
    ordinal = f"{count}{('st', 'nd', 'rd', 'th')[count - 1]}"
    forms = 4 * [ordinal] + [f"{ordinal} {choice(['Qtr', 'Half', 'Period'])}", f"Q{count}", f"{count}Q", f"P{count}"]
    text = choice([*forms, f"{count}H", f"{count}T", str(count)])
    return text.upper() if chance(0.5) else text


def record() -> str:
    return choice(["{}-{}", "{}-{}", "({}-{})"]).format(randint(0, choice([9, 30])), randint(0, 12))


def situation(game: Game) -> str:
    """What a bug says after the clock."""
    if game.sport == "american-football":
        return choice([f"{choice(['1st', '2nd', '3rd', '4th'])} & {randint(1, 15)}", "3rd Down", "FLAG"])
    if game.sport == "baseball":
        return choice([f"{randint(0, 3)}-{randint(0, 2)}", f"{randint(0, 2)} OUT", f"P: {randint(1, 99)}"])
    return f"+{randint(1, 7)}" if game.sport == "soccer" and chance(0.4) else choice(SLOGANS)
