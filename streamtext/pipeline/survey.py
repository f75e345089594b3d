"""The slow work on one frame: find lines in the areas that changed, and read those that are news."""

from itertools import compress

from streamtext.detection import Detection, Detector
from streamtext.detection.trimming import trimmed
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.geometry import Box, overlaps
from streamtext.recognition.cascade import Cascade
from streamtext.settings import Settings
from streamtext.tracking.appearance import Appearance
from streamtext.tracking.belief import LIKELY, credence, is_hopeless
from streamtext.tracking.evidence import Evidence
from streamtext.tracking.sighting import SAME_PLACE, Known, Sighting, is_clipped, is_worth_reading, same_extent


def region_of(frame: Frame, settings: Settings) -> Box:
    region = Box(*settings.region).clipped(frame.box) if settings.region else frame.box
    if not region.area:
        raise UsageError(f"the region {settings.region} lies outside the {frame.box.width}x{frame.box.height} picture")
    return region


def detect_in(detector: Detector, frame: Frame, area: Box) -> list[Detection]:
    if area == frame.box:
        return detector.detect(frame)
    return [found.moved(area.x0, area.y0) for found in detector.detect(frame.cropped(area))]


def survey(
    detector: Detector, cascade: Cascade, frame: Frame, region: Box, areas: list[Box], known: list[Known]
) -> tuple[list[Sighting], list[Box]]:
    """The sightings, and the places to search again because a line there was cut by an area's edge."""
    sightings, again = [], []
    for area in areas:
        found = detect_in(detector, frame, area)
        shares = overlaps([line.quad for line in found], [line.quad for line in known])
        for (quad, score, _), shared in zip(found, shares, strict=True):
            over = tuple(line for line in compress(known, shared > SAME_PLACE) if line.bears_on(quad))
            held = [line for line in over if line.held]
            if held and not is_worth_reading(quad, held):
                continue
            quad = trimmed(frame, quad)
            box = quad.box.grown(0, 0.1 * quad.height)
            if box.y0 < area.y0 > region.y0 or box.y1 > area.y1 < region.y1:
                again.append(box.grown(0, quad.height))
                continue
            evidence = Evidence.of(cascade, view := cascade.look(frame, quad))
            if evidence.reading.text == "" or is_hopeless(evidence.reading, score):
                continue
            if held and not same_extent(quad, held[0].quad) and credence(evidence.reading, score) < LIKELY:
                continue  # the detector took in something beside the line
            if not held and evidence.wants_review and decides_identity(evidence, over):
                evidence = evidence.joined(evidence.review())
            trust_ground = not any(line.subject.restless_ground for line in over)
            appearance = Appearance(frame, view.quad, trust_ground=trust_ground)
            sightings.append(Sighting(view.quad, score, evidence, appearance, is_clipped(quad, region), over))
    return sightings, again


def decides_identity(evidence: Evidence, over: tuple[Known, ...]) -> bool:
    """Whether a second opinion is needed now, to tell a new line from the one that stood still in its place."""
    if evidence.foreign:  # to the quick reader, one such line is like any other
        return True
    return any(line.subject.id and not line.subject.in_motion and line.text != evidence.reading.text for line in over)
