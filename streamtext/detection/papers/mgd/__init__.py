"""The born-digital text detector of Zeng's thesis, chapter 3."""

from streamtext.detection.papers.mgd.detector import MgdDetector

__all__ = ["MgdDetector"]
