"""Labelled clips with burned-in subtitles and social captions, and the subtitle job's score on them."""
