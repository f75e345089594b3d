"""Runs the node as a process of its own: its arguments, its signals and its log."""

import logging
import re
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from streamtext.errors import StreamtextError, UsageError
from streamtext.ros.node import TextNode

SIGNAL_POLL_SECONDS = 0.2  # Python's handlers do not run while rclpy waits


def run_node(arguments: Sequence[str], options: Mapping[str, Any]) -> None:
    """Runs until SIGINT or SIGTERM. `options` are the shared ones, for the parameters that `arguments` do not set."""
    # rclpy's own handlers would shut ROS down before the open texts were ended.
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stops.append(number))
    try:
        rclpy.init(args=["streamtext", *arguments], signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # the base of rcl's errors
        raise UsageError(f"ROS cannot start: {cause_of(error)}") from None
    try:
        try:
            node = rclpy.create_node("streamtext")
        except RuntimeError as error:
            raise StreamtextError(f"ROS cannot create the node: {cause_of(error)}") from None
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        with logging_to(node), TextNode(node, options):
            while not stops:
                executor.spin_once(SIGNAL_POLL_SECONDS)
    finally:
        rclpy.try_shutdown()


def cause_of(error: Exception) -> str:
    """rcl's message, without the places in its source code."""
    return re.sub(r", at \S+:\d+", "", " ".join(str(error).split()))


class RosoutHandler(logging.Handler):
    """Passes records to a node's logger, and so to the console and /rosout."""

    def __init__(self, node: Any) -> None:
        super().__init__()
        self._logger = node.get_logger()

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy refuses two severities from one line of code.
        if record.levelno >= logging.WARNING:
            self._logger.warning(record.getMessage())
        else:
            self._logger.info(record.getMessage())


@contextmanager
def logging_to(node: Any) -> Iterator[None]:
    logger, handler = logging.getLogger("streamtext"), RosoutHandler(node)
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = True
