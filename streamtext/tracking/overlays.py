"""Tracking for subtitles, which are switched on and off, and never travel."""

from streamtext.detection.activity import Activity
from streamtext.frame import Frame
from streamtext.tracking.subject import Subject
from streamtext.tracking.tracker import Tracker

SHORTEST_GAP = 0.06  # seconds without an overlay that make its return a new one


class OverlayTracker(Tracker):
    """A line ends once it is missing from a clear picture, or moves sideways."""

    def _may_move(self, subject: Subject, frame: Frame) -> bool:
        return False

    def _ended_in(self, subject: Subject, frame: Frame) -> Frame | None:
        if subject.trail.drift > 1:
            return frame
        if subject.absent_for >= SHORTEST_GAP:
            return subject.trail.missing_in or subject.trail.doubted_in
        return super()._ended_in(subject, frame)

    def _wants_look(self, subject: Subject, activity: Activity) -> bool:
        # No sweep would find an overlay that faded in while this one faded out, and was taken for its remnant.
        if subject.id is not None and subject.trail.missing_in is not None:
            return True
        return subject.wants_search if subject.in_motion else super()._wants_look(subject, activity)
