"""Finding lines of text in a picture."""

from importlib import import_module

from streamtext.detection.detector import Detection, Detector
from streamtext.settings import DetectorName

__all__ = ["Detection", "Detector", "create_detector"]

# Imported on demand: the papers' methods bring compiled loops that the default has no need to wait for.
CLASSES = {
    "auto": ("locator", "Locator"),
    "mgd": ("mgd", "MgdDetector"),
    "mser": ("mser", "MserDetector"),
    "ccswt": ("ccswt", "CcswtDetector"),
}


def create_detector(name: DetectorName) -> Detector:
    module, detector = CLASSES[name]
    return getattr(import_module(f"{__name__}.{module}"), detector)()
