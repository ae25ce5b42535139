"""A whole duel's equilibrium with its proof, in the solver's own numbering."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import repeat
from typing import TypeVar

import psutil

from ..rules.errors import InputError
from ..rules.odds import Floats, Odds
from ..rules.position import A, B
from .compiled import usable_cores
from .induction import Begun, Induction
from .mixes import Mixes
from .model import Blows, Model, lay_out
from .reply import Reply

Progress = Callable[[int, int], None]
"""Is told how many rows of cells are done, and how many there are."""

Result = TypeVar("Result")

_WORTH_HALVING = 150_000  # states
_FIRST_SHARE = 0.53
"""Of each row. The rest costs more a cell, since its solver looks ahead over the whole row."""
_ROWS_AHEAD = 8  # few, to keep Ctrl-C prompt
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


class _Solver:
    """Solves and proves each row, going on from where a `narrower` one, if any, ends."""

    def __init__(self, odds: Odds, model: Model, blows: Blows, narrower: "_Solver | None" = None) -> None:
        self.induction = Induction(odds, model, blows)
        self.replies = Reply(odds, model, blows, A), Reply(odds, model, blows, B)
        self._narrower = narrower

    def advance(self, life_a: int, begun: tuple[Mixes, Mixes] | None = None) -> tuple[Mixes, Mixes]:
        other = self._narrower
        start = Begun(other.induction.values[life_a], begun) if other and begun else None
        mixes = self.induction.advance(life_a, start)
        for side, reply in enumerate(self.replies):
            reply.advance(life_a, mixes[1 - side], other.replies[side].values[life_a] if other else None)
        return mixes


def find_equilibrium(odds: Odds, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
    """No cell depends on one where B has more life, so a second core can solve the first half of each row
    ahead of the rest. A large duel is halved on one core too, so that the result is the same."""
    check_memory(odds)
    model, blows = lay_out(odds)
    lives, half = range(1, odds.life[A] + 1), round(_FIRST_SHARE * odds.life[B])
    is_large = odds.states > _WORTH_HALVING and half < odds.life[B]
    first = _Solver(replace(odds, life=(odds.life[A], half)), model, blows) if is_large else None
    whole, rows = _Solver(odds, model, blows, first), []
    with ThreadPoolExecutor(1) as helper:
        if first is None:
            halves = repeat(None)
        elif (cores or usable_cores()) > 1:
            halves = _ahead(helper, first.advance, lives)
        else:
            halves = map(first.advance, lives)
        for life_a, begun in zip(lives, halves, strict=False):
            rows.append(whole.advance(life_a, begun))
            if progress:
                progress(life_a, odds.life[A])
    lowest, highest = whole.replies[B].values, whole.replies[A].values
    hard_cells = whole.induction.hard_cells + (first.induction.hard_cells if first else Counter())
    return Equilibrium(model, blows, rows, whole.induction.values, lowest, highest, hard_cells)


def _ahead(helper: ThreadPoolExecutor, work: Callable[[int], Result], lives: range) -> Iterator[Result]:
    """The results in order, each begun some rows before it is asked for."""
    queue = deque[Future[Result]]()
    for life in lives:
        queue.append(helper.submit(work, life))
        if len(queue) > _ROWS_AHEAD:
            yield queue.popleft().result()
    while queue:
        yield queue.popleft().result()
