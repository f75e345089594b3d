"""The pictures of one topic in a ROS 1 or ROS 2 bag."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

from streamtext.errors import SourceError, UsageError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.sources.ros_images import DECODERS
from streamtext.sources.source import Source

if TYPE_CHECKING:
    from rosbags.interfaces import Connection

SUFFIXES = (".bag", ".mcap", ".db3")


def split_topic(spec: str) -> tuple[str, str | None]:
    """`run.bag#/camera/image` names a topic."""
    named = re.fullmatch(r"(.+)#/?([\w/]+)", spec)
    return (named[1], named[2]) if named and not os.path.exists(spec) else (spec, None)  # noqa: PTH110 (long URLs)


def is_bag(spec: str) -> bool:
    path = split_topic(spec)[0]
    return "://" not in path and (path.endswith(SUFFIXES) or os.path.isfile(f"{path}/metadata.yaml"))  # noqa: PTH113


class Bag(Source):
    """Times are those of recording, from the bag's first message, as `ros2 bag play` counts them."""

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
        zero, time = self._reader.start_time, 0.0
        try:
            for connection, stamp, data in self._reader.messages(self._connections, zero + round(self._start * 1e9)):
                if (time := (stamp - zero) / 1e9) >= self._end:
                    return
                message = self._reader.deserialize(data, connection.msgtype)
                yield Frame.from_array(DECODERS[connection.msgtype](message), time)
        except Exception as error:
            raise SourceError(f"{self.name} broke off at {time:.1f} s: {first_line(error)}") from None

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
