"""Which duels are played alone, with no game master.

The mark is a key in the table of tokens, where it opens no seat. So the duel itself is saved like any other.
"""

from ...play.store import Store
from ...rules.position import SIDES, A
from .access import new_token


def mark_alone(store: Store, number: int) -> None:
    """Record that a duel is played alone."""
    store.token(number, "alone", _mark(number))


def is_alone(store: Store, number: int) -> bool:
    """Whether a duel is played alone."""
    return store.seat_of(_mark(number)) is not None


def solo_page(store: Store, number: int) -> str | None:
    """The path of the player's page if a duel is played alone, and otherwise None."""
    return f"/play/{store.token(number, SIDES[A], new_token())}" if is_alone(store, number) else None


def _mark(number: int) -> str:
    return f"alone in {number}"
