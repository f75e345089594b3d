"""What is made of the classifier's answers, which are given here."""

from types import SimpleNamespace

import numpy as np
from streamtext.detection.activity import Activity
from streamtext.recognition.evidence import Evidence
from streamtext.tracking.follower import TrackState

from streamtext import Frame, Settings
from streamtext.geometry import Box
from streamtext.pipeline.readers import create_recognizer
from streamtext.tracking import association
from streamtext.tracking.association import Relation, Verdict, associate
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
    frame, recognizer = Frame.from_array(with_text(blank(), "GATE 12")), create_recognizer(Settings(reader="builtin"))
    line = Box(*text_box("GATE 12"))

    def seen(box, score):
        return Observation.of(frame, frame.box, score, Evidence.of(recognizer, recognizer.read(frame, box.quad)))

    tracker = Tracker("test", patience=1)
    tracker.remember(frame)
    tracker.take_in([Verdict(seen(line.grown(20, 4 * line.height), 0.3), Relation.UNRELATED, None, [])])
    assert tracker.report() == ()
    tracker.take_in([Verdict(seen(line, 1), Relation.LESS, *tracker.tracklets, [])])
    assert [event.text for event in tracker.report()] == ["GATE 12"]


def test_a_clock_that_was_once_joined_to_a_name_is_still_seen_to_tick():
    recognizer, tracker, events = create_recognizer(Settings(reader="builtin")), Tracker("test", patience=1), []
    shown = [("04:42  RMA", "04:42  RMA"), ("04:42  RMA", "04:42"), ("04:43  RMA", "04:43")]
    for time, (text, found) in enumerate(shown):
        frame = Frame.from_array(with_text(blank(), text), time / 4)
        (activity := Activity(frame, frame.box)).update(frame)
        tracker.remember(frame)
        tracker.advance(activity)
        evidence = Evidence.of(recognizer, recognizer.read_crop(*strip_of(frame, Box(*text_box(found)))))
        key = next(iter(tracker.tracklets), None)
        tracker.take_in([Verdict(Observation.of(frame, frame.box, 1, evidence), Relation.LESS, key, [])])
        events += tracker.report()
    assert [(event.type, event.text) for event in events] == [
        ("appeared", "04:42 RMA"),
        ("ended", "04:42 RMA"),
        ("appeared", "04:43"),
    ]


def strip_of(frame, box):
    return frame.bgr[box.grown(6, 4).slices], box.quad
