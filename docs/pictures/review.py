"""Takes the picture of the subtitle editor: python -m docs.pictures.review"""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.inputs import encoded, film
from benchmarks.subtitles import COMMAND
from tests.chromium import chromium
from tests.clips import with_text


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        pictures = (with_text(picture, "HARBOUR TV", (20, 15), 18, outline=1) for picture in film(12))
        clip, review = encoded(pictures, Path(folder, "film.mp4")), Path(folder, "film.html")
        subprocess.run([*COMMAND, clip, "--review", review], check=True)
        page = browser.new_page(viewport={"width": 860, "height": 720})
        page.goto(review.as_uri())
        for key in "lj":
            page.keyboard.press(key)
        page.screenshot(path=Path(__file__).with_suffix(".jpg"), quality=85)


if __name__ == "__main__":
    main()
