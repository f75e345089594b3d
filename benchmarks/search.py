"""Query time in a large index of generated entries: `python -m benchmarks.search FILE --hours 1000`.

Words follow Zipf's law over 50,000 made-up words with English letter frequencies. There are no pictures, which a
query does not read. FILE is filled once, and used again.
"""

import argparse
import random
import statistics
import time
from itertools import accumulate
from pathlib import Path

from streamtext.jobs.search.query import DEFAULT_LIMIT, find
from streamtext.jobs.search.store import Index, letters_of

LETTERS = "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz"
pick = random.Random(1)
WORDS = sorted(("".join(pick.choices(LETTERS, k=pick.randint(2, 10))) for _ in range(50_000)), key=len)
WORDS[100:] = pick.sample(WORDS[100:], len(WORDS) - 100)
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def phrase(words: int) -> str:
    return " ".join(pick.choices(WORDS, cum_weights=WEIGHTS, k=words))


def misspelt() -> str:
    word = pick.choice([word for word in WORDS[100:3000] if len(word) > 5])
    return f"{word[:3]}q{word[4:]}"


QUERIES = {
    "a common word": lambda: pick.choice(WORDS[:200]),
    "a rare word": lambda: pick.choice(WORDS[10_000:]),
    "two words": lambda: phrase(2),
    "four words, mostly absent": lambda: phrase(4),
    "a misspelt word": misspelt,
}


def fill(index: Index, hours: int, entries_per_hour: int) -> None:
    """With one transaction for each hour. These words need no folding, so they go straight into the tables."""
    add = """INSERT INTO entries (id, source, text, words, times, confidence, place, filed)
             VALUES (?1, ?2, ?3, ?3, '[[' || ?1 || ', ' || ?1 || ']]', 1, '[null, null]', 0)"""
    for hour in range(index.count() // entries_per_hour, hours):
        source = index.source_id(f"/archive/{hour}.mp4")
        texts = {hour * entries_per_hour + n + 1: phrase(2 + n % 9) for n in range(entries_per_hour)}
        with index.transaction(writing=True) as database:
            database.executemany(add, ((number, source, text) for number, text in texts.items()))
            database.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", texts.items())
            letters = ((number, letters_of(text)) for number, text in texts.items())
            database.executemany("INSERT INTO trigrams (rowid, text) VALUES (?, ?)", letters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--hours", type=int, default=1000)
    parser.add_argument("--entries-per-hour", type=int, default=1000)
    options = parser.parse_args()
    with Index(options.file, create=True) as index:
        fill(index, options.hours, options.entries_per_hour)
        print(f"{index.count()} entries, {options.file.stat().st_size / 1e6:.0f} MB")
        pick.seed(2)
        for name, make in QUERIES.items():
            times = []
            for words in [make() for _ in range(20)]:
                began = time.process_time()
                find(index, words, DEFAULT_LIMIT)
                times.append(1000 * (time.process_time() - began))
            print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms of CPU")


if __name__ == "__main__":
    main()
