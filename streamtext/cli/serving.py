"""The options of the commands that serve the page."""

from collections.abc import Callable

import click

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
)


def serving_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `host`, `port` and `token`, the arguments of `Server`."""
    for option in reversed(SERVING):
        command = option(command)
    return command
