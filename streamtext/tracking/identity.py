"""Is a sighting a line that we know, or a new one?

The strokes decide whether anything happened. Only when they have changed is the reader asked whether it was
the text that changed or just the light, the focus or what lies behind. It answers by how likely the pixels make
each text, not by how alike the two strings are.
"""

from streamtext.recognition.cascade import SURE
from streamtext.recognition.evidence import CLEARLY_BETTER
from streamtext.tracking.sighting import Known, Sighting, extends, same_extent
from streamtext.tracking.stitching import stitched
from streamtext.tracking.subject import Subject
from streamtext.tracking.trail import WELL_ALIGNED

# How much less likely, in logs, one view may make the other's text. The cleaner the view, the less is excused.
UNCLEAR_VIEW, CLEAR_VIEW, PLAIN_GROUND = 7.0, 2.0, 0.7
POOR, GOOD = 0.5, 0.8  # confidence
LONGEST_TICKER = 1000  # characters; then it ends, and goes on under a new id


def says_the_same(subject: Subject, sighting: Sighting, *, in_place: bool) -> bool:
    """For a line whose strokes are in doubt."""
    old, new, trail = subject.evidence, sighting.evidence, subject.trail
    fits = in_place and same_extent(trail.quad, sighting.quad)
    if subject.in_motion and subject.cut_away:
        return False
    if not old.reading.text or not new.reading.text:
        return fits and subject.in_motion
    if old.reading.text == new.reading.text:
        return True
    if not (in_place or subject.in_motion):
        return False
    confidence = min(old.reading.confidence, new.reading.confidence)
    if subject.in_motion:
        # A poor view proves no change; nor does a good view, if the earlier ones were poor.
        if fits and confidence < POOR:
            return True
        doubt = CLEAR_VIEW if trail.similarity > WELL_ALIGNED and confidence > GOOD else UNCLEAR_VIEW
    elif trail.appearance.strokes.plain and trail.gain < CLEARLY_BETTER:
        doubt = PLAIN_GROUND
    elif differs_only_by_marks(subject, sighting) and not trail.missing_in:
        return True
    elif trail.whole or (trail.gain > CLEARLY_BETTER and not trail.missing_in):  # no stroke has gone, or it fades in
        if fits and confidence < POOR:
            return True
        doubt = UNCLEAR_VIEW
    else:
        doubt = CLEAR_VIEW
    return new.admits(old, doubt) or old.admits(new, doubt)


def is_framed_anew(subject: Subject, sighting: Sighting) -> bool:
    """Whether a moving line in doubt has only been found at another length: in a poor view, or with a word more."""
    if not subject.in_motion or subject.cut_away or subject.trail.traceless:
        return False
    shorter, longer = sorted([subject.reading.text or "", sighting.evidence.reading.text or ""], key=len)
    poor = min(subject.reading.confidence, sighting.evidence.reading.confidence) < POOR
    return poor or f" {shorter} " in f" {longer} "


def differs_only_by_marks(subject: Subject, sighting: Sighting) -> bool:
    """What moves behind a caption often reads as one more mark at an end of it."""
    shorter, longer = sorted([subject.reading.text or "", sighting.evidence.reading.text or ""], key=len)
    return bool(shorter) and shorter in longer and not any(map(str.isalnum, longer.replace(shorter, "", 1)))


def is_fading(subject: Subject, sighting: Sighting, now: float) -> bool:
    """A look at a line that is fading out would put its background in place of its strokes."""
    trail, (text, confidence, *_) = subject.trail, sighting.evidence.reading
    if confidence > SURE and (text != subject.reading.text or trail.gain > 0.85):
        return False  # it is another line, or what changed was its background
    dimmed = trail.gain < 0.7 or (trail.missing_in is not None and not trail.traceless)
    poorer = sighting.evidence.quality < 0.85 * subject.evidence.quality and trail.gain < 0.85
    faint = (dimmed and same_extent(trail.quad, sighting.quad)) or poorer
    return faint and not subject.in_motion and now - (trail.doubted_in.time if trail.doubted_in else now) < 0.5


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
