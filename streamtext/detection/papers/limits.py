"""Warnings that a detector has reached a limit on its work, and may have missed text. Each is given once."""

import logging
from functools import cache

logger = logging.getLogger(__name__)


def warn_if_shrunk(detector: str, scale: float) -> None:
    if scale < 1:
        warn_once(f"{detector} shrinks large pictures and may miss their small text: use --region or --detector auto")


def warn_if_crowded(detector: str, candidates: int, limit: int) -> None:
    if candidates >= limit:
        warn_once(f"{detector} examined only part of a crowded picture: use --region or --detector auto")


@cache
def warn_once(message: str) -> None:
    logger.warning(message)
