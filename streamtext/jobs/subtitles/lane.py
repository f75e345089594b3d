"""Parts the segments that follow one another in one place into rows, by a Viterbi pass.

The tracker begins a new track whenever it doubts, so a fade, a passing logo or a word-by-word caption may leave several
segments for one row. A fitted model gives the log odds that two segments show the same row. The pass finds the parting
with the greatest sum over the pairs within each row. A second model picks the best reading.
"""

import math
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from streamtext.fitted import Perceptron
from streamtext.jobs.subtitles.segment import Segment
from streamtext.recognition.look_alikes import skeleton
from streamtext.tracking.tracker import MIN_GAP_SECONDS

JOINS = Perceptron("subtitles.npz", "joins")
READS_WORSE = Perceptron("subtitles.npz", "reads_worse")
MAX_GAP_SECONDS = 0.4  # between two segments of a lane
MAX_REACH = 6  # segments between two that are compared
MAX_RUN = 2 * MAX_REACH + 1  # segments in a row


class Run(NamedTuple):
    """The segments of one row."""

    bearer: Segment
    """The one whose text the row takes."""
    segments: Sequence[Segment]


def lanes_of(segments: Iterable[Segment]) -> list[list[Segment]]:
    """Each segment carries on the lane that it follows most closely."""
    lanes: list[list[Segment]] = []
    for segment in sorted(segments, key=lambda segment: segment.start):
        gaps = {index: gap for index, lane in enumerate(lanes) if (gap := gap_between(lane[-1], segment)) is not None}
        if gaps:
            lanes[min(gaps, key=gaps.__getitem__)].append(segment)
        else:
            lanes.append([segment])
    return lanes


def gap_between(earlier: Segment, later: Segment) -> float | None:
    """In seconds; None if `later` cannot follow `earlier` in one lane."""
    gap = abs(later.start - earlier.end)
    follows = gap < MAX_GAP_SECONDS and earlier.end < later.end
    was_repeated = earlier.switched_off and later.switched_on and later.start - earlier.end >= MIN_GAP_SECONDS
    if was_repeated and earlier.text == later.text:
        return None
    return gap if follows and earlier.last_placement.covers(later.first_placement) else None


def best_runs(lane: Sequence[Segment]) -> list[Run]:
    @cache
    def join_odds(earlier: int, later: int) -> float:
        both_ways = join_features(lane, earlier, later), join_features(lane, later, earlier)
        odds = float(JOINS([list(features.values()) for features in both_ways]).mean())
        # The longer both stood, the more is lost by joining them wrongly.
        return odds if odds > 0 else odds * (1 + min(lane[earlier].duration, lane[later].duration))

    @cache
    def run_odds(first: int, last: int) -> float:
        """Of every pair, or a scrap that is like anything would join two clearly different words."""
        earlier = range(max(first, last - MAX_REACH), last)
        return run_odds(first, last - 1) + sum(join_odds(at, last) for at in earlier) if earlier else 0

    # For each prefix of the lane: the best score, and the first segment of its last run.
    best = [(0.0, 0)] + [(-math.inf, 0)] * len(lane)
    for last in range(len(lane)):
        for first in range(last, max(last - MAX_RUN, -1), -1):
            best[last + 1] = max(best[last + 1], (best[first][0] + run_odds(first, last), first))
    runs, end = [], len(lane)
    while end:
        _, first = best[end]
        runs.append(Run(best_read(lane[first:end]), lane[first:end]))
        end = first
    return runs[::-1]


def best_read(segments: Sequence[Segment]) -> Segment:
    """The one that beats its closest rival by the most."""

    def margin(bearer: int) -> float:
        rivals = [list(join_features(segments, at, bearer).values()) for at in range(len(segments)) if at != bearer]
        return float(READS_WORSE(rivals).min()) if rivals else 0

    return segments[max(range(len(segments)), key=margin)]


def join_features(lane: Sequence[Segment], at: int, bearer_at: int) -> dict[str, float]:
    """What bears on whether one segment shows the same row as another, and reads no better."""
    segment, bearer = lane[at], lane[bearer_at]
    stretch = lane[min(at, bearer_at) : max(at, bearer_at) + 1]
    own, text = ((each.text or "").replace(" ", "") for each in (segment, bearer))
    matched = sum(run.size for run in SequenceMatcher(None, own, text, autojunk=False).get_matching_blocks())
    place, other = segment.placement, bearer.placement
    return {
        "seconds": log_seconds(segment.duration),
        "bearer_seconds": log_seconds(bearer.duration),
        "longest_gap": max(min(later.start - earlier.end, 0.12) for earlier, later in pairwise(stretch)) * 8,
        "longest_between": log_seconds(max((each.duration for each in stretch[1:-1]), default=0)),
        "precedes": at < bearer_at,
        "same_text": own == text,
        "same_letters": [*filter(str.isalnum, own)] == [*filter(str.isalnum, text)],
        "is_beginning": at < bearer_at and len(own) < len(text) and begins_with(text, own),
        "share_matched": matched / max(len(own), 1),
        "bearer_share_matched": matched / max(len(text), 1),
        "length": math.log1p(len(own)),
        "growth": math.asinh(len(text) - len(own)),
        "rejects_bearer": math.asinh(min(segment.best.view.log_ratio(bearer.best.view.spelling), 30)),
        "legibility": segment.best.legibility,
        "bearer_legibility": bearer.best.legibility,
        "probability": segment.probability,
        "bearer_probability": bearer.probability,
        "height_ratio": math.log(place.height / other.height),
        "length_ratio": math.log(place.length / other.length),
        "grew": math.log(place.length / segment.first_placement.length),
        "bearer_grew": math.log(other.length / bearer.first_placement.length),
        "seconds_read": log_seconds(segment.end - segment.best.moment.time),
        "bearer_seconds_read": log_seconds(bearer.end - bearer.best.moment.time),
        "is_continuation": at > bearer_at and len(own) > len(text) and begins_with(own, text),
        "restless": math.log(segment.observations),
        "drifting": min(segment.drifting_seconds / max(segment.duration, 0.01), 1),
    }


def begins_with(text: str, part: str) -> bool:
    """Give or take look-alikes, and the last character of `part`, which may be half typed."""
    return skeleton(text).startswith(skeleton(part[:-1]))


def log_seconds(seconds: float) -> float:
    return math.log(min(max(seconds, 0), 3) + 0.04)
