"""Finds a board in a picture and names its fields, with no layout."""
