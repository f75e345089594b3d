"""Text folding: the forms in which two texts are compared.

A difference is folded away only if it leaves the meaning alone. So the vowel signs of Devanagari and Thai, the voicing
marks of kana, currency signs and the punctuation within a number are all kept.
"""

import unicodedata

import regex

SYMBOL = regex.compile(r"(?![|~\N{REPLACEMENT CHARACTER}])[\p{Sc}\p{Sm}\p{So}%‰٪#&@]")
"""A sign that stands for a word. Bars and tildes are left out: they are mostly borders and ornaments."""

OPTIONAL = regex.compile(r"[\p{Cf}\p{Variation_Selector}\N{ARABIC TATWEEL}]|(?<=[\p{Arabic}\p{Hebrew}]\p{M}*)\p{M}")
"""What writers may leave out: invisible characters, and the vowel points of Arabic and Hebrew."""
SAME_CHARACTERS = str.maketrans("یک‘’“”−–", "يك''\"\"--")
ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}е]\p{M}*)\p{M}")  # elsewhere a mark makes another letter
UNACCENTED = str.maketrans("ıøłđ", "iold")  # Unicode does not decompose these
LOOK_ALIKES = str.maketrans("Il0", "11o")
PUNCTUATION = regex.compile(
    rf"""(?: (?<=\d) \p{{P}} (?=\d)       # 1.5, 2-1, 12:45
           | (?<!\w) [-−–] (?=\p{{Sc}}?\.?\d)  # -5, -$5
           | (?<![\w.]) \. (?=\d)         # .5
           | {SYMBOL.pattern}
         ) (*SKIP)(*FAIL)
       | [^\p{{L}}\p{{M}}\p{{N}}\s]""",
    regex.VERBOSE,
)


def fold(text: str, *, keep_accents: bool = False) -> str:
    """`text` without differences of case, width, quote style, invisible characters and, unless kept, accents.

    >>> fold("Café STRAßE"), fold("Bàn", keep_accents=True)
    ('cafe strasse', 'bàn')
    """
    folded = unicodedata.normalize("NFKC", text).casefold()
    folded = OPTIONAL.sub("", folded)
    if not keep_accents:
        folded = ACCENT.sub("", unicodedata.normalize("NFD", folded)).translate(UNACCENTED)
    return unicodedata.normalize("NFC", folded).translate(SAME_CHARACTERS)


def without_punctuation(text: str) -> str:
    """`text` with only its words, spaces and symbols, and the punctuation that is part of a number.

    >>> without_punctuation("Check-in: -$1.50!")
    'Checkin -$1.50'
    """
    return PUNCTUATION.sub("", text)


def merge_look_alikes(text: str) -> str:
    """`text` with one character for I, l and 1, and one for o and 0, which many fonts draw alike.

    Call it before `fold`, while the case still tells "mail" from "mall" and row I from row L.
    """
    return text.translate(LOOK_ALIKES)
