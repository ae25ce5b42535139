"""Many small distributions over whole numbers, each drawn from in constant time by Walker's alias method.

A distribution of n values is stored as n **buckets**, each of which holds 1/n of the probability. A bucket
has its own value, and is topped up with one other, its alias. To draw, take u uniform in [0, 1). The whole
part of n * u picks the bucket. Its fraction picks the bucket's own value if it is under the bucket's
threshold, and the alias otherwise. Here u is 32 random bits, and a threshold is a share of 2^32.

All distributions share two arrays: `buckets`, and `spans`, which says where each one's buckets are. A
distribution is known by its index in `spans`.

Random bits come from SplitMix64 (Steele, Lea and Flood, 2014). Its whole state is one number, so each duel
has a generator of its own in the `seed` field of its record.
"""

from typing import Any

import numpy as np

from ...rules.odds import Floats, Ints
from ...solver.jit import Records, inlined, kernel

_SPAN = np.dtype([("start", "u4"), ("count", "u4")])
_BUCKET = np.dtype([("threshold", "u4"), ("value", "i4"), ("alias", "i4")])

_HALF = np.uint64(32)
_LOW_HALF = np.uint64(2**32 - 1)
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIER_1 = np.uint64(0xBF58476D1CE4E5B9)
_MULTIPLIER_2 = np.uint64(0x94D049BB133111EB)


class Distributions:
    """A growing list of distributions. Adding to it may replace `spans` and `buckets` by longer arrays."""

    def __init__(self) -> None:
        self.spans = np.zeros(64, _SPAN)
        self.buckets = np.zeros(64, _BUCKET)
        self.count = 0
        self.bucket_count = 0

    def add(self, count: int, owners: Ints, values: Ints, weights: Floats) -> int:
        """Add distributions from a list of their entries.

        Args:
            count: How many to add. One that has no entry must never be drawn from.
            owners: [entry] Which of them the entry belongs to, from 0.
            values: [entry] Its value.
            weights: [entry] Its weight. A distribution's weights need not sum to 1.

        Returns:
            The index of the first. The others follow it.
        """
        entries = np.flatnonzero(weights > 0)
        entries = entries[np.argsort(owners[entries], kind="stable")]
        sizes = np.bincount(owners[entries], minlength=count)

        first, first_bucket = self.count, self.bucket_count
        self.count += count
        self.bucket_count += len(entries)
        self.spans = _with_room(self.spans, self.count)
        self.buckets = _with_room(self.buckets, self.bucket_count)

        spans = self.spans[first : self.count]
        spans["count"] = sizes
        spans["start"] = first_bucket + sizes.cumsum() - sizes
        buckets = self.buckets[first_bucket : self.bucket_count]
        buckets["value"] = buckets["alias"] = values[entries]
        _set_aliases(
            sizes, weights[entries].astype(np.float64), buckets, np.empty(sizes.max(initial=0), np.int64)
        )
        return first

    def add_table(self, table: Floats) -> int:
        """Add a distribution for each row of weights [row, value], and give the index of the first."""
        rows, columns = np.nonzero(table)
        return self.add(len(table), rows, columns, table[rows, columns])


def _with_room(array: Records, size: int) -> Records:
    if size <= len(array):
        return array
    return np.concatenate([array, np.zeros(max(size, len(array)), array.dtype)])


@kernel
def _set_aliases(sizes: Ints, weights: Floats, buckets: Records, stacks: Ints) -> None:
    """Top up each light bucket from a heavy one, using up `weights`.

    `stacks` is room for two stacks of buckets: the light grow from its front, and the heavy from its back.
    """
    start = 0
    for size in sizes:
        total = 0.0
        for bucket in range(start, start + size):
            total += weights[bucket]

        light_end, heavy_start = 0, size
        for bucket in range(start, start + size):
            weights[bucket] *= size / total
            if weights[bucket] < 1:
                stacks[light_end] = bucket
                light_end += 1
            else:
                heavy_start -= 1
                stacks[heavy_start] = bucket

        while light_end > 0 and heavy_start < size:
            light, heavy = stacks[light_end - 1], stacks[heavy_start]
            buckets[light].threshold = int(max(weights[light], 0.0) * 2.0**32)
            buckets[light].alias = buckets[heavy].value
            weights[heavy] -= 1 - weights[light]
            if weights[heavy] < 1:
                stacks[light_end - 1] = heavy
                heavy_start += 1
            else:
                light_end -= 1
        start += size


@inlined
def _random_bits(state: Any) -> Any:
    """The next 64 bits of the generator in `state.seed`."""
    state.seed += _INCREMENT
    bits = state.seed
    bits = (bits ^ (bits >> np.uint64(30))) * _MULTIPLIER_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MULTIPLIER_2
    return bits ^ (bits >> np.uint64(31))


@inlined
def random_below(state: Any, count: int) -> Any:
    """A whole number from 0 to `count - 1`, drawn evenly with the generator in `state.seed`."""
    return np.int64(((_random_bits(state) >> _HALF) * np.uint64(count)) >> _HALF)


@inlined
def _value_for(buckets: Records, span: Any, bits: Any) -> Any:
    """The value of a distribution that 32 random bits pick."""
    scaled = bits * np.uint64(span.count)
    bucket = buckets[span.start + (scaled >> _HALF)]
    takes_alias = (scaled & _LOW_HALF) >= bucket.threshold
    # This is arithmetic and not an `if`, because the processor could never predict the branch.
    return bucket.value + (bucket.alias - bucket.value) * takes_alias


@inlined
def draw(spans: Records, buckets: Records, distribution: int, state: Any) -> int:
    """A value from one distribution, drawn with the generator in `state.seed`."""
    return _value_for(buckets, spans[distribution], _random_bits(state) >> _HALF)


@inlined
def draw_two(spans: Records, buckets: Records, one: int, other: int, state: Any) -> tuple[int, int]:
    """A value from each of two distributions, with one step of the generator."""
    bits = _random_bits(state)
    return _value_for(buckets, spans[one], bits >> _HALF), _value_for(buckets, spans[other], bits & _LOW_HALF)


@inlined
def draw_unless_certain(spans: Records, buckets: Records, distribution: int, state: Any) -> int:
    """Give what `draw` would, more quickly if there is only one value.

    Use it where that is so either always or never, so that the processor predicts the branch.
    """
    if spans[distribution].count > 1:
        return draw(spans, buckets, distribution, state)
    state.seed += _INCREMENT
    return buckets[spans[distribution].start].value
