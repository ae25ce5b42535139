"""The rules' odds of one round, for a batch of states from a pool. Nothing here looks further ahead.

`rules/odds/blows.py` explains the terms. Besides those, a **place** is two lives and a phase, and a
**sequel** is all the outcomes of a round in which each side takes so many blows, and the same phase follows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...agents.observations import Singles
from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ...solver.jit import Records, kernel
from .pool_env import PoolEnv

# Chances are kept as whole numbers out of this many, since reading them is most of the work.
_CHANCE_UNITS = 2**16 - 1
# What follows a round counts for so much, which makes a duel that never ends a draw.
_DISCOUNT = 0.999


class Places(NamedTuple):
    """Some places, as the critic takes them.

    Attributes:
        lives: [place, feature] What is seen of A's life, and then of B's.
        phases: [place] The phase, numbered across the pool.
    """

    lives: Singles
    phases: Ints


class _Rounds(NamedTuple):
    """Tables of transitions, each as a run of rows with one for each outcome, and a run of sequels.

    Attributes:
        row_counts: [table] How many rows it has.
        chances: [row, pair of choices] The chance of the row's outcome.
        blows: [row, side, exchange] The outcome's blows.
        sequel: [row] The number of its sequel within the table.
        sequel_counts: [table] How many sequels it has.
        sequels: [sequel, 3] The blows that A takes, those that B takes, and the next phase.
    """

    row_counts: Ints
    chances: Records
    blows: Records
    sequel: Records
    sequel_counts: Ints
    sequels: Ints


class Outlooks:
    """What each pair of choices may lead to, in the duels of `env`. All their odds must be `BlowOdds`.

    Attributes:
        phase: [stage] The phase of each of the engine's stages.
        chance: [stage] Its chance within that phase.
    """

    def __init__(self, env: PoolEnv) -> None:
        engine = env.engine
        self._choices = engine.choices
        self._life_features = engine.tables.life_features
        self._table_shifts = engine.tables.outcome_shifts // engine.choices**2
        layouts = [engine.layouts[setup.duel] for setup in engine.setups]
        self._first_life = np.array([(each.life_features_a, each.life_features_b) for each in layouts])

        pool = [duel.odds for duel in env.duels if isinstance(duel.odds, BlowOdds)]
        first_phases = _starts([odds.phases for odds in pool])
        first_tables = _starts([odds.tables for odds in pool])
        self.phase = np.concatenate([odds.phase + first_phases[n] for n, odds in enumerate(pool)])
        self.chance = np.concatenate([odds.chance for odds in pool])
        self._table = np.concatenate([odds.table + first_tables[n] for n, odds in enumerate(pool)])

        parts = (_rounds_of(odds, first_phases[n]) for n, odds in enumerate(pool))
        self._rounds = _Rounds(*map(np.concatenate, zip(*parts, strict=True)))
        self._first_row = _starts(self._rounds.row_counts)
        self._first_sequel = _starts(self._rounds.sequel_counts)
        self._stands, self._lives_left = _wounds([odds.damage for odds in pool], self._life_features)

    def places(self, states: Records) -> Places:
        """The place of each of the engine's `states`."""
        lives = self._life_features[self._life_rows(states)]
        return Places(lives.reshape(len(states), -1), self.phase[states["stage"]])

    def payoffs(self, states: Records, worth: Callable[[Places], Singles], now: Singles) -> Singles:
        """[state, A's choice, B's choice] What A can expect to gain in a round. It is 0 for a barred choice.

        Args:
            states: The engine's records.
            worth: Gives A's expected reward in some places. It is asked once for each sequel, with the mean
                of what is seen of the lives that may be left.
            now: [state] A's expected reward before the round.
        """
        rounds, life_rows = self._rounds, self._life_rows(states)
        tables = self._table[states["stage"]] + self._table_shifts[life_rows].sum(axis=1)
        counts = rounds.sequel_counts[tables]
        starts = _starts(counts)
        sequels = rounds.sequels[
            np.arange(counts.sum()) + (self._first_sequel[tables] - starts).repeat(counts)
        ]
        wounds = life_rows.repeat(counts, axis=0) * self._stands.shape[1] + sequels[:, :2]
        lives = self._lives_left.take(wounds, axis=0).reshape(len(sequels), -1)
        worths = _DISCOUNT * worth(Places(lives, sequels[:, 2]))

        payoffs = np.zeros((len(states), self._choices**2), np.float32)
        spans = self._first_row[tables], rounds.row_counts[tables]
        _add_payoffs(rounds, *spans, self._stands[life_rows], starts, worths, now, payoffs)
        return payoffs.reshape(-1, self._choices, self._choices)

    def _life_rows(self, states: Records) -> Ints:
        """[state, side] The row of each life in the engine's `life_features`."""
        return self._first_life[states["setup"]] + np.column_stack([states["life_a"], states["life_b"]])


def _starts(counts: Ints | list[int]) -> Ints:
    """Where each run starts, if runs of these lengths are joined."""
    return (np.cumsum(counts) - counts).astype(np.int64)


def _rounds_of(odds: BlowOdds, first_phase: int) -> _Rounds:
    table, choice_a, choice_b, outcome = odds.transitions.T
    tables, outcomes = odds.tables, len(odds.blows)
    keys, row = np.unique(table * outcomes + outcome, return_inverse=True)
    table_of_row, outcome_of_row = np.divmod(keys, outcomes)
    chances = np.zeros((len(keys), odds.choices**2))
    np.add.at(chances, (row, choice_a * odds.choices + choice_b), odds.transition_chance)

    blows = odds.blows[outcome_of_row]
    results = np.column_stack([table_of_row, blows[:, :, -1], first_phase + odds.next_phase[outcome_of_row]])
    sequels, sequel = np.unique(results, axis=0, return_inverse=True)
    sequel_counts = np.bincount(sequels[:, 0], minlength=tables)
    return _Rounds(
        row_counts=np.bincount(table_of_row, minlength=tables),
        chances=(chances * _CHANCE_UNITS).round().astype(np.uint16),
        blows=blows.astype(np.int32),
        sequel=(sequel - _starts(sequel_counts)[table_of_row]).astype(np.int32),
        sequel_counts=sequel_counts,
        sequels=sequels[:, 1:],
    )


def _wounds(damages: list[tuple[Floats, Floats]], life_features: Singles) -> tuple[Singles, Singles]:
    """What so many blows do to each life of `life_features`, given each duel's `BlowOdds.damage`.

    Returns:
        [life, blows] The chance that it still stands, and [life and blows, feature] the mean of what is then
        seen of it.
    """
    by_side = [damage for of_duel in damages for damage in of_duel]
    # The last column sums the chances themselves.
    seen = np.column_stack([life_features, np.ones(len(life_features))])
    sums = np.zeros((len(seen), max(map(len, by_side)), seen.shape[1]), np.float32)
    first = 0
    for damage in by_side:
        lives = damage.shape[1]
        own = slice(first + 1, first + lives)
        for blows, column in np.ndindex(len(damage), seen.shape[1]):
            sums[own, blows, column] = np.convolve(damage[blows], seen[own, column])[: lives - 1]
        first += lives
    stands = sums[:, :, -1].copy()
    means = sums[:, :, :-1] / np.maximum(stands[:, :, None], 1e-20)
    return stands, means.reshape(-1, life_features.shape[1]).astype(np.float32)


@kernel
def _add_payoffs(
    rounds: _Rounds,
    first_rows: Ints,
    row_counts: Ints,
    stands: Singles,
    first_sequels: Ints,
    worths: Singles,
    now: Singles,
    payoffs: Singles,
) -> None:
    """Add each outcome's worth to `payoffs`, by its chance. `stands` is [state, side, blows]."""
    for state in range(len(payoffs)):
        target = payoffs[state]
        for row in range(first_rows[state], first_rows[state] + row_counts[state]):
            blows = rounds.blows[row]
            a_after_first, a_after_both = stands[state, A, blows[A, 0]], stands[state, A, blows[A, 1]]
            b_after_first, b_after_both = stands[state, B, blows[B, 0]], stands[state, B, blows[B, 1]]
            # A gains 1 if B falls and loses 1 if A does. The second exchange needs both to be standing.
            in_first = a_after_first - b_after_first
            in_second = a_after_both * b_after_first - b_after_both * a_after_first
            later = a_after_both * b_after_both * worths[first_sequels[state] + rounds.sequel[row]]
            gain = np.float32((in_first + in_second + later - now[state]) / _CHANCE_UNITS)
            chances = rounds.chances[row]
            for pair in range(len(target)):
                target[pair] += gain * np.float32(chances[pair])
