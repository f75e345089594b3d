"""Text in which one character is the message: prices, exponents, serial numbers, source code, links and signs."""

import random
import re
import string
from functools import cache

from models.synthesis import corpus
from models.synthesis.camera import chance
from models.synthesis.scripts import CURRENCY_SIGNS, SUPERSCRIPTS

RAISED = str.maketrans("0123456789+-", SUPERSCRIPTS)
AMOUNTS = "# ## ## ### ### #### #.## ##.## ###.## ##,## #,### ##,### #.# #,##,###"
UNITS = "m² m² m³ cm² cm³ km² mm² ft² in³ m/s² kg/m³ g/cm³ W/m² s⁻¹ min⁻¹ mg ml µg kg g m2 m3 °C °F % mm kW L"
POWER_BASES = ["10"] * 12 + ["2", "3", "e", "x", "n", "r", "a", "y", "(x+1)"]
OPERATORS = "± ± ≤ ≥ ÷ × < > = ~ + - | /"
SIGNS = "+ - + - ++ +++ -- +/- ± = * / % < > ~ & # ?"
LOOK_ALIKES = "0O0O0O0O1I1I1I5S8B2Z6GQD4A7"
SERIAL_LETTERS = LOOK_ALIKES + string.ascii_uppercase + string.digits
DOMAINS = "com com org net io edu gov co.uk de jp jp"
FILE_TYPES = "jpg jpg jpeg png html php pdf js json py gif zip mp4 txt"
IDENTIFIERS = (  # each {} is a word
    "__{}__ __{}__ _{} {}_ {}_{} {}_{}_{} {}._{} {}.__{}__ {}(__{}__) __{}__({}, _, _ (_, `{}` `{}` ~{} ~/{} | | || "
    '{}|{} {{{}}} f"{{{}}}" {}[1:] {}[{}] {}\\{} \\n ^{} {}^2 ${{{}}} != <= >= && ** *{} @{} <{}/> {}; {}_1 {}_0'
    " *** ***** ***{}***"
)


def one_of(options: str) -> str:
    return random.choice(options.split())


def word(language: str = "en") -> str:
    return corpus.words_of(language, 1)[0]


def amount() -> str:
    return corpus.figure(one_of(AMOUNTS))


def among_words(text: str, most: int = 2) -> str:
    """With up to `most` words around it, and perhaps a mark after it."""
    before = random.randint(0, most)
    words = [word() for _ in range(random.randint(before, most))]
    if words:
        words[0] = random.choice([str, str.capitalize, str.capitalize, str.upper])(words[0])
    if before and chance(0.25):
        words[before - 1] += random.choice("::,")
    return " ".join([*words[:before], text + random.choice(",.") * chance(0.15), *words[before:]])


def price() -> str:
    sign = random.choice(CURRENCY_SIGNS + "₹₹₹₹₽$€")
    form = random.choices(["{0}{1}", "{0} {1}", "{1} {0}", "{1}{0}", "-{0}{1}", "{1}"], [10, 3, 2, 2, 0.5, 1])[0]
    return among_words(form.format(sign, amount()))


def power() -> str:
    exponent = random.choices(["", "-", "+"], [12, 7, 1])[0] + corpus.figure(random.choice(["#", "#", "#", "1#", "##"]))
    is_raised = chance(0.9)  # so that 104 stays 104
    factor = f"{amount()}{random.choice([' × ', ' × ', '×', ' x '])}" * chance(0.35)
    return factor + random.choice(POWER_BASES) + (exponent.translate(RAISED) if is_raised else exponent)


def quantity() -> str:
    kind = random.random()
    if kind < 0.5:
        return among_words(power())
    if kind < 0.8:
        return among_words(amount() + " " * chance(0.75) + one_of(UNITS))
    return among_words((" " * chance(0.7)).join([amount() * chance(0.6), one_of(OPERATORS), amount()]).strip())


def not_raised() -> str:
    """What passes for a superscript and is none: an apostrophe, a per cent sign, stars, a digit after a capital."""
    name, capital = random.choice([str.upper, str.upper, str.title])(word()), random.choice(string.ascii_uppercase)
    forms = [f"{name}'S", f"{name}'s", f"{capital}'{name}", "*" * random.randint(1, 6), f"{name}@{capital}#"]
    forms += ["#%", "##%", "@ #%", "(@#%)", '#"', "#'", "##°", f"{capital}#", f"{capital}##/{capital}", "#.##"]
    return among_words(re.sub("#", lambda _: random.choice(string.digits), random.choice(forms)))


def serial() -> str:
    """A serial number, plate or room number, where no lexicon helps."""
    pool = random.choice(
        [LOOK_ALIKES, LOOK_ALIKES, "0O0O0O1I7X", SERIAL_LETTERS, SERIAL_LETTERS, string.digits * 2 + "ABBOSIZGD"]
    )
    pool += string.ascii_lowercase + "lll" if chance(0.12) else ""
    groups = ["".join(random.choices(pool, k=random.randint(2, 5))) for _ in range(random.randint(1, 3))]
    return among_words(random.choice("--- ./").join(groups), most=1)


def zeros_and_ohs() -> str:
    """A short code that has both. Where the font marks its zero, the plain oval must be the letter."""
    others = random.choices(random.choice([string.digits + "0OI", SERIAL_LETTERS]), k=random.randint(1, 6))
    code = ["0", "O", *others, *"-" * chance(0.4)]
    return "".join(random.sample(code, len(code))).strip("-")


def with_usual_zeros(text: str) -> str:
    """Real codes seldom have an O beside a digit. Where the font leaves it open, a recognizer should guess 0."""
    return re.sub(r"(?<=\d)O+|O+(?=\d)", lambda run: "0" * len(run[0]) if chance(0.85) else run[0], text)


def source_code() -> str:
    tokens = corpus.texts()["prose"]["code"]
    start = random.randrange(len(tokens))
    chosen = [token for token in tokens[start : start + random.randint(1, 4)] if len(token) < 24]
    if not chosen or chance(0.7):
        identifier = one_of(IDENTIFIERS).format(word(), word(), word())
        chosen[-1:] = []
        chosen.insert(random.randint(0, len(chosen)), identifier)
    return " ".join(chosen)


def link() -> str:
    """All or part of an address, since a training crop is short."""
    path = "".join(random.choice("//-") + random.choice([word(), word(), corpus.figure("####")]) for _ in range(2))
    ending = random.choice([f".{one_of(FILE_TYPES)}", f"?{word()}={corpus.figure('#')}&{word()}=en", "/"])
    address = f"{random.choice(['https://', 'https://', 'http://www.', 'www.', word() + '@'])}{word()}"
    address += f".{one_of(DOMAINS)}/{path[1:]}{ending}"
    length = random.randint(10, 26)
    return random.choice([address[:length], address[-length:], address[-length:]])


def signed_number() -> str:
    return one_of(SIGNS) if chance(0.4) else random.choice("--+") + amount()


@cache
def words_with(language: str, letters: str) -> list[str]:
    return [word for word in corpus.vocabulary(language)[0] if word[0] in letters]


def capital_i() -> str:
    """I beside l and 1, and Turkish İ beside I and the small letters."""
    if chance(0.25):
        words = [random.choice(words_with("tr", "iı")), word("tr")]
        capitals = [word.replace("i", "İ").upper() for word in words]
        return " ".join(random.choice([capitals, [capitals[0][0] + words[0][1:], words[1]]]))
    language = random.choice(["en", "en", "en", "de", "es", "it"])
    with_i, with_l = (random.choice(words_with(language, letter)) for letter in "il")
    acronym = "".join(random.sample(["I", *random.choices(string.ascii_uppercase, k=2)], 3))
    forms = [with_i.title()] * 4 + [with_l] * 2 + [with_i.upper(), random.choice(corpus.ACRONYMS), acronym]
    forms += [word().title() + acronym, word() + with_i.title(), f"[{with_i.upper()}]", f"{with_i.title()} {with_l}"]
    return among_words(random.choice(forms))


def spanish_dialogue() -> str:
    text = " ".join(corpus.words_of("es", random.randint(1, 3)))
    text = (random.choice(words_with("es", "iílj")) + " ") * chance(0.4) + text
    form = random.choice(["¡{}!", "¡{}!", "¿{}?", "¿{}?", "¿¡{}!?", "«{}»", "{}."])
    return random.choice(["", "", "- ", "- ", "-", "—"]) + form.format(text.capitalize())


def instrument_reading() -> str:
    number = "-" * chance(0.15) + corpus.figure(random.choice(["##.#", "##.#", "#.##", "###", "##"]))
    return number + " " * chance(0.5) + random.choice(["C", "C", "°C", "°C", "F", "°F", "V", "A", "kg", "g", "%", "Hz"])
