"""The job as a runner drives it: frames go to the board's reader, and its values to the publisher."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from streamtext.errors import UsageError
from streamtext.event import Event, Result
from streamtext.frame import Frame
from streamtext.jobs.scoreboard.board import Board, Readers
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.publisher import Publisher
from streamtext.settings import Settings

LONGEST_SILENCE = 1.0
"""Seconds without a frame after which every value is stale."""


class Scoreboard:
    """Takes the place of the pipeline in a `Runner`: the fields are known, so no frame is searched for text."""

    def __init__(self, layout: Layout, settings: Settings, *, live: bool = False) -> None:
        """A `live` one does not wait for the accurate reader to load."""
        self.publisher = Publisher()
        self.board: Board | None = None
        self.frame: Frame | None = None
        self._layout, self._readers = layout, Readers.of(settings, live=live)
        self._arrived = time.monotonic()

    def process(self, frame: Frame) -> Result:
        board, last = self.board, self.frame
        if board is None or board.picture != frame.box or (last and frame.time < last.time):
            board = self._arrange(self._layout, frame)
        self.frame, self._arrived = frame, time.monotonic()
        self.publisher.update(board.read(frame), frame.time, frame.captured)
        return Result(frame, (), ())

    def finish(self) -> tuple[Event, ...]:
        return ()

    def rearrange(self, layout: Layout) -> None:
        """Goes on with another layout, whose boxes refer to the latest frame. Any thread may call it."""
        if self.frame is None:
            raise UsageError("no picture has come yet")
        self._arrange(layout, self.frame)

    def layout_now(self) -> Layout:
        """With each box where its field has got to in the latest frame."""
        if not (board := self.board):
            return self._layout
        fields = {}
        for name, watcher in board.watchers.items():
            quad = watcher.quad
            x, y = quad.box.centre
            box = x - quad.length / 2, y - quad.height / 2, x + quad.length / 2, y + quad.height / 2
            fields[name] = replace(watcher.field, box=tuple(map(round, box)))
        return Layout(fields, (int(board.picture.width), int(board.picture.height)))

    @contextmanager
    def on_air(self) -> Iterator[None]:
        """Marks the values stale when frames stop coming, and at the end. Enter it on the event loop."""
        watching = asyncio.create_task(self._watch_for_silence())
        try:
            yield
        finally:
            watching.cancel()
            self.publisher.mark_stale()

    async def _watch_for_silence(self) -> None:
        while True:
            await asyncio.sleep(LONGEST_SILENCE / 4)
            if time.monotonic() - self._arrived > LONGEST_SILENCE:
                self.publisher.mark_stale()

    def _arrange(self, layout: Layout, frame: Frame) -> Board:
        self.board = board = Board(layout, frame, self._readers)
        self._layout = replace(layout, size=layout.size or (int(frame.box.width), int(frame.box.height)))
        return board
