"""The compiled method behind the solver's common face, and what it assumes of a duel."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import InputError
from ...rules.odds import Bools, Floats, Ints, Odds
from ...rules.odds.blows import BlowOdds
from ...rules.position import NOBODY, A, B
from ..equilibrium import Equilibrium
from ..flow import Flow
from ..jit import usable_cores
from ..memory import with_memory
from ..method import Method, Payoffs, Response
from ..mixes import Mixes, Strategy, pure_mixes
from ..packing import MAX_CHOICES, option_parts
from ..progress import Progress
from ..room import check_room
from ..threads import is_in_job
from .flow import follow
from .induction import Begun, Induction
from .model import Blows, Model, lay_out
from .payoffs import CompiledPayoffs, dense_table
from .pipeline import pipelined
from .reply import Reply
from .split_reply import reply_on_two_threads

# A duel with more states than this has each row solved in two parts, which two cores can share.
_WORTH_HALVING = 150_000
# With fewer states than this, a row's work is too short to be worth handing to another thread.
_WORTH_THREADS = 30_000
# The first part's share of a row. The second costs more a cell, since it looks ahead over the whole row.
_FIRST_SHARE = 0.53
# A duel whose proof leaves a larger gap than this is solved again, with more care.
_SUSPECT_GAP = 1e-7


class RowSolver(Protocol):
    """What the method needs of an `Induction`."""

    @property
    def values(self) -> Floats: ...

    @property
    def hard_cells(self) -> Counter[str]: ...

    def advance(self, life_a: int) -> tuple[Mixes, Mixes]: ...


class RowReplier(Protocol):
    """What the method needs of a `Reply`."""

    @property
    def values(self) -> Floats: ...

    def advance(self, life_a: int, theirs: Mixes) -> Ints: ...


class CompiledMethod(Method):
    """Backward induction in compiled kernels, for a duel with these `odds`.

    The form of `BlowOdds` already says that lives never rise, and how a round's odds depend on them.

    Attributes:
        each_round: The odds that the kernels read. They differ from `odds` only in a timed duel.

    Raises:
        InputError: If the duel breaks another assumption; see `broken_assumption`.
    """

    is_timed = False

    def __init__(self, odds: BlowOdds) -> None:
        if broken := broken_assumption(odds):
            raise InputError(f"this duel cannot be solved: {broken}.")
        super().__init__(odds)
        self.each_round = odds
        self._dense_tables: dict[int, tuple[Ints, Floats]] = {}

    @cached_property
    def layout(self) -> tuple[Model, Blows]:
        """The odds as the kernels read them. All work starts here, so this is where memory is checked."""
        _check_memory(self.odds, self.each_round.phases)
        return lay_out(self.each_round, self.is_timed)

    @property
    def threads(self) -> int:
        return usable_cores() if self.odds.states > _WORTH_THREADS and not is_in_job() else 1

    def dense_table(self, table: int) -> tuple[Ints, Floats]:
        """`payoffs.dense_table` for one of the duel's tables of transitions. It is kept."""
        if table not in self._dense_tables:
            self._dense_tables[table] = dense_table(self.layout[0], table)
        return self._dense_tables[table]

    def equilibrium(self, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
        found = self._proved(self._new_induction(), progress, cores)
        if self.is_timed or _largest_gap(found) <= _SUSPECT_GAP:
            return found
        # Newton's method accepts a reply's tiny gain in a round. Where play can circle through several phases
        # for billions of rounds those gains add up, and only a whole best reply shows it.
        wary = Induction(self.each_round, *self.layout)
        wary.is_wary = True
        return min(found, self._proved(wary, None, cores), key=_largest_gap)

    def _proved(self, whole: RowSolver, progress: Progress | None, cores: int | None) -> Equilibrium:
        """Run the induction `whole`, and prove each row as it comes."""
        # No cell depends on one where B has more life. So each row of a large duel is four tasks: its two
        # parts, and the two best replies. One core splits the rows too, so that the result is the same.
        odds, (model, blows) = self.odds, self.layout
        first = None
        first_cells = round(_FIRST_SHARE * odds.life[B])
        if isinstance(whole, Induction) and odds.states > _WORTH_HALVING and first_cells < odds.life[B]:
            first = Induction(replace(self.each_round, life=(odds.life[A], first_cells)), model, blows)
            first.is_wary = whole.is_wary
        replies = [self._new_reply(side) for side in (A, B)]
        rows: list[tuple[Mixes, Mixes]] = []

        def begin(life_a: int) -> None:
            if first and isinstance(whole, Induction):
                mixes = first.advance(life_a)
                whole.begin(life_a, Begun(first.values[life_a], mixes))

        def finish(life_a: int) -> None:
            rows.append(whole.advance(life_a))

        def prove(side: int, life_a: int) -> None:
            replies[side].advance(life_a, rows[life_a - 1][1 - side])

        tasks = begin, finish, partial(prove, A), partial(prove, B)
        threads = cores if cores and odds.states > _WORTH_THREADS else self.threads
        with closing(pipelined(tasks, self._lives, threads)) as done:
            for life_a in done:
                if progress:
                    progress(life_a, odds.life[A])
        lowest, highest = replies[B].values, replies[A].values
        hard_cells = whole.hard_cells + (first.hard_cells if first else Counter())
        return Equilibrium(self, rows, whole.values, lowest, highest, hard_cells)

    def values(self) -> Floats:
        induction = self._new_induction()
        for life_a in self._lives:
            induction.advance(life_a)
        return induction.values

    def best_reply(self, side: int, theirs: Strategy, progress: Progress | None = None) -> Response:
        odds, reply = self.odds, self._new_reply(side)
        options = np.zeros((odds.life[A], odds.life[B] * odds.stages), dtype=np.int32)
        for life_a in self._lives:
            options[life_a - 1] = reply.advance(life_a, theirs(life_a)).ravel()
            if progress:
                progress(life_a, odds.life[A])
        guessing = np.tile(odds.guesser == side, odds.life[B])
        return Response(reply.values, partial(_row_of_options, options, guessing))

    def reply_values(self, side: int, theirs: Strategy, progress: Progress | None = None) -> Floats:
        if self.threads > 1 and not self.is_timed and self.odds.life[B] > 1:
            return reply_on_two_threads(self.each_round, *self.layout, side, theirs, progress)
        reply = self._new_reply(side)
        for life_a in self._lives:
            reply.advance(life_a, theirs(life_a))
            if progress:
                progress(life_a, self.odds.life[A])
        return reply.values

    def follow(
        self, rows: Callable[[int], tuple[Mixes, Mixes]], start: tuple[int, int, int] | None = None
    ) -> Flow:
        life_a, life_b = self.odds.life
        return follow(self.each_round, *self.layout, rows, start or (life_a, 0, life_b))

    def payoffs(self, values: Floats) -> Payoffs:
        return CompiledPayoffs(self, values)

    def is_open(self, stage: int) -> bool:
        odds = self.each_round
        table, _, _, outcome = odds.transitions.T
        return any(len(np.unique(outcome[table == odds.table[stage] + shift])) > 1 for shift in odds.shifts)

    def with_memory(self, next_memory: Ints) -> Method:
        return self if len(next_memory) == 1 else CompiledMethod(with_memory(self.each_round, next_memory))

    def _new_induction(self) -> RowSolver:
        return Induction(self.each_round, *self.layout)

    def _new_reply(self, side: int) -> RowReplier:
        return Reply(self.each_round, *self.layout, side)

    @property
    def _lives(self) -> range:
        """A's lives, in the order in which their rows can be solved."""
        return range(1, self.odds.life[A] + 1)


def broken_assumption(odds: BlowOdds) -> str | None:
    """In words, an assumption of the kernels that these `odds` break, or None if they break none."""
    guessed = odds.guesser != NOBODY
    if odds.choices > MAX_CHOICES:
        return f"it has {odds.choices:,} choices, and the most is {MAX_CHOICES}"
    if not odds.legal.any(axis=2).all():
        return "a side has no legal choice in some position"
    if guessed.any() and odds.choices != odds.moves**2:
        return "it has a guess, which needs every choice to be a script of two moves"
    return None


def _largest_gap(found: Equilibrium) -> float:
    # It goes a row at a time, so that a large duel needs no further grid.
    return max(float((high - low).max()) for high, low in zip(found.highest, found.lowest, strict=True))


def _check_memory(odds: Odds, phases_in_chain: int) -> None:
    """Refuse a duel that would not fit, before any of it is solved."""
    # Six is a generous mean for one side's entries in a state. Each takes 10 bytes, and the state 4 more.
    strategies = 2 * odds.states * (4 + 10 * min(odds.choices, 6))
    grids = 6 * odds.life[A] * odds.life[B] * odds.phases * 8
    chains = 3 * phases_in_chain * odds.phases * 8
    mend = "Use fewer hit points, dice or rounds, or fewer house rules."
    check_room(odds.states, strategies + grids + chains, mend)


def _row_of_options(options: NDArray[np.int32], guessing: Bools, life_a: int) -> Mixes:
    return pure_mixes(*option_parts(options[life_a - 1].astype(np.int64)), guessing)
