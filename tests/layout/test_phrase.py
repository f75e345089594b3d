import pytest

from streamtext import UsageError
from streamtext.layout.phrase import Phrase


@pytest.mark.parametrize(
    ("phrase", "matches", "others"),
    [
        ("check in", ["CHECK-IN", "Online checkin", "CHECK- IN desks"], ["CHECK INSIDE", "RECHECK IN"]),
        ("toilet", ["TOILETS", "toilette"], ["TOILETRIES"]),
        ("bus", ["BUSES", "bus's"], ["BUSY", "AIRBUS"]),
        ("no", ["No."], ["NOT", "NOS"]),
        ("cafe", ["CAFÉ", "ｃａｆｅ"], ["CAFETERIA"]),
        ("Straße", ["STRASSE"], []),
        ("çıkış", ["ÇIKIŞ"], []),
        ("gate 12", ["GATE12", "Gate: 12."], ["Gate 120", "Gate 12B", "Gate 12.5", "Gate 1 2"]),
        ("$5", ["Only $5", "$ 5"], ["£5", "Gate 5"]),
        ("5", ["$5", "5%"], []),
        ("fire exit", ["FIRE → EXIT"], []),
        ("туалет", ["ТУАЛЕТЫ"], []),
        ("мой", ["МОЙ"], ["МОИ"]),
        ("出口", ["安全出口", "出 口", "A出口3"], ["出入口"]),
        ("バス", ["バスのりば", "ﾊﾞｽ"], ["パス"]),
        ("출구", ["3번출구로"], ["출국"]),
        ("ทางออก", ["ทางออกฉุกเฉิน"], ["ทางเข้า"]),
        ("خروج", ["باب الخُروج"], ["دخول"]),
        ("कल", ["आज कल"], ["काल", "कला"]),
    ],
)
def test_what_matches(phrase, matches, others):
    assert [text for text in matches + others if Phrase(phrase).occurs_in(text)] == matches


def test_a_phrase_of_marks_alone_is_refused():
    with pytest.raises(UsageError, match="needs a word"):
        Phrase(" - ")
