"""Saves the best view of each text, and its stroke mask."""

from pathlib import Path

import cv2

from streamtext.binarisation import binarise
from streamtext.event import Result
from streamtext.geometry import Image
from streamtext.outputs.destinations import make_folder, replace_atomically

CROP_NAMES = "text-*.png"


def png(image: Image) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()


class CropFolder:
    """Writes text-<id>.png and text-<id>-mask.png when a text ends, by which time its best view is known."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        make_folder(folder)

    def __call__(self, result: Result) -> None:
        for event in result.events:
            if event.type == "ended":
                for ending, image in (("", event.crop), ("-mask", binarise(event.crop))):
                    path = self._folder / CROP_NAMES.replace("*", f"{event.id:06}{ending}")
                    replace_atomically(path, png(image))
