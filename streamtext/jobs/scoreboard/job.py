"""The job as a runner drives it: frames go to the board's reader, and its values to the publisher."""

import asyncio
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from msgspec.structs import replace

from streamtext.errors import UsageError
from streamtext.event import Event, Result
from streamtext.frame import Frame
from streamtext.jobs.scoreboard.board import Board, Readers, Values
from streamtext.jobs.scoreboard.finding.finder import BoardFinder
from streamtext.jobs.scoreboard.finding.proposal import Proposal, propose
from streamtext.jobs.scoreboard.finding.relocator import Relocator
from streamtext.jobs.scoreboard.layout import Layout, other_side
from streamtext.jobs.scoreboard.publisher import Publisher
from streamtext.pipeline.search import region_of
from streamtext.settings import Settings

LONGEST_SILENCE = 1.0
"""Seconds without a frame after which every value is stale."""


class Scoreboard:
    """Takes the place of the pipeline in a `Runner`. With no `layout` it finds the board, and finds it again when lost.

    Should one of the `saved` layouts fit the board that it finds, it takes that one and stops searching.
    A `live` one waits neither for a search nor for the accurate reader. Any thread may change its layout.
    """

    def __init__(
        self,
        layout: Layout | None,
        settings: Settings,
        *,
        live: bool = False,
        sport: str = "",
        swap_sides: bool = False,
        saved: Sequence[Layout] = (),
    ) -> None:
        if layout:
            layout = layout.for_sport(sport) if sport else layout
            layout = layout.swapped() if swap_sides else layout
        self.swaps_layout = swap_sides and layout is not None
        """Whether the sides on air are the other way round from those in the layout's file."""
        self.publisher = Publisher()
        self.board: Board | None = None
        self.frame: Frame | None = None
        self._layout = layout or Layout({}).for_sport(sport)
        self._settings, self._readers = settings, Readers.of(settings, live=live)
        executor = ThreadPoolExecutor(1, "streamtext-search") if live else None
        self.finder = None if layout else BoardFinder(settings, self._readers.digits(), executor, saved)
        if self.finder:
            self.finder.sport, self.finder.swapped = sport, swap_sides
        self.resumed: Layout | None = None
        """The one of the `saved` layouts that it has taken."""
        self._relocator = Relocator(layout, executor) if layout and layout.fields else None
        self._values = Values({}, [])
        self._arrived = time.monotonic()
        self._lock = threading.RLock()

    def process(self, frame: Frame) -> Result:
        with self._lock:
            board, last = self.board, self.frame
            if board is None or board.picture != frame.box or (last and frame.time < last.time):
                board = self._arrange(self._layout, frame)
            if self.finder and (better := self.finder.update(frame, self.layout_now(), self._values)):
                board = self._arrange(better, frame, board)
                if self.finder.resumed:
                    self.resumed, self.finder = self.finder.resumed, None
            self.frame, self._arrived = frame, time.monotonic()
            fields, stale = self._values = self._read(board, frame)
            # A field that the last graphic had and this one lacks keeps its value, as one that is hidden does.
            gone = [name for name in self.publisher.state.fields if self.finder and name not in fields]
            values = Values(fields | dict.fromkeys(gone), [*stale, *gone])
            self.publisher.update(values, frame.time, frame.captured)
        return Result(frame, (), ())

    def finish(self) -> tuple[Event, ...]:
        return ()

    def propose(self) -> Proposal:
        """What `--auto` would make of the latest frame."""
        frame = self._latest()
        return propose(frame, region_of(frame, self._settings), self._readers.digits(), sport=self.sport)

    @property
    def sport(self) -> str:
        """The one that has been named, if any."""
        return self.finder.sport if self.finder else self._layout.sport

    def choose_sport(self, sport: str) -> None:
        """A search goes on, for that sport's fields. An empty name is any sport."""
        with self._lock:
            layout = self.layout_now().for_sport(sport)
            if self.finder:
                self.finder.choose_sport(sport)
                kept = {name: field for name, field in layout.fields.items() if not sport or layout.quantity_of(name)}
                layout = replace(layout, fields=kept)
                self.publisher.rename({}, list(kept))
            self._layout = layout
            if self.frame:
                self._arrange(layout, self.frame, self.board)

    def rearrange(self, layout: Layout, renamed: Mapping[str, str] = {}) -> None:
        """Goes on with another layout, whose boxes refer to the latest frame, and stops looking for one."""
        with self._lock:
            self._arrange(layout, self._latest(), self.board)
            self.finder = self._relocator = None
            self.publisher.rename(renamed, list(layout.fields))

    def swap_sides(self) -> None:
        with self._lock:
            self._arrange(self.layout_now().swapped(), self._latest(), self.board)
            self._relocator = None
            names = [other_side(name) for name in self.publisher.state.fields]
            self.publisher.rename({other_side(name): name for name in names}, [*self._layout.fields, *names])
            if self.finder:
                self.finder.swapped = not self.finder.swapped

    def layout_now(self) -> Layout:
        """With each box where its field has got to in the latest frame."""
        with self._lock:
            if not (board := self.board):
                return self._layout
            fields = {name: replace(watcher.field, box=watcher.box_now) for name, watcher in board.watchers.items()}
            return replace(self._layout, fields=fields, size=(int(board.picture.width), int(board.picture.height)))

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

    def _read(self, board: Board, frame: Frame) -> Values:
        """At the start, a stored layout that does not fit the picture waits for one search for its board."""
        if relocator := self._relocator:
            fits_at_once = relocator.is_new and Board(self._layout, frame, self._readers).fits(frame)
            if fits_at_once or (relocator.searches and not self._values.stale):
                self._relocator = None
            else:
                relocator.update(frame)
                if relocator.found:
                    board, self._relocator = self._arrange(relocator.found, frame), None
                elif not relocator.searches:
                    return Values(dict.fromkeys(board.watchers), list(board.watchers))
        return board.read(frame)

    def _latest(self) -> Frame:
        if self.frame is None:
            raise UsageError("no picture has come yet")
        return self.frame

    def _arrange(self, layout: Layout, frame: Frame, before: Board | None = None) -> Board:
        self.board = board = Board(layout, frame, self._readers, before)
        self._layout = replace(layout, size=layout.size or (int(frame.box.width), int(frame.box.height)))
        return board
