"""What any method of solving duels can do. The floors above the solver know a method by this face alone.

Get one from `dispatch.method_for(odds)`. Whatever the method:

- a state is a life of A, a life of B and a stage, and lives run from 1 up to `odds.life`;
- a strategy gives `Mixes` for each life of A;
- a **value grid** is [life of A, phase, life of B]. It holds A's expected score, and 0 where a life is 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from ..rules.odds import Bools, Floats, Ints, Odds
from .equilibrium import Equilibrium
from .flow import Flow
from .mixes import Mixes, Strategy
from .progress import Progress

Some = Ints | Bools | slice
"""Picks some places along an axis."""
ALL = slice(None)


class Response(NamedTuple):
    """A best reply to a strategy."""

    values: Floats
    """The value grid when the two meet."""
    row: Strategy
    """The reply itself, which has one plan in each state."""


class Payoffs(ABC):
    """The stage games of a duel: A's expected score for each pair of choices, if a value grid holds after.

    A pair with a choice that is not legal has the payoff 0. The **cells** of a row are numbered by B's life
    less 1. Ask for one row after another, since the work for the last row is kept.
    """

    @abstractmethod
    def at(self, life_a: int, life_b: int, stage: int) -> Floats:
        """[A's choice, B's choice] The payoffs of one state."""

    @abstractmethod
    def matrices(
        self, life_a: int, stage: int, cells: Some = ALL, rows: Some = ALL, columns: Some = ALL
    ) -> Floats:
        """[cell, A's choice, B's choice] The payoffs of one stage, in some `cells` of the row `life_a`.

        `rows` picks some of A's choices and `columns` some of B's, which saves time.
        """

    @abstractmethod
    def stakes(self, life_a: int, most_blows: int | None = None) -> Floats:
        """[cell] The range of the scores that a round can lead to in the row `life_a`, over all its stages.

        With `most_blows`, rounds in which a side takes more blows than that are left out.
        """


class Method(ABC):
    """A way to solve one duel, whose odds are `odds`.

    Work that would not fit in memory raises InputError before it starts.
    """

    def __init__(self, odds: Odds) -> None:
        self.odds = odds

    @property
    def threads(self) -> int:
        """On how many threads it pays to run several best replies, or several `follow`s, at once."""
        return 1

    @abstractmethod
    def equilibrium(self, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
        """Perfect play in every state, with its proof.

        Args:
            progress: Is told how far the work has come.
            cores: The most threads to use; by default, one for each core.
        """

    @abstractmethod
    def values(self) -> Floats:
        """The value grid of perfect play. It is quicker than `equilibrium`, because nothing is proved."""

    @abstractmethod
    def best_reply(self, side: int, theirs: Strategy, progress: Progress | None = None) -> Response:
        """The strategy with which `side` scores most against `theirs`, from every state.

        Raises:
            ArithmeticError: If it is not found, which would be a fault of the method.
        """

    def reply_values(self, side: int, theirs: Strategy, progress: Progress | None = None) -> Floats:
        """The value grid of `best_reply`, which a method may find without keeping the reply."""
        return self.best_reply(side, theirs, progress).values

    @abstractmethod
    def follow(
        self, rows: Callable[[int], tuple[Mixes, Mixes]], start: tuple[int, int, int] | None = None
    ) -> Flow:
        """Where two strategies take the duel.

        Args:
            rows: Gives A's mixes and B's, for a life of A.
            start: A place in a value grid: A's life, the phase and B's life. By default, the duel's start.
        """

    @abstractmethod
    def payoffs(self, values: Floats) -> Payoffs:
        """The stage games, if the value grid `values` holds after the round."""

    @abstractmethod
    def is_open(self, stage: int) -> bool:
        """Whether a round in this stage can turn out in more than one way."""

    @abstractmethod
    def with_memory(self, next_memory: Ints) -> "Method":
        """The method for the same duel with a finite memory as part of its state.

        Phase p with memory m is the phase `m * phases + p` of the new odds, and likewise for stages.

        Args:
            next_memory: [memory, A's choice, B's choice, whether B was hit, whether A was] The next memory.
        """
