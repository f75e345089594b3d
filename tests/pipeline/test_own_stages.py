import streamtext
from tests.clips import captions, text_box, write_clip
from tests.scenes import events_of, stays


class Boxes:
    def detect(self, frame):
        rows, columns = (frame.luma > 200).nonzero()
        return [streamtext.Box(columns.min(), rows.min(), columns.max(), rows.max()).grown(2, 2)] if len(rows) else []


class Widths:
    def read(self, strip):
        return ("long one" if strip.shape[1] > 4 * len(strip) else "short"), 0.99


def test_a_pipeline_takes_a_detector_and_a_reader_of_the_users_own():
    events = events_of(captions(("Exit", 15), ("Exit by the stairs", 15)), detector=Boxes(), reader=Widths())
    assert stays(events) == [("short", 0, 15), ("long one", 15, 30)]
    assert events[0].box.overlap(streamtext.Box(*text_box("Exit"))) > 0.9


def test_so_does_events(tmp_path):
    clip = write_clip(tmp_path / "exit.mp4", captions(("Exit", 15)))
    assert [event.text for event in streamtext.events(clip, detector=Boxes(), reader=Widths())] == ["short", "short"]
