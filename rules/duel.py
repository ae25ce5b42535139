"""What both games have in common."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

from .dice import Dice
from .errors import InputError
from .odds import Odds
from .position import SIDES, Position, final_score
from .sheet import Sheet


class Duel(ABC):
    """Two sheets and the rules that they fight by."""

    variant: ClassVar[str]
    a: Sheet
    b: Sheet

    @property
    def sheets(self) -> tuple[Sheet, Sheet]:
        return self.a, self.b

    @property
    def names(self) -> tuple[str, str]:
        """The duelists' names, told apart if they are the same."""
        if self.a.name == self.b.name:
            return f"{self.a.name} (A)", f"{self.b.name} (B)"
        return self.a.name, self.b.name

    @property
    @abstractmethod
    def start(self) -> Position: ...

    @property
    def out_at(self) -> tuple[int, int]:
        """Each side is out of the duel at this many hit points or fewer."""
        return 0, 0

    @property
    def life(self) -> tuple[int, int]:
        return self.start.hp_a - self.out_at[0], self.start.hp_b - self.out_at[1]

    @property
    @abstractmethod
    def unit(self) -> str:
        """What a position's `hp_a` and `hp_b` count: "hp", "touches" or "bouts"."""

    @abstractmethod
    def blow(self, side: int) -> Dice:
        """What one blow of this side takes from the other's life."""

    @property
    @abstractmethod
    def choices(self) -> tuple[str, ...]:
        """The names of the scripts or cards, in the order of their numbers."""

    @property
    def guesses(self) -> tuple[str, ...]:
        """The names of the moves that a guess may name."""
        return ()

    @property
    @abstractmethod
    def stages(self) -> tuple[Position, ...]:
        """For each stage of `odds`, its position with both hit points at 0."""

    @property
    @abstractmethod
    def odds(self) -> Odds: ...

    def score(self, position: Position) -> float | None:
        """A's score if the duel is over, else None."""
        return final_score(position.hp_a <= self.out_at[0], position.hp_b <= self.out_at[1])

    def position(self, life_a: int, life_b: int, stage: int) -> Position:
        return Position(life_a + self.out_at[0], life_b + self.out_at[1], *self.stages[stage][2:])

    def locate(self, position: Position) -> tuple[int, int, int]:
        """A position as the solver numbers it: both lives, and the stage."""
        for side, hp in enumerate(position.hp):
            low, high = self.out_at[side] + 1, self.start.hp[side]
            if not low <= hp <= high:
                raise InputError(
                    f"hp_{SIDES[side]}: {self.names[side]} cannot be fighting with {hp} {self.unit}. "
                    f"Give {low} to {high}{', or start with more (--hp)' if self.unit == 'hp' else ''}."
                )
        stage = self._stage_numbers.get(position[2:])
        if stage is None:
            raise InputError(f"that position cannot arise under these rules. {self._stage_mend()}")
        return position.hp_a - self.out_at[0], position.hp_b - self.out_at[1], stage

    @abstractmethod
    def _stage_mend(self) -> str: ...

    @cached_property
    def _stage_numbers(self) -> dict[tuple[object, ...], int]:
        return {stage[2:]: number for number, stage in enumerate(self.stages)}
