"""What the tracker makes of given observations, and of given answers from the classifier."""

import numpy as np
import pytest

from streamtext import Frame, Settings
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_recognizer
from streamtext.recognition.view import MARGINS
from streamtext.tracking import association
from streamtext.tracking.association import Relation, associate
from streamtext.tracking.history import History, Moment
from streamtext.tracking.observation import Observation
from streamtext.tracking.policy import SCENE
from streamtext.tracking.template import Template
from streamtext.tracking.track import LineTrack
from streamtext.tracking.tracker import Tracker
from tests.clips import blank, text_box, with_text


@pytest.fixture(scope="module")
def observe():
    recognizer = create_recognizer(Settings(reader="builtin"))

    def observe(frame, box, score=1):
        """Reads just what is in `box`, without looking for the line's ends."""
        crop = frame.bgr[box.quad.padded(*MARGINS).box.snapped().clipped(frame.box).slices]
        view = recognizer.read_crop(crop, box.quad)
        return Observation(Moment.of(frame), view, Template(frame, box.quad), score, clipped=False)

    return observe


def frame_with(text, time=0):
    return Frame.from_array(with_text(blank(), text), time)


def answer_with(monkeypatch, *chances):
    """Stands in for the classifier. Each of `chances` maps relations to their probabilities, for one pair."""
    answers = np.array([[pair.get(relation, 0) for relation in Relation] for pair in chances], float)
    monkeypatch.setattr(association, "relations", lambda *_: answers)


def events_after(tracker, frame, *observations):
    tracker.predict(frame)
    tracker.update(frame, list(observations), sought=[])
    return [(event.type, event.text) for event in tracker.report()]


def test_a_line_that_was_replaced_does_not_go_on_in_a_piece_beside_it(observe, monkeypatch):
    line, frame = Box(*text_box("04:42")), frame_with("04:43 2", 1)
    clock = LineTrack(observe(frame_with("04:42"), line), overlay=False)
    tick, score = observe(frame, line), observe(frame, line._replace(x0=line.x1 - 2, x1=line.x1 + 30))
    answer_with(
        monkeypatch, {Relation.SAME: 0.03, Relation.REPLACED: 0.97}, {Relation.LESS: 0.7, Relation.UNRELATED: 0.3}
    )
    verdicts = associate([clock], [tick, score], frame, History(), replacement_odds=1)
    assert [(verdict.track, verdict.displaced) for verdict in verdicts] == [(None, [clock]), (None, [])]


def test_a_text_is_not_swallowed_by_the_clutter_that_it_was_first_taken_for(observe, monkeypatch):
    tracker, line = Tracker("test", SCENE), Box(*text_box("GATE 12"))
    first, second = frame_with("GATE 12"), frame_with("GATE 12", 0.1)
    clutter = line.grown(20, 4 * line.height).clipped(first.box)
    assert events_after(tracker, first, observe(first, clutter, score=0.3)) == []
    answer_with(monkeypatch, {Relation.LESS: 1})
    assert events_after(tracker, second, observe(second, line)) == [("appeared", "GATE 12")]


def test_a_clock_that_was_once_joined_to_a_name_is_still_seen_to_tick(observe):
    tracker, events = Tracker("test", SCENE), []
    shown = [(0, "04:42", ["04:42  RMA"]), (0.25, "04:42", ["04:42"]), (0.96, "04:42", []), (1, "04:43", ["04:43"])]
    for time, clock, found in shown:
        frame = frame_with(f"{clock}  RMA", time)
        events += events_after(tracker, frame, *(observe(frame, Box(*text_box(text))) for text in found))
    assert events == [("appeared", "04:42 RMA"), ("ended", "04:42 RMA"), ("appeared", "04:43")]
