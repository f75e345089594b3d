"""Which entries a sequence of tracks becomes."""

from streamtext.event import Event, Result, Track
from streamtext.frame import Frame
from streamtext.geometry import Box
from streamtext.jobs.search.collector import Collector
from streamtext.jobs.search.recording import sampled
from tests.clips import blank

PICTURE = blank()


def entries_from(*lines):
    """Each line is its text, its row, and the second at which it starts and that at which it ends."""
    collector, entries, tracks = Collector(), {}, []
    for number, (text, row, start, end) in enumerate(lines, 1):
        quad = Box(40, 40 + 24 * row, 40 + 10 * len(text), 60 + 24 * row).quad
        fields = {"id": number, "start": start, "quad": quad, "text": text, "confidence": 1}
        tracks.append((fields | {"crop": PICTURE, "mask": PICTURE}, start, end))
    for now in range(max(end for *_, end in lines) + 1):
        events = [Event(type="ended", source="", time=now, **fields) for fields, _, end in tracks if end == now]
        events += [Event(type="appeared", source="", time=now, **fields) for fields, at, _ in tracks if at == now]
        in_view = tuple(Track(**fields) for fields, start, end in tracks if start <= now < end)
        entries |= collector.update(Result(Frame.from_array(PICTURE, now), in_view, tuple(events)))
    assert not any(entry.in_view for entry in entries.values() if entry)
    return list(filter(None, entries.values()))


def collected(*lines):
    return [(entry.text, entry.start, entry.end) for entry in entries_from(*lines)]


def test_a_sign_whose_lines_come_and_go_one_by_one_is_one_entry_in_reading_order():
    lines = ("SURGERY", 2, 0, 6), ("CITY", 0, 1, 5), ("DENTAL", 1, 2, 4)
    assert collected(*lines) == [("CITY\nDENTAL\nSURGERY", 0, 6)]


def test_a_changed_line_starts_a_new_entry():
    lines = ("Paris", 0, 0, 4), ("Gate 1", 1, 0, 2), ("Gate 12", 1, 2, 4)
    assert [text for text, *_ in collected(*lines)] == ["Paris\nGate 1", "Paris\nGate 12"]


def test_a_running_clock_is_one_entry_but_a_changed_departure_is_two():
    assert collected(*((f"12:{58 + n // 60}:{n % 60:02}", 0, n, n + 1) for n in range(70))) == [("12:59:09", 0, 70)]
    assert len(collected(("Departs 12:45", 0, 0, 3), ("Departs 13:10", 0, 3, 6))) == 2


def test_a_logo_that_is_lost_for_a_moment_and_a_line_that_is_typed_are_one_entry():
    assert collected(("NEWS", 0, 0, 3), ("NEWS", 0, 4, 6), ("NEWS", 0, 12, 13)) == [("NEWS", 0, 6), ("NEWS", 12, 13)]
    assert collected(("git com", 0, 0, 1), ("git commit", 0, 1, 3)) == [("git commit", 0, 3)]


def test_the_box_of_a_line_that_is_typed_holds_all_of_it():
    (entry,) = entries_from(("git com", 0, 0, 1), ("git commit", 0, 1, 3))
    assert entry.box == (40, 40, 140, 60)


def test_sampling_takes_the_frame_on_show_and_repeats_one_that_stays():
    frames = (Frame.from_array(blank(colour=n), time) for n, time in enumerate((0, 0.1, 0.19, 0.21, 0.3, 60)))
    samples = [(round(frame.time, 1), frame.luma[0, 0]) for frame in sampled(frames)]
    assert samples == [(0, 0), (0.2, 2), *((round(0.2 * n, 1), 4) for n in range(2, 12)), (60, 5)]
