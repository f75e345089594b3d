"""Finds the moments in a film at which its burned-in subtitles mention a word.

python demos/subtitles.py film.mp4 harbour
"""

import sys

from streamtext import Settings
from streamtext.jobs.subtitles.capture import Capture
from streamtext.pipeline.runner import Runner
from streamtext.sources import open_source

film, word = sys.argv[1:]
settings = Settings.load()
capture = Capture(settings)
with Runner(open_source(film), settings, core=capture) as runner:
    for _ in runner:
        pass

for cue in capture.take_cues(final=True):
    if word.casefold() in cue.text.casefold():
        print(f"{cue.start:.1f} s: {' '.join(cue.text.split())}")
