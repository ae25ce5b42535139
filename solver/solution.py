"""A solved duel, as users ask about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from ..games.registry import GameSource
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from ..rules.odds import Floats
from ..rules.position import SIDES, A, B, Position
from ..sheets.loading import load_duel
from ..sheets.plots import PlotPath, plot_bars
from ..sheets.positions import read_position
from ..sheets.records import duel_columns
from ..sheets.rules_files import RulesSource
from ..sheets.sheet_files import SheetSource
from .dispatch import find_equilibrium
from .equilibrium import Equilibrium
from .flow import Flow
from .method import Payoffs
from .mixes import even_mixes
from .policy_file import write_policy
from .progress import Progress
from .stage_game import StageGame
from .usage import Usage, measure_usage

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PLOTTED = 20

_IN_USE: WeakValueDictionary[Duel, Equilibrium] = WeakValueDictionary()


def equilibrium_of(duel: Duel, progress: Progress | None = None) -> Equilibrium:
    """A duel is solved once for as long as anything holds its equilibrium."""
    found = _IN_USE.get(duel)
    if found is None:
        found = _IN_USE[duel] = find_equilibrium(duel.odds, progress)
    return found


def solve(
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    hp: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> "Solution":
    """Solve a whole duel.

    Args:
        variant: The game's name, the path of its `.py` file, its class, or a duel from `load_duel`.
        a: The player's character: a file, a name in the roster or a mapping. By default, the game's own.
        b: The NPC, in the same way.
        rules: A preset, a rules file or a mapping. By default, the rules as written.
        hp: Hit points that replace those of both sheets.
        progress: Is called with the work done and the work in all, as the solve goes on.

    Returns:
        Perfect play from the start of the duel.

    Raises:
        InputError: Something cannot be read, or the duel is too large.
    """
    duel = load_duel(variant, a, b, rules, hp=hp)
    return Solution(duel, duel.start, equilibrium_of(duel, progress))


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Perfect play from the beginning of one round on, before any dice that open it. Chances are A's.

    Attributes:
        duel: What was solved.
        position: Where that round begins.
    """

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
        """The chance that A wins."""
        return self._flow.win

    @property
    def draw(self) -> float:
        """The chance of a draw. Duels that never end are draws too."""
        return self._flow.draw

    @property
    def loss(self) -> float:
        """The chance that B wins."""
        return self._flow.loss

    @property
    def endless(self) -> float:
        """The chance that the duel never ends."""
        return self._flow.endless

    @property
    def length(self) -> float:
        """The mean number of rounds; infinite if the duel may never end."""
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
        """The chance of each result of the dice that come before the choices, such as Flurry's lead.

        It is empty in a game that has no such dice.
        """
        duel = self.duel
        if duel.drawn is None:
            return {}
        stages = np.flatnonzero(duel.odds.phase == self._place[1]).tolist()
        return {getattr(duel.stages[stage], duel.drawn): float(duel.odds.chance[stage]) for stage in stages}

    @property
    def opening(self) -> dict[Any, Any]:
        """`{"a": mix, "b": mix}`; in a game with `leads`, one such for each of them."""

        def mixes(stage: StageGame) -> dict[str, dict[str, float]]:
            return {side: stage.mix(side) for side in SIDES}

        return {lead: mixes(self.stage(lead)) for lead in self.leads} or mixes(self.stage())

    @property
    def records(self) -> list[dict[str, Any]]:
        """One flat dict, in a list, with the figures from `value` to `states` and the names of the duel."""
        keys = ("value", "win", "draw", "loss", "gap", "length", "endless", "states")
        return [{**{key: getattr(self, key) for key in keys}, **duel_columns(self.duel)}]

    def plot(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw each side's likeliest choices in this round, over any dice that open it, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        chances: dict[str, Floats] = {}
        for lead, weight in (self.leads or {0: 1.0}).items():
            stage = self.stage(lead)
            for side, seat in enumerate(SIDES):
                for choice, chance in stage.mix(seat).items():
                    chances.setdefault(choice, np.zeros(len(SIDES)))[side] += weight * chance
        choices = sorted(chances, key=lambda choice: -chances[choice].max())[:_MOST_PLOTTED]
        series = {
            f"{self.duel.names[side]} ({seat.upper()})": [chances[choice][side] for choice in choices]
            for side, seat in enumerate(SIDES)
        }
        return plot_bars(self.duel.words.heading(), choices, series, "Chance under perfect play", ax, path)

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
        **columns: Any,
    ) -> "Solution":
        """The same solution from another position. What is left out is as at the start.

        Args:
            hp: Both sides' hit points, or whatever else the duel counts in their place.
            guesser: Who holds the guess: "a", "b" or "none".
            score: The rounds that each side has won, in a duel that is a race to so many.
            spent: The names of each side's cards that are down.
            columns: Any other fields of the game's position, named as in its policy files.

        Raises:
            InputError: The game has no such field, or the position cannot arise.
        """
        with located("spent"):
            hands = fields.pair(fields.items)(spent)
        # These two keywords belong to particular games, so the others must not be handed their defaults.
        if any(hands):
            columns["spent"] = hands
        if str(guesser).strip().lower() != "none":
            columns["guesser"] = guesser
        return self.from_position(read_position(self.duel, hp, score, columns))

    def from_position(self, position: Position) -> "Solution":
        """As `at`, for a position that a view or a duel gives. What the opening dice gave is set aside."""
        return Solution(self.duel, self.duel.undrawn(position), self._equilibrium)

    def stage(self, lead: int = 0) -> StageGame:
        """The choice at this position, as a game of its own.

        Args:
            lead: In a game with `leads`, which of them the dice gave.

        Raises:
            InputError: The dice cannot give that lead.
        """
        drawn = self.duel.drawn
        if drawn is None and lead:
            raise InputError(f"lead: no dice come before the choices in {self.duel.title}. Leave it out.")
        return self.stage_at(self.position._replace(**{drawn: lead}) if drawn else self.position)

    def stage_at(self, position: Position) -> StageGame:
        """As `stage`, for any position where the sides choose, such as a view's."""
        odds = self.duel.odds
        life_a, life_b, stage = self.duel.locate(position)
        state = (life_b - 1) * odds.stages + stage
        a, b = (mixes.only(state).dense(odds)[0] for mixes in self._equilibrium.rows[life_a - 1])
        return StageGame(self.duel, position, self._payoffs.at(life_a, life_b, stage), (a, b))

    def write_policy(self, path: str | PathLike[str], *, progress: Progress | None = None) -> None:
        """Write both sides' strategies for the whole duel as CSV, or raise InputError."""
        rows = self._equilibrium.rows
        sides = {A: lambda life: rows[life - 1][A], B: lambda life: rows[life - 1][B]}
        write_policy(Path(path), self.duel, sides, progress)

    @cached_property
    def _place(self) -> tuple[int, int, int]:
        """The position in the solver's grids."""
        life_a, life_b, phase = self.duel.locate_phase(self.position)
        return life_a, phase, life_b

    @cached_property
    def _payoffs(self) -> Payoffs:
        return self._equilibrium.payoffs()

    @cached_property
    def _flow(self) -> Flow:
        found = self._equilibrium
        return found.method.follow(lambda life: found.rows[life - 1], self._place)
