"""A whole duel's equilibrium with its proof, in the solver's own numbering."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import psutil

from ..rules.errors import InputError
from ..rules.odds import Floats, Odds
from ..rules.position import A, B
from .compiled import usable_cores
from .induction import Begun, Induction
from .mixes import Mixes
from .model import Blows, Model, lay_out
from .pipeline import pipelined
from .reply import Reply

Progress = Callable[[int, int], None]
"""Is told how many rows of cells are done, and how many there are."""

_WORTH_HALVING = 150_000  # states
_FIRST_SHARE = 0.53
"""Of each row. The rest costs more a cell, since its solver looks ahead over the whole row."""
_GIB = 2**30


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Each grid is [life of A, phase, life of B], and holds A's score."""

    model: Model
    blows: Blows
    rows: list[tuple[Mixes, Mixes]]
    """Both sides' mixes, by A's life less 1."""
    values: Floats
    lowest: Floats
    """When B replies best to A's strategy."""
    highest: Floats
    """When A replies best to B's strategy."""
    hard_cells: Counter[str]


def check_memory(odds: Odds) -> None:
    """Refuse a duel that would not fit, before any of it is solved."""
    entries = min(odds.choices, 6)  # a generous mean for a side in a state
    needed = odds.states * 2 * (4 + 10 * entries) + odds.life[A] * odds.life[B] * odds.phases * 6 * 8
    free = psutil.virtual_memory().available
    if needed > 0.8 * free:
        raise InputError(
            f"this duel has {odds.states:,} states and needs about {needed / _GIB:,.1f} GiB of memory, but "
            f"{free / _GIB:,.1f} GiB is free. Use fewer hit points, fewer dice or cards=reusable."
        )


def find_equilibrium(odds: Odds, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
    """No cell depends on one where B has more life, so a large duel is four tasks: the two halves of each
    row, and the two replies. It is halved on one core too, so that the result is the same."""
    check_memory(odds)
    model, blows = lay_out(odds)
    lives, half = range(1, odds.life[A] + 1), round(_FIRST_SHARE * odds.life[B])
    is_large = odds.states > _WORTH_HALVING and half < odds.life[B]
    first = Induction(replace(odds, life=(odds.life[A], half)), model, blows) if is_large else None
    whole, replies = Induction(odds, model, blows), [Reply(odds, model, blows, side) for side in (A, B)]
    begun: dict[int, Begun] = {}
    rows: list[tuple[Mixes, Mixes]] = []

    def begin(life_a: int) -> None:
        if first:
            mixes = first.advance(life_a)
            begun[life_a] = Begun(first.values[life_a], mixes)

    def finish(life_a: int) -> None:
        rows.append(whole.advance(life_a, begun.pop(life_a, None)))

    def prove(side: int, life_a: int) -> None:
        replies[side].advance(life_a, rows[life_a - 1][1 - side])

    tasks = begin, finish, partial(prove, A), partial(prove, B)
    with closing(pipelined(tasks, lives, (cores or usable_cores()) if is_large else 1)) as done:
        for life_a in done:
            if progress:
                progress(life_a, odds.life[A])
    lowest, highest = replies[B].values, replies[A].values
    hard_cells = whole.hard_cells + (first.hard_cells if first else Counter())
    return Equilibrium(model, blows, rows, whole.values, lowest, highest, hard_cells)
