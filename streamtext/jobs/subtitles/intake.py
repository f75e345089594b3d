"""What becomes of a line that a search has found: nothing new, a known segment changed, or a segment of its own."""

import math
from collections.abc import Sequence
from typing import Literal

from streamtext.detection.cuts import scene_changes
from streamtext.frame import Frame
from streamtext.jobs.subtitles.ends import own_part, resting_part, still_part, switched_part
from streamtext.jobs.subtitles.lane import Lane
from streamtext.jobs.subtitles.placement import Placement
from streamtext.jobs.subtitles.presence import Presence
from streamtext.jobs.subtitles.rereading import UNSURE, view_of
from streamtext.jobs.subtitles.search import Candidate
from streamtext.jobs.subtitles.segment import CLEAR, Segment
from streamtext.jobs.subtitles.wording import is_dots
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.text_probability import is_hopeless
from streamtext.recognition.view import View

SAME_END, SAME_GROWING_END = 0.3, 0.05  # line heights
FAINTER = 0.7  # ratio of sharpness
LONGEST_FADE, CLEARANCE = 1.0, 0.15  # seconds
STEADY_FOR = 6  # frames over which the ends of a line must have stood still
PARTED_MARGIN = 0.1  # line heights; more would show the lettering that it was parted from
HEAD = 0.7  # line heights: the first letter or two


def segment_for(
    candidate: Candidate, frames: Sequence[Frame], lanes: list[Lane], cascade: Cascade, *, expected: bool
) -> Segment | Literal["moving", "once"] | None:
    """The new segment, if the candidate is one. `frames` run back from the latest; `lanes` are those in its place.

    An `expected` candidate stands just where subtitles do, and is kept even if it holds only marks.
    """
    frame, place, olds = frames[0], candidate.placement, [lane.last for lane in lanes]
    if known := [old for old in olds if is_known(place, old, frame.time)]:
        known[0].score = max(known[0].score, candidate.score)
        return None
    for old in olds:  # a detector may find only a part of a line that it once found whole
        if old.remains and old.placement.has_size_of(place) and old.placement.reach_beyond(place) > 1:
            place = place._replace(start=min(place.start, old.placement.start), end=max(place.end, old.placement.end))
    presence = Presence(frame, place, candidate.strokes)
    # A line that was caught as it faded in is mostly background, and no guide to when it began.
    ghosts = [old for old in olds if frame.time - old.start < LONGEST_FADE and is_ghost(old, presence)]
    rivals = [old for old in olds if old not in ghosts]
    shown = traced(presence, frames, rivals)
    if presence.drifts:
        return "moving"
    if not (shown or any(old.is_open for old in olds)):
        return "once"
    if candidate.strokes and not (presence.came_on or any(old.placement.reach_beyond(place) < 1 for old in olds)):
        return None
    view, is_whole = first_view(presence, frames, frames[shown].time, rivals, cascade)
    evidence, fitted = Evidence.of(cascade, view), Placement.of(view.quad)
    reading = evidence.reading
    is_clear = (candidate.score > CLEAR and presence.came_on) or (
        expected and (reading.confidence > UNSURE / 2 or is_dots(reading.text))
    )
    is_junk = is_hopeless(reading, candidate.score) and not is_clear
    for old in olds if not is_whole else ():
        old.look_again(frame)
    if is_junk or any(old.holds and old.text == reading.text for old in olds):
        return None
    for old in rivals:  # nor is one that fades out any guide to when it ends
        lingers = old.is_open or (reading.confidence < UNSURE and frame.time - old.end < LONGEST_FADE / 2)
        if lingers and presence.sharpness < FAINTER * old.presence.sharpness:
            return None
    if abs(fitted.length - place.length) > SAME_END * place.height and not candidate.strokes:
        shown = traced(presence := Presence(frame, fitted), frames, rivals)
    presence.placement = fitted
    for old in rivals:
        if old.is_open and old.text == reading.text and (old.text or old.remains):
            old.renew(frame, presence, evidence, is_whole=is_whole)
            return None
    shown += (typing := typed_before(frames, shown, fitted, rivals))
    segment = Segment(frame, presence, evidence, candidate.score, frames[shown])
    came_on = presence.came_on or typing > 0
    segment.switched = came_on and shown + 1 < len(frames) and not scene_changes(frames[shown + 1], frames[shown])
    segment.is_whole, segment.expected = is_whole, expected
    if typing or not is_whole:
        segment.look_again(frame)
    if shown + 1 == len(frames):  # it may have been there for as long as the part of it that was known
        segment.start = min([segment.start, *(old.start for old in rivals if old.holds)])
    for ghost in ghosts:
        ghost.start = ghost.end = min(segment.start, ghost.end)
    return segment


def first_view(
    presence: Presence, frames: Sequence[Frame], start: float, rivals: list[Segment], cascade: Cascade
) -> tuple[View, bool]:
    """Of the line without what merely adjoins it; and whether nothing did."""
    frame = frames[0]
    view = cascade.look(frame, presence.placement.quad)
    if view.quad.length < presence.placement.length / 2:  # a reader may see nothing in a script that it does not know
        view = view_of(frame, presence.placement, cascade)
    whole, remaining = Placement.of(view.quad), [rival for rival in rivals if rival.remains]
    moved_since = presence.matches[max(len(presence.matches) - 1 - STEADY_FOR, 0)]
    place = still_part(whole, frame, next(f for f in frames if f.time == moved_since.time), moved_since.offset, [])
    if remaining and len(presence.matches) <= STEADY_FOR // 3:  # what was added to a line must first have stood still
        before = frames[min(STEADY_FOR, len(frames) - 1)]
        place = still_part(place, frame, before, presence.offset_in(before), [r.placement for r in remaining])
    if len(frames) > STEADY_FOR and any(
        r.start <= frames[STEADY_FOR].time and not r.presence.trembles for r in remaining
    ):
        place = resting_part(place, frames[: STEADY_FOR + 1 : STEADY_FOR // 2])
    start = min([start, *(rival.start for rival in remaining)])
    # Far enough back to be clear of a fade's last steps, or of the first letters of a line that is typed out.
    if clear := next((f for f in frames if f.time < start - CLEARANCE), None):
        place = switched_part(place, frame, clear, [rival.placement for rival in rivals if rival.end > clear.time])
    place = own_part(place, frame)
    return (view, True) if place == whole else (view_of(frame, place, cascade, ends=PARTED_MARGIN), False)


def is_known(place: Placement, old: Segment, now: float) -> bool:
    """The last mark of a line that is being typed out adds very little to its length."""
    is_settled = old.holds or (old.is_accounted_for and not old.wants_look(now))
    return is_settled and place.reach_beyond(old.placement) < (SAME_GROWING_END if old.grew else SAME_END)


def is_ghost(old: Segment, presence: Presence) -> bool:
    return old.presence.sharpness < FAINTER * presence.sharpness and (
        old.remains or old.evidence.reading.confidence < UNSURE / 2
    )


def traced(presence: Presence, frames: Sequence[Frame], rivals: list[Segment]) -> int:
    floor = max((rival.start for rival in rivals), default=-math.inf)
    return presence.trace_back([frame for frame in frames[1:] if frame.time >= floor], [r.presence for r in rivals])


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
