"""Turning the tracked lines of a video into subtitle cues."""
