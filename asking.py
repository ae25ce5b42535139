"""Where a program with a user at hand offers to ask them. It is here so that setting it imports nothing."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

ask_which: ContextVar[Callable[[Sequence[Any]], str] | None] = ContextVar("ask_which", default=None)
"""Given a text's characters, it gives the number or name of the one that is meant."""
