"""Takes the picture of the scoreboard's set-up page: python -m docs.pictures.scoreboard"""

import tempfile
from pathlib import Path

from benchmarks.inputs import encoded
from benchmarks.live import running
from tests.boards import LAYOUT, RATE, TIP_OFF, Design, draw
from tests.chromium import chromium


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        clip = encoded([draw(TIP_OFF, Design("lamps", bloom=0.4))] * RATE, Path(folder, "gym.mp4"), RATE)
        (layout := Path(folder, "gym.toml")).write_text(LAYOUT.for_sport("basketball").to_toml())
        with running([], ["scoreboard", str(clip), "--layout", str(layout), "--serve", "--loop"]) as (url, _):
            page = browser.new_page(viewport={"width": 1400, "height": 800}, color_scheme="dark")
            page.goto(url)
            page.locator("#fields .value").get_by_text(TIP_OFF["home"]).wait_for(timeout=60_000)
            page.wait_for_timeout(3000)
            page.screenshot(path=Path(__file__).with_suffix(".jpg"), quality=85)


if __name__ == "__main__":
    main()
