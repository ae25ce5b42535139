"""Many small distributions, each drawn from in constant time by Walker's alias method."""

from typing import Any

import numpy as np

from ..rules.odds import Floats, Ints
from ..solver.jit import Records, inlined, kernel

_ROW = np.dtype([("start", "u4"), ("count", "u4")])
_SLOT = np.dtype([("cut", "u4"), ("below", "i4"), ("above", "i4")])
_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)
# SplitMix64 (Steele, Lea and Flood, 2014).
_STEP, _MIX_1, _MIX_2 = (np.uint64(n) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class Draws:
    """A growing list of distributions, called rows. A draw takes 32 random bits."""

    def __init__(self) -> None:
        self.rows, self.slots = np.zeros(64, _ROW), np.zeros(64, _SLOT)
        self.row_count = self.slot_count = 0

    def add(self, rows: int, row: Ints, value: Ints, weight: Floats) -> int:
        """Add so many rows from their entries, and give the number of the first."""
        order = np.flatnonzero(weight > 0)
        order = order[np.argsort(row[order], kind="stable")]
        first, counts = self.row_count, np.bincount(row[order], minlength=rows)
        self.rows = _with_room(self.rows, first + rows)
        self.slots = _with_room(self.slots, self.slot_count + len(order))
        added, slots = self.rows[first : first + rows], self.slots[self.slot_count :][: len(order)]
        added["count"], added["start"] = counts, self.slot_count + counts.cumsum() - counts
        slots["below"] = slots["above"] = value[order]
        _fill_slots(counts, weight[order].astype(np.float64), slots, np.empty(counts.max(), dtype=np.int64))
        self.row_count, self.slot_count = first + rows, self.slot_count + len(order)
        return first

    def add_table(self, table: Floats) -> int:
        """The same from [row, value]."""
        row, value = np.nonzero(table)
        return self.add(len(table), row, value, table[row, value])


def _with_room(array: Records, size: int) -> Records:
    return (
        array if size <= len(array) else np.concatenate([array, np.zeros(max(size, len(array)), array.dtype)])
    )


@kernel
def _fill_slots(counts: Ints, weights: Floats, slots: Records, pile: Ints) -> None:
    """Top up each light slot from a heavy one. `pile` has the light in front and the heavy behind."""
    start = 0
    for count in counts:
        total = 0.0
        for slot in range(start, start + count):
            total += weights[slot]
        light, heavy = 0, count
        for slot in range(start, start + count):
            weights[slot] *= count / total
            if weights[slot] < 1:
                pile[light], light = slot, light + 1
            else:
                pile[heavy - 1], heavy = slot, heavy - 1
        while light > 0 and heavy < count:
            short, giver = pile[light - 1], pile[heavy]
            slots[short].cut, slots[short].above = int(max(weights[short], 0.0) * 2.0**32), slots[giver].below
            weights[giver] -= 1 - weights[short]
            if weights[giver] < 1:
                pile[light - 1], heavy = giver, heavy + 1
            else:
                light -= 1
        start += count


@inlined
def _random_bits(state: Any) -> Any:
    """64 of them, from the generator in `state.seed`."""
    bits = state.seed = state.seed + _STEP
    bits = (bits ^ bits >> np.uint64(30)) * _MIX_1
    bits = (bits ^ bits >> np.uint64(27)) * _MIX_2
    return bits ^ bits >> np.uint64(31)


@inlined
def random_below(state: Any, count: int) -> int:
    return (_random_bits(state) >> _HALF) * np.uint64(count) >> _HALF


@inlined
def _drawn(slots: Records, span: Any, half: Any) -> int:
    """By 32 random bits: times the count, their whole part picks the slot, and their fraction its side."""
    scaled = half * np.uint64(span.count)
    slot = slots[span.start + (scaled >> _HALF)]
    below, above = slot.below, slot.above
    return below + (above - below) * (scaled & _LOW >= slot.cut)


@inlined
def draw(rows: Records, slots: Records, row: int, state: Any) -> int:
    return _drawn(slots, rows[row], _random_bits(state) >> _HALF)


@inlined
def draw_two(rows: Records, slots: Records, one: int, other: int, state: Any) -> tuple[int, int]:
    bits = _random_bits(state)
    return _drawn(slots, rows[one], bits >> _HALF), _drawn(slots, rows[other], bits & _LOW)


@inlined
def draw_or_take(rows: Records, slots: Records, row: int, state: Any) -> int:
    """The same, and quicker where rows have one value either always or never."""
    if rows[row].count > 1:
        return draw(rows, slots, row, state)
    state.seed += _STEP
    return slots[rows[row].start].below
