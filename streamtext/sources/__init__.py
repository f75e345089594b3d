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
    """The source that `spec` names, which opens when its `with` block is entered.

    Only the frames shown between `start` and `end` seconds are given, with the times they have in the whole.
    A caller that will hand `browser` to a server says so with `served`. One that shows the frames to nobody may
    take them as a `draft`, which decodes faster and leaves some of them a little blockier. Of the `settings`, it
    heeds those for a camera's mode and for certificates.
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
