"""Names the outputs of a batch, so that no two inputs share one."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePath


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


STEMS: tuple[Callable[[PurePath], str], ...] = (
    lambda path: path.stem,
    lambda path: f"{path.parent.name.lstrip('.')}-{path.stem}".removeprefix("-"),
    lambda path: path.name,
    lambda path: f"{path.stem[:50]}-{digest(str(path))}",
)
"""From the plainest to the one that cannot clash."""
LONGEST = 200
"""Bytes in a name, leaving room for that of its draft."""


def folded(name: str) -> str:
    """Equal for names that some file systems take for one."""
    return unicodedata.normalize("NFC", name.casefold())


def choose_names(inputs: Iterable[str], suffix: str, taken: Iterable[str]) -> dict[str, str]:
    """For each of `inputs`, the plainest name that is not `taken`, and to which no other has as good a claim."""
    names: dict[str, str] = {}
    unnamed, taken = list(inputs), set(map(folded, taken))
    for stem in STEMS:
        wishes = {file: stem(PurePath(file)) + suffix for file in unnamed}
        claims = Counter(map(folded, wishes.values()))
        for file, name in wishes.items():
            fits = len(name.encode(errors="replace")) <= LONGEST
            if stem is STEMS[-1] or (fits and claims[folded(name)] == 1 and folded(name) not in taken):
                names[file] = name
                taken.add(folded(name))
        unnamed = [file for file in unnamed if file not in names]
    return names
