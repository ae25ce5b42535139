"""Refusing a duel that would not fit in memory, before any of it is solved."""

import psutil

from ..rules.errors import InputError

_GIB = 2**30
_USABLE_SHARE = 0.8


def check_room(states: int, needed: float, mend: str) -> None:
    """Raise InputError, which ends with `mend`, if the bytes `needed` for so many `states` are too many."""
    free = psutil.virtual_memory().available
    if needed > _USABLE_SHARE * free:
        raise InputError(
            f"this duel has {states:,} states and needs about {needed / _GIB:,.1f} GiB of memory, but "
            f"{free / _GIB:,.1f} GiB is free. {mend}"
        )
