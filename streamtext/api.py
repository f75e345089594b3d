"""The functions of the public Python API."""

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
    """`settings` with `options` applied, or without it, `Settings.load(**options)`."""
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
    """Runs OCR on a picture, at any rotation.

    Args:
        picture: A picture file, of which every page is read, or a BGR or grey `uint8` array.
        line: Skip text detection, and read each page as one line of text.
        options: The fields of `Settings` by name, `config=` for a TOML file of them, or `settings=` for a `Settings`.
            `detector=` and `reader=` also take objects of your own.

    Returns:
        The lines in reading order. A line that was detected but not recognized has the `text` None.

    Raises:
        UsageError: If a setting is wrong, or the array has another shape or type.
        SourceError: If the file cannot be read.
        ModelError: If a model that was asked for cannot be loaded.

    Example:
        >>> [line.text for line in read_image("sign.jpg")]
        ['Gate 12']
    """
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
    """Runs OCR on a video, and reports each line of text as it appears, changes and ends.

    The source is opened, and errors are raised, during iteration. Call the iterator's `close()` to stop early.
    A live source that is lost is reconnected, unless `reconnect=False`.

    Args:
        source: A file, a folder of pictures, a ROS bag, `camera:0`, `screen`, or a stream's URL.
        start: The time at which to start, in seconds. Results keep their times in the whole video.
        end: The time at which to stop, in seconds.
        find: One phrase or several. Each appearance of one adds a `found` event.
        options: The fields of `Settings` by name, `config=` for a TOML file of them, or `settings=` for a `Settings`.
            `detector=` and `reader=` also take objects of your own.

    Yields:
        For each line, one `appeared` event, a `changed` event for each new reading, and one `ended` event.

    Raises:
        UsageError: If an argument or a setting is wrong.
        SourceError: If the source cannot be opened. Also after the last event, if it is damaged or cut short.
        ModelError: If a model that was asked for cannot be loaded.

    Example:
        >>> [event.text for event in events("talk.mp4") if event.type == "ended"]
        ['Gate 12']
    """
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
    """Runs OCR on a video for an asyncio program, without blocking the event loop.

    Args:
        source: A file, a folder of pictures, a ROS bag, `camera:0`, `screen`, or a stream's URL.
        start: The time at which to start, in seconds. Results keep their times in the whole video.
        end: The time at which to stop, in seconds.
        find: One phrase or several. Each appearance of one adds a `found` event.
        options: The fields of `Settings` by name, `config=` for a TOML file of them, or `settings=` for a `Settings`.
            `detector=` and `reader=` also take objects of your own.

    Yields:
        A `Result` for each frame. A live source drops frames if the caller is too slow. When the video ends or a
        stream is lost, the last frame comes once more, with the events that end the open tracks.

    Raises:
        UsageError: If an argument or a setting is wrong.
        SourceError: If the source cannot be opened. Also after the last result, if it is damaged or cut short.
        ModelError: If a model that was asked for cannot be loaded.

    Example:
        >>> async def show():
        ...     async for result in watch("camera:0"):
        ...         print(result.frame.time, [track.text for track in result.tracks])
        >>> asyncio.run(show())
    """
    async with runner_for(source, start, end, find, options) as runner:
        async for result in runner:
            yield result


def subtitles(
    source: str | os.PathLike[str], *, start: float | None = None, end: float | None = None, **options: Any
) -> "CueStream":
    """Extracts the subtitles that are burned into a video.

    Args:
        source: A file, a folder of pictures, a ROS bag, `camera:0`, `screen`, or a stream's URL.
        start: The time at which to start, in seconds. Results keep their times in the whole video.
        end: The time at which to stop, in seconds.
        options: The fields of `Settings` by name, `config=` for a TOML file of them, or `settings=` for a `Settings`.
            With `region=`, every still line in that box counts as a subtitle.

    Returns:
        An iterator of `Cue`s in time order. A recording gives them after it has been read to its end, and a live
        source gives each soon after it ends. `close()` stops early. Afterwards, the iterator's `capture.left_out`
        lists other text that was seen.

    Raises:
        UsageError: If an argument or a setting is wrong, or `reader="none"`.
        SourceError: During iteration, if the source cannot be opened; or after the last cue, if it is damaged.
        ModelError: If a model that was asked for cannot be loaded.

    Example:
        >>> for cue in subtitles("film.mkv", start=60, end=120):
        ...     print(cue.start, cue.end, cue.text)
    """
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
    """Reads the clock, scores and other fields of a scoreboard or a broadcast's score graphic.

    Args:
        source: A file, a folder of pictures, a ROS bag, `camera:0`, `screen`, or a stream's URL.
        layout: A TOML file that gives the fields' boxes. Without it, the board and its fields are detected.
        sport: A name such as "tennis", which says what fields there are and how they may change.
        swap_sides: Exchange home and away.
        start: The time at which to start, in seconds. Results keep their times in the whole video.
        end: The time at which to stop, in seconds.
        options: The fields of `Settings` by name, `config=` for a TOML file of them, or `settings=` for a `Settings`.

    Returns:
        An iterator that gives a `State` at each change. `close()` stops early.

    Raises:
        UsageError: If an argument, a setting or the layout is wrong, or `reader="none"`.
        SourceError: During iteration, if the source cannot be opened; or after the last state, if it is damaged.
        ModelError: If a model that was asked for cannot be loaded.

    Example:
        >>> for state in scoreboard("match.mp4", sport="basketball"):
        ...     print(state.time, state.fields)
    """
    from streamtext.jobs.scoreboard.layout import Layout
    from streamtext.jobs.scoreboard.stream import StateStream

    fields = None if layout is None else Layout.load(Path(layout))
    video = open_source(source, start=start, end=end, draft=True)
    return StateStream(video, fields, settings_from(**options), sport=sport, swap_sides=swap_sides)
