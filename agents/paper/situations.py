"""The stages of a duel, sorted by what a game master can see at the table."""

from typing import Any, NamedTuple

import numpy as np

from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.odds import Bools, Ints
from ...rules.position import NOBODY, B

# With more cases than this, their rows would not fit on the page.
_MOST_CASES = 9

# The values of `Situations.case_columns`.
Case = tuple[Any, ...]


class Axis(NamedTuple):
    """Something other than the lives that can be cut into bands.

    Attributes:
        column: The field of the position that it reads, or None for the noble's lead.
        numbers: [stage] Its value, or for a field that holds no number, the value's place in `values`.
        values: The values of a field that holds no number, in order.
    """

    column: Column | None
    numbers: Ints
    values: tuple[Any, ...] = ()


class Situations:
    """Which rows of a card each stage belongs to. A stage with the guess has the guess's own rows.

    Where the rules bar some choices of either side, play is too different for the usual rows. Such stages are
    grouped into **cases**, by the fields that decide what is barred. If there are too many cases, the usual
    rows serve after all, and a roll that is barred is replaced.

    Attributes:
        usual: [stage] Whether it uses the usual rows.
        forced: [stage] Whether the noble has only one choice, and so needs no row.
        case_columns: The fields that tell the cases apart, with the noble's own first.
        cases: For each case, [stage] whether a stage belongs to it.
        axes: The lead, if the game has one, and every other field that varies within a group of rows.
    """

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        legal, without_guess = duel.odds.legal, duel.odds.guesser == NOBODY
        self.forced: Bools = without_guess & (legal[B].sum(axis=1) == 1)
        to_roll = without_guess & ~self.forced
        self.usual: Bools = to_roll & legal.all(axis=(0, 2))
        self.case_columns = self._deciding_columns()
        self.cases = self._cases(to_roll & ~self.usual)
        if len(self.cases) > _MOST_CASES or not self.usual.any():
            self.usual, self.cases = to_roll, {}
        self.axes = self._axes()

    def _values(self, columns: list[Column]) -> list[Case]:
        """For each stage, the values of these fields."""
        return [tuple(getattr(stage, column.name) for column in columns) for stage in self._duel.stages]

    def _deciding_columns(self) -> list[Column]:
        """Fields that together decide what is legal, with none to spare."""
        legal = [self._duel.odds.legal[:, stage].tobytes() for stage in range(len(self._duel.stages))]
        needed = list(self._duel.columns)
        for column in self._duel.columns:
            others = [other for other in needed if other is not column]
            values = self._values(others)
            if len(set(zip(values, legal, strict=True))) == len(set(values)):
                needed = others
        return sorted(needed, key=lambda column: "{b}" not in column.label)

    def _cases(self, stages: Bools) -> dict[Case, Bools]:
        values = self._values(self.case_columns)
        cases = sorted({values[stage] for stage in np.flatnonzero(stages)})
        return {case: stages & np.array([value == case for value in values]) for case in cases}

    def _axes(self) -> list[Axis]:
        duel = self._duel
        axes = [_column_axis(duel, column) for column in duel.columns]
        if duel.lead(duel.start) is not None:
            lead_of_a = np.array([duel.lead(stage) for stage in duel.stages])
            axes = [axis for axis in axes if not np.array_equal(axis.numbers, lead_of_a)]
            axes.append(Axis(None, -lead_of_a))
        groups = [self.usual, *self.cases.values()]
        return [axis for axis in axes if any(len(set(axis.numbers[stages])) > 1 for stages in groups)]


def _column_axis(duel: Duel, column: Column) -> Axis:
    by_stage = [getattr(stage, column.name) for stage in duel.stages]
    if all(type(value) is int for value in by_stage):
        return Axis(column, np.array(by_stage))
    values = tuple(sorted(set(by_stage)))
    return Axis(column, np.array([values.index(value) for value in by_stage]), values)
