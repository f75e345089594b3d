"""Data association: which track, if any, each observation belongs to.

A fitted classifier gives the relation of each nearby pair. Then one assignment for the whole frame decides, so that a
line cannot go to a look-alike beside its own.
"""

from difflib import SequenceMatcher
from enum import IntEnum
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import BoostedTrees
from streamtext.frame import Frame
from streamtext.geometry import overlaps, touching
from streamtext.recognition.lattice import EVEN
from streamtext.tracking.assignment import best_pairs
from streamtext.tracking.features import pair_features
from streamtext.tracking.history import History
from streamtext.tracking.observation import Observation
from streamtext.tracking.track import LineTrack

RELATION = BoostedTrees("association.npz", "relation")
MAX_STRAY = 6  # line heights that a lost line may be from where it should be

Pair = tuple[LineTrack, Observation]


class Relation(IntEnum):
    """What an observation shows of a track's line."""

    SAME = 0
    LESS = 1
    MORE = 2
    REPLACED = 3
    UNRELATED = 4


class Verdict(NamedTuple):
    observation: Observation
    track: LineTrack | None
    """The one whose line it shows. None if it is a new line."""
    relation: Relation
    probability: float
    displaced: list[LineTrack]
    """Other tracks that it has replaced, or that were pieces of its line."""
    is_assigned: bool = True
    """False for a further piece of a line that another observation carries on."""


def associate(
    tracks: list[LineTrack], observations: list[Observation], frame: Frame, history: History, replacement_odds: float
) -> list[Verdict]:
    """A verdict for each of the `observations`, which were made in `frame`."""
    if not observations:
        return []
    chances = np.zeros((len(observations), len(tracks), len(Relation)))
    chances[..., Relation.UNRELATED] = 1
    asked = []
    for row, column in nearby_pairs(observations, tracks).tolist():
        if is_unchanged(tracks[column], observations[row]):
            chances[row, column] = np.eye(len(Relation))[Relation.SAME]
        else:
            asked.append((row, column))
    if asked:
        pairs = [(tracks[column], observations[row]) for row, column in asked]
        chances[tuple(np.transpose(asked))] = relations(pairs, frame, history)
    chances[..., Relation.REPLACED] *= replacement_odds
    chances /= chances.sum(2, keepdims=True)
    # A line goes on in one observation only if no other has replaced it.
    spared = (1 - chances[..., Relation.REPLACED]).clip(1e-9)
    same_line = chances[..., : Relation.REPLACED].sum(2) * spared.min(0, initial=1) / spared
    # Of two tracks on one line, the one that callers know of goes on.
    is_reported = np.array([track.id is not None for track in tracks])
    assigned = best_pairs((same_line > EVEN) * (same_line + is_reported))
    displaces = chances[..., Relation.LESS] + chances[..., Relation.UNRELATED] < EVEN
    displaces[:, list(assigned.values())] = False
    verdicts = []
    for row, observation in enumerate(observations):
        displaced = list(compress(tracks, displaces[row]))
        likeliest = float(same_line[row].max(initial=0))
        if likeliest <= EVEN:
            verdicts.append(Verdict(observation, None, Relation.UNRELATED, 1 - likeliest, displaced))
            continue
        column = assigned.get(row, int(same_line[row].argmax()))
        relation = Relation(int(chances[row, column, : Relation.REPLACED].argmax()))
        probability = float(same_line[row, column])
        verdicts.append(Verdict(observation, tracks[column], relation, probability, displaced, row in assigned))
    return verdicts


def is_unchanged(track: LineTrack, observation: Observation) -> bool:
    """The same words in the same place need no classifier."""
    return bool(track.text) and observation.text == track.text and observation.quad.overlap(track.quad) > EVEN


def nearby_pairs(observations: list[Observation], tracks: list[LineTrack]) -> NDArray[np.intp]:
    """The indices of the pairs that are worth asking about: in one place, or near a lost line that reads alike."""
    middles = [observation.quad.part(0, 1, 0.25, 0.75) for observation in observations]
    near = overlaps(middles, [track.quad for track in tracks]) > 0
    lost = [column for column, track in enumerate(tracks) if track.lost_at]
    near[:, lost] |= overlaps(middles, [tracks[column].last_seen.quad for column in lost]) > 0
    reaches = [tracks[column].quad.padded(MAX_STRAY, MAX_STRAY).box for column in lost]
    around = touching([middle.box for middle in middles], reaches)
    for row, at in np.argwhere(around & ~near[:, lost]).tolist():
        likeness = SequenceMatcher(None, tracks[lost[at]].text or "", observations[row].text or "")
        near[row, lost[at]] = likeness.quick_ratio() > EVEN and likeness.ratio() > EVEN
    return np.argwhere(near)


def relations(pairs: list[Pair], frame: Frame, history: History) -> NDArray[np.float64]:
    """`(pairs, Relation)`: probabilities, from the trees that models/association fits."""
    return probabilities([list(pair_features(*pair, frame, history).values()) for pair in pairs])


def probabilities(features: list[list[float]]) -> NDArray[np.float64]:
    logits = RELATION(features)
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)
