"""Lists the moments at which a side scored, to cut highlights from.

    python demos/scoreboard.py match.mp4 scoreboard.toml

`streamtext scoreboard match.mp4` serves the page on which that layout is drawn.
"""

import sys
from pathlib import Path

from streamtext import Settings
from streamtext.jobs.scoreboard.job import Scoreboard
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.sources import open_source

match, layout = sys.argv[1], Layout.load(Path(sys.argv[2]))
scoreboard = Scoreboard(layout, Settings.load())
sides = [name for name, field in layout.fields.items() if field.kind == "score"]
with open_source(match) as source:
    for frame in source:
        before = scoreboard.publisher.state.fields
        scoreboard.process(frame)
        now = scoreboard.publisher.state.fields
        for side in sides:
            if before.get(side) not in (None, now[side]):
                print(f"{frame.time:.1f} s: {side} goes from {before[side]} to {now[side]}")
