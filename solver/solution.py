"""A solved duel, as users ask about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..rules.duel import Duel
from ..rules.flurry import Flurry
from ..rules.odds import Floats
from ..rules.position import SIDES, A, B, Position
from ..sheets.loading import load_duel
from ..sheets.positions import read_position
from ..sheets.rules_files import RulesSource
from ..sheets.sheet_files import SheetSource
from .dispatch import find_equilibrium
from .equilibrium import Equilibrium, Progress
from .flow import Flow
from .mixes import even_mixes
from .policy_file import write_policy
from .stage_game import StageGame
from .usage import Usage, measure_usage

_IN_USE: WeakValueDictionary[Duel, Equilibrium] = WeakValueDictionary()


def equilibrium_of(duel: Duel, progress: Progress | None = None) -> Equilibrium:
    """A duel is solved once for as long as anything holds its equilibrium."""
    found = _IN_USE.get(duel)
    if found is None:
        found = _IN_USE[duel] = find_equilibrium(duel.odds, progress)
    return found


def solve(
    variant: str | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    hp: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> "Solution":
    """Solve a whole duel of "flurry" or "duelist", or one from `load_duel`.

    `a` and `b` are files, names in the roster or mappings; `rules` is a preset, a file or a mapping; `hp`
    replaces both sheets' hit points. `progress(done, total)` is called as the work goes on.
    """
    duel = load_duel(variant, a, b, rules, hp=hp)
    return Solution(duel, duel.start, equilibrium_of(duel, progress))


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Perfect play from one position on; in Flurry, from before its dice. Chances are A's."""

    duel: Duel
    position: Position
    _equilibrium: Equilibrium

    def __repr__(self) -> str:
        a, b = self.duel.names
        return f"<Solution of {a} against {b}: value {self.value:.6f}, gap {self.gap:.1e}>"

    @property
    def value(self) -> float:
        """A's expected score: 1 for a win, 1/2 for a draw."""
        return float(self._equilibrium.values[self._place])

    @property
    def gap(self) -> float:
        """The proof: what best replies to the two strategies, over the whole duel, gain between them.

        The value lies between the two replies' scores. The gap is the span of all three, so that a faulty
        proof, in which they are out of order, shows as a large gap too.
        """
        found = self._equilibrium
        scores = [float(grid[self._place]) for grid in (found.lowest, found.values, found.highest)]
        return max(scores) - min(scores)

    @property
    def win(self) -> float:
        return self._flow.win

    @property
    def draw(self) -> float:
        """Duels that never end are draws too."""
        return self._flow.draw

    @property
    def loss(self) -> float:
        return self._flow.loss

    @property
    def endless(self) -> float:
        """The chance that the duel never ends."""
        return self._flow.endless

    @property
    def length(self) -> float:
        """The mean number of rounds or bouts; infinite if the duel may never end."""
        return self._flow.length

    @property
    def states(self) -> int:
        """How many states were solved."""
        return self.duel.odds.states

    @property
    def values(self) -> Floats:
        """[A's hit points, B's] `value` at every pair, from the least that can fight up to the start's."""
        return self._equilibrium.values[1:, self._place[1], 1:].copy()

    @property
    def leads(self) -> dict[int, float]:
        """Flurry: the chance of each lead, A's hits less B's before the cards. Empty in the Duelist."""
        if not isinstance(self.duel, Flurry):
            return {}
        rolls = sum(self.duel.lead_counts.values())
        return {lead: count / rolls for lead, count in self.duel.lead_counts.items()}

    @property
    def opening(self) -> dict[Any, Any]:
        """`{"a": mix, "b": mix}`; in Flurry, one such for each lead."""

        def mixes(stage: StageGame) -> dict[str, dict[str, float]]:
            return {side: stage.mix(side) for side in SIDES}

        return {lead: mixes(self.stage(lead)) for lead in self.leads} or mixes(self.stage())

    @cached_property
    def usage(self) -> Usage:
        """How often each choice is played, how much of the duel is mixed, and how often the guess is held."""
        return measure_usage(self.duel.odds, self._equilibrium, self._flow)

    @cached_property
    def even_play_losses(self) -> tuple[float, float]:
        """What each side gives away to a best reply by choosing evenly at random."""
        odds, found = self.duel.odds, self._equilibrium

        def score(side: int) -> float:
            even = even_mixes(odds, side)
            return float(found.method.reply_values(1 - side, lambda _: even)[self._place])

        return self.value - score(A), score(B) - self.value

    def at(
        self,
        hp: tuple[int, int] | None = None,
        *,
        guesser: str = "none",
        score: tuple[int, int] | None = None,
        spent: tuple[Iterable[str], Iterable[str]] = ((), ()),
    ) -> "Solution":
        """The same solution from another position; what is not given is as at the start.

        `score` is the bouts that each has won, in a Flurry of so many bouts. `spent` is each side's cards
        that are down.
        """
        return Solution(self.duel, read_position(self.duel, hp, guesser, score, spent), self._equilibrium)

    def from_position(self, position: Position) -> "Solution":
        """As `at`, for a position that a view or a duel gives. Its lead is left to `stage`."""
        return Solution(self.duel, position._replace(lead=0), self._equilibrium)

    def stage(self, lead: int = 0) -> StageGame:
        """The choice at this position, as a game of its own. In Flurry, give the lead."""
        odds, position = self.duel.odds, self.position._replace(lead=lead)
        life_a, life_b, stage = self.duel.locate(position)
        state = np.array([(life_b - 1) * odds.stages + stage])
        a, b = (mixes.take(state).dense(odds)[0] for mixes in self._equilibrium.rows[life_a - 1])
        return StageGame(self.duel, position, self._equilibrium.payoffs().at(life_a, life_b, stage), (a, b))

    def write_policy(self, path: str | PathLike[str], *, progress: Progress | None = None) -> None:
        """Write both sides' strategies for the whole duel as CSV."""
        rows = self._equilibrium.rows
        sides = {A: lambda life: rows[life - 1][A], B: lambda life: rows[life - 1][B]}
        write_policy(Path(path), self.duel, sides, progress)

    @cached_property
    def _place(self) -> tuple[int, int, int]:
        """The position in the solver's grids."""
        life_a, life_b, stage = self.duel.locate(self.position._replace(lead=self.duel.stages[0].lead))
        return life_a, int(self.duel.odds.phase[stage]), life_b

    @cached_property
    def _flow(self) -> Flow:
        found = self._equilibrium
        return found.method.follow(lambda life: found.rows[life - 1], self._place)
