"""The care that a line is given once it has left the screen, and all its views are known."""

import unicodedata

from streamtext.frame import Frame
from streamtext.geometry import resized, straightened
from streamtext.jobs.subtitles.placement import Placement
from streamtext.recognition.beam import spellings
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.evidence import Evidence
from streamtext.recognition.scripts import reordered
from streamtext.recognition.view import MARGINS, View

SURE, UNSURE = 0.9, 0.6  # confidence
OTHER_FRAMINGS = (0.0, 1.2), (0.18, 1.5)
"""Margin above and below, in line heights, and stretch. Narrow letters with stacked marks read better widened."""


def with_last_look(
    evidence: Evidence, frame: Frame, place: Placement, cascade: Cascade, *, grew: bool
) -> tuple[Evidence, Placement]:
    """A mark at an end may have been typed last, or been lost against the ground when the line was first read."""
    last = Evidence.of(cascade, view := cascade.look(frame, place.quad))
    old, new = evidence.reading, last.reading
    if view.quad.length < place.length / 2:
        return evidence, place
    if not (old.text and new.text and old.text != new.text and (old.text in new.text or new.text in old.text)):
        return evidence.joined(last), place
    is_added = old.text in new.text and (grew or not any(map(str.isalnum, new.text.replace(old.text, ""))))
    if is_added and new.confidence > UNSURE * old.confidence:
        return last, Placement.of(view.quad)
    return evidence, place


def with_other_framings(evidence: Evidence, frame: Frame, place: Placement, cascade: Cascade) -> Evidence:
    if evidence.reading.confidence >= SURE:
        return evidence
    views = (view_of(frame, place, cascade, *framing) for framing in OTHER_FRAMINGS)
    return evidence.joined(Evidence(cascade, tuple((evidence.quality, view) for view in views)))


def with_second_passes(evidence: Evidence) -> Evidence:
    while evidence.wants_second_pass:
        evidence = evidence.joined(evidence.second_pass())
    return evidence


def rivals_in(evidence: Evidence) -> tuple[tuple[str, float], ...]:
    """Other readings, each with its log likelihood less that of the best."""
    text = evidence.reading.text
    if not text or evidence.reading.confidence >= SURE:
        return ()
    # The last hypothesis is that of the best reader that was asked.
    others = (unicodedata.normalize("NFC", reordered(other)) for other in spellings(evidence.hypotheses[-1].lattice))
    own = evidence.log_likelihood(text)
    return tuple((other, evidence.log_likelihood(other) - own) for other in others if other != text)


def view_of(
    frame: Frame,
    place: Placement,
    cascade: Cascade,
    margin: float = MARGINS[1],
    stretch: float = 1,
    *,
    ends: float = MARGINS[0],
) -> View:
    """Of a line whose ends are known."""
    strip = straightened(*frame.bgr_around(place.quad.padded(ends, margin)))
    return cascade.look_at_strip(resized(strip, stretch * strip.shape[1], len(strip)), place.quad)
