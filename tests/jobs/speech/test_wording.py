import pytest

from streamtext import Box
from streamtext.jobs.speech.language import Linguist
from streamtext.jobs.speech.sign import Sign, SpokenLine
from streamtext.jobs.speech.utterance import Utterance
from streamtext.jobs.speech.wording import corrected_numbers, keys, sayable, sound, spelled, whereabouts


def test_readings_sound_the_same_unless_a_letter_or_a_number_differs():
    assert keys("Café, Il-Lido!") == keys("CAFÉ llLid0")
    assert len({keys(number)[0] for number in ("15", "1.5", "-15", "1:5", "16")}) == 5


@pytest.mark.parametrize(
    "pair",
    [
        "खुला/खाली", "कल/काल", "ป่า/ป้า", "バス/パス", "мой/мои", "bán/bàn", "$5/£5", "5%/5°", "+5/5", "-$5/$5", "−5/5",
        ".5/5", "2-1/21", "1 12/11 2", "Exit ←/Exit →", "<5/>5", "mail/mall", "Row I/Row L",
    ],
)  # fmt: skip
def test_one_sign_that_changes_the_meaning_changes_the_sound(pair):
    before, after = pair.split("/")
    assert sound(before) != sound(after)


def test_a_number_in_doubt_is_given_with_a_hedge():
    assert sayable("Tuesday 14 March", sure=False) == "Tuesday probably 14 March"
    assert sayable("3 for £12 50", sure=False) == "probably 3 for probably £12 50"


def test_codes_are_spelled_but_not_what_a_voice_can_say():
    assert sayable("Room 4B.528, flight BA249.") == "Room 4, B, dot, 5, 2, 8, flight B, A, 2, 4, 9."
    plain = "Gate B12, seat 12B, 14th, 500MG, 2.5KG, 10am, COVID-19, 12:45, 48.528"
    assert sayable(plain) == plain


def test_a_correction_names_the_number_that_it_replaces():
    assert corrected_numbers("Room 48.528 left", "Room 4B.528 left") == "4, B, dot, 5, 2, 8 instead of 48.528"
    assert corrected_numbers("Now at 12", "Not at 13") is None


def test_spelling_and_directions():
    assert spelled("Row 4b.€") == "R, O, W, space, 4, B, dot, euro sign"
    places = [whereabouts(Box(x, y, x + 2, y + 2), Box(0, 0, 90, 90)) for x, y in ((0, 0), (44, 44), (88, 44))]
    assert places == ["top left", "straight ahead", "right"]


@pytest.fixture(scope="module")
def linguist():
    return Linguist()


def quoting(text, frame="{}"):
    return Utterance("text", frame.format(text), Sign(((SpokenLine(Box(0, 0, 90, 9).quad, text),),)))


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("NO ENTRY", "en"), ("No exit", "en"), ("No U turn", "en"), ("Prohibido el paso", "es"),
        ("Toilets", "en"), ("12:45", "en"), ("Sortie de secours", "fr"), ("BITTE NICHT RAUCHEN", "de"),
        ("Выход 12", "ru"), ("Вихід до міста", "uk"),
        ("紧急出口", "zh"), ("出口はこちら", "ja"), ("비상구", "ko"),
        ("مخرج الطوارئ", "ar"), ("יציאה", "he"), ("आपातकालीन निकास", "hi"), ("ทางออก", "th"),
        ("Έξοδος (Exit)", "el en"),
    ],
)  # fmt: skip
def test_each_text_gets_its_language_and_loses_nothing(linguist, text, languages):
    passages = linguist.passages(quoting(text))
    assert [passage.language for passage in passages] == languages.split()
    assert "".join(passage.text for passage in passages) == text


def test_the_narrators_own_words_stay_english_and_the_users_languages_come_first(linguist):
    found = linguist.passages(quoting("Sortie de secours", "Found {}, top left."))
    assert found == [("Found ", "en"), ("Sortie de secours, ", "fr"), ("top left.", "en")]
    assert Linguist(["de", "ja"]).passages(quoting("Hotel 出口")) == [("Hotel ", "de"), ("出口", "ja")]
