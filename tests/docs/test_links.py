import re
from itertools import pairwise

import pytest

from tests.docs.pages import MANUAL, PAGES, ROOT, tokens


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    for target in filter(None, (child.attrGet("href") or child.attrGet("src") for child in inline)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them."""
    titles = [title.content for opening, title in pairwise(tokens(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), f"{file.name} has no #{anchor}"


def test_every_page_is_at_most_two_links_from_the_readme():
    listed = {file for file, _ in links(ROOT / "README.md") if file in MANUAL}
    assert set(MANUAL[1:]) <= listed | {file for page in listed for file, _ in links(page)}
