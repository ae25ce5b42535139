"""Duels that stop after so many rounds.

**Mathematics.** No position can come again, since every outcome leads to the next round. So there is no fixed
point to find, and the value grid of round r follows from that of round r + 1 alone. After the last round
stands the grid of final scores. The work grows in step with the rounds.

**Layout.** The kernels see one round at a time, as a duel whose outcomes are all exits (`Model.is_timed`).
Each round has its own value grid and its own `Induction` or `Reply`, and all share one model. Strategies come
and go in rows that hold every round, so a row is solved from the last round back to the first.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.odds.timed import TimedOdds
from ...rules.position import DRAW, A, B
from ..flow import Flow
from ..memory import timed_with_memory
from ..method import ALL, Method, Payoffs, Some
from ..mixes import Mixes
from .flow import Follower
from .induction import Induction
from .method import CompiledMethod
from .model import Blows, Model
from .payoffs import CompiledPayoffs
from .reply import Reply


class TimedMethod(CompiledMethod):
    """The compiled method for a duel with a limit on its rounds, whose odds are `odds`."""

    is_timed = True

    def __init__(self, odds: TimedOdds) -> None:
        super().__init__(odds.each_round)
        self.odds = self.timed = odds

    def follow(
        self, rows: Callable[[int], tuple[Mixes, Mixes]], start: tuple[int, int, int] | None = None
    ) -> Flow:
        odds, follower = self.timed, Follower(self.each_round, *self.layout)
        first_life_a, phase, life_b = start or (odds.life[A], 0, odds.life[B])
        # There is a grid for each round, and one more for the duels that outlast them all.
        visits = np.zeros((odds.rounds + 1, odds.life[A] + 1, self.each_round.phases, odds.life[B] + 1))
        visits[:-1, first_life_a, :, life_b] = odds.round_phases == phase
        states = _states_by_round(odds)
        for life_a in range(first_life_a, 0, -1):
            if not visits[:-1, life_a].any():
                continue
            of_a, of_b = rows(life_a)
            for number, in_round in enumerate(states):
                if visits[number, life_a].any():
                    mixes = of_a.take(in_round), of_b.take(in_round)
                    follower.advance(life_a, mixes, visits[number], visits[number + 1])

        on_time, score = visits[-1].sum(axis=1), odds.final_score
        win, draw, loss = (on_time[which].sum() for which in (score > DRAW, score == DRAW, score < DRAW))
        by_time = Flow(win, draw, loss, 0.0, (on_time * score).sum(), on_time)
        return follower.flow(_one_grid(odds, list(visits[:-1])), by_time)

    def payoffs(self, values: Floats) -> Payoffs:
        return _TimedPayoffs(self, values)

    def is_open(self, stage: int) -> bool:
        return super().is_open(self.timed.round_of(stage)[1])

    def with_memory(self, next_memory: Ints) -> Method:
        return self if len(next_memory) == 1 else TimedMethod(timed_with_memory(self.timed, next_memory))

    def _new_induction(self) -> "_TimedInduction":
        return _TimedInduction(self.timed, *self.layout)

    def _new_reply(self, side: int) -> "_TimedReply":
        return _TimedReply(self.timed, *self.layout, side)


class _TimedInduction:
    """An `Induction` for each round, with the face of one."""

    def __init__(self, odds: TimedOdds, model: Model, blows: Blows) -> None:
        self._odds, self._rounds = odds, list[Induction]()
        after = odds.final_values
        for _ in range(odds.rounds):
            self._rounds.insert(0, Induction(odds.each_round, model, blows, after))
            after = self._rounds[0].values
        # This puts a row's states in order, when they come a round at a time from the last.
        self._order = _states_by_round(odds)[::-1].ravel().argsort()

    def advance(self, life_a: int) -> tuple[Mixes, Mixes]:
        of_a, of_b = zip(*[each.advance(life_a) for each in reversed(self._rounds)], strict=True)
        return Mixes.joined(of_a).take(self._order), Mixes.joined(of_b).take(self._order)

    @property
    def values(self) -> Floats:
        return _one_grid(self._odds, [each.values for each in self._rounds])

    @property
    def hard_cells(self) -> Counter[str]:
        return sum((each.hard_cells for each in self._rounds), Counter[str]())


class _TimedReply:
    """A `Reply` for each round, with the face of one."""

    def __init__(self, odds: TimedOdds, model: Model, blows: Blows, side: int) -> None:
        self._odds, self._rounds = odds, list[Reply]()
        after = odds.final_values
        for _ in range(odds.rounds):
            self._rounds.insert(0, Reply(odds.each_round, model, blows, side, after))
            after = self._rounds[0].values
        self._states = _states_by_round(odds)

    def advance(self, life_a: int, theirs: Mixes) -> Ints:
        odds = self._odds
        options = np.zeros((odds.life[B], odds.stages), dtype=np.int64)
        for number in reversed(range(odds.rounds)):
            in_round = theirs.take(self._states[number])
            options[:, odds.round_stages[number]] = self._rounds[number].advance(life_a, in_round)
        return options

    @property
    def values(self) -> Floats:
        return _one_grid(self._odds, [each.values for each in self._rounds])


class _TimedPayoffs(Payoffs):
    """The stage games of each round, which are those of one round with the next one's values after it."""

    def __init__(self, method: TimedMethod, values: Floats) -> None:
        self._method, self._odds, self._values = method, method.timed, values

    def at(self, life_a: int, life_b: int, stage: int) -> Floats:
        number, in_round = self._odds.round_of(stage)
        return self._rounds[number].at(life_a, life_b, in_round)

    def matrices(
        self, life_a: int, stage: int, cells: Some = ALL, rows: Some = ALL, columns: Some = ALL
    ) -> Floats:
        number, in_round = self._odds.round_of(stage)
        return self._rounds[number].matrices(life_a, in_round, cells, rows, columns)

    def stakes(self, life_a: int, most_blows: int | None = None) -> Floats:
        return np.ptp(np.hstack([each.scores(life_a, most_blows) for each in self._rounds]), axis=1)

    @cached_property
    def _rounds(self) -> list[CompiledPayoffs]:
        later = [self._values.take(phases, axis=1) for phases in self._odds.round_phases[1:]]
        return [CompiledPayoffs(self._method, after) for after in (*later, self._odds.final_values)]


def _states_by_round(odds: TimedOdds) -> Ints:
    """[round, state in a row of `each_round`] The state that it is in a row of the whole duel."""
    first_states = np.arange(odds.life[B])[:, None] * odds.stages
    return (first_states + odds.round_stages[:, None]).reshape(odds.rounds, -1)


def _one_grid(odds: TimedOdds, by_round: Sequence[Floats]) -> Floats:
    """The grid of the whole duel, from that of each round."""
    grid = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    for phases, in_round in zip(odds.round_phases, by_round, strict=True):
        grid[:, phases] = in_round
    return grid
