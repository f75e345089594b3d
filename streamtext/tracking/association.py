"""Is an observation a line that we know, or a new one?

One fitted classifier weighs the strokes, the places and what each view's pixels make of the other's text. Then one
assignment for the whole frame decides, so that a line cannot go to a look-alike beside its own.
"""

import math
import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamtext.fitted import Perceptron
from streamtext.geometry import Quad, touching
from streamtext.recognition.lattice import EVEN
from streamtext.recognition.text_probability import legibility
from streamtext.tracking.assignment import best_pairs
from streamtext.tracking.follower import TrackState
from streamtext.tracking.observation import Observation
from streamtext.tracking.stitching import RAGGED
from streamtext.tracking.track import Snapshot

RELATION = Perceptron("association.npz", "relation")
CAUTION = 0.35  # probability; an illegible view must be that much surer


class Relation(IntEnum):
    """What an observation shows, of a track's line."""

    SAME = 0
    LESS = 1
    MORE = 2
    REPLACED = 3
    UNRELATED = 4


DISPLACING = Relation.SAME, Relation.MORE, Relation.REPLACED


class Verdict(NamedTuple):
    observation: Observation
    relation: Relation
    continues: int | None
    """The key of the track whose line it shows, if any."""
    displaces: list[int]
    """The other tracks that it has replaced, or that were pieces of its line."""


def associate(tracks: list[Snapshot], observations: list[Observation]) -> list[Verdict]:
    """A further piece of a line gets no verdict. Nor does a poor view that may be a known line: the next will tell."""
    chances = np.zeros((len(observations), len(tracks), len(Relation)))
    chances[..., Relation.UNRELATED] = 1
    if len(met := meetings(observations, tracks)):
        chances[tuple(met.T)] = relations([(tracks[column], observations[row]) for row, column in met.tolist()])
    # A line that one observation has replaced cannot go on in another, such as a look-alike piece beside it.
    surviving = 1 - chances[..., Relation.REPLACED]
    one_line = chances[..., : Relation.REPLACED] * (surviving.min(0, initial=1) / surviving.clip(1e-9))[..., None]
    margins = np.array([CAUTION * (1 - observation.legibility) for observation in observations])
    gains = one_line.sum(2) - EVEN - margins[:, None]
    # Of two pieces of a line, the one that callers know of goes on.
    assigned, verdicts = best_pairs(gains + (gains > 0) * [track.reported for track in tracks]), []
    for row, observation in enumerate(observations):
        likeliest = chances[row].argmax(1).tolist()
        displaced = [
            t.key for at, t in enumerate(tracks) if likeliest[at] in DISPLACING and at not in assigned.values()
        ]
        if (column := assigned.get(row)) is not None:
            relation = Relation(int(one_line[row, column].argmax()))
            verdicts.append(Verdict(observation, relation, tracks[column].key, displaced))
        elif one_line[row].sum(1).max(initial=0) < EVEN - margins[row]:
            verdicts.append(Verdict(observation, Relation.UNRELATED, None, displaced))
    return verdicts


def meetings(observations: list[Observation], tracks: list[Snapshot]) -> NDArray[np.intp]:
    """The pairs of indices worth asking about. A held line is where its track is; a lost one may have strayed."""
    boxes = [observation.quad.box for observation in observations]
    expected = [(each.extent.padded(4, 4) if each.state is TrackState.MISSING else each.extent).box for each in tracks]
    return np.argwhere(touching(boxes, expected) | touching(boxes, [track.last_seen.box for track in tracks]))


def relations(pairs: list[tuple[Snapshot, Observation]]) -> NDArray[np.float64]:
    """`(pairs, Relation)`: probabilities, from the network that models/association fits."""
    logits = RELATION([clues(*pair) for pair in pairs])
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def clues(track: Snapshot, observation: Observation) -> list[float]:
    (near, across, *reach, size), (far, *_) = sorted(
        offsets(observation.quad, q) for q in (track.quad, track.last_seen)
    )
    end = int(abs(reach[1]) > abs(reach[0]))  # at which they differ more
    _, _, *beyond, _ = offsets(observation.quad, track.extent)
    place = near, far, across, reach[end], reach[1 - end], size, *sorted(beyond), observation.quad.overlap(track.extent)
    # Held strokes vouch for an observation only if they span it all.
    vouched = track.state is TrackState.HELD and track.borne_out and abs(reach[end]) < 1
    return [
        *place,
        vouched,
        *stroke_clues(track),
        *end_clues(track, observation, end, reach[end]),
        *reading_clues(track, observation),
    ]


def stroke_clues(track: Snapshot) -> tuple[float, ...]:
    similarity, gain, change = track.comparison
    state = track.state is TrackState.HELD, track.state is TrackState.MISSING, track.moving, track.cut_away
    # A centred line steps aside when its length changes. Nothing else moves a line that has always stood still.
    jolt = math.dist(track.last_seen.top_left, track.latest.quad.top_left) / track.quad.height * (not track.moving)
    return (
        *state,
        track.borne_out,
        min(jolt, 1),
        max(similarity, 0),
        min(max(gain, 0), 2),
        min(change, 1) ** 0.25,
        track.shock**0.25,
    )


def end_clues(track: Snapshot, observation: Observation, end: int, growth: float) -> tuple[float, ...]:
    """Whether a line that is longer or shorter than it was may have been hidden, then or now."""
    (was_clipped, *then), (is_clipped, *now) = track.latest.ends[end], observation.ends[end]
    most = (max(side.near for side in seen.ends) for seen in (track.basis, observation))
    lengths = (math.log(seen.quad.aspect / track.basis.quad.aspect) for seen in (track.latest, observation))
    clipped, _, *beyond = observation.ends[end] if growth < 0 else track.latest.ends[end]
    spreads = np.log(np.add([*then, *now, *most], 0.03))
    hidden = math.log(max(beyond) + clipped + 0.03) * min(abs(growth), 1)
    return was_clipped, is_clipped, track.basis.is_clipped, *lengths, *spreads, hidden


def reading_clues(track: Snapshot, observation: Observation) -> tuple[float, ...]:
    """Nothing here says how alike two different strings are: only whether one holds the other."""
    old, new = track.evidence, observation.evidence
    before, after = ((evidence.reading.text or "").replace(" ", "") for evidence in (old, new))
    shorter, longer = sorted([before, after], key=len)
    # A letter at a cut end may be misread. A short text needs them all to be known, and a last digit is what ticks.
    core = re.sub(r"^.|\D$", "", shorter) if shorter[RAGGED:] else shorter
    holds = (core in longer) * np.sign(len(after) - len(before))
    ratios = [math.asinh(min(ratio, 30)) for ratio in (old.log_ratio(new), new.log_ratio(old))]
    return (
        *(*ratios, min(ratios) * legibility(old.reading) * observation.legibility * (not holds)),
        *(legibility(old.reading), observation.legibility, math.log(new.quality / old.quality)),
        *(observation.probability, track.reported, not before, not after),
        *(bool(before) and before == after, holds > 0, holds < 0, shorter in longer),
        *(math.asinh(len(after) - len(before)), math.log1p(len(after))),
    )


def offsets(quad: Quad, other: Quad) -> tuple[float, ...]:
    """How far `quad` is from `other` in all and sideways, how far it reaches past each end, and its relative size."""
    (start, end), height = quad.span(other), max(quad.height, other.height)
    top, bottom = Quad(quad.top_left, quad.bottom_left, quad.bottom_right, quad.top_right).span(other)
    across, apart = abs(top + bottom - quad.height) / 2, max(start - quad.length, -end, 0)
    lengths = math.hypot(across, apart), across, start, quad.length - end
    return *(math.asinh(2 * length / height) for length in lengths), abs(math.log(quad.height / other.height))
