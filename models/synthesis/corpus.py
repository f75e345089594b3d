"""What drawn text says: sentences, words and the numbers found on signs, in many languages."""

import random
import re
import string
from functools import cache
from itertools import accumulate
from pathlib import Path

import wordfreq

ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýœąćčďęěğłńňőřśşšťůűźżžăț"
ALPHABET = (
    " " + string.digits + string.ascii_letters + string.punctuation + ACCENTED + ACCENTED.upper() + "ßıİ¡¿«»°€£¥©®"
)
FORTUNES = Path("/usr/share/games/fortunes")
ENGLISH = "fortunes literature people wisdom work science education food law medicine sports news platitudes kids"
FOREIGN = ("de/*", "es/*.fortunes", "it/*", "pl/*", "cs/*", "brasil")
LATIN_LANGUAGES = ("en " * 24 + "fr fr fr de de es es pt it nl sv da pl cs tr ro hu fi").split()
OTHER_LANGUAGES = ["zh", "zh", "zh", "zh", "ja", "ja", "ko", "ko", "ru", "ru", "el", "ar", "he", "hi"]
PLAIN = str.maketrans("’‘“”–—", "''\"\"--")
FIGURES = (  # "#" is any digit and "@" any capital
    "#|##|##|###|####|#####|#:##|##:##|##:##:##|#.#|##.##|#,###|$#.##|$##|€##|#,## €|£#.##|¥###|##%|-##%|##°C|#-#"
    "|## - ##|##/##/20##|20##-##-##|##.##.19##|(###) ###-####|+## ### ####|@##|@#|##@|@@-###|@@## @@@|#@@#@|No. ##"
    "|# km|##mph|#st|#nd|#th|##/#|©20##|##x##|@|@@|@@@|@@@@|@.@.|@&@"
)
WRAPPERS = """({})|"{}"|'{}'|[{}]|«{}»|¿{}?|¡{}!|- {}|{}...|{}®|<{}>|{}*|#{}|{}'s|www.{}.com|{}@mail.org|{} >|{} &"""


@cache
def vocabulary(language: str) -> tuple[list[str], list[float]]:
    """Words with cumulative weights, flatter than real frequencies so that rare spellings are seen."""
    words = wordfreq.top_n_list(language, 40_000 if language == "en" else 8_000)
    latin = language in LATIN_LANGUAGES
    words = [w for w in words if (set(w) <= set(ALPHABET) if latin else w.isalpha() and not set(w) & set(ALPHABET))]
    return words, list(accumulate((rank + 20) ** -0.7 for rank in range(len(words))))


@cache
def prose(foreign: bool) -> list[str]:
    files = [f for pattern in (FOREIGN if foreign else ENGLISH.split()) for f in sorted(FORTUNES.glob(pattern))]
    text = " ".join(f.read_text("utf-8", "replace") for f in files if f.is_file() and f.suffix not in (".dat", ".u8"))
    known = set(ALPHABET)
    return [w for w in text.translate(PLAIN).split() if set(w) <= known and re.search(r"\w", w) and len(w) < 18]


def words_of(language: str, count: int) -> list[str]:
    words, weights = vocabulary(language)
    return random.choices(words, cum_weights=weights, k=count)


def figure() -> str:
    choices = {"#": string.digits, "@": string.ascii_uppercase}
    return "".join(random.choice(choices.get(c, c)) for c in random.choice(FIGURES.split("|")))


def sentence(count: int) -> str:
    words = prose(foreign=random.random() < 0.25)
    start = random.randrange(len(words) - count)
    return " ".join(words[start : start + count])


def dialogue(count: int) -> str:
    """With the slight marks at the ends of subtitles, which are easily overlooked."""
    text = sentence(count).strip(string.punctuation) if random.random() < 0.7 else " ".join(words_of("en", count))
    start = random.choices(["", "- ", "-", "...", '"', "I ", "I'll "], [10, 6, 1, 1, 1, 1, 1])[0]
    end = random.choices([".", "...", ",", "?", "!", ":", '."', "?!", " -"], [8, 5, 3, 3, 2, 1, 1, 0.5, 0.5])[0]
    return start + (text if "I" in start else text[:1].upper() + text[1:]) + end


def label(count: int) -> str:
    """Words as signs and adverts have them."""
    words = words_of(random.choice(LATIN_LANGUAGES), count)
    text = " ".join(figure() if random.random() < 0.12 else word for word in words)
    text = random.choice([str.upper, str.upper, string.capwords, string.capwords, str.capitalize, str])(text)
    if random.random() < 0.2:
        text = (
            random.choice(WRAPPERS.split("|")).format(text)
            if random.random() < 0.4
            else text + random.choice(".,.,:!?;")
        )
    return text


def latin_text(count: int) -> str:
    """About `count` words."""
    kind = random.random()
    if kind < 0.06:
        return figure()
    if kind < 0.10:
        pool = random.choice([ALPHABET[1:], string.ascii_letters + string.digits, string.ascii_uppercase])
        return "".join(random.choices(pool, k=random.randint(1, 7)))
    if kind < 0.24:
        return dialogue(count)
    return sentence(count) if kind < (0.32 if count == 1 else 0.65) else label(count)


def other_text(count: int) -> tuple[str, str]:
    """A language that is not written in Latin letters, and `count` words of it."""
    language = random.choice(OTHER_LANGUAGES)
    text = ("" if language in ("zh", "ja") else " ").join(words_of(language, count))
    if language in ("zh", "ja") and random.random() < 0.4:
        text = random.choice(["", "一"]) + text + random.choice("。，？！…一")
    return language, text.upper() if random.random() < 0.3 else text


def display_text() -> str:
    """What a meter, clock or scoreboard shows."""
    forms = "#|#|##|##|##|###|1##|#:##|##:##|##:##|##.#|#.#|####|00####|000###.#|#####.#|####.##|######|-#.#|#:##:##"
    return "".join(random.choice(string.digits) if c == "#" else c for c in random.choice(forms.split("|")))
