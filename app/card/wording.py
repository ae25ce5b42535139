"""Names, dice numbers and bands as a card words them. It speaks to the noble as "you"."""

from typing import Any

from rich.cells import cell_len, set_cell_size

from ...agents.paper.bands import Span
from ...agents.paper.situations import Axis
from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.guide import with_sign
from ...rules.odds import Ints
from ...rules.text import capital

# The text of a band that holds every value.
ANY = "any"

_LONGEST_NAME = 40


def clipped(name: str) -> str:
    """A name, cut short with an ellipsis if it is too wide for the page."""
    if cell_len(name) <= _LONGEST_NAME:
        return name
    return set_cell_size(name, _LONGEST_NAME - 1).rstrip() + "…"


def roll_ranges(faces: Ints, die: int) -> list[str]:
    """The numbers of each entry in turn, as a range, given how many `faces` it has. With none, ""."""
    digits = len(str(die - 1))
    ranges, high = [], 0
    for count in faces.tolist():
        low, high = high + 1, high + count
        ranges.append(_from_to(f"{low:0{digits}}", f"{high:0{digits}}") if count else "")
    return ranges


def life_band(duel: Duel, side: int, span: Span) -> str:
    """A band of a side's life, in the numbers that the game's meter shows."""
    if span == (1, duel.life[side]):
        return ANY
    _, shown = duel.meter.axis(duel.names, side)
    low, high = sorted(shown[life - 1] for life in span)
    return _from_to(str(low), str(high))


def axis_heading(axis: Axis) -> str:
    """The heading over the bands of the lead, or of a field of the position."""
    return column_heading(axis.column) if axis.column else "Your lead"


def axis_band(axis: Axis, span: Span) -> str:
    """A band of the lead or of a field, such as "+1 or more" or "any"."""
    low, high = span
    least, most = axis.numbers.min(), axis.numbers.max()
    if span == (least, most):
        return ANY
    if axis.column and axis.values:
        return " / ".join(column_value(axis.column, value) for value in axis.values[low : high + 1])
    if axis.column and least >= 0:
        return _from_to(str(low), str(high))
    bottom, top = (with_sign(end) if end else "0" for end in span)
    if low == high:
        return bottom
    if high == most:
        return f"{bottom} or more"
    return f"{top} or less" if low == least else f"{bottom} to {top}"


def column_heading(column: Column) -> str:
    """The label of a field of the position, as it is said to the noble."""
    label = column.label.replace("{a}'s", "foe’s").replace("{b}'s", "your")
    return capital(label.format(a="foe", b="you"))


def column_value(column: Column, value: Any) -> str:
    """The value of a field of the position, in words."""
    return (column.show or column.write)(value)


def _from_to(low: str, high: str) -> str:
    return low if low == high else f"{low}–{high}"
