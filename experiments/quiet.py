"""Holding back log messages that would be no news."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


@contextmanager
def logging_from(least: int, name: str) -> Iterator[None]:
    """Within the block, let the logger `name` pass only messages of the level `least` or above."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(least)
    try:
        yield
    finally:
        logger.setLevel(level)


def agents_quiet() -> AbstractContextManager[None]:
    """Hold back the agents' warnings, where a dial without room or a network out of range is expected."""
    return logging_from(logging.ERROR, "touche.agents")
