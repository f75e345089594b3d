"""Labelled scene video without end, and how well the pipeline follows and reads it. See docs/figures.md."""
