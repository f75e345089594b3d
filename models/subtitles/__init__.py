"""Fits subtitles.npz."""
