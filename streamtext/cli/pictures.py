"""What the commands that take still pictures share."""

import logging
from collections.abc import Iterable, Iterator

from streamtext.cli.terminal import printable
from streamtext.errors import SourceError
from streamtext.geometry import Image
from streamtext.sources.stills import load_picture

log = logging.getLogger(__name__)


def each_picture(files: Iterable[str]) -> Iterator[tuple[str, Image]]:
    """One bad file must not cost the user the rest: it is named and passed over, and the command fails at the end."""
    failed = False
    for file in files:
        try:
            yield file, load_picture(file)
        except SourceError as error:
            log.error(printable(str(error)))
            failed = True
    if failed:
        raise SystemExit(1)
