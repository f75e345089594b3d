"""Fits the choice of a board's fields on drawn boards and score bugs."""
