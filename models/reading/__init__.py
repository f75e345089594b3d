"""Fits how the readers are combined, where lines end, and what is text."""
