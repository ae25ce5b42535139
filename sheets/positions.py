"""A position as users describe it."""

from collections.abc import Iterable

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.position import SIDES, A, B, Position


def read_position(
    duel: Duel,
    hp: tuple[int, int] | None = None,
    guesser: str = "none",
    score: tuple[int, int] | None = None,
    spent: tuple[Iterable[str], Iterable[str]] = ((), ()),
) -> Position:
    """What is not given is as at the start. `score` is bouts won; `spent` is each side's cards by name."""
    with located("guesser"):
        guesser = fields.one_of("none", *SIDES)(guesser)
    with located("spent"):
        a, b = (_cards(duel, cards) for cards in fields.pair(fields.items)(spent))
    position = Position(*_hit_points(duel, hp, score), guesser, 0, a, b)
    duel.locate(position._replace(lead=duel.stages[0].lead))
    return position


def _cards(duel: Duel, names: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted({duel.choices.index(fields.one_of(*duel.choices)(name)) for name in names}))


def _hit_points(duel: Duel, hp: tuple[int, int] | None, score: tuple[int, int] | None) -> tuple[int, int]:
    if duel.unit == "bouts" and hp is not None:
        raise InputError(
            "hit points end nothing with end=bouts. Give the score in bouts (--score), or --rule end=hp."
        )
    if duel.unit != "bouts" and score is not None:
        raise InputError(f"score: this duel ends by {duel.unit}, not by bouts. Give those instead (--at).")
    if score is not None:
        with located("score"):
            won_a, won_b = fields.pair(fields.whole(0, duel.life[A] - 1))(score)
        return duel.life[A] - won_b, duel.life[B] - won_a
    with located("hp"):
        return duel.start.hp if hp is None else fields.pair(fields.whole(-(10**6), 10**6))(hp)
