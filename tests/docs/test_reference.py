"""The reference names all that there is, and nothing else."""

import re

import click
import pytest

import streamtext
from streamtext import cli
from tests.docs.pages import ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^#+ `?([\w ]+)`?\n((?s:.*?))(?=^#|\Z)", REFERENCE, re.MULTILINE))


@pytest.mark.parametrize("name", cli.streamtext.commands)
def test_each_option_and_variable_is_listed(name):
    (row,) = re.findall(rf"^\| \[?`{name}\b.*", SECTIONS["Commands"], re.MULTILINE)
    groups = zip(("Shared options", "Serving options"), row.split("|")[3:5], strict=True)
    text = SECTIONS.get("app" if name == "demo" else name, "") + "".join(
        SECTIONS[group] for group, cell in groups if "yes" in cell
    )
    options = [option for option in cli.streamtext.commands[name].params if isinstance(option, click.Option)]
    flags = {flag for option in options for flag in option.opts + option.secondary_opts}
    assert set(re.findall(r"`(--?[a-z-]+)", text)) == flags
    assert {option.envvar for option in options if option.envvar} <= set(re.findall(r"STREAMTEXT_\w+", text))


def test_each_public_name_is_listed():
    listed = re.findall(r"^\| `(\w+)", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == streamtext.__all__
