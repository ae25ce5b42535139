"""A duel's odds, laid out for the kernels.

A **cell** is a pair of lives. Lives only fall, so cells are solved one by one from the end of the duel,
a **row** of equal life for A at a time. Outcomes are renumbered: the first are the **loops**, which
strike no blow and lead to the phase of the same number; the rest are **exits** from the cell.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Floats, Ints, Odds, sums_at
from ...rules.position import A, B
from ..jit import LANES, Records, aligned_zeros, padded

_STAGE = np.dtype(
    [
        ("phase", "i8"),
        ("guesser", "i8"),
        ("first_line", "i8"),
        ("chance", "f8"),
        ("alone", "?"),  # the only stage of its phase
    ],
    align=True,
)
_PART = np.dtype(
    [
        ("loops", "u4"),
        ("exits", "u4"),
        ("end", "u4"),
        ("forcing", "?"),  # an exit is possible whatever the other side chooses
    ],
    align=True,
)


class Model(NamedTuple):
    """One round. A **line** is one choice of one side in one table, against all the other's choices.

    Its number is `stage.first_line + side * choices + choice`. Rows over the other's choices are padded to
    whole blocks of lanes. Each block of a line owns a run of **terms**: the outcomes that can happen
    there, loops first.
    """

    choices: int
    moves: int
    phases: int
    stages: Records
    lines: Records
    """[line, block]"""
    outcome: NDArray[np.uint32]
    """[term]"""
    chance: Floats
    """[term * LANES + lane] The chance of the term's outcome."""
    first_way: Ints
    """[line + 1] Each line owns a run of **ways** on: first any exit, and then each loop that it has."""
    way_to: Ints
    """[way] The phase that it leads to; for an exit, `phases`."""
    onward: Floats
    """[way, the other's choice] Its chance."""
    barred: Floats
    """[2 * stage + side, choice] 0 for a legal choice, and minus infinity for any other."""
    reached: Floats
    """[branch, the other's choice] 1 where an entry of that branch is played."""


class Blows(NamedTuple):
    """Where the outcomes lead. A blow is a row of `Odds.damage`."""

    blow: Ints
    """[outcome, side, exchange]"""
    next_phase: Ints
    """[outcome]"""
    damage: Floats
    """[side, blow, amount] With a block of zeros to spare."""
    span: Ints
    """[side, blow, 2] The range of amounts that can happen."""
    alive: Floats
    """[side, blow, life] The chance of surviving it."""
    dead: Floats
    """[side, blow, life] The chance of not surviving it."""
    damage_race: Floats
    """[outcome] The mean damage that A deals less what A takes, scaled into [-1, 1]."""
    unhurt: Ints
    """The exits on which A takes no blow."""


def lay_out(odds: Odds) -> tuple[Model, Blows]:
    table, a, b, outcome = odds.transitions.T
    phases, choices, width = odds.phases, odds.choices, padded(odds.choices)
    exits, number = _exits(odds)
    outcomes = phases + len(exits)

    line = np.concatenate([2 * table * choices + a, (2 * table + 1) * choices + b])
    other, weight, number = (
        np.concatenate([b, a]),
        np.tile(odds.transition_chance, 2),
        np.tile(number[outcome], 2),
    )
    part = (line * width + other) // LANES
    keys, term = np.unique(part * outcomes + number, return_inverse=True)
    chance = sums_at(term * LANES + other % LANES, weight, len(keys) * LANES)

    lines = np.zeros((2 * choices * (int(odds.table.max()) + 1), width // LANES), _PART)
    for field, first in (("loops", 0), ("exits", phases), ("end", outcomes)):
        lines[field] = np.searchsorted(keys, np.arange(lines.size) * outcomes + first).reshape(lines.shape)
    first_way, way_to, onward = _ways(line, other, weight, np.minimum(number, phases), len(lines), odds)
    lines["forcing"] = onward[first_way[:-1], :choices].all(axis=1, keepdims=True)

    stages = np.zeros(odds.stages, _STAGE)
    stages["phase"], stages["guesser"], stages["chance"] = odds.phase, odds.guesser, odds.chance
    stages["first_line"] = 2 * choices * odds.table
    stages["alone"] = np.bincount(odds.phase)[odds.phase] == 1
    barred = np.full((2 * odds.stages, width), -np.inf)
    barred[:, :choices][odds.legal.transpose(1, 0, 2).reshape(-1, choices)] = 0
    yes = np.arange(width) // odds.moves == np.arange(odds.moves)[:, None]
    reached = np.vstack([np.ones(width), np.stack([yes, ~yes], axis=1).reshape(-1, width)])
    of_term = (keys % outcomes).astype(np.uint32)
    chance, onward, barred, reached = map(_aligned, (chance, onward, barred, reached))
    tables = stages, lines, of_term, chance, first_way, way_to, onward, barred, reached
    return Model(choices, odds.moves, phases, *tables), _blows(odds, exits)


def _ways(
    line: Ints, other: Ints, weight: Floats, to: Ints, lines: int, odds: Odds
) -> tuple[Ints, Ints, Floats]:
    """A model's `first_way`, `way_to` and `onward`, from each transition's part in them."""
    places, width = odds.phases + 1, padded(odds.choices)
    key = line * places + (to + 1) % places
    has = np.zeros(lines * places, dtype=bool)
    has[key] = has[::places] = True
    number = has.cumsum() - 1
    onward = sums_at(number[key] * width + other, weight, (number[-1] + 1) * width).reshape(-1, width)
    return np.append(number[::places], len(onward)), (np.flatnonzero(has) - 1) % places, onward


def _exits(odds: Odds) -> tuple[Ints, Ints]:
    """An outcome for each kind of exit, and every outcome's new number."""
    used = np.bincount(odds.transitions[:, 3], minlength=len(odds.blows)) > 0
    leaving = np.flatnonzero(odds.blows.any(axis=(1, 2)) & used)
    first, both = odds.blows[leaving, :, 0], odds.blows[leaving, :, 1]
    # The order of blows matters only where one could stop another that comes the other way.
    ordered = first.any(axis=1, keepdims=True) & both.all(axis=1, keepdims=True)
    kinds = np.column_stack([np.where(ordered, first, both), both, odds.next_phase[leaving]])
    keys = np.ravel_multi_index(tuple(kinds.T), kinds.max(axis=0, initial=0) + 1)
    _, chosen, kind = np.unique(keys, return_index=True, return_inverse=True)
    number = odds.next_phase.copy()
    number[leaving] = odds.phases + kind
    return leaving[chosen], number


def _aligned(table: Floats) -> Floats:
    copy = aligned_zeros(*table.shape)
    copy[...] = table
    return copy


def _blows(odds: Odds, exits: Ints) -> Blows:
    blow = np.concatenate([np.zeros((odds.phases, 2, 2), dtype=np.int64), odds.blows[exits]])
    damage = np.zeros((2, len(odds.damage[A]), max(odds.life) + 1 + LANES))
    for side in (A, B):
        damage[side, :, : odds.life[side] + 1] = odds.damage[side]
    possible = damage > 0
    span = np.stack([possible.argmax(axis=2), damage.shape[2] - possible[:, :, ::-1].argmax(axis=2)], axis=2)
    # Each is a sum of its own, not 1 less the other, so that what cannot happen is exactly 0.
    alive = np.zeros_like(damage)
    alive[:, :, 1:] = damage.cumsum(axis=2)[:, :, :-1]
    dead = damage[:, :, ::-1].cumsum(axis=2)[:, :, ::-1].copy()
    mean = damage @ np.arange(damage.shape[2])
    race = mean[B, blow[:, B, 1]] - mean[A, blow[:, A, 1]]
    next_phase = np.concatenate([np.arange(odds.phases), odds.next_phase[exits]])
    unhurt = odds.phases + np.flatnonzero(odds.blows[exits, A, 1] == 0)
    return Blows(blow, next_phase, damage, span, alive, dead, race / (np.abs(race).max() or 1), unhurt)
