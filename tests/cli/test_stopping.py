"""`subtitles` on a recording that is long enough to be read in parts, while something happens to the run."""

import os
import re
import signal

import av
import psutil
import pysubs2
import pytest

from streamtext.processes import usable_cores
from tests.clips import captions, write_clip
from tests.mediamtx import wait_until

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Three hours, so that it is far from finished in the time that a test takes."""
    folder = tmp_path_factory.mktemp("films")
    clip = write_clip(folder / "clip.mp4", captions(("Good morning", 25), ("How are you?", 25)))
    with av.open(clip) as short, av.open(folder / "film.mp4", "w") as long:
        stream = long.add_stream_from_template(short.streams.video[0])
        packets = [packet for packet in short.demux() if packet.size]
        for index in range(3 * 3600 * 25):
            packet = av.Packet(bytes(original := packets[index % 50]))
            packet.stream, packet.is_keyframe, packet.time_base = stream, original.is_keyframe, original.time_base
            packet.pts = packet.dts = index * original.duration
            long.mux(packet)
    return folder / "film.mp4"


def reading(start, film):
    """Starts a run, and waits until its main process is well into a part."""
    process = start("subtitles", film, "-o", "film.srt", start_new_session=True)
    run = psutil.Process(process.pid)
    if usable_cores() > 1:
        wait_until(run.children, 60)
    wait_until(lambda: any(file.path == str(film) for file in run.open_files()), 60)
    began = run.cpu_times().user
    wait_until(lambda: run.cpu_times().user > began + 1, 60)
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_the_whole_group_keeps_the_cues_and_names_the_time(start, film, number):
    process = reading(start, film)
    os.killpg(process.pid, number)
    said = process.communicate()[1]
    assert process.returncode == 1 and said.count("\n") == 1, said
    reached = re.findall(r"(?:stopped at|s to) ([\d.]+) s", said)
    cues = pysubs2.load("film.srt")
    assert {cue.text for cue in cues} == {"Good morning", "How are you?"}
    assert pytest.approx(cues[-1].end / 1000, abs=1.1) in map(float, reached)
    assert os.listdir() == ["film.srt"]  # noqa: PTH208


@pytest.mark.skipif(usable_cores() < 2, reason="one core has no workers")
def test_a_worker_that_is_killed_costs_only_its_own_part(start, film):
    process = reading(start, film)
    children = psutil.Process(process.pid).children()
    next(child for child in children if "--multiprocessing-fork" in child.cmdline()).kill()
    assert re.search("a worker process was killed.*; stopped at", process.communicate()[1])
    assert process.returncode == 1 and pysubs2.load("film.srt")


def test_a_second_run_on_one_output_is_refused_until_the_first_is_gone(start, command, film, gate_clip):
    first = reading(start, film)
    second = command("subtitles", gate_clip, "-o", "film.srt", "--overwrite")
    assert second.returncode == 1 and "another run is writing it" in second.stderr
    first.kill()
    first.wait()
    assert not os.path.exists("film.srt")  # noqa: PTH110
    assert command("subtitles", gate_clip, "-o", "film.srt").returncode == 0
    assert os.listdir() == ["film.srt"]  # noqa: PTH208
