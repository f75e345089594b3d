"""One source as the page sees it: its picture, the texts in view, its events and its health."""

import asyncio
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2

from streamtext.event import Event, Result, Track
from streamtext.outputs.annotation import annotated
from streamtext.outputs.crops import png
from streamtext.pipeline.runner import Runner
from streamtext.server.broadcast import Broadcast, viewing_size
from streamtext.server.history import History
from streamtext.server.messages import Messages

REPORT_INTERVAL = 0.5


class SourceView:
    """An output. It only notes each result; pictures are drawn and encoded when somebody asks for them."""

    def __init__(
        self, number: int, run: str, runner: Runner, messages: Messages, events: Messages, history: History
    ) -> None:
        self.broadcast = Broadcast()
        self._run = run
        self._number, self._runner, self._messages, self._events = number, runner, messages, events
        self._listed: dict[int, tuple[Track, int]] = {}
        """The tracks as last announced, each with the count of its masks, which tells the page to fetch a new one."""
        self._texts = 0
        self._history, self._record = history, history.add(number, runner.source)
        self._alerts = defaultdict[int, list[tuple[object, ...]]](list)
        """For each text in view, the keys under which its `found` events are kept."""
        self._jpeg: tuple[Result, bytes] | None = None
        # Not the shared pool, each of whose threads would come to keep a picture's worth of memory.
        self._drawing = ThreadPoolExecutor(1, "streamtext-pictures")
        self._reporting = asyncio.create_task(self._report())

    def __call__(self, result: Result) -> None:
        self.broadcast.show(result)
        for event in result.events:
            if event.type == "found":
                self._alert(event)
                continue
            ended = event.type == "ended"
            self._publish("event", event.id, pinned=not ended, start=round(event.start, 3), event=event.to_dict())
            self._texts += event.type == "appeared"
            # A program that connects later is told only of the texts that are still there.
            if ended:
                for key in [(self._number, event.id), *self._alerts.pop(event.id, ())]:
                    self._events.forget(key)
            self._events.publish(event.to_dict(), keep=None if ended else (self._number, event.id), pinned=True)
        listed, changed = {}, len(result.tracks) != len(self._listed)
        for track in result.tracks:
            before, masks = self._listed.get(track.id, (None, 0))
            new_mask = before is None or before.mask is not track.mask
            listed[track.id] = track, masks + new_mask
            changed |= new_mask or (before is not None and before.text != track.text)
        self._listed = listed
        if changed:
            texts = [{"id": track.id, "mask": masks, **track.to_dict()} for track, masks in listed.values()]
            self._publish("texts", texts=texts)
        self._record(result)

    def _alert(self, event: Event) -> None:
        key = self._number, event.id, event.phrase
        self._alerts[event.id].append(key)
        self._events.publish(event.to_dict(), keep=key, pinned=True)
        self._publish("found", event=event.to_dict())
        self._history.note_found(event.phrase or "")

    def mask(self, track_id: int) -> bytes | None:
        """As a PNG, while the text is in view."""
        listed = self._listed.get(track_id)
        return png(listed[0].mask) if listed else None

    async def picture(self) -> bytes | None:
        """The newest annotated frame as a JPEG, made once however many ask for it."""
        return await asyncio.wrap_future(self._drawing.submit(self._draw))

    def health(self) -> dict[str, Any]:
        """As docs/operations.md describes it."""
        runner, problem = self._runner, self._runner.problem
        return {
            "view": self._number,
            "name": runner.source.name,
            "up": not (problem or runner.ended),
            "problem": problem,
            "ended": runner.ended,
            "outages": runner.source.outages,
            "frames": runner.frames,
            "dropped": runner.dropped,
            "delay": round(runner.delay, 4),
            "texts": self._texts,
            "viewers": len(self.broadcast.viewers),
            "encoded": self.broadcast.encoded,
        }

    def close(self) -> None:
        self._reporting.cancel()
        self.broadcast.close()

    def _draw(self) -> bytes | None:
        if (result := self.broadcast.latest) is None:
            return None
        if self._jpeg is None or self._jpeg[0] is not result:
            picture = annotated(result, viewing_size(result.frame))
            self._jpeg = result, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
        return self._jpeg[1]

    def _publish(self, type: str, key: int | None = None, *, pinned: bool = False, **fields: object) -> None:
        message = {"type": type, "run": self._run, "view": self._number, **fields}
        self._messages.publish(message, keep=(self._number, key), pinned=pinned)

    async def _report(self) -> None:
        runner, counts = self._runner, deque[tuple[float, int]](maxlen=5)
        while True:
            counts.append((time.monotonic(), runner.frames))
            (then, earlier), (now, frames) = counts[0], counts[-1]
            rate = round((frames - earlier) / (now - then), 1) if now > then else 0
            self._publish("health", rate=rate, **self.health())
            await asyncio.sleep(REPORT_INTERVAL)
