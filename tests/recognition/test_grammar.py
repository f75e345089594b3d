"""`--language`, `--charset`, `--pattern` and `--words`."""

import pytest

from streamtext.errors import UsageError
from streamtext.recognition.grammar import Grammar
from streamtext.settings import Settings
from tests.recognition.lattices import concluded, hypothesis


def test_a_pattern_takes_the_likeliest_text_that_fits():
    said = hypothesis("A", {"B": 0.7, "8": 0.3}, "1")
    assert concluded(said, pattern=r"[A-Z]\d\d").text == "A81"
    assert concluded(said, pattern=r"X\d+").text == ""


def test_a_broken_pattern_is_named():
    with pytest.raises(UsageError, match="not a regular expression"):
        Grammar(Settings(pattern="("))


def test_a_pattern_that_backtracks_without_end_does_not_hang():
    line = "the quick brown fox jumps over the lazy dog and runs far off"
    assert concluded(hypothesis(line), pattern=r"(\D|\D\D)+\d").text == ""
    assert concluded(hypothesis(line + " 7"), pattern=r"(\D|\D\D)+\d").text == line + " 7"


def test_a_line_is_one_or_more_labels_spelled_as_listed():
    labels = ["Exit", "New York", "New", *(f"part{number}" for number in range(100_000))]
    assert concluded(hypothesis("NEW YORK E", {"K": 0.7, "X": 0.3}, "IT"), words=labels).text == "New York Exit"
    assert concluded(hypothesis("PART9981", {"B": 0.6, "8": 0.4}), words=labels).text == "part99818"
    assert concluded(hypothesis("York"), words=labels).text == ""


def test_words_come_from_a_file_and_a_missing_one_is_named(tmp_path):
    (tmp_path / "labels").write_text("Gate 1, north\n\n  Exit \n")
    (tmp_path / "streamtext.toml").write_text('words = "labels"')
    assert Settings.load(words=str(tmp_path / "labels")).words == ("Gate 1, north", "Exit")
    assert Settings.load(tmp_path / "streamtext.toml").words == ("Gate 1, north", "Exit")
    assert Settings.load(words="A/B,No. 1").words == ("A/B", "No. 1")
    with pytest.raises(UsageError, match=r"cannot read words\.txt"):
        Settings.load(words="words.txt")


@pytest.mark.parametrize("wrong", [{"reader": "nonsense"}, {"detector": "nonsense"}, {"stride": 0}])
def test_settings_made_directly_are_checked(wrong):
    with pytest.raises(UsageError, match="wrong value"):
        Settings(**wrong)


def test_a_language_keeps_a_reading_to_its_letters():
    assert concluded(hypothesis("HET.", kind="wide"), language="ru").text == "НЕТ."
    assert concluded(hypothesis("ТАХІ Hôtel", kind="wide"), language="en").text == "TAXI Hotel"
    assert concluded(hypothesis("出口 Exit", kind="wide"), language="zh-CN,en").text == "出口 Exit"
    assert concluded(hypothesis("回", kind="wide"), language="en")[:3] == (None, 0, "script")


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"'ka'; known: af, ar"):
        Grammar(Settings(language="en,ka"))
