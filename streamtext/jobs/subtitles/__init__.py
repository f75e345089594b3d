"""Capturing the subtitles that are burned into a video.

`onsets` says where to look and `search` finds still lines there. Each is followed as a `segment`, for as long as it
reads the same. A `lane` parts its segments into rows, `selection` tells subtitles from other text, and `cues` puts
together the rows that are shown together. `capture` runs them all.
"""
