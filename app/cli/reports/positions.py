"""Positions as the reports tell them, with the result of any dice that come before the choices."""

from collections.abc import Sequence
from typing import Any

from ....rules.columns import Column
from ....rules.duel import Duel
from ....rules.position import Position


def column_text(column: Column, value: Any) -> str:
    """A column's value in words."""
    return (column.show or column.write)(value)


def drawn_column(duel: Duel) -> Column:
    """The column that the dice set, in a game that rolls before the choices."""
    return next(column for column in duel.columns if column.name == duel.drawn)


def span_text(duel: Duel, results: Sequence[Any]) -> str:
    """A run of neighbouring results of the dice, such as "+1 to +3"."""
    first, last = (column_text(drawn_column(duel), result) for result in (results[0], results[-1]))
    return first if len(results) == 1 else f"{first} to {last}"


def situation(duel: Duel, position: Position) -> str:
    """How both sides stand when they choose, and what any dice before that gave."""
    standing = duel.words.standing(position)
    if duel.drawn is None:
        return standing
    result = column_text(drawn_column(duel), getattr(position, duel.drawn))
    return f"{standing}; {duel.words.dice_result} is {result}"
