"""How the code that reads a sheet can put a question to the user, if a program has one at hand.

The command line sets this as it starts. It is kept outside `sheets`, which is slow to import.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

# Is given the characters of a text that has several, and returns the number or name of the one that is meant.
# While it is None there is nobody to ask, and such a text is an error.
ask_which: ContextVar[Callable[[Sequence[Any]], str] | None] = ContextVar("ask_which", default=None)
