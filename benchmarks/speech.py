"""How soon text is spoken, and how often it is repeated.

    python -m benchmarks.speech latency [--signs 40] [--models DIR] [--reader NAME]
    python -m benchmarks.speech repeats CLIP [--look-away] [--models DIR] [--reader NAME]
    python -m benchmarks.speech whole [--signs 40] [--seed 0] [--models DIR] [--reader NAME]

`latency` plays drawn 720p30 video in real time through the live runner: a shaking camera on a busy background, in
which a sign appears, and a second later has its number changed. Each delay runs on the wall clock, from the arrival
of the first frame that shows the text to the moment the right words are handed to a voice that is free.

`repeats` reads CLIP with a voice that takes no time, so that everything is said. The JSON file beside it lists shots,
as {"shots": [{"start": 0.0, "words": ["EXIT"]}]}. A word is a repeat if it is said more often in a shot than it is
written there, and more than once. With --look-away, each shot is broken in the middle by two seconds of something else.

`whole` films pairs of signs that share lines (tests/signs.py): they are cut to, switched, panned to, brought into
focus, typed, passed in front of, or held half out of view. It lists each sign that is not said just once and whole.
"""

import argparse
import bisect
import json
import logging
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from streamtext import Frame, Pipeline, Settings
from streamtext.jobs.speech.narrator import Narrator
from streamtext.jobs.speech.wording import PROBABLY, UNREADABLE
from streamtext.pipeline.runner import Runner
from streamtext.sources import open_source
from tests.clips import text_box, with_text, write_clip
from tests.scenes import RATE, foliage, moved
from tests.signs import RATE as FILM_RATE
from tests.signs import Film, is_proper_part, words

WORDS = ("Gate", "Platform", "Room", "Stand", "Aisle", "Bus stop", "Counter", "Level")
EMPTY, SHOWN = 20, 35  # frames
AWAY = 2.0  # seconds
OWN_WORDS = re.compile(rf"{PROBABLY}|{re.escape(UNREADABLE)}|Correction:|Changed row:|instead of")
SPELLED = re.compile(r"\b(?:(?:[A-Z\d]|dot|dash|slash), ){2,}[A-Z\d]\b")


def signs(count: int) -> Iterator[tuple[np.ndarray, str]]:
    """Each picture, and the text in it."""
    random, ground, index = np.random.default_rng(0), foliage(1280, 720), 0
    for sign in range(count):
        place = {
            "at": (int(random.integers(100, 700)), int(random.integers(100, 550))),
            "size": random.integers(28, 72),
        }
        texts = [f"{WORDS[sign % len(WORDS)]} {12 + 2 * sign + step}" for step in (0, 1)]
        x0, y0, x1, y1 = text_box(texts[0], **place)
        board = cv2.rectangle(ground.copy(), (x0 - 40, y0 - 25), (x1 + 40, y1 + 25), (90, 50, 20), -1)
        for text in ("", *texts):
            picture = with_text(board, text, **place) if text else ground
            for _ in range(SHOWN if text else EMPTY + int(random.integers(10))):
                index += 1
                yield moved(picture, 14 * np.sin(index / 7), 9 * np.sin(index / 5), np.sin(index / 11)), text


def latency(count: int, settings: Settings) -> dict[str, float]:
    shown: list[str] = []
    arrived, delays, narrator = {}, {}, Narrator(settings)
    with tempfile.TemporaryDirectory() as folder:
        clip = write_clip(Path(folder) / "signs.mp4", (shown.append(t) or p for p, t in signs(count)), RATE)
        with Runner(open_source(clip), settings, real_time=True) as runner:
            for result in runner:
                arrived.setdefault(text := shown[round(result.frame.time * RATE)], result.frame.captured)
                narrator.observe(result)
                while utterance := narrator.next():
                    if utterance.text == text:
                        delays.setdefault(text, 1000 * (time.time() - arrived[text]))
    texts, figures = list(filter(None, arrived)), {}
    for name, chosen in (("new text", texts[::2]), ("changed text", texts[1::2])):
        measured = [delays.get(text, np.inf) for text in chosen]  # one that is never said right counts as slowest
        figures[f"{name}, median ms"] = np.median(measured)
        figures[f"{name}, 90th percentile ms"] = np.percentile(measured, 90, method="higher")
        figures[f"{name}, never said right"] = np.isinf(measured).sum()
    return figures


def looking_away(frames: Iterable[Frame], starts: list[float], end: float) -> Iterator[tuple[Frame, float]]:
    """Each frame, with its time in the clip."""
    middles, lost = [(start + stop) / 2 for start, stop in zip(starts, [*starts[1:], end], strict=True)], 0.0
    for frame in frames:
        moment = frame.time
        if middles and moment >= middles[0]:
            other = foliage(*frame.luma.shape[::-1], seed=len(middles))
            yield from ((Frame.from_array(other, moment + lost + gone), moment) for gone in np.arange(0, AWAY, 0.1))
            middles, lost = middles[1:], lost + AWAY
        frame.time += lost
        yield frame, moment


def tokens(text: str) -> list[str]:
    return [word for raw in text.casefold().split() if (word := re.sub(r"[\W_]", "", raw))]


def as_written(said: str) -> str:
    """Without the narrator's own words, and with each spelled code one word again."""
    return SPELLED.sub(lambda code: re.sub(r"[a-z, ]", "", code[0]), OWN_WORDS.sub("", said))


def repeats(clip: Path, settings: Settings, look_away: bool) -> dict[str, float]:
    shots = json.loads(clip.with_suffix(".json").read_text("utf-8"))["shots"]
    starts, said = [shot["start"] for shot in shots], [Counter[str]() for _ in shots]
    pipeline, narrator, cost, count, advice = Pipeline(settings), Narrator(settings), 0.0, 0, 0
    with open_source(clip) as source:
        frames = looking_away(source, starts, source.duration) if look_away else ((f, f.time) for f in source)
        for frame, moment in frames:
            result, began = pipeline.process(frame), time.thread_time()
            narrator.observe(result)
            while utterance := narrator.next():
                advice += utterance.kind == "guidance"
                if utterance.sign:
                    heard = tokens(as_written(utterance.text))
                    said[bisect.bisect_right(starts, moment) - 1].update(heard)
            cost, count = cost + time.thread_time() - began, count + 1
    written = [Counter(tokens(" ".join(shot["words"]))) for shot in shots]
    pairs, spoken = list(zip(written, said, strict=True)), sum(heard.total() for heard in said)
    repeated = sum(max(n - max(truth[word], 1), 0) for truth, heard in pairs for word, n in heard.items())
    return {
        "words written": sum(truth.total() for truth in written),
        "words spoken": spoken,
        "words spoken that are written": sum((truth & heard).total() for truth, heard in pairs),
        "repeats": repeated,
        "repeats, % of words spoken": 100 * repeated / max(spoken, 1),
        "pieces of advice": advice,
        "narrator's CPU ms a frame": 1000 * cost / count,
    }


def wholeness(seeds: range, settings: Settings) -> dict[str, float]:
    logging.disable(logging.WARNING)
    counts = Counter[str](dict.fromkeys(("signs", "said whole", "said again", "parts", "parts, said to be so"), 0))
    for seed in seeds:
        film, pipeline, narrator = Film(seed), Pipeline(settings), Narrator(settings, guidance=False)
        said = {sign: list[str]() for sign in film.signs}
        for index, (picture, sign) in enumerate(film):
            narrator.observe(pipeline.process(picture, index / FILM_RATE))
            said[sign] += (utterance.text for utterance in iter(narrator.next, None))
        for sign, texts in said.items():
            whole = sum(words(as_written(text)) == words(" ".join(sign)) for text in texts)
            counts.update({"signs": 1, "said whole": whole > 0, "said again": max(whole - 1, 0)})
            counts["parts"] += sum(is_proper_part(text, sign) for text in texts)
            counts["parts, said to be so"] += sum(UNREADABLE in text for text in texts)
            if whole != 1 or len(texts) != 1:
                print(f"{seed} {film.way}: {' / '.join(sign)} was said as {texts}", file=sys.stderr)
    return dict(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("latency", "repeats", "whole"))
    parser.add_argument("clip", type=Path, nargs="?")
    parser.add_argument("--signs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--look-away", action="store_true")
    parser.add_argument("--models")
    parser.add_argument("--reader")
    given = parser.parse_args()
    settings = Settings.load(models=given.models, reader=given.reader)
    if given.measure == "repeats" and not given.clip:
        parser.error("repeats needs a CLIP")
    figures = {
        "latency": lambda: latency(given.signs, settings),
        "repeats": lambda: repeats(given.clip, settings, given.look_away),
        "whole": lambda: wholeness(range(given.seed, given.seed + given.signs // 2), settings),
    }[given.measure]()
    for name, value in figures.items():
        print(f"{name:<40}{round(float(value), 1):>8g}")


if __name__ == "__main__":
    main()
