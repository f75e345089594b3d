"""What becomes of a line that a search has found: nothing new, a known segment changed, or a segment of its own."""

import math
from collections.abc import Sequence

from streamtext.frame import Frame
from streamtext.geometry import straightened
from streamtext.jobs.subtitles.ends import own_part, still_part
from streamtext.jobs.subtitles.lane import Lane
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.presence import Presence, is_cut
from streamtext.jobs.subtitles.search import Candidate
from streamtext.jobs.subtitles.segment import Segment
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import UNSURE, Evidence
from streamtext.recognition.text_probability import is_hopeless
from streamtext.recognition.view import MARGINS, View

SAME_END, SAME_GROWING_END = 0.3, 0.05  # line heights
FAINTER = 0.7  # ratio of sharpness
LONGEST_FADE = 1.0  # seconds
STEADY_FOR = 6  # frames over which the ends of a line must have stood still
HEAD = 0.7  # line heights: the first letter or two


def segment_for(
    candidate: Candidate, frames: Sequence[Frame], lanes: list[Lane], cascade: Cascade, *, expected: bool
) -> Segment | None:
    """The new segment, if the candidate is one. `frames` run back from the latest; `lanes` are those in its place.

    An `expected` candidate stands just where subtitles do, and is kept even if it holds only marks.
    """
    frame, place, olds = frames[0], candidate.placement, [lane.last for lane in lanes]
    if is_known(place, olds):
        return None
    presence = Presence(frame, place)
    # A line that was caught as it faded in is mostly background, and no guide to when it began.
    ghosts = [old for old in olds if frame.time - old.start < LONGEST_FADE and is_ghost(old, presence)]
    rivals = [old for old in olds if old not in ghosts]
    shown = traced(presence, frames, rivals)
    if presence.drifts or not (shown or any(old.is_open for old in olds)):
        return None
    earlier = presence.matches[max(len(presence.matches) - 1 - STEADY_FOR, 0)]
    before = next(before for before in frames if before.time == earlier.time)
    trimmed = own_part(still_part(place, frame, before, earlier.offset), frame)
    if is_known(trimmed, olds):
        return None
    evidence = Evidence.of(cascade, view := view_of(frame, trimmed, cascade, whole=trimmed == place))
    reading = evidence.reading
    is_junk = is_hopeless(reading, candidate.score) and not (expected and reading.confidence > UNSURE)
    if reading.text == "" or is_junk or any(old.holds and old.text == reading.text for old in olds):
        return None
    for old in rivals:  # nor is one that fades out any guide to when it ends
        lingers = old.is_open or (reading.confidence < UNSURE and frame.time - old.end < LONGEST_FADE / 2)
        if lingers and presence.sharpness < FAINTER * old.presence.sharpness:
            return None
    fitted = Placement.of(view.quad)
    if trimmed != place or abs(fitted.length - place.length) > SAME_END * place.height:
        shown = traced(presence := Presence(frame, fitted), frames, rivals)
    for old in rivals:
        if old.is_open and old.text == reading.text and (old.text or old.presence.matches[-1].alike):
            old.renew(frame, presence, evidence, is_whole=trimmed == place)
            return None
    shown += typed_before(frames, shown, presence.placement, rivals)
    segment = Segment(frame, presence, evidence, candidate.score, frames[shown])
    segment.switched = shown + 1 < len(frames) and not is_cut(frames[shown + 1], frames[shown])
    segment.is_whole = trimmed == place
    for ghost in ghosts:
        ghost.start = ghost.end = min(segment.start, ghost.end)
    return segment


def is_known(place: Placement, olds: list[Segment]) -> bool:
    """The last mark of a line that is being typed out adds very little to its length."""
    return any(
        old.holds and place.reach_beyond(old.placement) < (SAME_GROWING_END if old.grew else SAME_END) for old in olds
    )


def is_ghost(old: Segment, presence: Presence) -> bool:
    remains = old.is_open and old.presence.matches[-1].alike
    return old.presence.sharpness < FAINTER * presence.sharpness and (
        remains or old.evidence.reading.confidence < UNSURE / 2
    )


def traced(presence: Presence, frames: Sequence[Frame], rivals: list[Segment]) -> int:
    floor = max((rival.start for rival in rivals), default=-math.inf)
    return presence.trace_back([frame for frame in frames[1:] if frame.time >= floor], [r.presence for r in rivals])


def view_of(frame: Frame, place: Placement, cascade: Cascade, *, whole: bool) -> View:
    """The cascade chooses the ends of a `whole` line. One that was parted from other lettering is read as it is."""
    if whole:
        return cascade.look(frame, place.quad)
    return cascade.look_at_strip(straightened(*frame.bgr_around(place.quad.padded(*MARGINS))), place.quad)


def typed_before(frames: Sequence[Frame], shown: int, place: Placement, rivals: list[Segment]) -> int:
    """For how many more frames the first letter was there, if the line is being typed out."""
    vacated = max((rival.end for rival in rivals), default=-math.inf)
    free = [frame for frame in frames[shown + 1 :] if frame.time >= vacated]
    if not free or place.length < 2 * HEAD * place.height:
        return 0
    head, count = Presence(frames[0], place._replace(end=place.start + HEAD * place.height)), 0
    while count < len(free) and (match := head.match(free[count])).alike and match.gain > FAINTER:
        count += 1
    return count if count < len(free) or rivals else 0
