"""Capturing the subtitles that are burned into a video.

From frames to rows, in `finder`: `onsets`, `usual_place` and `plan` say where to look, `search` finds lines there, and
`intake` makes each a `segment`, which is followed for as long as it reads the same. A `lane` parts segments into rows.
From rows to cues, in `collector`: `selection` tells subtitles from other text, `spelling` and `font` settle doubts by
the rest of the film, and `cues` joins rows shown together.
`capture` is the core that runs both, and `parts` runs one for each part of a long recording.
"""
