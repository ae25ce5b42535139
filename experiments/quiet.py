"""Holding back log messages that would be no news."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


@contextmanager
def logging_from(least: int, name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(least)
    try:
        yield
    finally:
        logger.setLevel(level)


def agents_quiet() -> AbstractContextManager[None]:
    """For experiments that are meant to have cases where a dial has no room, or a network is out of range."""
    return logging_from(logging.ERROR, "touche.agents")
