"""Signs from tracks: which lines a block keeps, and when it stands whole."""

from dataclasses import replace

from streamtext import Box, Frame, Result, Track
from streamtext.tracking.blocks import BlockTracker
from tests.clips import blank

RATE, SETTLING = 20, 0.2
PICTURE = blank()


def line(id, text, row):
    quad = Box(200, 100 + 36 * row, 400, 130 + 36 * row).quad
    return Track(id=id, start=0, quad=quad, text=text, confidence=1, crop=PICTURE, mask=PICTURE)


HEAD, BODY = line(1, "DO NOT", 0), line(2, "ENTER", 1)


class Watcher:
    def __init__(self):
        self.blocks, self.frames = BlockTracker(SETTLING), 0

    def sees(self, *tracks, seconds=2.0, cut=False):
        """Gives the last frame's block, if there is one."""
        for index in range(round(seconds * RATE)):
            self.frames += 1
            blocks = self.blocks.update(
                Result(Frame(PICTURE[..., 0], self.frames / RATE), tracks, (), cut and not index)
            )
        return blocks[0] if blocks else None


def test_a_line_that_is_hidden_stays_in_its_block():
    watcher = Watcher()
    watcher.sees(HEAD, BODY)
    assert watcher.sees(BODY).text == "DO NOT ENTER"


def test_a_hidden_line_does_not_outlast_a_cut():
    watcher = Watcher()
    watcher.sees(HEAD, BODY)
    watcher.sees(BODY)
    assert watcher.sees(line(3, "PARKING", 1), cut=True).text == "PARKING"


def test_a_block_is_not_stable_while_something_begins_to_cover_it():
    watcher, covered = Watcher(), replace(HEAD, state="occluded")
    assert watcher.sees(HEAD, BODY).stable
    assert not watcher.sees(covered, BODY, seconds=0.5).stable
    assert watcher.sees(covered, BODY).stable


def test_a_block_that_comes_back_settles_again():
    watcher = Watcher()
    watcher.sees(HEAD, BODY)
    watcher.sees(seconds=0.5)
    assert not watcher.sees(HEAD, BODY, seconds=SETTLING / 2).stable
    assert watcher.sees(HEAD, BODY, seconds=SETTLING).stable
