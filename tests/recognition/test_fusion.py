"""How readers, views, the lexicon and the context decide between spellings."""

import math
import string

import pytest

from streamtext.recognition.clues import traits
from streamtext.recognition.lattice import BLANK, OTHER_SCRIPT
from streamtext.recognition.reading import Reading, unless_guessed
from tests.recognition.lattices import concluded, hypothesis


def test_views_that_each_misread_a_different_part_agree_on_the_whole():
    first = hypothesis({"c": 0.6, "e": 0.4}, "xit")
    second = hypothesis("exi", {"l": 0.6, "t": 0.4})
    assert concluded(first, second).text == "exit"


def test_one_sharp_view_outweighs_two_blurred_ones():
    blurred = hypothesis({"8": 0.9, "3": 0.1}, weight=0.1)
    assert concluded(blurred, blurred, hypothesis({"3": 0.9, "8": 0.1})).text == "3"


def test_ppocr_mends_letters_and_spaces_survive():
    ours = [hypothesis("no ", {"c": 0.6, "e": 0.4}, "ntry", kind=kind) for kind in ("quick", "wide")]
    assert concluded(*ours, hypothesis("no", {BLANK: 0.9, " ": 0.1}, "entry", kind="ppocr")).text == "no entry"


def test_the_lexicon_does_not_cut_a_name_where_no_reader_saw_a_space():
    heard = [hypothesis("stay", {BLANK: 0.6, " ": 0.4}, "London", kind=kind) for kind in ("quick", "wide")]
    assert concluded(*heard).text == "stayLondon"


@pytest.mark.parametrize(("text", "theirs"), [("Việt", "Vit"), ("¡Hola!", "Hola!"), ("¡Hola!", "iHola!")])
def test_a_reader_has_no_vote_on_a_character_that_it_lacks(text, theirs):
    lacked = next(c for c in text if not c.isascii())
    before, after = text.split(lacked)
    ours = [hypothesis(before, {lacked: 0.85, BLANK: 0.15}, after, kind=kind) for kind in ("quick", "wide")]
    assert concluded(*ours, hypothesis(theirs, kind="ppocr", alphabet=string.printable)).text == text


def test_readers_that_agree_are_surer_than_readers_that_do_not():
    quick = hypothesis("4", {"7": 0.8, "1": 0.2})
    agreed, disputed = (concluded(quick, hypothesis("4", {"7": p, "1": 1 - p}, kind="wide")) for p in (0.99, 0.4))
    assert agreed.confidence > 0.8 > disputed.confidence


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["The ", {"c": 0.7, "g": 0.3}, "entlemen"], "The gentlemen"),
        (["He", {"I": 0.8, "l": 0.2}, "lo!"], "Hello!"),
        (["Then ask", {BLANK: 0.7, " ": 0.3}, "your brother"], "Then ask your brother"),
        (["M", {"Ö": 0.6, "O": 0.4}, "DERN"], "MODERN"),
        (["f", {"u": 0.6, "ü": 0.4}, "nfzig"], "fünfzig"),
        (["2", {"O": 0.6, "0": 0.4}, "24"], "2024"),
        (["L", {"0": 0.6, "O": 0.4}, "NDON"], "LONDON"),
    ],
)
def test_a_doubtful_letter_is_settled_by_its_word(pieces, text):
    assert hypothesis(*pieces).text != text
    assert concluded(hypothesis(*pieces)).text == text


@pytest.mark.parametrize(
    "pieces",
    [
        ["Sen", {"c": 0.995, "s": 0.005}, "e"],
        ["hote", {"1": 0.9, "l": 0.1}],
        ["in", {BLANK: 0.8, " ": 0.2}, "to"],
        ["Qorvex", {" ": 0.8, BLANK: 0.2}, "Zulmak"],
        ["Stop", {".": 0.7, ",": 0.3}],
    ],
    ids=["sure misspelling", "code", "one word or two", "names", "mark"],
)
def test_the_pixels_keep_the_last_word(pieces):
    assert concluded(hypothesis(*pieces)).text == hypothesis(*pieces).text


def test_a_word_is_in_one_script():
    assert concluded(hypothesis("ПOKАЗ", kind="wide")).text == "ПОКАЗ"
    assert concluded(hypothesis("WОRLD", kind="wide")).text == "WORLD"


def test_homoglyphs_follow_the_line_and_the_texts_before():
    word = [{latin: 0.5, cyrillic: 0.5} for latin, cyrillic in zip("TOM", "ТОМ", strict=True)]
    assert concluded(hypothesis("ЭТО БЫЛ ", *word, kind="wide")).text == "ЭТО БЫЛ ТОМ"
    assert concluded(hypothesis("WILD ", *word, kind="wide")).text == "WILD TOM"
    assert concluded(hypothesis(*word, kind="wide", before="Где ты был?")).text == "ТОМ"
    assert concluded(hypothesis(*word, kind="wide", before="Who was that?")).text == "TOM"


def test_text_that_runs_leftwards_comes_in_the_order_of_reading():
    assert concluded(hypothesis("(" + "כן"[::-1] + ") 125 " + "שלום"[::-1], kind="wide")).text == "שלום 125 (כן)"


def test_a_script_that_no_reader_knows_stays_unread_and_a_lone_word_of_it_is_marked():
    assert concluded(hypothesis(OTHER_SCRIPT, kind="wide"))[:3] == (None, 0, "script")
    assert concluded(hypothesis(f"Welcome to {OTHER_SCRIPT}", kind="wide")).text == f"Welcome to {OTHER_SCRIPT}"


def test_a_line_of_nothing_but_guesses_is_reported_as_unclear():
    def reported(text, *confidences):
        return unless_guessed(Reading(text, math.prod(confidences), confidences=confidences))[:3:2]

    assert reported("Jerale jo", 0.03, 0.1) == (None, "unclear")
    assert reported("Gate l2", 0.99, 0.05) == ("Gate l2", None)
    assert reported("我们明天早上在火车站门口见面", 0.1)[0]  # many words, of which most are right


@pytest.mark.parametrize(("text", "theirs"), [("₹905", "905"), ("₹40", "र40"), ("₹15", "715"), ("10⁴", "104")])
def test_readers_that_cannot_write_a_symbol_do_not_overrule_it(text, theirs):
    symbol = next(c for c in text if not c.isascii())
    before, after = text.split(symbol)
    quick = hypothesis(before, {symbol: 0.85, "4": 0.1, BLANK: 0.05}, after, alphabet=string.printable + symbol)
    others = [hypothesis(theirs, kind=kind, alphabet=string.printable + "र") for kind in ("wide", "ppocr")]
    assert concluded(quick, others[0]).text == concluded(quick, *others).text == text


def test_a_code_with_a_doubtful_character_is_not_sure():
    heard = [hypothesis("4", {"8": 0.7, "B": 0.3}, ".528", kind=kind) for kind in ("quick", "wide")]
    assert concluded(*heard).confidence < 0.8


def test_a_zero_that_may_be_an_o_leaves_a_number_sure():
    assert concluded(hypothesis("7", {"0": 0.95, "O": 0.05})).confidence > 0.8


def test_a_turkish_capital_keeps_its_dot():
    assert concluded(hypothesis({"İ": 0.7, "i": 0.3}, "stanbul")).text == "İstanbul"


def test_a_number_in_a_russian_sentence_is_no_letter():
    three = {"З": 0.6, "3": 0.4}
    assert concluded(hypothesis("через ", three, " недели", kind="wide")).text == "через 3 недели"


@pytest.mark.parametrize(
    ("seen", "text"),
    [("lceland", "Iceland"), ("yeIlow", "yellow"), ("libfoo", "libfoo"), ("lamp", "lamp")],
)
def test_a_sure_bar_is_the_other_letter_only_if_that_makes_a_word(seen, text):
    assert concluded(hypothesis(f"the {seen} one")).text == f"the {text} one"


def test_a_small_l_before_a_capital_i_makes_no_listed_word():
    assert traits("lIe").wordiness[1] == 0 < traits("lie").wordiness[1]


def test_a_code_in_a_russian_sentence_is_in_latin_letters_and_digits():
    assert concluded(hypothesis("новый файл МРЗ здесь", kind="wide")).text == "новый файл MP3 здесь"
    assert concluded(hypothesis("ЗА НАМИ ГОРОД", kind="wide")).text == "ЗА НАМИ ГОРОД"


def test_a_look_alike_keeps_to_the_language():
    assert "M" not in concluded(hypothesis("новый файл МРЗ здесь", kind="wide"), language=("ru",)).text


def test_a_doubtful_oval_among_digits_is_a_zero():
    oval = {"O": 0.55, "0": 0.45}
    assert concluded(hypothesis("35", oval, "ML")).text == "350ML"
    assert concluded(hypothesis("0", oval, "0613294")).text == "000613294"


def test_an_exponent_is_raised_as_a_whole():
    heard = [
        hypothesis("10", {"⁻": 0.9, "": 0.1}, {"": 0.8, "-": 0.2}, "³"),
        hypothesis("10-3", kind="wide", alphabet=string.printable),
        hypothesis("10-³", kind="ppocr", alphabet=string.printable + "³"),
    ]
    assert concluded(*heard).text == "10⁻³"


@pytest.mark.parametrize(("clitic", "word"), [("t", "ai"), ("d", "un"), ("l", "air")])
def test_an_elision_keeps_its_apostrophe_although_the_letters_alone_are_a_word(clitic, word):
    assert concluded(hypothesis(clitic, {"'": 0.8, "": 0.2}, word)).text == f"{clitic}'{word}"
