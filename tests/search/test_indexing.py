"""`streamtext index` on real files."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress

import av
import pytest

from streamtext.batch.indexing import index
from streamtext.errors import SourceError, UsageError
from streamtext.jobs.search.query import search
from tests.apps import eventually
from tests.clips import captions, write_clip

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


def sources(words):
    with suppress(UsageError):  # there is no index yet
        return [hit.source for hit in search(words, "a.db")]
    return []


def test_after_a_kill_the_index_is_whole_and_the_next_run_does_the_rest(start, command, gate_clip, tmp_path):
    (folder := tmp_path / "films" / "deep").mkdir(parents=True)
    shutil.copy(gate_clip, folder / "1.mp4")
    write_clip(folder / "2.mp4", captions(*((f"Room {number}", 3) for number in range(20, 60))), rate=5)
    (folder / "3.mp4").write_text("no video")
    process = start("index", "films", "--index", "a.db", "--workers", 1)
    eventually(lambda: sources("gate 12"))
    process.kill()
    process.wait()
    with closing(sqlite3.connect("a.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not sources("room")

    done = command("index", "films", "--index", "a.db", "--workers", 1)
    assert done.returncode == 1 and "3.mp4" in done.stderr and "1 written, 1 up to date, 1 failed" in done.stderr
    assert (sources("gate 12"), sources("room 59")) == (["films/deep/1.mp4"], ["films/deep/2.mp4"])


def test_a_changed_file_is_read_again_and_a_missing_or_broken_one_keeps_its_entries(gate_clip, tmp_path):
    shutil.copy(gate_clip, "a.mp4")
    index("a.mp4", "a.db")
    (hit,) = search("gate 13", "a.db")
    assert (hit.start, hit.end) == pytest.approx((1, 2), abs=0.25)
    write_clip("a.mp4", captions(("Exit", 10)))
    index(["a.mp4"], "a.db")
    for spoil in (lambda path: path.write_text("broken"), lambda path: path.unlink()):
        spoil(tmp_path / "a.mp4")
        with pytest.raises(SourceError, match=r"a\.mp4"):
            index("a.mp4", "a.db")
        assert (sources("gate"), sources("exit")) == ([], ["a.mp4"])


def test_a_deleted_file_is_dropped_but_not_those_of_a_disk_that_is_unplugged_or_exchanged(tmp_path):
    for disk, names in (("first", "abc"), ("second", "d")):
        (tmp_path / disk).mkdir()
        for name in names:
            write_clip(f"{disk}/{name}.mp4", captions(("Exit", 3)), rate=5)
    (films := tmp_path / "films").mkdir()
    mounted = (tmp_path / "first").rename(films / "disk")

    def indexed(**options):
        index("films", "a.db", **options)
        return "".join(source[-5] for source in sources("exit"))

    assert indexed() == "abc"
    (mounted / "b.mp4").unlink()
    assert indexed() == "ac"
    mounted.rename("first")
    mounted.mkdir()
    with pytest.raises(SourceError):
        indexed()
    (tmp_path / "second").replace(mounted)
    assert [indexed(), indexed(), indexed(prune=True)] == ["acd", "acd", "d"]


def test_a_text_subtitle_track_is_indexed(gate_clip, tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:00,500 --> 00:00:01,500\n<i>Good</i>\nmorning\n")
    with av.open("a.mkv", "w") as film, av.open(gate_clip) as video, av.open("a.srt") as text:
        copies = {source: film.add_stream_from_template(source.streams[0]) for source in (video, text)}
        for source, copy in copies.items():
            for packet in filter(lambda packet: packet.size, source.demux()):
                packet.stream = copy
                film.mux(packet)
    index("a.mkv", "a.db")
    (hit,) = search("good morning", "a.db")
    assert (hit.text, hit.start, hit.end, hit.box) == ("Good\nmorning", 0.5, 1.5, None)


def test_run_adds_to_an_index_and_a_found_phrase_stands_out_on_a_terminal(start, gate_clip):
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as errors:  # noqa: PTH123
        assert start("run", gate_clip, "--index", "a.db", "--find", "gate 13", stderr=errors).wait() == 0
        said = b""
        while b"added to a.db" not in said:
            said += shown.read(4096)
    assert b"\x1b[7m found gate 13 \x1b[0m" in said
    assert sources("gate 12") == [str(gate_clip)]
