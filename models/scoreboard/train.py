"""Fits the four models of `scoreboard --auto`. Reading the designs is slow, so `build/` keeps their tokens.

python -m models.scoreboard.train PHOTOS [--designs 2000] [--imagined 5000] [--resume]

With `--resume` it keeps `sieve` and `whole`, and trains `pair` and `role` on from their stored weights.
"""

import argparse
import pickle
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from models import perceptron, trees
from models.scoreboard.designs import kind_of, shot
from models.scoreboard.pieces import Mark
from models.scoreboard.scenes import SHARES, Imagination, Labelled, any_drawn, arrangement_of, varied
from streamtext.fitted import weights
from streamtext.geometry import Box, Image
from streamtext.jobs.scoreboard.finding.choice import ROLES, arranged
from streamtext.jobs.scoreboard.finding.features import among_overlapping
from streamtext.jobs.scoreboard.finding.models import FILE, Features, squashed
from streamtext.jobs.scoreboard.finding.tokens import Token, shapes_of, unread_tokens
from streamtext.jobs.scoreboard.finding.views import LevelledPicture, views_of
from streamtext.jobs.scoreboard.rules import digits_of

CACHE = Path("build/scoreboard")
FIRST_SEED, SIEVE_DESIGNS = 10_000, 250  # lower seeds are for measuring
MOST_ROLES = 400_000  # examples
Sample = tuple[list[Token], list[Mark]]


class Examples:
    """Rows of named features, each with its true class."""

    def __init__(self, batches: Iterable[tuple[Features, Sequence[int]]] = ()) -> None:
        self.names: list[str] = []
        self.truths: list[int] = []
        self._rows: list[np.ndarray] = []
        for batch in batches:
            self.add(*batch)

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate(self._rows)

    def add(self, features: Features, truths: Sequence[int]) -> None:
        self.names = list(features)
        self._rows.append(squashed(list(features.values())).T)
        self.truths.extend(truths)

    def store(self, name: str, arrays: dict[str, np.ndarray]) -> None:
        print(f"{name}: {len(self.truths)} examples, {np.count_nonzero(self.truths)} positive", flush=True)
        perceptron.store(FILE, arrays | {f"{name}.features": np.array(self.names)})


def fit(name: str, examples: Examples, units: int, epochs: int, members: int = 3) -> None:
    """The mean of several perceptrons' logits is one wider perceptron, and is less often sure and wrong."""
    options = {"units": units, "ridge": 0.005, "epochs": epochs}
    fits = [perceptron.fit(name, examples.rows, examples.truths, **options, seed=seed) for seed in range(members)]
    examples.store(name, {key: layer.astype("f4") for key, layer in perceptron.committee(name, fits).items()})


def resume(name: str, examples: Examples, epochs: int) -> None:
    """Trains a stored perceptron further, in small steps, so that it keeps what it learnt from more designs."""
    hidden, output = weights(FILE, f"{name}.hidden"), weights(FILE, f"{name}.output")
    rows = examples.rows
    mean = rows.mean(0)
    rows -= mean
    model = MLPClassifier(hidden.shape[1:], alpha=0.005, learning_rate_init=3e-4, random_state=0)
    model.partial_fit(rows[:200], examples.truths[:200], classes=np.unique(examples.truths))  # makes its arrays
    output = output.reshape(len(output), -1)
    stored = hidden[:-1], output[:-1], hidden[-1] + mean @ hidden[:-1], output[-1]
    for array, values in zip((*model.coefs_, *model.intercepts_), stored, strict=True):
        array[:] = values
    for _ in range(epochs):
        model.partial_fit(rows, examples.truths)
    (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
    hidden, output = np.vstack([hidden, hidden_bias - mean @ hidden]), np.vstack([output, output_bias]).squeeze()
    examples.store(name, {f"{name}.hidden": hidden.astype("f4"), f"{name}.output": output.astype("f4")})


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


def sieve_examples(photos: Path) -> Iterator[tuple[Features, list[bool]]]:
    for seed in range(FIRST_SEED - SIEVE_DESIGNS, FIRST_SEED):
        picture, marks = shot(seed, 0, photos)
        for view in views_with_gaps(picture, seed):
            level = marks_in(view, marks)
            if tokens := [token for token, _ in unread_tokens(view.picture, *view.located())]:
                yield shapes_of(tokens), [mark_at(token.box, level) is not None for token in tokens]


def samples_of(seed: int, photos: Path) -> list[Sample]:
    if not (kept := CACHE / f"{seed}.pickle").exists():
        (picture, marks), earlier = shot(seed, 1, photos), shot(seed, 0, photos).picture
        found = [(view.tokens(earlier, 1), marks_in(view, marks)) for view in views_with_gaps(picture, seed)]
        kept.write_bytes(pickle.dumps(found))
    return pickle.loads(kept.read_bytes())


def whole_examples(tokens: list[Token], marks: list[Mark]) -> tuple[Features, list[bool]]:
    """A loose box counts only where there is no tight one, since sizes are compared later."""
    found = [(mark_of(token, marks), mark_at(token.box, marks) is not None) for token in tokens]
    truths = [mark is not None and (is_tight or (mark, True) not in found) for mark, is_tight in found]
    return among_overlapping(tokens), truths


def labelled(tokens: list[Token], marks: list[Mark]) -> list[Labelled]:
    kept = arranged(tokens)
    roles = [mark.role if (mark := mark_of(token, marks)) else None for token in kept.tokens]
    return list(map(Labelled, kept.tokens, kept.wholes, roles))


def choice_examples(scenes: Iterable[list[Labelled]]) -> tuple[Examples, Examples]:
    """A table of tennis with no points in play has its games for scores."""
    pairs, roles = Examples(), Examples()
    for each in scenes:
        scene, truth = arrangement_of(each), [role or "" for _, _, role in each]
        if not len(candidates := scene.pairs()):
            continue
        scores = {"score_0", "score_1"} if {"score_0", "score_1"} & set(truth) else {"games_0", "games_1"}
        right = np.array([{truth[a], truth[b]} == scores for a, b in candidates])
        pairs.add(scene.of_pairs(candidates), right.tolist())
        for a, b in candidates[right][:1] if len(roles.truths) < MOST_ROLES else ():
            if len(others := scene.others(a, b)):
                names = {f"name_{truth[a][-1]}": "home_name", f"name_{truth[b][-1]}": "away_name"}
                indices = [ROLES.index(names.get(truth[i]) or truth[i] * (truth[i] in ROLES)) for i in others]
                roles.add(scene.of_roles(a, b), indices)
    return pairs, roles


def fit_whole(samples: list[Sample]) -> None:
    examples = Examples(whole_examples(*sample) for sample in samples)
    examples.store("whole", trees.fit("whole", examples.rows, examples.truths, count=300, share=0.3))


def cross_fitted(samples: list[Sample]) -> list[list[Labelled]]:
    """Trees are too sure of what they were fitted on, so each half of the samples is judged by those of the other."""
    read = []
    for half in range(2):
        fit_whole(samples[1 - half :: 2])
        read += [labelled(*sample) for sample in samples[half::2]]
    fit_whole(samples)
    return read


def fit_choice(samples: list[Sample], imagined: int, *, resuming: bool) -> None:
    random.seed(0)
    np.random.seed(0)
    read = [labelled(*sample) for sample in samples] if resuming else cross_fitted(samples)
    drawn = [any_drawn() for _ in range(imagined)]
    borrowed = map(Imagination(read).scene, (3 if resuming else 8) * drawn)
    pairs, roles = choice_examples(chain(read, map(varied, 3 * read), borrowed))
    for name, examples, members in (("pair", pairs, 4), ("role", roles, 2)):
        resume(name, examples, 3) if resuming else fit(name, examples, 64, 10, members)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--designs", type=int, default=2000, help="that are drawn and read")
    parser.add_argument("--imagined", type=int, default=5000, help="that are only drawn")
    parser.add_argument("--resume", action="store_true")
    arguments = parser.parse_args()
    if not (CACHE.exists() or arguments.resume):
        fit("sieve", Examples(sieve_examples(arguments.photos)), 32, 30, members=1)
    CACHE.mkdir(parents=True, exist_ok=True)
    first = FIRST_SEED * (2 if arguments.resume else 1)  # `whole` must not have seen them
    seeds = [seed for seed in range(first, first + arguments.designs) if kind_of(seed) in SHARES]
    samples = [sample for seed in seeds for sample in samples_of(seed, arguments.photos) if sample[0]]
    fit_choice(samples, arguments.imagined, resuming=arguments.resume)


if __name__ == "__main__":
    main()
