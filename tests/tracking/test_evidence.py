"""The choice of a line's text among its observations, whose readings are given here."""

from hypothesis import given, settings
from hypothesis import strategies as st

from streamtext.geometry import Box
from streamtext.recognition.reading import Reading
from streamtext.recognition.view import View
from streamtext.tracking.evidence import MAX_KEPT, Evidence
from streamtext.tracking.history import Moment
from streamtext.tracking.observation import Observation
from tests.clips import blank
from tests.recognition.lattices import hypothesis

seeded = settings(derandomize=True, max_examples=100, deadline=None)
SAME, MORE, LESS = (
    {"shows_more": more, "shows_less": less} for more, less in ((False, False), (True, False), (False, True))
)
WORDS = "STORM", "CLOSES", "PORT", "ST0RM", "CLOSESPORT", "UNTIL", "MONDAY"


def observation(text, confidence, time=0.0, *, clipped=False):
    """`confidence` is in each of its words."""
    count = len(text.split())
    reading = Reading(text, confidence**count, confidences=(confidence,) * count)
    view = View(Box(0, 0, 15 * len(text), 30).quad, blank(8, 8), (hypothesis(text),), lambda *_: reading)
    return Observation(Moment(time, 0), view, None, 1, clipped)


def evidence_of(first, *others, scrolls=False):
    """Each is `(text, confidence)`, and the others have a relation too. They come a third of a second apart."""
    evidence = Evidence(observation(*first, clipped=scrolls))
    for index, (text, confidence, relation) in enumerate(others, 1):
        evidence.add(observation(text, confidence, index / 3, clipped=scrolls), **relation, scrolls=scrolls)
    return evidence


def test_a_longer_but_doubtful_view_does_not_spoil_a_good_reading():
    evidence = evidence_of(("STORM CLOSES PORT", 0.97), ("STORM CLOSES PORTEMBER FORUM", 0.55, MORE))
    assert evidence.reading.text == "STORM CLOSES PORT"


def test_a_part_of_the_line_does_not_replace_it_however_sure():
    assert evidence_of(("STORM CLOSES PORT", 0.9), *[("STORM", 1, LESS)] * 9).reading.text == "STORM CLOSES PORT"


def test_a_better_view_replaces_a_worse_one():
    assert evidence_of(("ST0RM CLOSES", 0.6), ("STORM CLOSES", 0.99, SAME)).reading.text == "STORM CLOSES"
    assert evidence_of(("STORM", 0.99), ("STORM CLOSES", 0.95, MORE)).reading.text == "STORM CLOSES"


def test_one_odd_reading_is_outvoted():
    evidence = evidence_of(("GATE 12", 0.9), ("GATE 12", 0.9, SAME), ("GATE 72", 0.93, SAME))
    assert evidence.reading.text == "GATE 12"


def test_the_views_of_a_scrolling_line_are_stitched_and_an_illegible_one_adds_nothing():
    views = ("warning for the coast", 0.99, MORE), ("the coast xqzt", 0.3, MORE), ("the coast tonight", 0.99, MORE)
    evidence = evidence_of(("Storm warning for", 0.99), *views, scrolls=True)
    assert evidence.reading.text == "Storm warning for the coast tonight"


def views(confidences, relations):
    texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
    return st.lists(st.tuples(texts, confidences, st.sampled_from(relations)), min_size=1, max_size=12)


@seeded
@given(st.floats(0.9, 1), views(st.floats(0.01, 0.5), [SAME, MORE, LESS]))
def test_no_run_of_doubtful_views_replaces_a_sure_reading(confidence, doubtful):
    evidence = evidence_of(("STORM CLOSES PORT", confidence), *doubtful)
    assert evidence.reading.text == "STORM CLOSES PORT"
    assert len(evidence.observations) <= MAX_KEPT


@seeded
@given(st.lists(st.tuples(st.floats(0.2, 1), st.sampled_from([SAME, MORE, LESS])), min_size=1, max_size=12))
def test_the_confidence_in_a_text_that_every_view_agrees_on_never_falls(seen):
    evidence = Evidence(observation("GATE 12", 0.5))
    for index, (confidence, relation) in enumerate(seen, 1):
        before = evidence.reading.confidence
        evidence.add(observation("GATE 12", confidence, index / 3), **relation, scrolls=False)
        assert evidence.reading.confidence >= before - 1e-9
