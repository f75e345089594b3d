"""The characters that the readers know."""

import string

OTHER_SCRIPT = "\ufffd"


def span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


def legacy(codec: str, first: int, last: int) -> str:
    """The characters of a national standard between two of its codes."""
    decoded = (code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return "".join(c for c in decoded if len(c) == 1 and ord(c) > 0x3400)


def both_cases(letters: str) -> str:
    return letters + letters.upper()


ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýœąćčďęěğłńňőřśşšťůűźżžățșðþāēīūėįųģķļņľĺŕđ"
VIETNAMESE = "ơưĩũ" + span(0x1EA1, 0x1EF9)[::2]
LATIN = " " + string.digits + string.ascii_letters + string.punctuation + both_cases(ACCENTED + VIETNAMESE)
SUPERSCRIPTS, CURRENCY_SIGNS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "$€£¥₹₽₩₺₫₱₪₴₦฿¢"
LATIN += "ßıİ¡¿«»°©®—♪♫½¼¾×µ•§™±÷≤≥" + SUPERSCRIPTS + CURRENCY_SIGNS.removeprefix("$")
CYRILLIC = both_cases(span(0x430, 0x44F) + "ёіїєґўђјљњћџѓќѕ") + "№"
GREEK = span(0x3B1, 0x3C9) + span(0x391, 0x3A1) + span(0x3A3, 0x3A9) + both_cases("άέήίόύώϊϋ")
ARABIC = span(0x621, 0x63A) + span(0x641, 0x64A) + span(0x660, 0x669) + "پچژکگیٹڈڑںھہے،؟"
VOWEL_MARKS, PERSIAN_DIGITS, HALF_SPACE, TATWEEL = span(0x64B, 0x652), span(0x6F0, 0x6F9), "\u200c", "\u0640"
HEBREW = span(0x5D0, 0x5EA)
DEVANAGARI = span(0x901, 0x903) + span(0x905, 0x939) + span(0x93C, 0x94D) + "।"
THAI = span(0xE01, 0xE3A) + span(0xE40, 0xE4D)
KANA = span(0x3041, 0x3093) + span(0x30A1, 0x30F6) + "ー々"
WIDE_MARKS = "，。？！、：；「」『』《》（）…・～“”"
SIMPLIFIED, TRADITIONAL = legacy("gb2312", 0xB0A1, 0xF7FE), legacy("big5", 0xA440, 0xC67E)
KANJI, HANGUL = legacy("euc_jp", 0xB0A1, 0xCFD3), legacy("euc_kr", 0xB0A1, 0xC8FE)
JOYO_BEYOND = "丼傲刹哺喩嗅嘲毀彙恣惧慄憬拉摯曖楷鬱璧瘍箋籠緻羞訃諧貪踪辣錮頰塡剝餃炒饅綺騙囁呟舐揉掴繋"
ALPHABET = "".join(
    dict.fromkeys(
        LATIN + CYRILLIC + GREEK + ARABIC + HEBREW + DEVANAGARI + THAI + KANA + WIDE_MARKS
        + SIMPLIFIED + TRADITIONAL + KANJI + JOYO_BEYOND + HANGUL + "欸诶囧呣尅嘢啲嘅咗喺佢冇哋嚟"
        + HALF_SPACE + VOWEL_MARKS + PERSIAN_DIGITS + "؛"
    )
)  # fmt: skip

UNREAD = {  # drawn so that the readers learn to say that they cannot read them
    "Bengali": span(0x995, 0x9A8) + span(0x9AA, 0x9B0) + "ািীুে",
    "Tamil": "கஙசஞடணதநபமயரலவழளறன்ாிு",
    "Telugu": span(0xC15, 0xC28) + "ాిు",
    "Georgian": span(0x10D0, 0x10F0),
    "Armenian": span(0x561, 0x586),
    "Khmer": span(0x1780, 0x17A2),
    "Ethiopic": span(0x1200, 0x1247),
}
UNREAD_LETTERS = "".join(UNREAD.values())
