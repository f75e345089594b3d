"""Drawn text for training."""
