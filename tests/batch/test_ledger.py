import os
import random
import shutil
from pathlib import Path

import pytest

from streamtext.batch.folder import SET_ASIDE, OutputFolder
from streamtext.batch.ledger import LEDGER
from streamtext.batch.names import LONGEST, choose_names, folded
from streamtext.batch.task import Job, Outcome
from streamtext.errors import OutputError, UsageError
from streamtext.settings import Settings
from tests.released import RELEASED

JOB = Job("run", "jsonl", Settings(), Path())
TEXT = Outcome(b"text", has_content=True)


def verdict(folder, name, stamp="stamp", job=JOB, **options):
    found = OutputFolder(folder, job, **options).disposition_before(folder / name, stamp, lambda: True)
    return found and found.word


def save(folder, outcome=TEXT, name="a", stamp="stamp", **options):
    return OutputFolder(folder, JOB, **options).save(name, folder / f"{name}.jsonl", stamp, outcome).word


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
        save(tmp_path, name=name)
    (tmp_path / LEDGER).write_bytes((tmp_path / LEDGER).read_bytes()[:-20])
    save(tmp_path, name="c")
    assert [verdict(tmp_path, f"{name}.jsonl") for name in "abc"] == ["up to date", None, "up to date"]


def test_an_output_whose_replacement_was_begun_is_made_again(tmp_path):
    save(tmp_path, stamp="old")
    with pytest.raises(OutputError):
        OutputFolder(tmp_path, JOB).save("a", tmp_path / "gone" / "a.jsonl", "new", Outcome(b"other", True))
    assert [verdict(tmp_path, "a.jsonl", stamp) for stamp in ("old", "new")] == [None, None]


def test_two_jobs_in_one_folder_keep_apart(tmp_path):
    save(tmp_path)
    assert OutputFolder(tmp_path, Job("scoreboard", "jsonl", Settings(), Path())).place(["a"])["a"].name != "a.jsonl"


def test_an_edit_made_while_the_batch_runs_is_kept(tmp_path):
    save(tmp_path)
    (tmp_path / "a.jsonl").write_text("edited")
    assert (save(tmp_path, stamp="new"), (tmp_path / "a.jsonl").read_text()) == ("kept", "edited")


def test_an_output_is_emptied_only_on_request(tmp_path):
    save(tmp_path)
    assert (save(tmp_path, Outcome(), stamp="new"), (tmp_path / "a.jsonl").read_text()) == ("failed", "text")
    assert (save(tmp_path, Outcome(), stamp="new", overwrite=True), (tmp_path / "a.jsonl").read_text()) == (
        "written",
        "",
    )
    assert verdict(tmp_path, "a.jsonl", "new") == "up to date"


def test_partial_outputs_do_not_pile_up_and_a_corrected_one_stays(tmp_path):
    def texts():
        return {file.name: file.read_text() for file in tmp_path.glob("a*")}

    half = Outcome(b"te", True, failure="damaged")
    assert [save(tmp_path), save(tmp_path, half), save(tmp_path, half)] == ["written", "failed", "failed"]
    assert texts() == {"a.jsonl": "text", "a.partial.jsonl": "te"} and verdict(tmp_path, "a.jsonl") is None
    (tmp_path / "a.partial.jsonl").write_text("corrected")
    assert [save(tmp_path, half), save(tmp_path)] == ["failed", "written"]
    assert texts() == {"a.jsonl": "text", "a.partial.jsonl": "corrected"}


def test_the_arrival_of_a_reader_makes_stale_only_what_needed_it(tmp_path):
    save(tmp_path)
    save(tmp_path, TEXT._replace(lacked_reader="offline"), "b")
    assert [verdict(tmp_path, f"{name}.jsonl") for name in "ab"] == ["up to date", None]


def test_the_ledger_of_the_first_release_keeps_its_names_and_loses_no_edit(tmp_path):
    out, job = shutil.copytree(RELEASED / "batch", tmp_path / "out"), Job("image", "txt", Settings(), Path())
    (out / "sign 22.txt").write_text("edited before the last batch")
    (out / "south-sign 22.txt").write_text("edited since")
    for name, date in {"sign 22.txt": 1, LEDGER: 2, "south-sign 22.txt": 3}.items():
        os.utime(out / name, (date, date))
    OutputFolder(out, job)  # whatever is concluded from the dates must outlast the change of the ledger's own
    folder = OutputFolder(out, job)
    outputs = folder.place([str(tmp_path / side / "sign 22.png") for side in ("south", "north")])
    assert [output.name for output in outputs.values()] == ["south-sign 22.txt", "sign 22.txt"]
    assert [folder.save(file, output, "new", TEXT).word for file, output in outputs.items()] == ["kept", "written"]
    assert (out / SET_ASIDE / "sign 22.txt").read_text() == "edited before the last batch"


def test_a_later_ledger_is_refused(tmp_path):
    (tmp_path / LEDGER).write_text('{"version": 2}\n')
    with pytest.raises(UsageError, match="has version 2"):
        OutputFolder(tmp_path, JOB)
