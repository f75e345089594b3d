"""A batch in which a worker is killed, on this machine and on a Dask cluster; and what a small picture costs in one.

    python -m benchmarks.batch [--clips 40] [--pictures 1000]

`batch run` reads clips of 12 s with two workers: undisturbed, then with a worker process killed, then on a scheduler
and two Dask workers on loopback, one of which is killed. Each kill is SIGKILL, once a third of the outputs are there.
It fails unless every output equals the undisturbed one, the folder holds nothing else, and no output was seen in part
or replaced.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.live import report
from streamtext.batch.ledger import LEDGER
from tests.batches import by_stem, texts_in, write_signs
from tests.clips import captions, write_clip
from tests.dask_cluster import Cluster

BATCH = [sys.executable, "-m", "streamtext", "batch", "--reader", "builtin"]


def watched(
    clips: list[Path], folder: Path, options: list[str], kill: Callable[[psutil.Process], object] | None = None
) -> tuple[dict[str, bytes], int, float]:
    """Runs a batch. Gives the files that it leaves, how many were written more than once, and the seconds taken."""
    began, versions = time.monotonic(), defaultdict(set)
    with subprocess.Popen([*BATCH, "run", *clips, "-o", folder, *options]) as process:
        while process.poll() is None:
            for output in folder.glob("[!.]*"):
                versions[output.name].add(((status := output.stat()).st_ino, status.st_size, status.st_mtime_ns))
            if kill and len(clips) / 3 <= len(versions) < len(clips) - 2:
                kill(psutil.Process(process.pid))
                kill = None
            time.sleep(0.02)
    if process.returncode or kill:
        sys.exit("the batch failed, or was over before a worker could be killed")
    saves = Counter(e["output"] for e in map(json.loads, (folder / LEDGER).read_text().splitlines()) if e["stamp"])
    outputs = {file.name: file.read_bytes() for file in folder.iterdir() if file.name != LEDGER}
    return outputs, sum(saves[name] > 1 or len(versions[name]) > 1 for name in outputs), time.monotonic() - began


def kill_a_worker(batch: psutil.Process) -> None:
    next(child for child in batch.children() if "--multiprocessing-fork" in child.cmdline()).kill()


def with_kills(folder: Path, count: int) -> bool:
    cues = [[(f"Gate {10 * number + cue}", 50) for cue in range(6)] for number in range(2, count + 2)]
    clips = [write_clip(folder / f"{number}.mp4", captions(*cue)) for number, cue in enumerate(cues)]
    here = ["--workers", "2"]
    runs = {
        "undisturbed": watched(clips, folder / "a", here),
        "a process killed": watched(clips, folder / "b", here, kill_a_worker),
    }
    with Cluster() as cluster:
        there, victim = ["--scheduler", cluster.address], next(iter(cluster.workers))
        runs["a Dask worker killed"] = watched(clips, folder / "c", there, lambda _: cluster.kill(victim))
    expected = runs["undisturbed"][0]
    print(f"{'':<24}{'files':>6}{'complete':>10}{'twice':>7}{'seconds':>9}")
    for name, (outputs, twice, seconds) in runs.items():
        complete = sum(bool(text) and text == expected.get(file) for file, text in outputs.items())
        print(f"{name:<24}{len(outputs):>6}{complete:>10}{twice:>7}{seconds:>9.1f}")
    whole = len(expected) == count and all(expected.values())
    return whole and all(outputs == expected and not twice for outputs, twice, _ in runs.values())


def small_pictures(folder: Path, count: int) -> None:
    signs, figures = write_signs(folder / "signs", count), {}
    for name in ("seconds for the pictures", "seconds to find them all up to date"):
        began = time.monotonic()
        subprocess.run([*BATCH, "image", *signs, "-o", folder / "read", "--format", "txt"], check=True)
        figures[name] = time.monotonic() - began
    report(
        {f"pictures read right, of {count}": len(texts_in(folder / "read").items() & by_stem(signs).items()), **figures}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clips", type=int, default=40)
    parser.add_argument("--pictures", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        passed = with_kills(Path(folder), arguments.clips)
        small_pictures(Path(folder), arguments.pictures)
    if not passed:
        sys.exit("an output is missing, incomplete or was written twice")


if __name__ == "__main__":
    main()
