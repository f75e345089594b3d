"""Takes the picture of the live page: python -m docs.pictures.page"""

from pathlib import Path

from benchmarks.live import running
from tests.chromium import chromium


def main() -> None:
    with chromium() as browser, running([], ["demo"]) as (url, _):
        page = browser.new_page(viewport={"width": 1540, "height": 900}, color_scheme="dark")
        page.goto(url)
        for text in ("Счастливого", "Gate 12", "Gate 13"):  # the second time round, with some history
            page.locator("#texts").get_by_text(text).wait_for(timeout=60_000)
        page.wait_for_timeout(600)
        page.screenshot(path=Path(__file__).with_suffix(".jpg"), quality=85)


if __name__ == "__main__":
    main()
