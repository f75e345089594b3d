"""Saves the best view of each text, and its stroke mask."""

import logging
import re
from pathlib import Path

import cv2

from streamtext.binarisation import binarise
from streamtext.event import Result
from streamtext.geometry import Image
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.writing import copy_access, make_folder, replace_atomically, writing

log = logging.getLogger(__name__)

CROP_NAME = re.compile(r"text-\d+(?:-run(\d+))?(?:-mask)?\.png")


def png(image: Image) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()


class CropFolder:
    """Writes text-<id>.png and text-<id>-mask.png when a text ends, by which time its best view is known.

    Beside the crops of an earlier run they are text-<id>-run2.png. A finished recording's then take the plain names.
    """

    def __init__(self, folder: Path, destinations: Destinations) -> None:
        self._folder, self._destinations = folder, destinations
        earlier = [name for file in folder.glob("text-*.png") if (name := CROP_NAME.fullmatch(file.name))]
        for name in earlier:
            destinations.reserve(folder / name[0])
        last_run = 0 if destinations.overwrite else max((int(name[1] or 1) for name in earlier), default=0)
        self._run = f"-run{last_run + 1}" if last_run else ""
        self._plain_names: dict[Path, Path] = {}
        self._begun = False
        destinations.pending.append(self)

    def __call__(self, result: Result) -> None:
        if not self._begun:
            self._begun = True
            make_folder(self._folder)
            if self._run and self._destinations.is_live():
                log.info("the crops in %s are kept; this run's are named text-*%s.png", self._folder, self._run)
        for event in result.events:
            if event.type == "ended":
                for ending, image in (("", event.crop), ("-mask", binarise(event.crop))):
                    path, plain = (self._folder / f"text-{event.id:06}{run}{ending}.png" for run in (self._run, ""))
                    replace_atomically(path, png(image))
                    if self._run and not self._destinations.is_live():
                        self._plain_names[path] = plain

    def settle(self, *, complete: bool) -> str | None:
        if self._plain_names and not complete:
            return f"the crops in {self._folder} are left as they were; this run's are named text-*{self._run}.png"
        for path, plain in self._plain_names.items():
            with writing(plain):
                copy_access(plain, path)
                path.replace(plain)
        return None
