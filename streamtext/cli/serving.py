"""The options of the commands that serve the page."""

from collections.abc import Callable

import click

from streamtext.cli.options import PATH

SERVING = (
    click.option(
        "--host",
        default="127.0.0.1",
        envvar="STREAMTEXT_HOST",
        metavar="ADDRESS",
        help="Where the page listens; 0.0.0.0 opens it to the network, behind a token.",
    ),
    click.option(
        "--port",
        default=8765,
        envvar="STREAMTEXT_PORT",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="The page's port, 8765 unless given; 0 takes any free one.",
    ),
    click.option("--token", envvar="STREAMTEXT_TOKEN", help="The page's access token; made up if one is needed."),
    click.option(
        "--https/--http",
        default=None,
        envvar="STREAMTEXT_HTTPS",
        help="Encrypt the page, with a certificate made here unless one is given. The default for a phone's camera.",
    ),
    click.option("--certificate", envvar="STREAMTEXT_CERTIFICATE", metavar="FILE", type=PATH, help="Your own, as PEM."),
    click.option("--key", envvar="STREAMTEXT_KEY", metavar="FILE", type=PATH, help="Its key, if in a file of its own."),
)


def serving_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that are arguments of `Server`."""
    for option in reversed(SERVING):
        command = option(command)
    return command
