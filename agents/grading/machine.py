"""A finite memory that behaves like an agent's unbounded one, found by trying histories on copies of it.

Two histories count as one state if the agent plays alike after both, and goes on doing so through several
more rounds. That is how Angluin's L* learns an automaton. The result is only a guess at the agent, and it is
used only to choose an opponent, so a poor guess weakens a bound but cannot make it false.
"""

from dataclasses import replace
from itertools import chain, count, product
from math import ceil, sqrt
from random import Random

import numpy as np

from ...rules.match import Reveal
from ...rules.odds import Floats, Ints
from ...rules.position import A, B
from ...solver.branches import NO_GUESS
from ...solver.mixes import Mixes
from ...solver.progress import Progress
from ..player import Player, RowPlayer
from ..view import Views

# How many rounds ahead two histories must agree, to be one state.
HORIZON = 6
MOST_MEMORIES = 24

# These bound the work on a large duel: the positions that the agent is asked about, and those solved.
_MOST_ASKED = 40_000
_MOST_SOLVED = 500_000
# Chances that differ by no more than this are alike.
_ALIKE = 0.02
_MOST_FUTURES = 6
_MOST_KINDS_OF_ROUND = 100
# So many random histories, each of twice the horizon, test what the agent heeds.
_TRIALS = 12

History = tuple[Reveal, ...]


class _Copy:
    """A fresh copy of an agent, which is told of rounds as if each began at the view `at`."""

    def __init__(self, target: Player, at: Views, history: History) -> None:
        self.player = target.fresh()
        self.player.new_duel()
        self._view = at[0]
        self._memory = 0
        for reveal in history:
            self.learn(reveal)

    def learn(self, reveal: Reveal) -> None:
        self.player.observe(replace(self._view, memory=self._memory), reveal)
        self._memory = self.player.remember(self._memory, reveal)

    def seeing(self, views: Views) -> Views:
        """The `views`, with this copy's own finite memory."""
        return replace(views, memory=np.full(len(views), self._memory))


class _Prober:
    """Asks copies of an agent how they would play, and counts in `calls` how often it has."""

    def __init__(self, target: Player) -> None:
        self.target = target
        self.calls = 0
        odds = target.duel.odds
        # The first view is a likely one at the start. The second is late in the duel, where play may differ.
        stage = int(np.where(odds.phase == 0, odds.chance, 0).argmax())
        lives = (np.array([life, ceil(life / 3)]) for life in (odds.life[A], odds.life[B]))
        rest = (np.full(2, each) for each in (stage, 0, NO_GUESS))
        self._views = Views(target.duel, target.side, *lives, *rest)

    def after(self, history: History) -> _Copy:
        self.calls += 1 + len(history)
        return _Copy(self.target, self._views, history)

    def play(self, history: History, future: History) -> Floats:
        """[round, view, choice] The mixes after `history`, and after each round of `future`."""
        copy = self.after(history)
        mixes = [copy.player.mix_batch(copy.seeing(self._views))]
        for reveal in future:
            copy.learn(reveal)
            mixes.append(copy.player.mix_batch(copy.seeing(self._views)))
        self.calls += (1 + len(self._views)) * len(future)
        return np.array(mixes)


class Machine(RowPlayer):
    """An agent with a finite memory, each state of which plays as its target did after one history."""

    def __init__(self, target: Player, copies: list[_Copy], next_memory: Ints) -> None:
        super().__init__(target.name, target.duel, target.side)
        self.memories = len(copies)
        self.next_memory = next_memory
        self._copies = copies
        # In a large duel the target is asked only at every so many lives, and the nearest above stands in.
        self._step = ceil(sqrt(self.memories * self.duel.odds.states / _MOST_ASKED))
        self._rows: dict[int, Mixes] = {}

    def row(self, life_a: int) -> Mixes:
        asked = int(self._asked_at(life_a, A))
        if asked not in self._rows:
            self._rows[asked] = self._ask(asked)
        return self._rows[asked]

    def _asked_at(self, life: int | Ints, side: int) -> Ints:
        return np.asarray(life + (self.duel.life[side] - life) % self._step)

    def _ask(self, life_a: int) -> Mixes:
        stages, wanted = self.duel.odds.stages, self.row_views(life_a)
        lives_b = self._asked_at(wanted.life_b, B)
        asked = wanted.take((wanted.memory == 0) & (wanted.life_b == lives_b))
        plans = Mixes.joined([copy.player.plans(copy.seeing(asked)) for copy in self._copies])
        cell = np.searchsorted(np.unique(lives_b), lives_b)
        return plans.take(wanted.memory * len(asked) + cell * stages + wanted.stage)


def find_machine(target: Player, most_calls: int, progress: Progress | None = None) -> Machine | None:
    """Guess a finite memory for an agent. The same agent always gives the same guess.

    Args:
        target: The agent, of which only fresh copies are used.
        most_calls: No further history is tried once the copies have been called so many times.
        progress: Is told how many of those calls are spent.

    Returns:
        The guess, or None if the duel is too large to be solved with any memory in it.

    Raises:
        AgentError: The agent failed, perhaps on a history that cannot arise.
    """
    odds = target.duel.odds
    most_memories = min(MOST_MEMORIES, _MOST_SOLVED // odds.states, _MOST_ASKED // odds.stages)
    if most_memories < 2:
        return None
    prober, rng = _Prober(target), Random(0)
    groups = _heeded(prober, rng)
    rounds = product(*(dict.fromkeys(group) for group in groups))
    kinds = [Reveal(mine, theirs, bool(dealt), bool(taken)) for mine, theirs, dealt, taken in rounds]
    # A round that is repeated sets off whatever counts it, and a mixed future whatever needs a change.
    repeated = np.linspace(0, len(kinds) - 1, min(len(kinds), _MOST_FUTURES)).round().astype(int)
    futures = [(kinds[kind],) * HORIZON for kind in repeated] + [tuple(rng.choices(kinds, k=HORIZON))]

    def behaviour(history: History) -> Floats:
        return np.ravel([prober.play(history, future) for future in futures])

    histories: list[History] = [()]
    behaviours = [behaviour(())]
    # A state that there is no time to explore is never left.
    table = np.arange(most_memories)[:, None].repeat(len(kinds), axis=1)
    for memory, history in enumerate(histories):
        for kind, reveal in enumerate(kinds):
            if prober.calls >= most_calls:
                break
            if progress:
                progress(prober.calls, most_calls)
            found = behaviour((*history, reveal))
            differences = abs(np.array(behaviours) - found)
            if differences.max(axis=1).min() > _ALIKE and len(histories) < most_memories:
                table[memory, kind] = len(histories)
                histories.append((*history, reveal))
                behaviours.append(found)
            else:
                table[memory, kind] = (differences**2).sum(axis=1).argmin()

    by_part = table[: len(histories)].reshape(-1, *(len(set(group)) for group in groups))
    places = [np.unique(group, return_inverse=True)[1] for group in groups]
    next_memory = by_part[np.ix_(np.arange(len(histories)), *places)]
    return Machine(target, [prober.after(history) for history in histories], next_memory)


def _heeded(prober: _Prober, rng: Random) -> list[list[int]]:
    """For each part of a `Reveal`, and each of its values, the first value that the agent takes alike.

    The agent may ignore a part, or heed only a choice's opening. That leaves far fewer rounds to try.
    """
    openings = prober.target.duel.choice_moves[:, 0].tolist()
    choices = list(range(len(openings)))
    by_opening = [openings.index(opening) for opening in openings]
    # These are the ways to group each part's values, from the coarsest to the whole.
    of_choice = [[0] * len(choices), by_opening, choices]
    of_blow: list[list[int]] = [[False, False], [False, True]]
    ways = of_choice, of_choice, of_blow, of_blow
    trials = _random_histories(len(choices), rng)
    usual = [prober.play((), trial) for trial in trials]

    def is_enough(part: int, group: list[int]) -> bool:
        field = Reveal._fields[part]
        changed = (tuple(each._replace(**{field: group[each[part]]}) for each in trial) for trial in trials)
        pairs = zip(changed, usual, strict=True)
        return all(abs(prober.play((), trial) - mixes).max() <= _ALIKE for trial, mixes in pairs)

    groups = [
        next(group for group in options if group == options[-1] or is_enough(part, group))
        for part, options in enumerate(ways)
    ]
    # If there are still too many kinds of round, the agent's own choice is blurred first.
    for part, group in ((0, by_opening), (1, by_opening), (0, of_choice[0])):
        is_coarser = len(set(group)) < len(set(groups[part]))
        if is_coarser and np.prod([len(set(each)) for each in groups]) > _MOST_KINDS_OF_ROUND:
            groups[part] = group
    return groups


def _random_histories(choices: int, rng: Random) -> list[History]:
    """Histories of random rounds, among which some come several times in a row."""
    # Choices are dealt from a shuffled pack, so that none is left out by bad luck.
    mine, theirs = (
        chain.from_iterable(rng.sample(range(choices), choices) for _ in count()) for _ in range(2)
    )
    histories = []
    for _ in range(_TRIALS):
        rounds: list[Reveal] = []
        while len(rounds) < 2 * HORIZON:
            reveal = Reveal(next(mine), next(theirs), rng.random() < 0.5, rng.random() < 0.5)
            rounds += [reveal] * rng.choice((1, 1, 1, 2, 4))
        histories.append(tuple(rounds))
    return histories
