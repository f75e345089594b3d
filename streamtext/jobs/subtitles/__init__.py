"""Capturing the subtitles that are burned into a video, from the pipeline's tracks.

Each track that ends is a `segment`. A Viterbi pass joins the segments of one `lane` into a `row`, whose text `spacing`,
`spelling` and `font` settle. `selection` tells subtitles from other text, and `cues` groups the rows shown together.
`collector` and `capture` run these steps, and `parts` runs them for each part of a long recording.
"""
