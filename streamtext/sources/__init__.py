"""Where frames come from: files, folders of pictures, ROS bags, cameras, the screen, a browser and network streams."""

import os
from pathlib import Path

from streamtext.errors import UsageError
from streamtext.settings import Settings
from streamtext.sources.source import Source

__all__ = ["Source", "open_source"]


def open_source(
    spec: str | os.PathLike[str],
    *,
    start: float | None = None,
    end: float | None = None,
    served: bool = False,
    draft: bool = False,
    settings: Settings | None = None,
) -> Source:
    """Gives access to a video's frames, without OCR.

    Args:
        spec: A file, a folder of pictures, a ROS bag, `camera:0`, `screen`, `browser`, or a stream's URL.
        start: The time at which to start, in seconds. Frames keep their times in the whole video.
        end: The time at which to stop, in seconds.
        served: Whether the caller will pass the source to a `Server`, which `browser` needs.
        draft: Decode faster, and leave some frames a little blockier. For frames that nobody will look at.
        settings: Only those for a camera's mode and for certificates are used.

    Returns:
        A source that opens when its `with` block is entered, and then iterates over `Frame`s.

    Raises:
        UsageError: If an argument is wrong.
        SourceError: If it cannot be opened; or after the last frame, if it is damaged or cut short.

    Example:
        >>> with open_source("film.mkv", start=60, end=90) as source:
        ...     times = [frame.time for frame in source]
    """
    from streamtext.sources.bag import Bag, is_bag
    from streamtext.sources.folder import PictureFolder, holds_stills

    spec, start, end = os.fspath(spec), start or 0.0, float("inf") if end is None else end
    if not 0 <= start < end:
        raise UsageError(f"expected 0 <= start < end, got start {start:g} and end {end:g}")
    if not spec:
        raise UsageError("the name of the source is empty")
    if spec == "browser":
        if not served:
            raise UsageError("the browser source works only with `streamtext run`, `speak` and `scoreboard`")

        from streamtext.sources.browser import BrowserCamera

        return BrowserCamera()
    if is_bag(spec):
        return Bag(spec, start, end)
    if holds_stills(spec):
        return PictureFolder(Path(spec), start, end)

    from streamtext.sources.video import Video

    return Video(spec, start, end, draft=draft, settings=settings)
