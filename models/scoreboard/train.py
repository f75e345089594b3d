"""Fits the four models of `scoreboard --auto`. Reading the designs is slow, so `build/` keeps their tokens.

python -m models.scoreboard.train PHOTOS [--designs 2000] [--imagined 5000]
"""

import argparse
import pickle
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from models import perceptron
from models.scoreboard import trees
from models.scoreboard.designs import shot
from models.scoreboard.pieces import Mark
from models.scoreboard.scenes import Imagination, Labelled, any_drawn, arrangement_of, varied
from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.choice import ROLES, arranged
from streamtext.jobs.scoreboard.finding.clues import alone
from streamtext.jobs.scoreboard.finding.models import FILE, squashed
from streamtext.jobs.scoreboard.finding.tokens import Token, unread_tokens
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.rules import digits_of

CACHE = Path("build/scoreboard")
FIRST_SEED, SIEVE_DESIGNS = 10_000, 250  # lower seeds are for measuring
MOST_ROLES = 400_000  # examples
Sample = tuple[list[Token], list[Mark]]
Example = tuple[Sequence[float], int]


def fit(name: str, examples: list[Example], units: int, epochs: int, members: int = 3) -> None:
    """The mean of several perceptrons' logits is one wider perceptron, and is less often sure and wrong."""
    rows, truths = zip(*examples, strict=True)
    print(f"{name}: {len(rows)} examples of {len(rows[0])} clues, {np.count_nonzero(truths)} positive", flush=True)
    options = {"clues": squashed(rows), "truths": truths, "units": units, "ridge": 0.005, "epochs": epochs}
    hiddens, outputs = zip(
        *(perceptron.fit(name, **options, seed=seed).values() for seed in range(members)), strict=True
    )
    output = np.concatenate([*(layer[:-1] for layer in outputs), sum(layer[-1:] for layer in outputs)]) / members
    perceptron.store(FILE, {f"{name}.hidden": np.hstack(hiddens).astype("f4"), f"{name}.output": output.astype("f4")})


def views_with_gaps(picture: Image, seed: int) -> Iterator[LevelledPicture]:
    """The locator misses more on real boards than on drawn ones, so some designs lose some of their lines."""
    for view in views_of(picture):
        pick = random.Random(seed)
        missed = pick.choice([0, 0, 0, 0.3])
        view.lines = [line for line in view.lines if pick.random() >= missed] or view.lines
        yield view


def marks_in(view: LevelledPicture, marks: list[Mark]) -> list[Mark]:
    return [mark._replace(quad=view.moved(mark.quad)) for mark in marks]


def mark_at(box: Box, marks: list[Mark]) -> Mark | None:
    """The writing that `box` holds, all of it and no more."""
    near = (mark for mark in marks if abs(mark.quad.top_left[0] - box.x0) < box.height)
    return next((m for m in near if np.abs(np.subtract(m.box, box)).max() < 0.22 * m.box.height + 1), None)


def mark_of(token: Token, marks: list[Mark]) -> Mark | None:
    """A number's box may be loose if it has the right digits. A narrow 1 fits in any slack, so they are counted."""
    digits = digits_of(token.number.text)
    for mark in (mark for mark in marks if digits and digits == mark.text.replace(":", "").replace(".", "")):
        if mark.box.overlap(token.box) > 0.85 and 0.3 < mark.box.area / token.box.area < 1.4:
            return mark
    mark = mark_at(token.box, marks)
    return None if mark and mark.role.startswith("score") and len(digits) != len(mark.text) else mark


def sieve_examples(photos: Path) -> Iterator[Example]:
    for seed in range(FIRST_SEED - SIEVE_DESIGNS, FIRST_SEED):
        picture, marks = shot(seed, 0, photos)
        for view in views_with_gaps(picture, seed):
            level = marks_in(view, marks)
            for token, _ in unread_tokens(view.picture, *view.located()):
                yield token.looks, mark_at(token.box, level) is not None


def samples_of(seed: int, photos: Path) -> list[Sample]:
    if not (kept := CACHE / f"{seed}.pickle").exists():
        (picture, marks), earlier = shot(seed, 1, photos), shot(seed, 0, photos).picture
        found = [(view.tokens(earlier, 1), marks_in(view, marks)) for view in views_with_gaps(picture, seed)]
        kept.write_bytes(pickle.dumps(found))
    return pickle.loads(kept.read_bytes())


def whole_examples(tokens: list[Token], marks: list[Mark]) -> Iterator[Example]:
    """A loose box counts only where there is no tight one, since sizes are compared later."""
    found = [(mark_of(token, marks), mark_at(token.box, marks) is not None) for token in tokens]
    for row, (mark, is_tight) in zip(alone(tokens), found, strict=True):
        yield row, mark is not None and (is_tight or (mark, True) not in found)


def labelled(tokens: list[Token], marks: list[Mark]) -> list[Labelled]:
    kept = arranged(tokens)
    roles = [mark.role if (mark := mark_of(token, marks)) else None for token in kept.tokens]
    return list(map(Labelled, kept.tokens, kept.wholes, roles))


def choice_examples(scenes: Iterable[list[Labelled]]) -> tuple[list[Example], list[Example]]:
    pairs: list[Example] = []
    roles: list[Example] = []
    for each in scenes:
        scene, truth = arrangement_of(each), [role or "" for _, _, role in each]
        if not len(candidates := scene.pairs()):
            continue
        right = np.array([{truth[a], truth[b]} == {"score_0", "score_1"} for a, b in candidates])
        pairs += zip(np.float32(scene.of_pairs(candidates)), right, strict=True)
        for a, b in candidates[right][:1] if len(roles) < MOST_ROLES else ():
            if len(others := scene.others(a, b)):
                names = {f"name_{truth[a][-1]}": "first_name", f"name_{truth[b][-1]}": "second_name"}
                indices = [ROLES.index(names.get(truth[i]) or truth[i] * (truth[i] in ROLES)) for i in others]
                roles += zip(np.float32(scene.of_roles(a, b)), indices, strict=True)
    return pairs, roles


def fit_whole(examples: Iterable[list[Example]]) -> None:
    rows, truths = zip(*chain(*examples), strict=True)
    perceptron.store(FILE, trees.fit("whole", squashed(rows), truths, count=300, share=0.3))


def fit_choice(samples: list[Sample], imagined: int) -> None:
    """Trees are too sure of what they were fitted on, so each half of the samples is judged by those of the other."""
    random.seed(0)
    np.random.seed(0)
    examples, read = [list(whole_examples(*sample)) for sample in samples], []
    for half in range(2):
        fit_whole(examples[1 - half :: 2])
        read += [labelled(*sample) for sample in samples[half::2]]
    fit_whole(examples)
    drawn = [any_drawn() for _ in range(imagined)]
    pairs, roles = choice_examples(chain(read, map(varied, 3 * read), map(Imagination(read).scene, 8 * drawn)))
    fit("pair", pairs, 64, 10, members=4)
    fit("role", roles, 64, 10, members=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--designs", type=int, default=2000, help="that are drawn and read")
    parser.add_argument("--imagined", type=int, default=5000, help="that are only drawn")
    arguments = parser.parse_args()
    if not CACHE.exists():
        fit("sieve", list(sieve_examples(arguments.photos)), 32, 30, members=1)
        CACHE.mkdir(parents=True)
    seeds = range(FIRST_SEED, FIRST_SEED + arguments.designs)
    fit_choice(
        [sample for seed in seeds for sample in samples_of(seed, arguments.photos) if sample[0]], arguments.imagined
    )


if __name__ == "__main__":
    main()
