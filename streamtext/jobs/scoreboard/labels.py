"""The words that boards print beside their numbers, in the main languages."""

import re
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

WORDS = {
    "home": "home host heim local locales locaux domicile casa locali mandante thuis hemma hjemme koti gospodarze "
    "domácí evsahibi хозяева господарі γηπεδούχος 主队 主隊 ホーム 홈 المضيف เจ้าบ้าน",
    "away": "away guest guests visitor visitors gast gäste visitante visitantes visita visiteur visiteurs extérieur "
    "ospiti ospite uit gasten borta borte vieras goście hosté misafir гости гості φιλοξενούμενος 客队 客隊 "
    "アウェイ ビジター 원정 الضيف ทีมเยือน",
    "period": "period per qtr quarter half set inning periode période periodo período tempo tiempo cuarto viertel "
    "drittel halbzeit",
    "count": "foul fouls fautes faltas falli tol to timeouts player shots sog saves kicks hits errors won sets games "
    "down togo ball ballon strike out outs penalty bonus poss pts reb ast yds goals",
    "shot": "shot shotclock play playclock",
    "result": "final ft f/ot agg series pm am",
}
PERIOD = re.compile(r"(?i)([1Il|]st|2nd|3rd|[4-9]th)( ?[a-z]+)?|[qph][1-4Il]|[1-4][qht]")
INNING = re.compile(r"(?i)(top|bot|bottom|mid|end|set) ?\d\d?(st|nd|rd|th)?")
# As the IOC writes them, without those that are common names too, such as TAN.
COUNTRY_CODES = """
ALG ARG AUS AUT BEL BIH BLR BRA BUL CAN CHN COL CRO CUB CYP CZE DEN ECU EGY ENG ESP EST FIN FRA GBR GEO GER
GRE HKG HUN INA IND IRI IRL ISR ITA JPN KAZ KOR LAT LTU LUX MAS MDA MEX NED NGR NOR NZL PER PHI POL POR PRK
PUR QAT ROU RSA RUS SCO SGP SLO SRB SUI SVK SWE THA TPE TUN TUR UKR URU USA UZB VIE
"""
COUNTRIES = frozenset(COUNTRY_CODES.split())
MEANINGS = {word: meaning for meaning, words in WORDS.items() for word in words.split()}


@lru_cache(4096)
def meaning_of(text: str) -> str | None:
    """A key of WORDS. A long word may have a letter wrong."""
    word = re.sub(r"[\s.:]", "", text.casefold()).replace("0", "o")
    close = get_close_matches(word, MEANINGS, 1, 0.8) if len(word) > 4 and word not in MEANINGS else [word]
    return MEANINGS.get(close[0]) if close else None


def as_period(text: str) -> str:
    """With the 1 of 1ST or Q1, which in many typefaces is a bare bar, and is then read as a letter or not at all."""
    return re.sub(r"(?i)^[Il|!]? ?(?=st\b|st[qhp])|(?<=^[qph])[Il|]$", "1", text)


def with_digits_mended(text: str) -> str:
    """With O and 0, and I and 1, exchanged where their neighbours call for it. The length stays."""
    text = re.sub(r"(?i)0(?=ut|v)|(?<=[tb])0(?=[pt])", "O", text)
    text = re.sub(r"(?i)(?<![^\W\d])[Il|](?=st\b)", "1", text)
    before_figure = r"(?<![^\W\d])[OoIl|](?= ?[-/] ?[\dOoIl|]\b|\d|\.\d| ?(?i:out))"
    after_figure = r"(?:(?<=\d[-/.])|(?<=\d [-/] )|(?<=\d))[OoIl|](?![^\W\d])"
    for _ in range(2):  # the first of O-O explains the second
        text = re.sub(f"{before_figure}|{after_figure}", lambda letter: "0" if letter[0] in "Oo" else "1", text)
    return text


def numbers_in_text(text: str) -> list[str]:
    """87 and 1 in "87-1", and 9.3 in "OVERS 9.3"."""
    return re.findall(r"\d+(?:\.\d+)?", with_digits_mended(text))


def may_be_same_side(name: str, other: str) -> bool:
    """Whether two names are alike but for a misreading, or one abbreviates the other, as MUN does Manchester United."""
    short, long = sorted((re.sub(r"\W", "", each.casefold()) for each in (name, other)), key=len)
    letters = iter(long)
    return all(letter in letters for letter in short) or SequenceMatcher(None, short, long).ratio() > 0.6
