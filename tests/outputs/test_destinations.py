"""The rule for output files, on the owner itself. tests/cli/test_files.py holds each command to it."""

import os
import random
from contextlib import suppress

import pytest

from streamtext import OutputError, UsageError
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.kinds import LOG, REVIEW, SUBTITLES
from streamtext.outputs.writing import replace_atomically
from streamtext.sources import open_source


def live(**options):
    return Destinations([open_source("rtsp://127.0.0.1/never-opened")], **options)


def write(destinations, path, kind, text):
    file = destinations.file(path, kind)
    file.write(text.encode())
    file.has_content = bool(text)
    return file


def texts_in(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("overwrite", [False, True])
def test_mistakes_show_before_anything_is_written(tmp_path, overwrite):
    (film := tmp_path / "film.mp4").touch()
    (tmp_path / "link.mp4").hardlink_to(film)
    destinations = Destinations(inputs=[film], overwrite=overwrite)
    with pytest.raises(UsageError, match="it is an input"):
        destinations.reserve(tmp_path / "link.mp4")
    destinations.reserve(tmp_path / "a")
    with pytest.raises(UsageError, match="another output"):
        destinations.reserve(tmp_path / "." / "a")
    with pytest.raises(OutputError, match="no folder"):
        destinations.reserve(tmp_path / "none" / "a")


@pytest.mark.parametrize("seed", range(20))
def test_only_a_finished_recording_with_content_takes_anything_away(tmp_path, seed):
    chance = random.Random(seed)
    path, kind = chance.choice([(tmp_path / "a.srt", SUBTITLES), (tmp_path / "a.html", REVIEW)])
    owed = set()
    for number in range(12):
        is_live, finishes, text = chance.random() < 0.3, chance.random() < 0.5, chance.choice([f"{number}\n", ""])
        if finishes and text and not is_live and path.exists():
            owed -= set(path.read_text().split())
        with suppress(OutputError), live() if is_live else Destinations() as destinations:
            write(destinations, path, kind, text)
            if finishes:
                destinations.finish()
        owed |= set(text.split())
        assert set("".join(texts_in(tmp_path).values()).split()) == owed


def test_an_earlier_file_that_stays_is_no_success(tmp_path):
    (path := tmp_path / "a.srt").write_text("good")
    with pytest.raises(OutputError, match=r"what was read is in .*a\.partial\.srt"), Destinations() as destinations:
        write(destinations, path, SUBTITLES, "half")
    with pytest.raises(OutputError, match="nothing was found"), Destinations() as destinations:
        write(destinations, path, SUBTITLES, "")
        destinations.finish()
    assert texts_in(tmp_path) == {"a.srt": "good", "a.partial.srt": "half"}


@pytest.mark.parametrize("owner", [live, Destinations])
def test_overwrite_replaces_whatever_is_there(tmp_path, owner):
    (path := tmp_path / "c.toml").write_text("reader = 'none'")
    with owner(overwrite=True) as destinations:
        write(destinations, path, LOG, "new")
    assert texts_in(tmp_path) == {"c.toml": "new"}


def test_live_runs_share_a_log_through_a_rotation_and_keep_a_recording_out(tmp_path):
    (path := tmp_path / "log.jsonl").write_text("torn")
    with live() as one, live() as other:
        first, second = write(one, path, LOG, "1\n"), write(other, path, LOG, "2\n")
        first.write(b"3\n")
        assert path.read_text() == "torn\n1\n2\n3\n"
        os.truncate(path, 0)  # logrotate's copytruncate
        second.write(b"4\n")
        with pytest.raises(OutputError, match="another run is writing it"), Destinations(overwrite=True) as third:
            write(third, path, LOG, "5\n")
    assert texts_in(tmp_path) == {"log.jsonl": "4\n"}


def test_two_runs_never_share_a_subtitle_file(tmp_path):
    with live() as one, live() as other, pytest.raises(OutputError, match="another run"):
        for destinations in (one, other):
            write(destinations, tmp_path / "a.srt", SUBTITLES, "cue")


def test_a_private_file_stays_private_behind_its_link(tmp_path):
    (real := tmp_path / "real.srt").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "link.srt").symlink_to(real)
    with real.open() as reader, Destinations() as destinations:
        assert os.fstat(write(destinations, link, SUBTITLES, "new").open().fileno()).st_mode & 0o777 == 0o600
        destinations.finish()
        assert (reader.read(), real.read_text()) == ("old", "new")
    replace_atomically(link, "newer")
    assert texts_in(tmp_path) == {"real.srt": "newer", "link.srt": "newer"}
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
