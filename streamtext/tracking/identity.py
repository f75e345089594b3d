"""Is a sighting a line that we know, or a new one?

The strokes decide whether anything happened. Only when they have changed is the reader asked whether it was
the text that changed or just the light, the focus or what lies behind. It answers by how likely the pixels make
each text, never by how alike the two strings are.
"""

from streamtext.tracking.sighting import Known, Sighting, extends, same_extent
from streamtext.tracking.stitching import stitched
from streamtext.tracking.subject import Subject

# How much less likely, in logs, one view may make the other's text. The cleaner the view, the less is excused.
DOUBT_MOVING, DOUBT_BUSY, DOUBT_PLAIN = 7.0, 2.0, 0.7
LONGEST_TICKER = 1000  # characters; then it ends, and goes on under a new id


def says_the_same(subject: Subject, sighting: Sighting, *, in_place: bool) -> bool:
    """For a line whose strokes are in doubt."""
    old, new, trail = subject.evidence, sighting.evidence, subject.trail
    fits = in_place and same_extent(trail.quad, sighting.quad)
    if subject.in_motion and subject.cut_away:
        return False
    if not old.reading.text or not new.reading.text:
        return fits and subject.in_motion and not subject.cut_away
    if old.reading.text == new.reading.text:
        return True
    if subject.in_motion:
        # A poor view proves no change; nor does a good view, if the earlier ones were poor.
        poor = min(old.reading.confidence, new.reading.confidence) < 0.5
        return (fits and poor) or new.admits(old, DOUBT_MOVING) or old.admits(new, DOUBT_MOVING)
    if trail.missing_in is not None and not trail.traceless and fits and new.reading.confidence < 0.3:
        return True
    doubt = DOUBT_PLAIN if trail.appearance.strokes.plain else DOUBT_BUSY
    return new.admits(old, doubt) or old.admits(new, doubt)


def scrolled_text(line: Known, sighting: Sighting) -> str | None:
    """The whole text so far, if the line has moved and `sighting` shows another stretch of it."""
    subject = line.subject
    known, view = subject.reading.text, sighting.evidence.reading.text
    if not (subject.in_motion and known and view) or subject.cut_away or len(known) > LONGEST_TICKER:
        return None
    if not (subject.clipped or sighting.clipped) and same_extent(line.quad, sighting.quad):
        return None
    return stitched(known, view)


def is_part_of(line: Known, sighting: Sighting) -> bool:
    """Whether `sighting` may be what still shows of a line that is partly covered."""
    whole, part = line.subject.reading.text, sighting.evidence.reading.text
    if not whole or not part or line.held or line.subject.trail.traceless:
        return False
    return part[1:-1] in whole and extends(line.quad, [sighting.quad])
