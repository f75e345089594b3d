"""Take out each rule of recognition in turn, and print what that costs on fresh seeds and held-out real data."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from models.reading.cache import readers
from models.reading.choice import as_labelled
from models.reading.fit import recognizer_of
from models.reading.lines import ON_IT
from models.reading.pictures import Picture, detections, pictures
from models.reading.strips import Strip, strips
from streamtext.detection import Detection
from streamtext.geometry import Box
from streamtext.recognition import extent, fusion, recognizer, votes
from streamtext.recognition.lattice import OTHER_SCRIPT
from streamtext.recognition.recognizer import Recognizer
from streamtext.recognition.scripts import reordered
from streamtext.recognition.text_probability import LIKELY, is_hopeless, text_probability
from streamtext.recognition.view import MARGINS

SEED, COUNT = 2, 150

Without = Callable[[], AbstractContextManager[object]]
ON_STRIPS: dict[str, Without] = {
    "nothing": nullcontext,
    "the lexicon": lambda: patch.object(fusion, "NUMBERED", re.compile(".*")),
    "the lexicon's silence on codes": lambda: patch.object(fusion, "NUMBERED", re.compile("$^")),
    "look-alike spellings": lambda: patch.object(fusion, "look_alikes", lambda text: []),
    "one script to a word": lambda: patch.object(fusion, "is_mixed", lambda text: False),
    "the texts before": lambda: patch.object(Recognizer, "remember", lambda *_: None),
    "no vote on a lacked character": lambda: patch.object(votes, "can_say", lambda *_: True),
    "the slower recognizers": lambda: patch.multiple(recognizer, SURE=0, DOUBTFUL=0),
    "proofreading only doubtful words": lambda: patch.object(
        recognizer, "proofread", lambda r, strip, *_: r.read(strip)
    ),
    "the stretched strip": lambda: patch.object(recognizer, "Stretched", lambda reader: reader),
    "the reader of displays": lambda: patch.object(recognizer, "shows_display", lambda lattice: False),
}
ON_PICTURES: dict[str, Without] = {
    "nothing": nullcontext,
    "room at the ends": lambda: patch.object(extent, "ROOM", MARGINS[0]),
    "the lattice's say on the ends": lambda: patch.object(extent, "outermost", lambda *_: None),
    "the limit on small text": lambda: patch.object(recognizer, "LEGIBLE_HEIGHT", 0),
}


def on_strips(models: Path, labelled: list[Strip], *, accurate: bool) -> Iterator[str]:
    """The share of lines that are right in each group, and among readings of low, middling and high confidence."""
    outcomes = defaultdict(list)
    for strip in labelled:
        reader = recognizer_of(models, accurate=accurate, charset=strip.charset)
        reader.remember(strip.before)
        text, confidence, *_ = reader.refine(reader.read_crop(strip.picture, Box.of(strip.picture).quad)).reading
        said = OTHER_SCRIPT if text is None else reordered(text)
        groups = ["meters" if strip.charset else "real" if strip.is_real else "drawn"]
        groups += [f"confidence from {max(level for level in (0, 0.5, 0.9) if confidence >= level)}"] * bool(text)
        for group in groups:
            outcomes[group].append(as_labelled(said, strip) == as_labelled(strip.text, strip))
    return (f"{group} {fmean(right):.3f} of {len(right)}" for group, right in sorted(outcomes.items()))


def words_of(text: str, *, marks: bool) -> Counter[str]:
    return Counter(
        text.split() if marks else filter(None, (re.sub(r"[\W_]", "", word) for word in text.casefold().split()))
    )


def on_pictures(reader: Recognizer, found: list[tuple[Picture, list[Detection]]]) -> Iterator[str]:
    """Word F, with case and marks on drawn text; and the lines reported where there is no text."""
    tally = Counter[tuple[str, str]]()
    for picture, lines in found:
        frame, drawn = picture.frame(), picture.group.startswith("drawn")
        group = picture.group if drawn or not picture.labels else "real"
        unclaimed = [words_of(label.text or "", marks=drawn) for label in picture.labels]
        tally[group, "true"] += sum(words.total() for words in unclaimed)
        for quad, score, _ in lines:
            view = reader.read(frame, quad)
            if (
                is_hopeless(view.reading, score)
                or text_probability(reading := reader.refine(view).reading, score) < LIKELY
            ):
                continue
            said = words_of(reading.text or OTHER_SCRIPT * (reading.unread == "script"), marks=drawn)
            on = [at for at, label in enumerate(picture.labels) if label.quad.overlap(view.quad) > ON_IT]
            tally[group, "lines"] += 1
            for at in on:
                right = said & unclaimed[at]
                said, unclaimed[at] = said - right, unclaimed[at] - right
                tally[group, "right"] += right.total()
            tally[group, "wrong"] += said.total() * all(picture.labels[at].text for at in on)
    for group in ("real", "drawn lines", "drawn sheets"):
        right, wrong, true = (tally[group, name] for name in ("right", "wrong", "true"))
        yield f"{group} {2 * right / (right + wrong + true):.3f}"
    yield f"false lines {tally['no text', 'lines']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of public sets that models.gather was given")
    parser.add_argument("models", type=Path, help="the folder that holds the PP-OCRv6 reader")
    parser.add_argument("--builtin", action="store_true", help="without PP-OCR")
    options = parser.parse_args()
    accurate, labelled = not options.builtin, strips(SEED, COUNT)
    found = list(zip(pictures(options.sets, SEED, COUNT), detections(options.sets, SEED, COUNT), strict=True))
    trials = (
        (ON_STRIPS, lambda: on_strips(options.models, labelled, accurate=accurate)),
        (ON_PICTURES, lambda: on_pictures(recognizer_of(options.models, accurate=accurate), found)),
    )
    for rules, measure in trials:
        for rule, without in rules.items():
            for reader in readers(options.models).values():
                reader.length = 0
            with without():
                figures = list(measure())
            lengths = (f"{kind} {reader.length:.0f}" for kind, reader in readers(options.models).items())
            print(f"without {rule}: {', '.join(figures)}; heights read: {', '.join(lengths)}", flush=True)


if __name__ == "__main__":
    main()
