"""Word lists, commonest first, and running prose."""

import json
import re
import sysconfig
from pathlib import Path

import opencc
import wordfreq
from pythainlp.corpus import tnc

from models.packed import DATA

FORTUNES = Path("/usr/share/games/fortunes")
PROSE = {
    "en": "fortunes literature people wisdom work science education food law medicine sports news platitudes kids "
    "humorists love men-women politics miscellaneous art drugs pets computers startrek songs-poems cookie",
    "foreign": "de/* es/*.fortunes it/* pl/* cs/* brasil",
    "ru": "ru/* bg/*",
    "zh": "chinese tang300 song100",
}
CODE_LINE = re.compile(r"[_=\[{|~`]")
LONG_LISTS = ("en", "zh", "ja", "ar", "fa", "ru", "he")


def thai_counts() -> dict[str, int]:
    """wordfreq has no Thai."""
    return dict(sorted(tnc.word_freqs(), key=lambda pair: (-pair[1], pair[0])))


def words_in(language: str) -> list[str]:
    listed = wordfreq.top_n_list(language, 50_000 if language in LONG_LISTS else 15_000)
    return [re.sub("σ$", "ς", word) for word in listed if not re.search(r"\d", word)]  # wordfreq folds case


def prose_in(patterns: str) -> list[str]:
    files = [file for pattern in patterns.split() for file in sorted(FORTUNES.glob(pattern))]
    read = " ".join(f.read_text("utf-8", "replace") for f in files if f.is_file() and f.suffix not in (".dat", ".u8"))
    return re.sub(r"\x1b\[[\d;]*m", "", read).split()[:400_000]


def source_code() -> list[str]:
    """Python's standard library, cut at white space."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines() if CODE_LINE.search(line))
    return [word for line in lines for word in line.split()]


def gather() -> None:
    words = {language: words_in(language) for language in wordfreq.available_languages()}
    words["zh-hant"] = list(map(opencc.OpenCC("s2tw").convert, words["zh"][:25_000]))
    words["th"] = list(thai_counts())[:20_000]
    prose = {name: prose_in(patterns) for name, patterns in PROSE.items()} | {"code": source_code()}
    (DATA / "text.json").write_text(json.dumps({"words": words, "prose": prose}, ensure_ascii=False), "utf-8")
