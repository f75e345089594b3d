"""What drawn text says: sentences, words, codes and the numbers found on signs. languages.py has other scripts."""

import json
import random
import re
import string
from functools import cache
from itertools import accumulate

from models.packed import DATA
from models.synthesis import scripts
from models.synthesis.camera import chance

LATIN_LANGUAGES = (
    "en " * 45 + "fr fr fr de de es es pt pt it nl sv da nb pl cs sk sl sh tr ro hu fi id vi vi vi lt lv is"
).split()
ACRONYMS = [
    "AI",
    "AI",
    "FBI",
    "CIA",
    "II",
    "III",
    "IV",
    "VI",
    "XII",
    "ID",
    "IT",
    "IBM",
    "IQ",
    "API",
    "UI",
    "ICU",
    "DIY",
    "WiFi",
    "iOS",
    "MRI",
    "IKEA",
    "USA",
    "TV",
    "OK",
    "UN",
    "BBC",
    "DNA",
    "VIP",
]
PLAIN = str.maketrans("’‘“”–", "''\"\"-")
FIGURES = (  # "#" is any digit and "@" any capital
    "#|##|##|###|####|#####|#:##|##:##|##:##:##|#.#|##.##|#,###|$#.##|$##|€##|#,## €|£#.##|¥###|##%|-##%|##°C|#-#"
    "|## - ##|##/##/20##|20##-##-##|##.##.19##|(###) ###-####|+## ### ####|@##|@#|##@|@@-###|@@## @@@|#@@#@|No. ##"
    "|½|#½|¼|¾|#×#|## µg|§ ##|##@|#@-@|# MILE|#TH QTR|@@@ 0|@@@ #"
    "|111|000|1111|0:00|00:00|11:11|1-1|0-0|#:#|##:#|1ST|2nd|Q#|@@@ ##|@@@ # - # @@@|##.##.##"
    "|# km|##mph|#st|#nd|#th|##/#|©20##|##x##|@|@@|@@@|@@@@|@.@.|@&@"
)
CODES = (  # "w" is a word, "a" a letter, "A" an acronym, "h" a hex digit and "?" a look-alike; see also FIGURES
    "w w w_w __w__ w(w) w(): w[#] /w/w# w.w -w --w w=## w# 0xhh {w} <w> w; $w == -> + | w@w.w wW • aaa# aaa# aa#a#"
    " /aaa/aaa# v#.#.# A A A-# hhhhhhh ###.#.#.## @?@?# ??#? @@?# #@?-?## w.aa ~/w w:## hh:hh:hh"
)
WRAPPERS = """({})|"{}"|'{}'|[{}]|«{}»|¿{}?|¡{}!|- {}|{}...|{}®|<{}>|{}*|#{}|{}'s"""
WRAPPERS += """|www.{}.com|https://{}.org|{}@mail.org|{} >|{} &"""


@cache
def texts() -> dict[str, dict[str, list[str]]]:
    return json.loads((DATA / "text.json").read_text("utf-8"))


@cache
def vocabulary(language: str) -> tuple[list[str], list[float]]:
    """Words with cumulative weights, flatter than real frequencies so that rare spellings are seen."""
    known = set(scripts.LATIN) if language in LATIN_LANGUAGES else set(scripts.ALPHABET) - set(scripts.LATIN)
    words = [word for word in texts()["words"][language] if word and set(word) <= known]
    return words, list(accumulate((rank + 20) ** -0.7 for rank in range(len(words))))


@cache
def prose(name: str) -> list[str]:
    letters = {"ru": scripts.CYRILLIC + ".,!?-—:", "zh": scripts.SIMPLIFIED + scripts.WIDE_MARKS}
    known = set(letters.get(name, scripts.LATIN))
    words = (word if name == "zh" else word.translate(PLAIN) for word in texts()["prose"][name])
    return [w for w in words if set(w) <= known and re.search(r"\w", w) and (len(w) < 18 or name == "zh")]


def words_of(language: str, count: int) -> list[str]:
    words, weights = vocabulary(language)
    return random.choices(words, cum_weights=weights, k=count)


def figure(form: str = "") -> str:
    choices = {"#": string.digits, "@": string.ascii_uppercase}
    return "".join(random.choice(choices.get(c, c)) for c in form or random.choice(FIGURES.split("|")))


def sentence(count: int, name: str | None = None) -> str:
    words = prose(name or ("foreign" if chance(0.25) else "en"))
    start = random.randrange(len(words) - count)
    chosen = words[start : start + count]
    if chance(0.07):
        chosen[random.randrange(count)] = random.choice(ACRONYMS)
    return " ".join(chosen)


def dialogue(count: int) -> str:
    """With the slight marks at the ends of subtitles, which are easily overlooked."""
    if count == 1 and chance(0.15):
        return random.choice(["I", "It", "If", "No", "Oh", "So", "Hi", "I-I", "OK", "Ah"]) + random.choice(
            ["...", ".", "?", "!"]
        )
    text = sentence(count).strip(string.punctuation) if chance(0.7) else ""
    return spoken(text or " ".join(words_of(random.choice(LATIN_LANGUAGES), count)), ("I ", "I'll "))


def spoken(text: str, openings: tuple[str, str] = ("", "")) -> str:
    start = random.choices(
        ["", "- ", "-", "...", '"', "— ", "♪ ", "♫ ", *openings], [16, 5, 1, 1, 1, 1.2, 0.8, 0.3, 1, 1]
    )[0]
    ends = ["", ".", "...", ",", "?", "!", ":", '."', "?!", " -", " ♪", " ♫", " ?", " !", "—", "--"]
    end = random.choices(ends, [8, 8, 4, 3, 3, 2, 1, 1, 0.5, 0.5, 0.8, 0.3, 0.4, 0.3, 0.6, 0.2])[0]
    text = text.replace(" ", random.choice([" — ", " — ", "—", " - ", "... "]), 1) if chance(0.06) else text
    text = start + (text if "I" in start or chance(0.25) else text[:1].upper() + text[1:]) + end
    return text.upper() if chance(0.1) else text


def label(count: int) -> str:
    """Words as signs and adverts have them."""
    words = words_of(random.choice(LATIN_LANGUAGES), count)
    text = " ".join(figure() if chance(0.12) else word for word in words)
    text = random.choice([str.upper, str.upper, string.capwords, string.capwords, str.capitalize, str])(text)
    if chance(0.2):
        text = random.choice(WRAPPERS.split("|")).format(text) if chance(0.4) else text + random.choice(".,.,:!?;")
    return text


def code(count: int) -> str:
    """As terminals, editors and address bars show it."""
    fill = {
        "w": lambda: words_of("en", 1)[0],
        "W": lambda: words_of("en", 1)[0].title(),
        "a": lambda: random.choice(string.ascii_lowercase),
        "A": lambda: random.choice(ACRONYMS),
        "h": lambda: random.choice("0123456789abcdef"),
        "?": lambda: random.choice("0O0O1Il5S8B2Z"),
    }
    forms = random.choices(CODES.split(), k=count)
    return " ".join("".join(fill[c]() if c in fill else figure(c) for c in form) for form in forms)


def few_digits() -> str:
    """Alone, a digit has no neighbours to tell its size by; repeated, it is easily miscounted."""
    digit = random.choice("0111" + string.digits)
    return figure(
        random.choice(["d", "d", "d", "dd", "ddd", "dddd", "#dd", "dd#", "#ddd", "d:dd", "#dddddd"]).replace("d", digit)
    )


def latin_text(count: int) -> str:
    """About `count` words."""
    kind = random.random()
    if kind < 0.06:
        return figure()
    if kind < 0.10:
        pool = random.choice([scripts.LATIN[1:], string.ascii_letters + string.digits, string.ascii_uppercase])
        return "".join(random.choices(pool, k=random.randint(1, 7)))
    if kind < 0.145:
        return code(count)
    if kind < 0.17:
        return few_digits()
    if kind < 0.27:
        return dialogue(count)
    return sentence(count) if kind < (0.35 if count == 1 else 0.65) else label(count)


def cell() -> str:
    """What one cell of a score bug or a table holds."""
    form = random.choice(["#", "#", "#", "##", "##", "@@@", "@@@", "#:##", "##:##", "#-#", "#st", "Q#", "@", ""])
    return figure(form) if form else label(1)


def display_text() -> str:
    """What a meter, clock or scoreboard shows."""
    forms = "#|#|##|##|##|###|1##|#:##|##:##|##:##|##.#|#.#|####|00####|000###.#|#####.#|####.##|######|-#.#|#:##:##"
    forms += "|-#.##|-##.#|-##|#.###|##.##"
    return figure(random.choice(forms.split("|")))
