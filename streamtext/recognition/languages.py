"""The letters that `--language` allows."""

import difflib
import string
import unicodedata
from collections.abc import Iterable

from streamtext.errors import UsageError
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.scripts import (
    ARABIC,
    DEVANAGARI,
    GREEK,
    HAN,
    HANGUL,
    HEBREW,
    KANA,
    LATIN,
    THAI,
    TWINS,
    script_of,
)

RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
BEYOND_ASCII = {
    "af": "áéèêëîïôöû", "ca": "àçéèíïóòúü", "cs": "áčďéěíňóřšťúůýž", "da": "åæøé", "de": "äöüßé", "en": "",
    "es": "áéíñóúü", "et": "äõöüšž", "eu": "ñ", "fi": "åäöšž", "fr": "àâæçéèêëîïôœùûü", "ga": "áéíóú", "gl": "áéíñóúü",
    "hr": "čćđšž", "bs": "čćđšž", "hu": "áéíóöőúüű", "id": "", "is": "áðéíóúýþæö", "it": "àèéìòóù", "la": "",
    "lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž", "ms": "", "nb": "åæøé", "nl": "áéèëíïóöúü", "nn": "åæøé", "no": "åæøé",
    "pl": "ąćęłńóśźż", "pt": "áàâãçéêíóôõú", "ro": "ăâîșțş", "sk": "áäčďéíĺľňóôŕšťúýž", "sl": "čšž", "sq": "çë",
    "sv": "åäöé", "sw": "", "tl": "ñ", "tr": "âçğıİîöşûü",
    "vi": "àáâãèéêìíòóôõùúýăđĩũơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ",
}  # fmt: skip
ALPHABETS = {code: string.ascii_lowercase + more for code, more in BEYOND_ASCII.items()} | {
    "ru": RUSSIAN,
    "be": "абвгдеёжзійклмнопрстуўфхцчшыьэюя",
    "bg": "абвгдежзийклмнопрстуфхцчшщъьюя",
    "mk": "абвгдѓежзѕијклљмнњопрстќуфхцчџш",
    "sr": "абвгдђежзијклљмнњопрстћуфхцчџш" + string.ascii_lowercase + BEYOND_ASCII["hr"],
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
}
WHOLE_SCRIPTS = {
    "ar": (ARABIC,), "el": (GREEK,), "fa": (ARABIC,), "he": (HEBREW,), "hi": (DEVANAGARI,), "ja": (HAN, KANA),
    "ko": (HANGUL,), "mr": (DEVANAGARI,), "ne": (DEVANAGARI,), "th": (THAI,), "ur": (ARABIC,), "yi": (HEBREW,),
    "zh": (HAN,),
}  # fmt: skip
SAME_SOUND = {"ar": {"ی": "ي", "ک": "ك"}, "fa": {"ي": "ی", "ك": "ک"}, "ur": {"ي": "ی", "ك": "ک"}}
"""Letters that Arabic and Persian encode apart, and that look the same within a word."""
NAMES = {
    "af": "Afrikaans", "sq": "Albanian", "ar": "Arabic", "eu": "Basque", "be": "Belarusian", "nb": "Bokmål",
    "bs": "Bosnian", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese", "hr": "Croatian", "cs": "Czech",
    "da": "Danish", "nl": "Dutch", "en": "English", "et": "Estonian", "fi": "Finnish", "fr": "French", "gl": "Galician",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian", "is": "Icelandic",
    "id": "Indonesian", "ga": "Irish", "it": "Italian", "ja": "Japanese", "ko": "Korean", "la": "Latin",
    "lv": "Latvian", "lt": "Lithuanian", "mk": "Macedonian", "ms": "Malay", "mr": "Marathi", "ne": "Nepali",
    "no": "Norwegian", "nn": "Nynorsk", "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sr": "Serbian", "sk": "Slovak", "sl": "Slovenian", "es": "Spanish", "sw": "Swahili",
    "sv": "Swedish", "tl": "Tagalog", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "yi": "Yiddish",
}  # fmt: skip
"""The English name of each language."""


def language_codes(languages: Iterable[str]) -> tuple[str, ...]:
    """The ISO 639-1 codes of `languages`, each a code or an English name in lower case. Raises UsageError."""
    code_of = {code: code for code in ALPHABETS | WHOLE_SCRIPTS} | {name.lower(): code for code, name in NAMES.items()}
    try:
        return tuple(code_of[language] for language in languages)
    except KeyError as unknown:
        close = difflib.get_close_matches(unknown.args[0], [name.lower() for name in NAMES.values()], 1, cutoff=0.75)
        hint = f"did you mean {close[0]!r}?" if close else f"known: {', '.join(sorted(ALPHABETS | WHOLE_SCRIPTS))}"
        raise UsageError(f"no reader knows the language {unknown}; {hint}") from None


class Languages:
    """Digits and marks belong to all."""

    def __init__(self, codes: Iterable[str]) -> None:
        self.codes = language_codes(codes)
        letters = "".join(ALPHABETS.get(code, "") for code in self.codes)
        self._letters = set(letters + letters.upper())
        self._whole = {script for code in self.codes for script in WHOLE_SCRIPTS.get(code, ())}
        self.scripts = self._whole | set(map(script_of, letters))
        first, *others = (SAME_SOUND.get(code, {}) for code in self.codes)
        self._spelling = first if all(other in (first, {}) for other in others) else {}

    def stand_in(self, character: str) -> str:
        """The character if it is allowed; else a twin or the letter without its accent; else OTHER_SCRIPT."""
        script = script_of(character)
        if not script or script in self._whole:
            return self._spelling.get(character, character)
        bare = unicodedata.normalize("NFD", character)[0] if script == LATIN else character
        forms = character, bare, *(twins.get(bare, bare) for twins in TWINS.values())
        return next((c for c in forms if c in self._letters or script_of(c) in self._whole), OTHER_SCRIPT)
