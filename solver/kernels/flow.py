"""Where two strategies take a duel: exact chances, carried forward from one position to every end."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints, Odds
from ...rules.position import A, B
from ..branches import first_move, is_reached
from ..flow import Flow
from ..jit import LANES, inlined, inner, kernel, largest, lean, load, summed
from ..mixes import Mixes
from ..packing import BITS, MASK
from .cell import LEAVE, TOTAL, clear, eliminate
from .lookahead import add_scaled, endings
from .model import Blows, Model

NEGLIGIBLE = 1e-19
"""A cell reached less often than this is not followed. A million of them lose less than 1e-13 in all."""

WIN, BOTH_OUT, LOSS, ENDLESS = range(4)


class _Room(NamedTuple):
    after: Floats
    """[phase, outcome] The chance of each outcome of a round."""
    chain: Floats
    facing: Floats
    """[first move, script] One side's chance of each script, against each opening."""
    struck: Floats
    """[blow to A, phase, life of B] What leaves the row, before A's damage is spread."""
    ends: Floats
    reached: Ints
    """The phases of a cell that play reaches, as they are found."""
    is_reached: Bools
    first_stage: Ints
    """[phase + 1]"""


def follow(
    odds: Odds,
    model: Model,
    blows: Blows,
    mixes: Callable[[int], tuple[Mixes, Mixes]],
    start: tuple[int, int, int],
) -> Flow:
    """Follow the duel from (life of A, phase, life of B). `mixes(life of A)` gives both sides' row."""
    life_a, phase, life_b = start
    visits = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    visits[life_a, phase, life_b] = 1
    room = _Room(
        np.zeros((odds.phases, len(blows.blow))),
        np.zeros((odds.phases, odds.phases + 3)),
        np.zeros((odds.moves, model.barred.shape[1])),
        np.zeros((blows.damage.shape[1], *visits.shape[1:])),
        np.zeros(4),
        np.zeros(odds.phases, dtype=np.int64),
        np.zeros(odds.phases, dtype=bool),
        np.searchsorted(odds.phase, np.arange(odds.phases + 1)),
    )
    for life in range(life_a, 0, -1):
        if visits[life].any():
            _follow_row(model, blows, room, mixes(life), visits, life)
    win, both_out, loss, endless = (room.ends / room.ends.sum()).tolist()
    return Flow(win, both_out + endless, loss, endless, visits)


@kernel
def _follow_row(
    model: Model, blows: Blows, room: _Room, mixes: tuple[Mixes, Mixes], visits: Floats, life_a: int
) -> None:
    """On entry the row of `visits` holds the chances of arriving from the rows above."""
    model, blows, room, mixes, visits = lean((model, blows, room, mixes, visits))
    row, phases = visits[life_a], model.phases
    for life_b in range(row.shape[1] - 1, 0, -1):
        arriving = 0.0
        for phase in range(phases):
            arriving += row[phase, life_b]
        if arriving < NEGLIGIBLE:
            for phase in range(phases):
                row[phase, life_b] = 0
            continue
        _add_stages(model, room, mixes, row, life_b)
        _count_visits(room, row, life_b)
        for outcome in range(phases, len(blows.blow)):
            chance = 0.0
            for phase in range(phases):
                chance += row[phase, life_b] * room.after[phase, outcome]
            if chance == 0:
                continue
            for end, share in enumerate(endings(blows, outcome, life_a, life_b)):
                room.ends[end] += chance * share
            on_a, on_b = blows.blow[outcome, A, 1], blows.blow[outcome, B, 1]
            phase = blows.next_phase[outcome]
            target = room.struck[on_a, phase] if on_a else row[phase]
            for amount in range(blows.span[B, on_b, 0], min(blows.span[B, on_b, 1], life_b)):
                target[life_b - amount] += chance * blows.damage[B, on_b, amount]

    for blow in range(1, len(room.struck)):
        for phase in range(phases):
            for amount in range(blows.span[A, blow, 0], min(blows.span[A, blow, 1], life_a)):
                add_scaled(
                    visits[life_a - amount, phase], room.struck[blow, phase], blows.damage[A, blow, amount], 0
                )
        clear(room.struck[blow])


@inlined
def _add_stages(model: Model, room: _Room, mixes: tuple[Mixes, Mixes], row: Floats, life_b: int) -> None:
    """Fill in `room.after`, for those phases alone that play reaches."""
    clear(room.after)
    count = 0
    for phase in range(model.phases):
        room.is_reached[phase] = row[phase, life_b] > 0
        room.reached[count], count = phase, count + room.is_reached[phase]
    done = 0
    while done < count:
        phase, done = room.reached[done], done + 1
        for stage in range(room.first_stage[phase], room.first_stage[phase + 1]):
            _add_stage(model, room, mixes, stage, (life_b - 1) * len(model.stages) + stage)
        for onward in range(model.phases):
            if room.after[phase, onward] > 0 and not room.is_reached[onward]:
                room.is_reached[onward], room.reached[count], count = True, onward, count + 1


@inlined
def _add_stage(model: Model, room: _Room, mixes: tuple[Mixes, Mixes], stage: int, state: int) -> None:
    at, moves = model.stages[stage], model.moves
    scripter = B if at.guesser == A else A
    first, second = mixes[scripter], mixes[1 - scripter]
    openings = 0
    for entry in range(first.start[state], first.start[state + 1]):
        script = first.code[entry] & MASK
        opening = first_move(script, moves) if at.guesser >= 0 else 0
        facing = room.facing[opening]
        if not openings >> opening & 1:
            openings |= 1 << opening
            for choice in range(model.choices):
                facing[choice] = 0
            for other in range(second.start[state], second.start[state + 1]):
                if is_reached(second.code[other] >> BITS, script, moves):
                    facing[second.code[other] & MASK] += second.chance[other]
        line = at.first_line + scripter * model.choices + script
        for block in range(0, model.choices, LANES):
            part = model.lines[line, block // LANES]
            met = at.chance * first.chance[entry] * load(room.facing[opening], block)
            for term in range(part.loops, part.end if largest(met) > 0 else part.loops):
                room.after[at.phase, model.outcome[term]] += summed(met * load(model.chance, term * LANES))


@inner
def _count_visits(room: _Room, row: Floats, life_b: int) -> None:
    """Turn the chances of arriving in the cell's phases into the mean number of rounds in each."""
    chain, phases = room.chain, len(row)
    clear(chain)
    for phase in range(phases):
        for outcome in range(room.after.shape[1]):
            chain[phase, min(outcome, phases + LEAVE)] += room.after[phase, outcome]
    eliminate(chain, 0.0)
    for phase in range(phases):
        for later in range(phase + 1, phases):
            row[later, life_b] += row[phase, life_b] * chain[phase, later]
    for phase in range(phases - 1, -1, -1):
        for later in range(phase + 1, phases):
            row[phase, life_b] += row[later, life_b] * chain[later, phase]
        if chain[phase, phases + TOTAL] > 0:
            row[phase, life_b] /= chain[phase, phases + TOTAL]
        else:  # only now is what comes back from later phases known
            room.ends[ENDLESS] += row[phase, life_b]
