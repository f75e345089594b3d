"""What `import streamtext` offers.

`options` are the shared settings by name, `config=` a TOML file of them, or `settings=` all of them at once.
"""

import os
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from streamtext.event import Event, Line, Result
from streamtext.frame import Frame
from streamtext.geometry import Image
from streamtext.outputs.pictures import page_texts
from streamtext.pipeline.runner import Runner
from streamtext.pipeline.stills import PictureReader
from streamtext.settings import Settings, refuse_unknown
from streamtext.sources import open_source
from streamtext.sources.stills import load_pages

if TYPE_CHECKING:
    from streamtext.jobs.scoreboard.stream import StateStream
    from streamtext.jobs.subtitles.stream import CueStream


def settings_from(settings: Settings | None = None, **options: Any) -> Settings:
    if settings is None:
        return Settings.load(**options)
    refuse_unknown(options, Settings.__struct_fields__)
    return Settings(**asdict(settings) | options) if options else settings


def own_stages(options: dict[str, Any]) -> dict[str, Any]:
    """Takes a `detector` and a `reader` out of `options`, where they are objects and not names."""
    stages = [stage for stage in ("detector", "reader") if not isinstance(options.get(stage), str | None)]
    return {stage: options.pop(stage) for stage in stages}


def runner_for(
    source: str | os.PathLike[str],
    start: float | None,
    end: float | None,
    find: str | Sequence[str],
    options: dict[str, Any],
) -> Runner:
    own = own_stages(options)
    return Runner(open_source(source, start=start, end=end), settings_from(**options), find=find, **own)


def read_image(picture: str | os.PathLike[str] | Image, *, line: bool = False, **options: Any) -> list[Line]:
    """The lines of text on every page of a picture file, or in a BGR or grey array. With `line`, a page is one line."""
    own = own_stages(options)
    reader = PictureReader(settings_from(**options), **own)

    def read(pixels: Image) -> list[Line]:
        frame = Frame.from_array(pixels)
        return reader.read_line(frame) if line else reader.read(frame)

    if not isinstance(picture, str | os.PathLike):
        return read(picture)
    return [replace(found, page=page.number) for page in page_texts(load_pages(picture), read) for found in page.lines]


def events(
    source: str | os.PathLike[str],
    *,
    start: float | None = None,
    end: float | None = None,
    find: str | Sequence[str] = (),
    **options: Any,
) -> Iterator[Event]:
    """What happens to the text in a video, between `start` and `end` seconds if given."""
    with runner_for(source, start, end, find, options) as runner:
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
    async with runner_for(source, start, end, find, options) as runner:
        async for result in runner:
            yield result


def subtitles(
    source: str | os.PathLike[str], *, start: float | None = None, end: float | None = None, **options: Any
) -> "CueStream":
    """The cues burned into a video. A damaged recording gives those that could be read, and then raises."""
    from streamtext.jobs.subtitles.stream import CueStream

    return CueStream(open_source(source, start=start, end=end, draft=True), settings_from(**options))


def scoreboard(
    source: str | os.PathLike[str],
    layout: str | os.PathLike[str] | None = None,
    *,
    sport: str = "",
    swap_sides: bool = False,
    start: float | None = None,
    end: float | None = None,
    **options: Any,
) -> "StateStream":
    """A scoreboard's state at each change. Without a `layout` file, the board and its fields are searched for.

    `sport`, such as "tennis", says which fields there are and how they change. `swap_sides` exchanges home and away.
    """
    from streamtext.jobs.scoreboard.layout import Layout
    from streamtext.jobs.scoreboard.stream import StateStream

    fields = None if layout is None else Layout.load(Path(layout))
    video = open_source(source, start=start, end=end, draft=True)
    return StateStream(video, fields, settings_from(**options), sport=sport, swap_sides=swap_sides)
