"""`streamtext devices`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

from streamtext.cli.terminal import printable

if TYPE_CHECKING:
    from streamtext.sources.devices.mode import Mode


@click.command()
def devices() -> None:
    """List this machine's cameras and their modes.

    Name one as camera:NUMBER or camera:NAME, and choose a mode with --camera-size and --camera-rate.
    """
    from streamtext.sources.devices import system_driver

    driver = system_driver()
    if not (cameras := driver.devices()):
        click.echo("streamtext: no camera was found", err=True)
    for camera in cameras:
        click.echo(f"camera:{camera.number}  {printable(camera.name)}")
        for line in table(driver.modes(camera)):
            click.echo(f"  {line}")


def table(modes: Sequence["Mode"]) -> Iterator[str]:
    """A line for each size and format, with its rates."""
    from streamtext.sources.devices.mode import best_mode

    default = best_mode(modes)
    ordered = sorted(set(modes), key=lambda mode: (mode.width, mode.height, mode.format, mode.rate))
    for (size, format), alike in groupby(ordered, lambda mode: (mode.size, mode.format)):
        spans = (dict.fromkeys(f"{rate:.4g}" for rate in (mode.slowest or mode.rate, mode.rate)) for mode in alike)
        line = f"{size:>9}  {format:8} {', '.join(map('-'.join, spans))} fps"
        is_default = default and (default.size, default.format) == (size, format)
        yield f"{line}  (default, at {default.rate:.4g})" if default and is_default else line
