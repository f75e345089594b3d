"""Draws the pictures of docs/methods-mser.md and docs/methods-ccswt.md."""

import cv2

from docs.pictures.methods import FOLDER, poster, sheet
from streamtext.detection import create_detector
from streamtext.frame import Frame
from streamtext.geometry import resized


def main() -> None:
    for name in ("mser", "ccswt"):
        stages = create_detector(name).explain(Frame.from_array(resized(poster(), 640, 360)))
        cells = [(title, resized(picture, 480, 270)) for title, picture in stages.items()]
        cv2.imwrite(
            str(FOLDER / f"{name}.jpg"), sheet([dict(cells[:2]), dict(cells[2:])]), [cv2.IMWRITE_JPEG_QUALITY, 85]
        )


if __name__ == "__main__":
    main()
