"""Queries. FTS5 proposes entries, from the likeliest to match exactly, and the matcher judges each."""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import regex

from streamtext.errors import UsageError
from streamtext.jobs.search.entry import Hit
from streamtext.jobs.search.store import Index, index_path, letters_of
from streamtext.matching import MIN_NEAR_CHARACTERS, Grade, Match, Matcher, skeleton_of, words_of

DEFAULT_LIMIT = 100
MAX_QUERY_CHARACTERS = 500
MAX_LOOSE_CANDIDATES = 1000  # for near and scattered matches, unless there is no limit
TRIGRAM = 3
SELECT_ENTRIES = """SELECT entries.id, name, text, times, confidence, place, epoch, picture
                    FROM entries JOIN sources ON sources.id = source"""


class Probe(NamedTuple):
    """An FTS5 query, and a quick test of an entry's folded words that spares the matcher most of its work."""

    table: str
    query: str
    admits: Callable[[str], object] = bool
    is_loose: bool = False


def search(words: str, index: str | os.PathLike[str] | None = None, *, limit: int | None = DEFAULT_LIMIT) -> list[Hit]:
    """Where and when `words` were on screen, best first.

    Args:
        words: Plain text; nothing in it is syntax.
        index: The file that `streamtext.index` wrote; by default, the one in the user's data folder.
        limit: The most hits to give, or None for all.

    Raises:
        UsageError: If there is no such index, or `words` has no word or number.

    Example:
        >>> [(hit.source, hit.start) for hit in search("mayor rescues", index="news.db")]
        [('news/monday.mp4', 31.0)]
    """
    with Index(index_path(index)) as opened:
        return [replace(hit, source=shown_name(hit.source)) for hit in find(opened, words, limit)]


def find(index: Index, words: str, limit: int | None, sources: Collection[int] | None = None) -> list[Hit]:
    """Where more than `limit` entries match alike, the latest to be added are taken."""
    if len(words) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"a search takes up to {MAX_QUERY_CHARACTERS} characters, got {len(words)}")
    matcher, hits = Matcher(words), dict[object, Hit]()
    with index.transaction() as database:
        for number in candidates(database, words, sources, MAX_LOOSE_CANDIDATES if limit else None):
            row = database.execute(f"{SELECT_ENTRIES} WHERE entries.id = ?", (number,)).fetchone()
            if match := matcher.match(row[2]):
                hit = hit_from(row, match)
                # A line that stays while its neighbours change is in several entries, but is one hit.
                hits.setdefault((hit.source, hit.captured or hit.start, matched_rows(hit)), hit)
            if len(hits) == limit:
                break
    return sorted(hits.values(), key=rank)


def newest(index: Index, sources: Collection[int], limit: int | None) -> list[Hit]:
    """The entries of `sources`, from the latest to start."""
    latest = "ORDER BY filed DESC, entries.id DESC LIMIT :limit"
    # Source by source, so that SQLite walks its index and sorts only what is shown.
    each = [f"SELECT * FROM (SELECT id FROM entries WHERE {among([source])} {latest})" for source in sources]
    query = f"{SELECT_ENTRIES} WHERE entries.id IN ({' UNION ALL '.join(each)}) {latest}"
    with index.transaction() as database:
        return [hit_from(row, Match(Grade.EXACT, [])) for row in database.execute(query, {"limit": limit or -1})]


def total(index: Index, sources: Collection[int]) -> int:
    with index.transaction() as database:
        return database.execute(f"SELECT count(*) FROM entries WHERE {among(sources)}").fetchone()[0]


def among(sources: Collection[int] | None) -> str:
    return "TRUE" if sources is None else f"source IN ({', '.join(f'{source:d}' for source in sources)})"


def candidates(
    database: sqlite3.Connection, text: str, sources: Collection[int] | None, max_loose: int | None
) -> Iterator[int]:
    proposed = set[int]()
    for table, query, admits, is_loose in probes(words_of(text)):
        statement = f"""SELECT id, entries.words FROM {table} CROSS JOIN entries ON id = {table}.rowid
                        WHERE {table}.text MATCH ? AND {among(sources)} ORDER BY {table}.rowid DESC"""
        for number, words in islice(database.execute(statement, (query,)), max_loose if is_loose else None):
            if number not in proposed and admits(words):
                proposed.add(number)
                yield number


def probes(words: str) -> Iterator[Probe]:
    letters = letters_of(words)
    yield Probe("words", quoted(words))
    if len(letters) >= TRIGRAM:
        from_a_word_start = re.compile(" " + " ?".join(map(re.escape, letters)))
        yield Probe("trigrams", quoted(letters), lambda other: from_a_word_start.search(f" {skeleton_of(other)}"))
    if len(letters) >= MIN_NEAR_CHARACTERS:
        nearly = regex.compile(f"(?:{regex.escape(letters)}){{e<=1}}")
        yield Probe("trigrams", intact_parts(letters), lambda other: nearly.search(letters_of(other)), is_loose=True)
    if " " in words:
        yield Probe("words", " AND ".join(map(quoted, words.split())), is_loose=True)


def intact_parts(letters: str) -> str:
    """A query for what one wrong letter must leave whole: one half, or two of three thirds."""
    half, third = len(letters) // 2, len(letters) // 3
    if third < TRIGRAM:
        return f"{quoted(letters[:half])} OR {quoted(letters[half:])}"
    ends = f"{quoted(letters[:third])} AND {quoted(letters[-third:])}"
    return f"{quoted(letters[:-third])} OR {quoted(letters[third:])} OR ({ends})"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def hit_from(row: tuple[Any, ...], match: Match) -> Hit:
    number, name, text, times, confidence, place, epoch, picture = row
    (box, size), times = json.loads(place), json.loads(times)
    if match.spans:
        first, last = (text.count("\n", 0, offset) for offset in match.spans[0])
        times = times[first : last + 1]
    starts, ends = zip(*times, strict=True)
    start, end = (max(starts), min(ends)) if match.spans else (min(starts), max(ends))
    return Hit(
        source=os.fsdecode(name),
        start=start,
        end=max(start, end),
        text=text,
        confidence=confidence,
        box=box and tuple(box),
        captured=epoch and epoch + start,
        grade=match.grade,
        spans=match.spans,
        id=number,
        size=size and tuple(size),
        picture=picture,
    )


def matched_rows(hit: Hit) -> str:
    start, end = hit.spans[0]
    return hit.text[:start].rpartition("\n")[2] + hit.text[start:end] + hit.text[end:].partition("\n")[0]


def rank(hit: Hit) -> tuple[object, ...]:
    """Among equal matches that were read about as surely: cameras from the latest, then files in order."""
    return hit.grade, -round(hit.confidence, 1), -(hit.captured or 0), hit.source, hit.start


def shown_name(source: str) -> str:
    """The path of a file under the working folder is given from there."""
    path = Path(source)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else source
