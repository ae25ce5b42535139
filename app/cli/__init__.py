"""The command line.

`entry` puts the commands together. Each has a module in `commands`, which reads its flags and does the work,
and a longer result is printed by a module in `reports`. The modules here are what several commands share:
flags, the console, progress, and the two dialogues (a duel, and the questions that make a sheet).
"""

from .entry import app, main

__all__ = ["app", "main"]
