"""Keeping Python's garbage collector from walking the libraries' objects, which are many and all stay.

Otherwise it does so again and again as they are imported, and once more at the exit. Together that takes
longer than a small solve.
"""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

_may_freeze = False


def collect_seldom() -> None:
    """Begin a command. Only a process that is wholly ours may call this."""
    global _may_freeze
    _may_freeze = True
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def keep_the_libraries() -> None:
    """Put all that exists so far out of the collector's sight, the first time that a command calls this.

    Call it before any user's code is loaded, so that the files which that opens are still closed at the exit.
    """
    global _may_freeze
    if _may_freeze:
        _may_freeze = False
        gc.freeze()
