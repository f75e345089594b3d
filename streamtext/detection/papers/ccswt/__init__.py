"""The text locator of Jiang and Li: colour levels, stroke widths, sparse representation and a minimum cut."""

from streamtext.detection.papers.ccswt.detector import CcswtDetector

__all__ = ["CcswtDetector"]
