"""The index and its queries, on entries that are written by hand."""

import csv
import json
import random
import sqlite3
import time

import pytest

from streamtext.errors import OutputError, UsageError
from streamtext.jobs.search.entry import Entry, Row
from streamtext.jobs.search.query import find, search
from streamtext.jobs.search.store import Index
from streamtext.matching import Matcher, marked


def entry(text, start=0.0, **fields):
    return Entry(rows=tuple(Row(row, start, start + 1) for row in text.split("\n")), **fields)


def holding(*texts, path=None):
    index = Index(path, create=True)
    index.replace_file("a.mp4", "stamp", [entry(text, start) for start, text in enumerate(texts)])
    return index


@pytest.mark.parametrize(
    ("typed", "text", "grade", "mark"),
    [
        ("dental surgery", "The DENTAL\nSURGERY", "EXACT", "DENTAL\nSURGERY"),
        ("strasse cafe", "Große Straße, Café!", "EXACT", "Straße, Café"),
        ("don't", "I DON’T", "EXACT", "DON’T"),
        ("checkin", "CHECK IN", "EXACT", "CHECK IN"),
        ("toilet", "TOILETS", "EXACT", "TOILETS"),
        ("ai", "AI in the rain", "EXACT", "AI"),
        ("天气", "今天天气很好", "EXACT", "天气"),
        ("乗り場", "フェリー乗り場", "EXACT", "乗り場"),
        ("อากาศ", "วันนี้อากาศดี", "EXACT", "อากาศ"),
        ('"near" OR (not) *', "near or not", "EXACT", "near or not"),
        ("illinois oil", "lLLIN0IS O1L", "LOOK_ALIKE", "lLLIN0IS O1L"),
        ("photosyn", "Photosynthesis", "PARTIAL", "Photosynthesis"),
        ("harbour", "the harbor", "NEAR", "harbor"),
        ("mayor rescues", "MAYOR RESCUFS WOMAN", "NEAR", "MAYOR RESCUFS"),
        ("woman mayor", "MAYOR RESCUES WOMAN", "SCATTERED", "MAYOR"),
    ],
)
def test_what_is_found_and_marked(typed, text, grade, mark):
    (hit,) = find(holding("Something else", text), typed, 10)
    assert (hit.grade.name, marked(hit.text, hit.spans)[1], hit.start) == (grade, mark, 1)


@pytest.mark.parametrize(
    ("typed", "text"),
    [("gate 12", "Gate 13"), ("gate 1", "Gate 12"), ("art", "a party"), ("12", "1 2"), ("$5", "£5"), ("cat", "car")],
)
def test_what_is_not_found(typed, text):
    assert not find(holding(text), typed, 10)


def test_exact_hits_come_first_even_if_they_are_the_oldest():
    index = holding("Harbour", "HARB0UR", *["harbor"] * 20)
    assert [hit.text for hit in find(index, "harbour", 3)] == ["Harbour", "HARB0UR", "harbor"]


def test_the_index_proposes_every_entry_that_the_matcher_accepts():
    pick = random.Random(1)
    words = ["mail", "mall", "MA1L", "harbour", "harbor", "check-in", "check", "in", "12", "1.5", "天气", "é", "$5"]
    texts = [" ".join(pick.choices(words, k=4)) for _ in range(60)]
    index = holding(*texts)
    for typed in (" ".join(pick.choices(words, k=pick.randint(1, 3))) for _ in range(60)):
        expected = {start for start, text in enumerate(texts) if Matcher(typed).match(text)}
        assert {hit.start for hit in find(index, typed, None)} == expected, typed


def test_a_hit_has_the_times_of_its_row_and_a_standing_row_is_one_hit():
    index, title = Index(), Row("BREAKING", 0, 20)
    stories = Row("Storm", 5, 10), Row("Flood", 10, 20)
    index.replace_file("a.mp4", None, [Entry(rows=(title, story)) for story in stories])
    times = [[(hit.start, hit.end) for hit in find(index, typed, 10)] for typed in ("breaking", "storm")]
    assert times == [[(0, 20)], [(5, 10)]]


def test_old_entries_of_a_camera_expire_with_their_pictures():
    index, now = Index(), time.time()
    door, yard = index.source_id("door"), index.source_id("yard")
    for source, name, age in ((door, "old", 900), (door, "new", 10), (yard, "other", 900)):
        index.revise(source, [(None, entry(f"van {name}", epoch=now - age, picture=name.encode()))])
    index.expire(door, now - 100)
    assert [hit.text for hit in find(index, "van", 10)] == ["van new", "van other"]
    assert [index.picture(number) for number in (1, 2, 3)] == [None, b"new", b"other"]


def test_trimming_spares_what_is_in_view():
    index = holding(*(f"Line {number}" for number in range(9)))
    index.trim(entries=2, pictures=2, spared=[1])
    assert [hit.text for hit in find(index, "line", None)] == ["Line 0", "Line 7", "Line 8"]


def test_a_full_disk_loses_nothing_and_readers_do_not_wait_for_the_writer(tmp_path):
    with holding("Exit", path=(path := tmp_path / "a.db")) as index:
        with index.transaction(writing=True) as database:
            database.execute("DELETE FROM entries")
            assert len(search("exit", path)) == 1
            database.rollback()
            database.execute("PRAGMA max_page_count = 40")
        with pytest.raises(OutputError, match="disk is full"):
            index.replace_file("a.mp4", "later", [entry("Entrance", picture=bytes(10**6))])
        assert index.stamps() == {"a.mp4": "stamp"}
    assert [len(search(typed, path)) for typed in ("exit", "entrance")] == [1, 0]


def test_other_files_and_later_formats_are_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)
    holding(path=tmp_path / "later.db").close()
    for name, statement in (("other.db", "CREATE TABLE mine (a)"), ("later.db", "PRAGMA user_version = 2")):
        (database := sqlite3.connect(tmp_path / name)).execute(statement)
        database.close()
    for name, cause in (("notes.txt", "not a streamtext"), ("other.db", "not a streamtext"), ("later.db", "update it")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UsageError, match=cause):
            Index(tmp_path / name, create=True)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(UsageError, match="there is no index"):
        search("exit", tmp_path / "missing.db")


def test_the_command_prints_text_json_and_csv_in_which_text_stays_text(command, tmp_path):
    holding("=SUM(A1) \x1b[2J\nfire exit", path=(path := tmp_path / "a.db")).close()
    plain, as_json, as_csv = (
        command("search", "--index", path, *form, "--", "fire", "exit").stdout for form in ([], ["--json"], ["--csv"])
    )
    assert plain == "a.mp4  0:00:00  =SUM(A1) \\x1b[2J [fire exit]\n"
    assert json.loads(as_json)["text"] == "=SUM(A1) \x1b[2J fire exit"
    assert next(csv.DictReader(as_csv.splitlines()))["text"] == "'=SUM(A1) \\x1b[2J fire exit"
