import random
from pathlib import Path

import pytest

from streamtext.batch.ledger import LEDGER, Ledger
from streamtext.batch.names import LONGEST, choose_names, folded
from streamtext.batch.task import Job
from streamtext.errors import OutputError
from streamtext.settings import Settings

JOB = Job("run", (), ".jsonl", Settings(), Path())


def test_names_are_as_plain_as_they_can_be():
    inputs = ["a/film.mp4", "a/talk.mp4", "b/Talk.mp4", "a/news.mp4", "a/news.mkv"]
    names = ["film.srt", "a-talk.srt", "b-Talk.srt", "news.mp4.srt", "news.mkv.srt"]
    assert choose_names(inputs, ".srt", []) == dict(zip(inputs, names, strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_no_two_names_are_one_file_on_any_system(seed):
    chance, parts = random.Random(seed), ["a", "A", "a-a", "é", "e\u0301", "a.mp4", "x" * 240]
    inputs = {"/".join(chance.choices(parts, k=chance.randint(1, 3))) + chance.choice([".mp4", ""]) for _ in range(40)}
    names = choose_names(inputs, ".srt", taken=["A.srt"])
    assert names.keys() == inputs and max(len(name.encode()) for name in names.values()) <= LONGEST
    assert len({"a.srt", *map(folded, names.values())}) == len(inputs) + 1


def test_a_torn_line_costs_only_its_own_file(tmp_path):
    for name in "ab":
        Ledger(tmp_path, JOB).save(name, tmp_path / f"{name}.jsonl", "stamp", "text")
    (tmp_path / LEDGER).write_bytes((tmp_path / LEDGER).read_bytes()[:-20])
    Ledger(tmp_path, JOB).save("c", tmp_path / "c.jsonl", "stamp", "text")
    assert [Ledger(tmp_path, JOB).is_done(tmp_path / f"{name}.jsonl", "stamp") for name in "abc"] == [True, False, True]


def test_an_output_whose_replacement_was_begun_is_not_done(tmp_path):
    output = tmp_path / "a.jsonl"
    Ledger(tmp_path, JOB).save("a", output, "old", "text")
    with pytest.raises(OutputError):
        Ledger(tmp_path, JOB).save("a", tmp_path / "gone" / output.name, "new", "text")
    assert not any(Ledger(tmp_path, JOB).is_done(output, stamp) for stamp in ("old", "new"))


def test_two_jobs_in_one_folder_keep_apart(tmp_path):
    ledger = Ledger(tmp_path, JOB)
    ledger.save("gym.mp4", first := ledger.place(["gym.mp4"])["gym.mp4"], "stamp", "text")
    assert Ledger(tmp_path, Job("scoreboard", (), ".jsonl", Settings(), Path())).place(["gym.mp4"])["gym.mp4"] != first
