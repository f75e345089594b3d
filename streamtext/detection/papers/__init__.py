"""The two papers' detectors, and what only they use."""
