"""Lists the moments at which a side scored, to cut highlights from.

    python demos/scoreboard.py match.mp4 scoreboard.toml

`streamtext scoreboard match.mp4` serves the page on which that layout is drawn.
"""

import sys
from itertools import pairwise

import streamtext

match, layout = sys.argv[1:]
for before, now in pairwise(streamtext.scoreboard(match, layout)):
    for side in ("home", "away"):
        if before.fields.get(side) not in (None, now.fields.get(side)):
            print(f"{now.time:.1f} s: {side} goes from {before.fields[side]} to {now.fields[side]}")
