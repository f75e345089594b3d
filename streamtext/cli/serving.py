"""The options of the commands that serve the page."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

import click

from streamtext.cli.options import PATH, together
from streamtext.cli.supervised import is_supervised

if TYPE_CHECKING:
    from streamtext.server import Server
    from streamtext.sources import Source

# The arguments of `Server`.
serving_options = together(
    click.option(
        "--host",
        default="127.0.0.1",
        envvar="STREAMTEXT_HOST",
        metavar="ADDRESS",
        help="The address to listen on, 127.0.0.1 by default. 0.0.0.0 opens the page to the network, behind a token.",
    ),
    click.option(
        "--port",
        default=8765,
        envvar="STREAMTEXT_PORT",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="The page's port, 8765 by default; 0 takes any free port.",
    ),
    click.option("--token", envvar="STREAMTEXT_TOKEN", help="The page's access token; generated if one is needed."),
    click.option(
        "--https/--http",
        default=None,
        envvar="STREAMTEXT_HTTPS",
        help="Serve over HTTPS, self-signed unless --certificate is given. On by default, except on loopback.",
    ),
    click.option(
        "--certificate",
        envvar="STREAMTEXT_CERTIFICATE",
        metavar="FILE",
        type=PATH,
        help="The page's TLS certificate, as PEM.",
    ),
    click.option(
        "--key", envvar="STREAMTEXT_KEY", metavar="FILE", type=PATH, help="Its private key, if in a separate file."
    ),
    click.option(
        "--stun",
        envvar="STREAMTEXT_STUN",
        metavar="URL",
        help="A STUN server, for WebRTC across a NAT: stun://HOST[:PORT].",
    ),
    click.option(
        "--turn", envvar="STREAMTEXT_TURN", metavar="URL", help="A TURN relay: turn://USER:PASSWORD@HOST[:PORT]."
    ),
)


def open_server(stack: ExitStack, serving: dict[str, Any], sources: Iterable["Source"] = ()) -> "Server":
    """Takes the port that the `serving` options name, until `stack` closes."""
    from streamtext.server import Server

    server = stack.enter_context(closing(Server(**serving, sources=sources, behind_app=is_supervised())))
    if is_supervised():
        server.link_to_start_page("Start page")
    return server
