"""Writes a generated clip beside its labels."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

import av

from models.clips import RATE
from streamtext.geometry import Image


class Labelled(Protocol):
    size: tuple[int, int]

    def pictures(self) -> Iterator[Image]: ...

    def labels(self) -> dict[str, object]: ...


def filmed(seed: int, folder: Path, create: Callable[[int], Labelled]) -> Path:
    """The clip of that seed. It is made only if `folder` lacks it."""
    video = folder / f"{seed}.mp4"
    if video.with_suffix(".json").exists():
        return video
    folder.mkdir(parents=True, exist_ok=True)
    clip = create(seed)
    with av.open(video, "w") as target:
        stream = target.add_stream("libx264", RATE, {"preset": "superfast", "crf": str(21 + seed // 7 % 9)})
        stream.width, stream.height = clip.size
        stream.thread_count = 1
        for picture in clip.pictures():
            target.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        target.mux(stream.encode())
    video.with_suffix(".json").write_text(json.dumps(clip.labels()))
    return video
