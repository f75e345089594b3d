import random

from streamtext.folding import fold, without_punctuation


def test_forms_of_one_text_fold_alike():
    assert fold("Ｃafé STRAßE l’été") == fold("cafe strasse L'ETE")
    assert fold("الخُروج می\u200cروم", keep_accents=True) == fold("الخروج ميروم", keep_accents=True)
    assert fold("Ba\u0300n", keep_accents=True) == "bàn"


def test_punctuation_goes_unless_it_is_part_of_a_number():
    assert without_punctuation("(Check-in): -$1.50, .5% at 12:45... 2-1!") == "Checkin -$1.50 .5% at 12:45 2-1"


def test_folding_twice_changes_nothing_more():
    pick = random.Random(0)
    for _ in range(500):
        text = "".join(pick.choices("aÉİıßǿẫЁЙΐςｶバखुा่ป้أیَשָׁ$£5²’- ", k=6))
        assert fold(fold(text)) == fold(text)
