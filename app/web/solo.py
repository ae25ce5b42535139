"""Which duels are played alone, and which have a game master.

The mark is a key in the table of tokens, where it opens no seat. So the duel itself is saved like any other.
One that began in the terminal or in the first release has no mark, and may have been played either way.
"""

from ...play.store import Store
from ...rules.position import SIDES, A
from .access import new_token


def mark(store: Store, number: int, *, alone: bool) -> None:
    """Record whether a duel is played alone or has a game master."""
    store.token(number, _way(alone=alone), _key(number, alone=alone))


def is_alone(store: Store, number: int) -> bool:
    """Whether a duel is played alone."""
    return store.seat_of(_key(number, alone=True)) is not None


def may_play_alone(store: Store, number: int) -> bool:
    """Whether a duel is against an NPC, and is not known to have a game master."""
    has_gm = store.seat_of(_key(number, alone=False)) is not None
    return not has_gm and bool(store.read(number).setup["npc"])


def seat_page(store: Store, number: int, seat: str) -> str:
    """The path of a player's page."""
    return f"/play/{store.token(number, seat, new_token())}"


def solo_page(store: Store, number: int) -> str | None:
    """The path of the player's page if a duel is played alone, and otherwise None."""
    return seat_page(store, number, SIDES[A]) if is_alone(store, number) else None


def _way(*, alone: bool) -> str:
    return "alone" if alone else "game master"


def _key(number: int, *, alone: bool) -> str:
    return f"{_way(alone=alone)} in {number}"
