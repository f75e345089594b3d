"""Finds the moments in a film at which its burned-in subtitles mention a word.

python demos/subtitles.py film.mp4 harbour
"""

import sys

import streamtext

film, word = sys.argv[1:]
for cue in streamtext.subtitles(film):
    if word.casefold() in cue.text.casefold():
        print(f"{cue.start:.1f} s: {' '.join(cue.text.split())}")
