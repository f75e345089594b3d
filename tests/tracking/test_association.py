"""What is made of the classifier's answers, which are given here."""

from types import SimpleNamespace

import numpy as np

from streamtext import Frame, Settings
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_cascade
from streamtext.recognition.evidence import Evidence
from streamtext.tracking import association
from streamtext.tracking.association import Relation, Verdict, associate
from streamtext.tracking.follower import TrackState
from streamtext.tracking.observation import Observation
from streamtext.tracking.tracker import Tracker
from tests.clips import blank, text_box, with_text


def test_a_line_that_was_replaced_does_not_go_on_in_a_piece_beside_it(monkeypatch):
    place = Box(100, 40, 180, 64).quad
    clock = SimpleNamespace(key=7, state=TrackState.MISSING, extent=place, last_seen=place, reported=True)
    tick, score = (SimpleNamespace(quad=quad, legibility=1) for quad in (place, Box(260, 40, 280, 64).quad))
    answers = [[0.03, 0, 0, 0.97, 0], [0, 0.7, 0, 0, 0.3]]
    monkeypatch.setattr(association, "relations", lambda pairs: np.array(answers))
    verdicts = associate([clock], [tick, score])
    assert [(verdict.continues, verdict.displaces) for verdict in verdicts] == [(None, [7]), (None, [])]


def test_a_text_is_not_swallowed_by_the_clutter_that_it_was_first_taken_for():
    frame, cascade = Frame.from_array(with_text(blank(), "GATE 12")), create_cascade(Settings(reader="builtin"))
    line = Box(*text_box("GATE 12"))

    def seen(box, score):
        return Observation.of(frame, frame.box, score, Evidence.of(cascade, cascade.look(frame, box.quad)))

    tracker = Tracker("test", patience=1)
    tracker.remember(frame)
    tracker.take_in([Verdict(seen(line.grown(20, 4 * line.height), 0.3), Relation.UNRELATED, None, [])])
    assert tracker.report() == ()
    tracker.take_in([Verdict(seen(line, 1), Relation.LESS, *tracker.tracklets, [])])
    assert [event.text for event in tracker.report()] == ["GATE 12"]
