"""The Markdown pages of the repository, parsed."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("models/**/*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def code_blocks(*languages):
    """The place and the text of each fenced block of the manual that is in one of `languages`."""
    return [
        (f"{page.name}:{token.map[0] + 2}", token.content)
        for page in MANUAL
        for token in tokens(page)
        if token.type == "fence" and token.info in languages
    ]
