"""Finding lines of text in a picture."""

from importlib import import_module

from streamtext.detection.custom import CustomDetector, QuadFinder
from streamtext.detection.detector import Detection, Detector
from streamtext.detection.locator import Locator
from streamtext.settings import DetectorName

__all__ = ["Detection", "Detector", "QuadFinder", "create_detector"]

# Imported on demand: the papers' methods bring compiled loops that the default has no need to wait for.
CLASSES = {
    "mgd": ("mgd", "MgdDetector"),
    "mser": ("mser", "MserDetector"),
    "ccswt": ("ccswt", "CcswtDetector"),
}


def create_detector(choice: DetectorName | QuadFinder, *, still: bool = False) -> Detector:
    """`auto` takes more looks at a `still`, which is seen only once."""
    if not isinstance(choice, str):
        return CustomDetector(choice)
    if choice == "auto":
        return Locator(still=still)
    module, detector = CLASSES[choice]
    return getattr(import_module(f"{__name__}.papers.{module}"), detector)()
