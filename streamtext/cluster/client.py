"""The connection to a Dask scheduler."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from streamtext.errors import StreamtextError, UsageError
from streamtext.redaction import without_secrets

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

CONNECT_WITHIN = 10


@contextmanager
def connect(address: str) -> Iterator["Client"]:
    """On leaving, and also if this process is killed, the scheduler drops whatever work it was given."""
    try:
        from distributed.client import Client, ClosedClientError
    except ImportError:
        raise UsageError("--scheduler needs the extra streamtext[cluster], installed here and on the cluster") from None
    dask_log = logging.getLogger("distributed")  # its tracebacks would bury the line in which we name the cause
    dask_log.handlers, dask_log.propagate = [logging.NullHandler()], False
    asyncio.run(knock(address))
    try:
        with Client(address, timeout=CONNECT_WITHIN, set_as_default=False) as client:
            check_versions(client)
            yield client
    except (StreamtextError, BrokenPipeError):  # those of our own outputs
        raise
    except (OSError, CancelledError, ClosedClientError):
        raise StreamtextError("the connection to the scheduler was lost") from None


async def knock(address: str) -> None:
    """A client would wait for ever at a port that is not Dask's, and one with a malformed address holds up the exit."""
    from distributed import Security, rpc

    shown, security = without_secrets(address), Security()
    if address.startswith("tls://") and not security.tls_ca_file:
        raise UsageError(f"{shown} needs certificates in Dask's configuration, under distributed.comm.tls")
    try:
        async with (
            asyncio.timeout(CONNECT_WITHIN),
            rpc(address, connection_args=security.get_connection_args("client")) as peer,
        ):
            kind = (await peer.identity())["type"]
    except ValueError:
        raise UsageError(f"expected a scheduler's address, as in tcp://HOST:8786, got {shown}") from None
    except (OSError, MemoryError):  # Dask takes the first bytes of a web server's answer for an enormous length
        kind = None
    if kind != "Scheduler":
        raise StreamtextError(f"no Dask scheduler answered at {shown}")


def check_versions(client: "Client") -> None:
    """Work is sent as the names of functions, which must mean the same everywhere."""
    ours = version("streamtext")
    theirs = client.run(version, "streamtext", on_error="return")
    if not theirs:
        log.info("the cluster has no workers yet; waiting for one")
    for worker, found in theirs.items():
        if isinstance(found, str | ImportError) and found != ours:
            has = found if isinstance(found, str) else "none"
            raise StreamtextError(f"the worker {worker} needs streamtext {ours}, and has {has}")


@contextmanager
def on_cluster(address: str) -> Iterator[Callable[..., Any]]:
    """Submits calls to the workers' threads. Those of a worker that dies go to another."""
    with connect(address) as client:
        yield partial(client.submit, pure=False)  # not its Executor, which loses a future whose result it cannot fetch
