"""What drawn text says in the languages that are not written in Latin letters, in the order of reading."""

import random
import re
import string
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from models.synthesis import corpus, scripts
from models.synthesis.camera import chance

TWINS = "лп ий шщц её ьъ нп зэ ії גנ דר החת וזן כב םס بتثن جحخ دذ رز سش صض طظ عغ فق ةه اأإآ ىي कफ घध भम बव"
TWINS += " ขชซ ดตค บปษ ผฝพฟ ถภก ฎฏ ソン シツ ぱば パバ ぷぶ プブ つっ やゃ ユュ"
TWINS_OF = {letter: group for group in TWINS.split() for letter in group}
JOINS_ON = "بتثجحخسشصضطظعغفقكلمنهيپچکگی"


class Language(NamedTuple):
    share: float
    letters: str
    proof: str  # a font that has these can write it
    phrase: Callable[[str, list[str]], str]


def ideographic(language: str, words: list[str]) -> str:
    """Subtitles part their clauses with spaces, where print has commas."""
    if language == "zh" and chance(0.12):
        return random.choice(corpus.prose("zh"))[random.randint(0, 4) :][: 2 * len(words)] or "一"
    marks = ["、", "…", "・", "「", "」", *(["、"] * 4 if language == "ja" else ["，"] * 6 + ["：", "——"])]
    breaks, often = ([" "], 0.25) if chance(0.45) else (marks, 0.12)
    text = "".join(word + random.choice(breaks) * chance(often) for word in words).strip()
    if chance(0.08):
        text = text.join(random.choice(["「」", "『』", "《》", "（）", "“”", ("- ", ""), ("-", ""), ("♪ ", " ♪")]))
    return text + random.choice(["。", "。", "。", "？", "！", "…", "……", "～", "...", "，", "；", "?", "!"]) * chance(
        0.35
    )


def loosely_spaced(language: str, words: list[str]) -> str:
    """The Korean list holds morphemes, and Thai has spaces only between phrases."""
    text = "".join(word + " " * chance(0.55 if language == "ko" else 0.2) for word in words).strip()
    return "- " * chance(0.05) + text + random.choice([".", ".", "?", "!", "...", ","]) * chance(0.4)


def vocalised(word: str, often: float) -> str:
    """With the marks that the word list leaves out, and at times a letter drawn long."""
    if len(word) > 2 and word.endswith("ا") and chance(0.35):
        word = word[:-1] + random.choice(["اً", "ًا"])
    parts = []
    for letter, following in pairwise(word + " "):
        marked = "ب" <= letter <= "ي" and following not in scripts.VOWEL_MARKS and chance(often)
        marks = random.choice([*"ََُُِِّّْ", "َّ", "ِّ", *("ًٌٍ" if following == " " else "")]) if marked else ""
        long = letter in JOINS_ON and following.isalpha() and chance(0.004)
        parts.append(letter + marks + scripts.TATWEEL * long * random.randint(1, 3))
    return unicodedata.normalize("NFC", "".join(parts))


def persian(word: str) -> str:
    """In Persian's own letters, and often with an affix. A half-space shows only after a letter that would join."""
    word = word.replace("ي", "ی").replace("ك", "ک")
    if word.isalpha() and not word.isascii() and chance(0.14):
        affix = random.choice(["می", "می", "می", "نمی", "ها", "های", "ام", "ای", "تر"])
        word = scripts.HALF_SPACE.join([affix, word] if affix.endswith("می") else [word, affix])
    return re.sub(f"(?<![{JOINS_ON}]){scripts.HALF_SPACE}|{scripts.HALF_SPACE}$", "", word)


def caseless(language: str, words: list[str]) -> str:
    stop, comma, question = {"he": ".,?", "hi": "।,?"}.get(language, ".،؟")
    words = list(map(persian, words)) if language == "fa" else words
    if language in ("ar", "fa", "ur"):
        often = random.choices([0, 0.08, 0.6], [80, 16, 4] if language == "ar" else [96, 4, 0])[0]
        digits = scripts.span(0x660, 0x669) if language == "ar" else scripts.PERSIAN_DIGITS
        native = str.maketrans(string.digits, digits)
        words = [word.translate(native) if word.isdigit() and chance(0.6) else word for word in words]
        words = [vocalised(word, often) if language == "ar" or often else word for word in words]
    if chance(0.07):
        at = random.randrange(len(words))
        words[at] = words[at].join(random.choice(['""', '""', "()", "«»"]))
    within = [comma] * 6 + [stop, stop, ":", " -", "؛" if comma == "،" else "'"]
    text = " ".join([*(word + random.choice(within) * chance(0.1) for word in words[:-1]), words[-1]])
    ends = [stop] * 6 + [question] * 3 + ["!", "...", comma, " " + question, ".", ":"]
    return "- " * chance(0.06) + text + random.choice(ends) * chance(0.6)


def cased(language: str, words: list[str]) -> str:
    text = corpus.sentence(len(words), "ru") if language == "ru" and chance(0.4) else " ".join(words)
    if chance(0.5):
        return corpus.spoken(text.strip(".,!?-:") or text)
    return random.choice([str.upper, str.upper, string.capwords, str.capitalize, str])(text)


JAPANESE = scripts.KANJI + scripts.JOYO_BEYOND + scripts.KANA * 8
LANGUAGES = {
    "zh": Language(9, scripts.SIMPLIFIED + "欸诶囧", "这们说爱谁", ideographic),
    "zh-hant": Language(3.6, scripts.TRADITIONAL + "嘢啲嘅咗喺佢冇哋嚟", "這們說愛誰", ideographic),
    "ja": Language(4.6, JAPANESE, "あのー働込", ideographic),
    "ko": Language(4, scripts.HANGUL, "한국했을뭐", loosely_spaced),
    "th": Language(2.6, "", "กน้ำ", loosely_spaced),
    "ru": Language(3.3, scripts.CYRILLIC, "ЖжыЯё", cased),
    "uk": Language(0.9, scripts.CYRILLIC, "ЖжїЄґ", cased),
    "bg": Language(0.3, scripts.CYRILLIC, "Жжъ", cased),
    "mk": Language(0.2, scripts.CYRILLIC, "Жжљѓ", cased),
    "el": Language(1.3, scripts.GREEK, "αλώΩς", cased),
    "ar": Language(5, scripts.span(0x621, 0x63A) + scripts.span(0x641, 0x64A), "بعةك", caseless),
    "fa": Language(3, "", "پگیک", caseless),
    "ur": Language(0.3, "", "ٹےںہ", caseless),
    "he": Language(1.5, scripts.HEBREW, "אשם", caseless),
    "hi": Language(2.4, "", "किहै", caseless),
}
SQUARE, RIGHT_TO_LEFT = ("zh", "zh-hant", "ja", "ko"), ("ar", "fa", "ur", "he")


def any_language(among: tuple[str, ...] = tuple(LANGUAGES)) -> str:
    return random.choices(among, [LANGUAGES[name].share for name in among])[0]


def text_in(language: str, count: int) -> str:
    """About `count` words."""
    words, (_, letters, _, phrase) = corpus.words_of(language, count), LANGUAGES[language]
    if letters and chance(0.25 if language in SQUARE else 0.04):  # so that no letter is rare
        words = ["".join(random.choices(letters, k=len(word))) if chance(0.7) else word for word in words]
    elif chance(0.06):  # so that look-alikes are told by their shape, and not only by the word
        words = ["".join(random.choice(TWINS_OF.get(letter, letter)) for letter in word) for word in words]
    if chance(0.14):
        extra = random.choice([corpus.figure("#" * random.randint(1, 4)), corpus.figure(), corpus.label(1)])
        extra = random.choice(corpus.ACRONYMS) if chance(0.15) else re.sub(r"[^A-Za-z\d]", "", extra)
        words.insert(random.randint(0, count), extra or "1")
    return phrase(language, words)
