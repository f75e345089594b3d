"""Finds the item of a menu that the highlight has moved to. See models/highlight/README.md."""
