"""What `import streamtext` offers. `options` are the shared settings by name, or `config=` a TOML file of them."""

import os
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from streamtext.event import Event, Line, Result
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.pipeline.runner import Runner
from streamtext.pipeline.stills import PictureReader
from streamtext.settings import Settings
from streamtext.sources import open_source
from streamtext.sources.stills import load_picture


def read_image(picture: str | os.PathLike[str] | Image, **options: Any) -> list[Line]:
    """The lines of text in a picture file, or in a BGR or grey array."""
    settings = Settings.load(**options)
    frame = Frame.from_array(load_picture(picture) if isinstance(picture, str | os.PathLike) else picture)
    return PictureReader(settings).read(frame)


def events(
    source: str | os.PathLike[str],
    *,
    start: float | None = None,
    end: float | None = None,
    find: str | Sequence[str] = (),
    **options: Any,
) -> Iterator[Event]:
    """What happens to the text in a video, between `start` and `end` seconds if given."""
    with Runner(open_source(source, start=start, end=end), Settings.load(**options), find=find) as runner:
        for result in runner:
            yield from result.events


async def watch(
    source: str | os.PathLike[str],
    *,
    start: float | None = None,
    end: float | None = None,
    find: str | Sequence[str] = (),
    **options: Any,
) -> AsyncIterator[Result]:
    """Each frame of a video with its tracks and events, worked out off the event loop.

    A live source skips the frames that a slow caller has no time for. When the video ends, its last frame comes
    once more, with the events that end the open tracks.
    """
    async with Runner(open_source(source, start=start, end=end), Settings.load(**options), find=find) as runner:
        async for result in runner:
            yield result
