"""Where a duel stands. In both games side 0 is A, the player's character, and side 1 is B, the NPC."""

from typing import NamedTuple

from .fields import one_of

A, B = 0, 1
SIDES: tuple[str, str] = ("a", "b")


def read_side(side: object) -> int:
    """A side as users give it: "a" or "b", or its number."""
    if side in (A, B):
        return A if side == A else B
    return SIDES.index(one_of(*SIDES)(side))


class Position(NamedTuple):
    """All that is public when the duelists must choose.

    `hp_a` and `hp_b` count whatever ends the duel: hit points, touches left, or, in a Flurry of so
    many bouts, the bouts that the duelist has yet to lose.
    """

    hp_a: int
    hp_b: int
    guesser: str = "none"
    """The Duelist: who holds the guess, "none", "a" or "b"."""
    lead: int = 0
    """Flurry: A's hits less B's, before the cards."""
    spent_a: tuple[int, ...] = ()
    """Flurry: A's cards that are down, in rising order."""
    spent_b: tuple[int, ...] = ()

    @property
    def hp(self) -> tuple[int, int]:
        return self.hp_a, self.hp_b

    @property
    def spent(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.spent_a, self.spent_b


def final_score(a_is_out: bool, b_is_out: bool) -> float | None:
    """A's score, or None while both fight on."""
    if a_is_out:
        return 0.5 if b_is_out else 0.0
    return 1.0 if b_is_out else None
