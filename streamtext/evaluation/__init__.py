"""Scoring against labelled pictures."""
