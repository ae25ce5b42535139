"""The command line: a module in `commands` for each command, and what they share."""

from .entry import app, main

__all__ = ["app", "main"]
