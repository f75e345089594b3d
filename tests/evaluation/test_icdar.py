import pytest

from streamtext import Box, UsageError
from streamtext.evaluation.icdar import labelled_pictures, labelled_words


def words_in(folder, text, encoding="utf-8"):
    (folder / "gt_a.txt").write_text(text, encoding)
    return labelled_words(folder / "gt_a.txt")


@pytest.mark.parametrize(
    ("row", "word"),
    [
        ('42, 7, 90, 31, "Exit"', "Exit"),
        ('42 7 90 31 "Exit"', "Exit"),
        ('42.0, 7, 90, 31, "Exit"', "Exit"),
        ("41.8,7.0,90.25,31.0,Exit,,", "Exit"),
        ("4.200e+01 7.000e+00 9.000e+01 3.100e+01", ""),
        ('"42"," 7"," 90"," 31","Exit"', "Exit"),
        ("42;7;90;31;a, b", "a, b"),
        ("42,0;7,0;90,0;31,0;Exit", "Exit"),
        ("42\t7\t90\t31\t12", "12"),
        ('"42","7","90","31","1,000,000"', "1,000,000"),
        ('"42, 7, 90, 31, ""Exit"""', "Exit"),
        ("42, 7, 90, 31,", ""),
        ("42, 7, 90, 31", ""),
        (r'42, 7, 90, 31, "23\""', '23"'),
        ('42, 7, 90, 31, "23"""', '23"'),
        ('42, 7, 90, 31, "3.5"X6""', '3.5"X6"'),
        ('\ufeffLeft,Top,Right,Bottom,Word\r\n\r\n42,7,90,31,";"\r\n,,,,', ";"),
    ],
)
def test_a_row_may_be_saved_in_many_ways(tmp_path, row, word):
    assert words_in(tmp_path, row) == [(Box(42, 7, 91, 32), word)]


def test_a_box_that_begins_outside_the_picture_is_clipped(tmp_path):
    assert words_in(tmp_path, '-3, -2, 90, 31, "Exit"') == [(Box(0, 0, 91, 32), "Exit")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('42, , 90, 31, "Exit"', "top is empty"),
        ("\t7\t90\t31\t12", "left is empty"),
        ('42, 7, 90, "Exit"', "bottom is 'Exit'"),
        ("42;7;1,234;31;Exit", "right is '1,234'"),
        ('42, 7, 30, 24, "Exit"', "the box ends before it begins"),
        ("42,7,90,7,90,31,42,31,Exit", "there are more than four numbers"),
        ('1, 2, 7, 90, 131, "Exit"', "there are more than four numbers"),
    ],
)
def test_a_row_that_is_no_word_is_named(tmp_path, row, cause):
    with pytest.raises(UsageError, match=rf"gt_a\.txt, line 2: {cause}"):
        words_in(tmp_path, f'1, 2, 3, 4, "Good"\n{row}\n')


def test_utf_16_is_named(tmp_path):
    with pytest.raises(UsageError, match="not UTF-8"):
        words_in(tmp_path, '1, 2, 3, 4, "Good"', "utf-16")


def test_labels_without_a_picture_are_told(tmp_path, caplog):
    words_in(tmp_path, '1, 2, 3, 4, "Good"')
    assert labelled_pictures(tmp_path) == {} and "gt_a.txt" in caplog.text
