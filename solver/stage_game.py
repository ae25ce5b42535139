"""One position's choice as a game of its own, with perfect play afterwards."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..rules.duel import Duel
from ..rules.odds import Bools, Floats, Ints
from ..rules.position import NOBODY, A, B, Position, read_side
from ..sheets.matrices import MAX_SIDE, Matrix, write_matrix
from .branches import answers
from .mixes import plans_of
from .stage import against_each, meeting_odds
from .usage import script_chances

if TYPE_CHECKING:
    import nashpy

Mix = dict[str, float]
"""The chance of each script or card that is played, the likeliest first."""

_ROUNDING = 1e-13


class GuessPlan(NamedTuple):
    """A move that the guesser may name, and the mix after each answer."""

    move: str
    chance: float
    yes: Mix
    no: Mix


@dataclass(frozen=True, eq=False)
class StageGame:
    """The choice at one position, with perfect play afterwards. `Solution.stage` gives one."""

    duel: Duel
    position: Position
    _payoffs: Floats
    """[A's choice, B's choice]"""
    _plans: tuple[Floats, Floats]
    """For each side, [branch, script]"""

    @property
    def value(self) -> float:
        """A's expected score from here."""
        return float((meeting_odds(*self._plans) * self._payoffs).sum())

    def mix(self, side: str) -> Mix:
        """How often a side plays each script or card. A guesser's depend on the answer: see `guess_plans`."""
        me = read_side(side)
        return self._named(script_chances(self._plans[me], self._plans[1 - me]))

    @property
    def guess_plans(self) -> list[GuessPlan]:
        """What the guesser does; empty if nobody holds the guess."""
        if self._guesser == NOBODY:
            return []
        branches = self._plans[self._guesser][1:].reshape(len(self.duel.guesses), 2, -1)
        plans = [
            GuessPlan(move, float(yes.sum()), self._named(yes / yes.sum()), self._named(no / no.sum()))
            for move, (yes, no) in zip(self.duel.guesses, branches, strict=True)
            if yes.any()
        ]
        return sorted(plans, key=lambda plan: -plan.chance)

    def costs(self, side: str) -> dict[str, float]:
        """The score that a side gives away by playing each legal choice once, the cheapest first.

        A guesser is taken to play it whatever the answer.
        """
        me = read_side(side)
        payoffs = self._payoffs if me == A else self._payoffs.T
        costs = (1 - 2 * me) * (self.value - (payoffs * against_each(self._plans[1 - me]).T).sum(axis=1))
        return self._cheapest_first(me, costs)

    def costs_after(self, guess: int, their_script: int) -> dict[str, float]:
        """The same for the guesser, who named that move and was answered for that script.

        Each includes what naming the move cost.
        """
        me, moves = self._guesser, len(self.duel.guesses)
        payoffs, theirs = (
            (self._payoffs, self._plans[B][0]) if me == A else (-self._payoffs.T, self._plans[A][0])
        )
        mine, tells = self._legal(me), answers(moves, len(theirs))
        by_answer = tells @ (payoffs[mine] * theirs).T
        naming = by_answer.max(axis=2).sum(axis=1)
        told = tells[guess, 0 if self.duel.answer(guess, their_script) else 1] * self._is_legal(1 - me)
        # An answer that perfect play never gives says only that the script is one of those that give it.
        belief = theirs * told if (theirs * told).any() else told
        gains = payoffs @ belief / belief.sum()
        return self._cheapest_first(me, naming.max() - naming[guess] + gains[mine].max() - gains)

    @property
    def payoffs(self) -> Floats:
        """[A's choice, B's choice] `payoff` for every pair; 0 where a choice is barred."""
        return self._payoffs.copy()

    def payoff(self, choice_a: int, choice_b: int) -> float:
        """A's expected score when these two scripts or cards meet, given by their numbers."""
        return float(self._payoffs[choice_a, choice_b])

    def _cheapest_first(self, side: int, costs: Floats) -> dict[str, float]:
        costs, legal = np.where(costs < _ROUNDING, 0, costs), self._legal(side)
        return {self.duel.choices[c]: float(costs[c]) for c in legal[np.argsort(costs[legal], kind="stable")]}

    @cached_property
    def matrix(self) -> Matrix:
        """A's score for each pair of choices, with A's as the rows.

        A guesser's choices are whole plans, such as "guess parry, yes feint/strike, no strike/strike".
        Dominated plans are left out. If over 2,000 remain, those of the equilibrium are kept, with the
        best of the others against the scripter's mix. The value is the same either way.
        """
        names = self.duel.choices
        if self._guesser == NOBODY:
            rows, columns = self._legal(A), self._legal(B)
            labels = (tuple(names[choice] for choice in legal) for legal in (rows, columns))
            return Matrix(self._payoffs[np.ix_(rows, columns)], *labels)
        me, other = self._guesser, 1 - self._guesser
        mine = self._payoffs if me == A else -self._payoffs.T
        plans, payoffs = _reduced(
            mine, self._plans[me], self._plans[other][0], self._legal(me), self._legal(other)
        )
        labels = tuple(f"guess {self.duel.guesses[g]}, yes {names[y]}, no {names[n]}" for g, y, n in plans)
        scripts = tuple(names[choice] for choice in self._legal(other))
        return Matrix(payoffs, labels, scripts) if me == A else Matrix(-payoffs.T, scripts, labels)

    def to_nashpy(self) -> "nashpy.Game":
        """`matrix` as a zero-sum `nashpy.Game`."""
        import nashpy

        return nashpy.Game(self.matrix.payoffs)

    def write(self, path: str | PathLike[str]) -> None:
        """Write `matrix` as a `.csv` or a Gambit `.nfg`."""
        write_matrix(self.matrix, Path(path))

    @property
    def _stage(self) -> int:
        return self.duel.locate(self.position)[2]

    @property
    def _guesser(self) -> int:
        return int(self.duel.odds.guesser[self._stage])

    def _legal(self, side: int) -> Ints:
        return np.flatnonzero(self._is_legal(side))

    def _is_legal(self, side: int) -> Bools:
        return self.duel.odds.legal[side, self._stage]

    def _named(self, chances: Floats) -> Mix:
        order = np.argsort(-chances.round(12), kind="stable")
        return {self.duel.choices[choice]: float(chances[choice]) for choice in order if chances[choice] > 0}


def _reduced(
    payoffs: Floats, plan: Floats, theirs: Floats, my_scripts: Ints, their_scripts: Ints
) -> tuple[list[tuple[int, int, int]], Floats]:
    """The plans worth keeping, each (guess, script if yes, script if no), and their rows of payoffs.

    Only the legal scripts, `my_scripts` and `their_scripts`, are used.
    """
    opens = answers(len(plan) // 2, len(theirs))[:, 0, their_scripts] > 0
    payoffs, theirs = payoffs[:, their_scripts], theirs[their_scripts]

    def rows(plans: list[tuple[int, int, int]]) -> Floats:
        guess, yes, no = np.array(plans).T
        return np.where(opens[guess], payoffs[yes], payoffs[no])

    plans: list[tuple[int, int, int]] = []
    for guess, is_yes in enumerate(opens):
        parts = (payoffs[np.ix_(my_scripts, told)] for told in (is_yes, ~is_yes))
        if_yes, if_no = (my_scripts[_undominated(part)].tolist() for part in parts)
        plans += [(guess, yes, no) for yes in if_yes for no in if_no]
    if len(plans) > MAX_SIDE:
        best = [plans[place] for place in np.argsort(-rows(plans) @ theirs, kind="stable")]
        plans = sorted(list(dict.fromkeys([*plans_of(plan), *best]))[:MAX_SIDE])
    return plans, rows(plans)


def _undominated(payoffs: Floats) -> list[int]:
    kept: list[int] = []
    for row in np.argsort(-payoffs.sum(axis=1), kind="stable").tolist():
        if not (payoffs[kept] >= payoffs[row] - _ROUNDING).all(axis=1).any():
            kept.append(row)
    return sorted(kept)
