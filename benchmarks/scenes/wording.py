"""What drawn signs say, and how it changes."""

import random
import re
import string

WORDS = str.split(
    "ferry harbour north ticket closed evening market river street office museum garden bridge station please keep "
    "left open daily until service entrance fresh bread second floor waiting room danger private parking only staff "
    "exit toilets library school pharmacy coffee hotel airport customs baggage lift stairs caution wet paint "
    "delayed boarding arrived London Madrid Oslo Vienna Lisbon Dublin Berlin water power control valve pressure "
    "storage loading visitors must report reception children playing no dogs allowed way out push pull sale today "
    "price half the of and to for with after before your our this will have been should letter account payment "
    "notice between doctor"
)
LABELS = ("Gate", "Room", "Platform", "Bay", "Lane", "Dock", "Bus", "Level", "Aisle", "Seat", "Door", "Exit", "Track")


def phrase(pick: random.Random, most: int) -> str:
    words = " ".join(pick.choices(WORDS, k=pick.randint(max(most - 2, 1), most)))
    return pick.choice([str.upper, str.title, str.capitalize])(words)


def label(pick: random.Random) -> str:
    number, clock = pick.randint(1, pick.choice([9, 99, 999])), f"{pick.randrange(24):02}:{pick.randrange(60):02}"
    return pick.choice(
        [
            f"{pick.choice(LABELS)} {number}",
            f"{pick.choice(LABELS).upper()} {pick.choice('ABCDEFGH')}{number}",
            f"{clock} {pick.choice(WORDS).title()}",
            f"{pick.choice(WORDS).title()} {number} min",
            f"{pick.choice(WORDS).title()} {number % 30}{pick.choice('.,')}{pick.randrange(10)}",
            pick.choice([clock, f"{number + 10}"]),
        ]
    )


def look_alike(pick: random.Random, text: str) -> str:
    """With one other character: a decimal mark or a digit if it has any."""
    if re.search(r"\d[.,]\d", text) and pick.random() < 0.5:
        return text.translate(str.maketrans(".,", ",."))
    at = pick.choice(list(re.finditer(r"\d", text)) or list(re.finditer(r"\w", text))).start()
    kind = next(kind for kind in (string.digits, string.ascii_uppercase, string.ascii_lowercase) if text[at] in kind)
    others = [character for character in kind if character != text[at] and {character, text[at]} != {"i", "l"}]
    return text[:at] + pick.choice(others) + text[at + 1 :]


def reworded(pick: random.Random, text: str) -> str:
    """As captions change: half of the time by a letter more or less at one end."""
    first, last = pick.choice(string.ascii_uppercase) + text[0].lower(), pick.choice("s.?1")
    return pick.choice(
        [text[1].upper() + text[2:], first + text[1:], text[:-1].strip(), text + last, *[successor(pick, text)] * 4]
    ).strip()


def successor(pick: random.Random, text: str) -> str:
    """Mostly a look-alike; else with a character or a word more or less, or another text altogether."""
    while True:
        longer, shorter = f"{text} {pick.choice(WORDS)}", pick.choice([text.rpartition(" ")[0], text.partition(" ")[2]])
        digit = (text + pick.choice(string.digits), text[:-1].strip()) if text[-1].isdigit() else (longer, shorter)
        options = look_alike(pick, text), pick.choice(digit), pick.choice([longer, shorter]), label(pick)
        if (new := pick.choices(options, (5, 2, 2, 2))[0]) != text and 1 < len(new) < len(text) + 9 and new[-1] != ":":
            return new
