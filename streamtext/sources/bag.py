"""The pictures of one topic in a ROS 1 or ROS 2 bag."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from streamtext.errors import SourceError, UsageError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.sources.clock import LONGEST_GAP
from streamtext.sources.ros_images import DECODERS, stamp_of
from streamtext.sources.source import Source

if TYPE_CHECKING:
    from rosbags.interfaces import Connection

SUFFIXES = (".bag", ".mcap", ".db3")
SEEK_MARGIN_SECONDS = 1.0  # for a picture whose stamp puts it later than its recording does

logger = logging.getLogger(__name__)


class Picture(NamedTuple):
    """A message that has not been decoded. `time` is in seconds, and `stamp` in nanoseconds."""

    time: float
    stamp: int
    kind: str
    message: Any


def split_topic(spec: str) -> tuple[str, str | None]:
    """`run.bag#/camera/image` names a topic."""
    named = re.fullmatch(r"(.+)#/?([\w/]+)", spec)
    return (named[1], named[2]) if named and not os.path.exists(spec) else (spec, None)  # noqa: PTH110 (long URLs)


def is_bag(spec: str) -> bool:
    path = split_topic(spec)[0]
    return "://" not in path and (path.endswith(SUFFIXES) or os.path.isfile(f"{path}/metadata.yaml"))  # noqa: PTH113


class Bag(Source):
    """The first picture has the time that `ros2 bag play` gives it, and the header stamps count on from there.

    Where a stamp is missing, stands still or jumps, the times of recording give the step instead.
    """

    def __init__(self, spec: str, start: float, end: float) -> None:
        self.name = without_secrets(spec)
        path, self._topic = split_topic(spec)
        self._path, self._start, self._end = Path(path), start, end

    def files(self) -> list[Path]:
        return list(self._path.glob("*")) if self._path.is_dir() else [self._path]

    def __enter__(self) -> Self:
        try:
            from rosbags.highlevel import AnyReader
            from rosbags.typesys import Stores, get_typestore
        except ImportError:
            raise SourceError(f"cannot open {self.name}: ROS bags need the extra streamtext[ros]") from None
        if not self._path.exists():
            raise SourceError(f"cannot open {self.name}: No such file or directory")
        with ExitStack() as stack:
            try:
                # Bags from before ROS 2 Iron hold no message definitions. Those of pictures have not changed since.
                reader = AnyReader([self._path], default_typestore=get_typestore(Stores.ROS2_HUMBLE))
                self._reader = stack.enter_context(reader)
            except Exception as error:  # each storage format has parsers and errors of its own
                raise SourceError(f"cannot open {self.name}: {first_line(error)}") from None
            self._connections = self._chosen()
            self._closing = stack.pop_all()
        self.duration = self._reader.duration / 1e9
        intervals = sum(connection.msgcount for connection in self._connections) - 1
        self.rate = min(intervals / self.duration, 1000) if intervals else 1.0
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def __iter__(self) -> Iterator[Frame]:
        time = 0.0
        try:
            for picture in self._near_start():
                if (time := picture.time) >= self._end:
                    return
                if time >= self._start:
                    yield Frame.from_array(DECODERS[picture.kind](picture.message), time)
        except Exception as error:
            raise SourceError(f"{self.name} broke off at {time:.1f} s: {first_line(error)}") from None

    def _near_start(self) -> Iterator[Picture]:
        """The pictures from `start` on, and perhaps some before it. A bag can seek only by the time of recording."""
        first = next(self._pictures())
        if first.stamp:
            logger.info("%s: time 0 is the header stamp %.3f", self.name, first.stamp / 1e9 - first.time)
        if (seek := self._start - SEEK_MARGIN_SECONDS) > first.time:
            later = islice(self._pictures(seek), 1, None)
            if (landing := next(later, None)) and landing.time <= self._start:
                return chain([landing], later)
        return self._pictures()

    def _pictures(self, seek: float = 0.0) -> Iterator[Picture]:
        """With `seek`, the very first picture, and then those recorded from that time on."""
        zero = self._reader.start_time
        records = self._reader.messages(self._connections, zero + round(seek * 1e9))
        if seek:
            records = chain([next(self._reader.messages(self._connections))], records)
        elapsed, last_stamp, last_recorded = 0, 0, zero
        for connection, recorded, data in records:
            message = self._reader.deserialize(data, connection.msgtype)
            stamp, step = stamp_of(message), recorded - last_recorded
            if last_stamp and 0 < stamp - last_stamp < step + LONGEST_GAP * 1e9:
                step = stamp - last_stamp
            elapsed, last_stamp, last_recorded = elapsed + step, stamp, recorded
            yield Picture(elapsed / 1e9, stamp, connection.msgtype, message)

    def _chosen(self) -> list["Connection"]:
        pictures = [c for c in self._reader.connections if c.msgtype in DECODERS and c.msgcount]
        if not (topics := sorted({connection.topic for connection in pictures})):
            raise SourceError(f"cannot open {self.name}: it holds no Image or CompressedImage messages")
        chosen = [topic for topic in topics if self._topic in (None, topic.lstrip("/"))]
        if len(chosen) != 1:
            raise UsageError(f"name a topic of pictures, as in {self._path}#{topics[0]}; it has {', '.join(topics)}")
        return [connection for connection in pictures if connection.topic in chosen]


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") or "it is damaged"
