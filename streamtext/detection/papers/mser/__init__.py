"""The scene text detector of Zeng's thesis, chapter 4."""

from streamtext.detection.papers.mser.detector import MserDetector

__all__ = ["MserDetector"]
