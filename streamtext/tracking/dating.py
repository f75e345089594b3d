"""The first and the last frame of a line, fades included."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from streamtext.detection.cuts import scene_changes
from streamtext.tracking.change import Comparison
from streamtext.tracking.history import History, Moment
from streamtext.tracking.track import LineTrack, Sighting

MIN_GAIN = 0.07  # of a line's contrast: the faintest trace of it
FADE_STEP = 0.03  # the least fall in gain from one frame of a fade to the next
MAX_SLOWING = 8  # of a fade, from one frame to the next
FULL_GAIN = 0.8
MIN_JUMP = 0.25  # in misfit, from one frame to the next
ERASED = 0.45  # similarity or gain


class Onset(NamedTuple):
    moment: Moment
    switched: bool
    """Whether the line came on while the rest of the picture stayed."""


def is_erased(comparison: Comparison) -> bool:
    return min(comparison.similarity, comparison.gain) < ERASED


def is_fading(earlier: Sighting, later: Sighting) -> bool:
    """Whether the line is fainter than it was, and still there."""
    return MIN_GAIN < later.comparison.gain < earlier.comparison.gain - FADE_STEP


def fade_length(sightings: Sequence[Sighting]) -> int:
    """How many sightings after the first belong to a fade.

    One step down from full strength may be other text. What lingers after a plunge is the background.
    """
    steps, last_fall = 0, 0.0
    for earlier, later in pairwise(sightings):
        fall = earlier.comparison.gain - later.comparison.gain
        if not is_fading(earlier, later) or fall < last_fall / MAX_SLOWING:
            break
        steps, last_fall = steps + 1, fall
    return steps if steps > 1 or sightings[0].comparison.gain < FULL_GAIN else 0


def since_last_seen(track: LineTrack) -> list[Sighting]:
    """The last sighting that showed the line, and those after it."""
    trail = list(track.trail)
    return trail[len(trail) - 1 - next((n for n, each in enumerate(trail[::-1]) if each is track.last_seen), 0) :]


def is_fading_out(track: LineTrack) -> bool:
    """A line that stands still is compared again after any fall in gain, so this is never out of date."""
    return len(track.trail) > 1 and not any(track.velocity) and is_fading(track.trail[-2], track.trail[-1])


def last_frame(track: LineTrack) -> Moment | None:
    """The first frame without a trace of a line that is lost, or suddenly cannot be read; None if still in view."""
    if not track.lost_at and track.misses and track.shock:
        return track.changed_at
    sightings = since_last_seen(track)
    if not (track.lost_at and sightings[1:]):
        return track.lost_at
    return sightings[min(fade_length(sightings) + 1, len(sightings) - 1)].moment


def onset_of(track: LineTrack, history: History, predecessors: Sequence[LineTrack]) -> Onset:
    """Follows a line backwards from its latest observation, to where it came on or took over from `predecessors`."""
    scout, switched = LineTrack(track.latest, overlay=track.overlay), False
    earliest = max((each.first.moment for each in predecessors), default=None)
    sightings = [scout.last_seen]
    for step in history.back_from(track.latest.moment.time):
        scout.advance(step)
        sightings.append(scout.trail[-1]._replace(moment=Moment.of(step.frame)))
        has_gone = scout.lost_at and not is_fading(*sightings[-2:])
        is_blurred = any(scout.velocity) and not (scout.comparison.held or track.overlay)
        if has_gone or is_blurred or (earliest and sightings[-1].moment <= earliest):
            break
    shown = next((at for at, each in enumerate(sightings) if not each.comparison.alike), len(sightings))
    first = shown - 1 + fade_length(sightings[shown - 1 :])
    if shown < len(sightings) and is_erased(sightings[-1].comparison):
        switched = not scene_changes(*(history.at(sightings[at].moment.time) for at in (shown - 1, shown)))
    rivals = [each for each in predecessors if not each.lost_at or each.lost_at > sightings[first].moment]
    if rivals or shown == len(sightings):  # what was there before looked much the same
        at, jump = handover(sightings[: shown + 1], rivals)
        if rivals or jump > MIN_JUMP:
            first, switched = at, True
    return Onset(min(sightings[first].moment, track.first.moment), switched)


def handover(sightings: Sequence[Sighting], predecessors: Sequence[LineTrack]) -> tuple[int, float]:
    """The frame at which the new line's fit rose most and its predecessors' fell most, and by how much.

    `sightings` run backwards in time.
    """
    their_jumps = {each.moment: each.jump for track in predecessors for each in track.trail if each.jump > 0}
    jumps = [
        earlier.comparison.misfit - later.comparison.misfit + their_jumps.get(later.moment, 0)
        for later, earlier in pairwise(sightings)
    ]
    return max(enumerate(jumps), key=lambda pair: pair[1], default=(0, 0))
