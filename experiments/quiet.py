"""For experiments that are meant to have cases where a dial has no room, or a network is out of range."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def agents_quiet() -> Iterator[None]:
    logger = logging.getLogger("touche.agents")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
