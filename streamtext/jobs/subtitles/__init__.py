"""Capturing the subtitles that are burned into a video.

From frames to rows, in `finder`: `onsets` and `plan` say where to look, `search` finds lines there, and `intake` makes
each a `segment`, which is followed for as long as it reads the same. A `lane` parts its segments into rows.
From rows to cues, in `collector`: `selection` tells subtitles from other text, and `cues` joins rows shown together.
`capture` is the core that runs both, and `parts` runs one for each part of a long recording.
"""
