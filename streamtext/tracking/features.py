"""What the association classifier knows about a track and an observation."""

import math
from difflib import SequenceMatcher

import cv2
import numpy as np

from streamtext.frame import Frame
from streamtext.geometry import Quad
from streamtext.tracking.change import Comparison
from streamtext.tracking.history import History
from streamtext.tracking.observation import Observation
from streamtext.tracking.template import Remainder
from streamtext.tracking.track import LineTrack

SETTLED_SECONDS = 0.45  # for which a line has stood unchanged, unlike one that is being typed or passed over
MIN_CUT_LENGTH = 5

Features = dict[str, float]


def pair_features(track: LineTrack, observation: Observation, frame: Frame, history: History) -> Features:
    """`frame` is the one in which the `observation` was made."""
    return {
        **place_features(track, observation),
        **state_features(track, observation.moment.time),
        **pixel_features(track, observation, frame, history),
        **text_features(track, observation),
    }


def place_features(track: LineTrack, observation: Observation) -> Features:
    quad, expected, best = observation.quad, track.sighting_at(observation.moment.time).quad, track.evidence.best
    height = max(quad.height, expected.height)
    start, end = quad.span(expected)
    reach = sorted([start / height, (quad.length - end) / height])
    return {
        "distance": squashed(distance(quad, expected)),
        "distance_from_last_seen": squashed(distance(quad, track.last_seen.quad)),
        "overlap": quad.overlap(expected),
        "least_reach": squashed(reach[0]),
        "most_reach": squashed(reach[1]),
        "off_centre": squashed(abs(reach[1] - reach[0]) / 2),
        "height_ratio": math.log(quad.height / expected.height),
        "height_mismatch": abs(math.log(quad.height / expected.height)),
        "aspect_ratio": math.log(quad.aspect / best.quad.aspect),
        "clipped": observation.clipped,
        "was_clipped": best.clipped,
    }


def state_features(track: LineTrack, time: float) -> Features:
    start = track.start or track.first.moment
    return {
        "overlay": track.overlay,
        "held": track.is_held,
        "lost": track.lost_at is not None,
        "seconds_lost": time - track.lost_at.time if track.lost_at else 0,
        "was_lost": track.was_lost,
        "occluded": track.occluded,
        "moving": track.moving,
        "speed": squashed(abs(track.drift)),
        "shock": track.shock**0.25,
        "age": min(time - start.time, 2),
        "seconds_unchanged": min(track.unchanged_at - track.latest.moment.time, 1),
        "seconds_changed": min(max(time - track.unchanged_at, 0), 1),
        "observations": 1 / track.evidence.count,
        "latest_agreed": track.latest.text == track.evidence.best.text,
        **comparison_features("forward", track.sighting_at(time).comparison),
    }


def pixel_features(track: LineTrack, observation: Observation, frame: Frame, history: History) -> Features:
    """Whether the observed strokes were there before the track changed; and what lies where only one has strokes."""
    now = track.sighting_at(frame.time)
    earlier = history.at(track.unchanged_at if track.changed_at else track.latest.moment.time)
    then = track.sighting_at(max(earlier.time, track.latest.moment.time))
    backward, lacking, added = Comparison(), Remainder(0), Remainder(0)
    if observation.quad.overlap(now.quad):
        template, to_track = observation.template, cv2.invertAffineTransform(now.pose)
        pose = then.pose @ np.vstack([to_track @ np.vstack([template.pose, (0, 0, 1)]), (0, 0, 1)])
        backward = template.align(earlier, pose).comparison
        lacking = track.template.remainder(frame, now.pose, observation.quad)
        added = template.remainder(earlier, pose, then.quad)
    return {
        **comparison_features("backward", backward),
        **remainder_features("lacking", lacking),
        **remainder_features("added", added),
    }


def text_features(track: LineTrack, observation: Observation) -> Features:
    best = reference_for(track, observation)
    old, new = best.view, observation.view
    before, after = ((view.reading.text or "").replace(" ", "").casefold() for view in (old, new))
    shorter, longer = sorted([before, after], key=len)
    runs = SequenceMatcher(None, shorter, longer, autojunk=False).get_matching_blocks()
    unmatched = len(shorter) - sum(run.size for run in runs)
    is_cut = not track.overlay and MIN_CUT_LENGTH <= len(shorter) < len(longer) - 1
    is_contained = (shorter[1:-1] if is_cut else shorter) in longer  # a letter that is half hidden reads as another
    contradiction = min(best.legibility, observation.legibility) * (before != after)
    has_snapped = track.shock > 0 and track.unchanged_at - track.latest.moment.time > SETTLED_SECONDS
    against_old, against_new = new.log_ratio(old.spelling), old.log_ratio(new.spelling)
    return {
        "new_rejects_old": squashed(min(against_old, 30)),
        "old_rejects_new": squashed(min(against_new, 30)),
        "contradiction": contradiction * (not is_contained),
        "sudden_contradiction": contradiction * has_snapped,
        "still_contradiction": contradiction * has_snapped * (not track.drift),
        "old_legibility": best.legibility,
        "new_legibility": observation.legibility,
        "old_probability": track.evidence.probability,
        "new_probability": observation.probability,
        "old_unread": not before,
        "new_unread": not after,
        "same_text": bool(before) and before == after,
        "same_as_latest": bool(after) and observation.text == track.latest.text,
        "contained": bool(shorter) and is_contained,
        "is_excerpt": bool(after) and after in track.evidence.best.view.spelling.replace(" ", "").casefold(),
        "differs_at_one_end": shorter[1:] in longer or shorter[:-1] in longer,
        "is_compared_with_part": best is not track.evidence.best,
        "prefix": bool(shorter) and longer.startswith(shorter[:-1]),
        "unmatched_characters": math.log1p(unmatched),
        "unmatched_share": unmatched / max(len(shorter), 1),
        "digits_differ": [*filter(str.isdigit, before)] != [*filter(str.isdigit, after)],
        "growth": math.asinh(len(after) - len(before)),
        "length": math.log1p(len(shorter)),
    }


def reference_for(track: LineTrack, observation: Observation) -> Observation:
    """The best view; but other words in the one part of the line that has been in view are compared with that part."""
    latest = track.latest
    is_same_part = abs(latest.quad.length - observation.quad.length) < observation.quad.height / 2
    return latest if track.occluded and is_same_part and latest.text != observation.text else track.evidence.best


def comparison_features(name: str, comparison: Comparison) -> Features:
    return {
        f"{name}_similarity": max(comparison.similarity, 0),
        f"{name}_gain": min(max(comparison.gain, 0), 2),
        f"{name}_change": min(comparison.change, 1) ** 0.25,
    }


def remainder_features(name: str, remainder: Remainder) -> Features:
    return {
        f"{name}_similarity": max(remainder.similarity, 0),
        f"{name}_spread": min(remainder.spread, 1) ** 0.5,
        f"{name}_offset": min(remainder.offset, 1) ** 0.5,
    }


def distance(quad: Quad, other: Quad) -> float:
    """From the middle line of `quad` to that of `other`, in line heights."""
    start, end = quad.span(other)
    column = Quad(quad.top_left, quad.bottom_left, quad.bottom_right, quad.top_right)
    top, bottom = column.span(other)
    along, across = max(start - quad.length, -end, 0), abs(top + bottom - quad.height) / 2
    return math.hypot(along, across) / max(quad.height, other.height)


def squashed(value: float) -> float:
    return math.asinh(2 * value)
