"""Where two strategies take a duel: exact chances, carried forward from one position to every end.

**Mathematics.** Cells are taken from the start of the duel to its end. If a[p] is the chance of arriving in
phase p of a cell, and P is the chain among its phases, the mean numbers of rounds n solve n = a + n P. In a
passing phase (see `passing`) n is simply a, and the elimination of `chain` solves the rest. From n follow the
**meetings**, which are the mean numbers of times that each pair of choices meets in the cell. Those give the
chance of each exit, which is shared among the duel's endings and the cells that its damage leads to.

**Layout.** `visits[life of A, phase, life of B]` holds a until the cell's turn comes, and n afterwards.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import DRAW, NOBODY, A, B
from ..branches import first_move
from ..flow import Flow
from ..jit import (
    LANES,
    aligned_zeros,
    filled,
    inlined,
    inner,
    largest,
    lean,
    load,
    steady_kernel,
    store,
    summed,
)
from ..mixes import Mixes
from ..packing import branch_in, choice_in
from ..threads import checkpoint
from .chain import TOTAL, clear, eliminate, new_chain
from .lookahead import add_scaled, amounts_of, endings
from .model import WHOLE_ROUND, Blows, Model, line_of, shifted

# A cell that is reached less often than this is not followed. A million of them lose under 1e-13 in all.
NEGLIGIBLE = 1e-19

WIN, BOTH_OUT, LOSS, ENDLESS = range(4)


class _Work(NamedTuple):
    """The working memory of `follow`."""

    meetings: Floats
    """[line, the other side's choice] The mean number of times that the two meet in the cell."""
    is_met: Bools
    """[line] Whether it has any meetings."""
    per_cell: Floats
    """[outcome] The mean number of times that it happens in the cell."""
    chain: Floats
    """Room for the Markov chain among the phases."""
    facing: Floats
    """[their first move, script] The chance of each of one side's scripts, against each opening."""
    leaving: Floats
    """[blow to A, phase, life of B] The chance of leaving the row, before A's damage is rolled."""
    ends: Floats
    """The chances so far of WIN, BOTH_OUT, LOSS and ENDLESS."""
    queue: Ints
    """The phases of the cell that play reaches, in the order in which they are found."""
    is_queued: Bools
    """[phase] Whether it is in the queue."""


class Follower:
    """Carries chances forward through one duel. Call `advance` for each life of A, from the top down."""

    def __init__(self, odds: BlowOdds, model: Model, blows: Blows) -> None:
        self._odds, self._blows = odds, blows
        self._models = {shift: shifted(model, shift) for shift in odds.shifts}
        self._work = _Work(
            meetings=aligned_zeros(len(model.lines), model.barred.shape[1]),
            is_met=np.zeros(len(model.lines), dtype=bool),
            per_cell=np.zeros(len(blows.blow)),
            chain=new_chain(model),
            facing=aligned_zeros(odds.moves, model.barred.shape[1]),
            leaving=np.zeros((blows.damage.shape[1], odds.phases, odds.life[B] + 1)),
            ends=np.zeros(4),
            queue=np.zeros(odds.phases, dtype=np.int64),
            is_queued=np.zeros(odds.phases, dtype=bool),
        )

    def advance(self, life_a: int, mixes: tuple[Mixes, Mixes], visits: Floats, onward: Floats) -> None:
        """Play out one row of `visits` with both sides' `mixes`, and add its exits to the grid `onward`.

        That is `visits` itself, or in a timed duel the grid of the next round.
        """
        checkpoint()
        mixes = mixes[A].for_kernel(), mixes[B].for_kernel()
        for shift, lives in reversed(self._odds.bands(life_a)):
            work = self._models[shift], self._blows, self._work, mixes
            _follow_row(*work, visits[life_a], onward, life_a, lives.start, lives.stop)

    def flow(self, visits: Floats, by_time: Flow | None = None) -> Flow:
        """The result, once every row is done. `by_time` has the chances of the endings that no blow made."""
        ends, score = self._work.ends.copy(), 0.0
        if by_time:
            ends += by_time.win, by_time.draw, by_time.loss, 0
            # A win or a loss on time may score less than a whole one.
            score = float((by_time.score - by_time.win - DRAW * by_time.draw) / ends.sum())
        win, both_out, loss, endless = (ends / ends.sum()).tolist()
        draw = both_out + endless
        return Flow(win, draw, loss, endless, win + DRAW * draw + score, visits)


def follow(
    odds: BlowOdds,
    model: Model,
    blows: Blows,
    rows: Callable[[int], tuple[Mixes, Mixes]],
    start: tuple[int, int, int],
) -> Flow:
    """Follow a duel from `start`, a place in a value grid. `rows(life of A)` gives both sides' mixes."""
    visits = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    visits[start] = 1
    follower = Follower(odds, model, blows)
    for life_a in range(start[0], 0, -1):
        if visits[life_a].any():
            follower.advance(life_a, rows(life_a), visits, visits)
    return follower.flow(visits)


@steady_kernel
def _follow_row(
    model: Model,
    blows: Blows,
    work: _Work,
    mixes: tuple[Mixes, Mixes],
    row: Floats,
    onward: Floats,
    life_a: int,
    first: int,
    end: int,
) -> None:
    """Play out the cells of `row` from before B's life `end` down to `first`."""
    model, blows, work, mixes, row, onward = lean((model, blows, work, mixes, row, onward))
    phases = model.phases
    for life_b in range(end - 1, first - 1, -1):
        arriving = 0.0
        for phase in range(phases):
            arriving += row[phase, life_b]
        if arriving < NEGLIGIBLE:
            for phase in range(phases):
                row[phase, life_b] = 0
            continue
        _meet_in(model, work, mixes, row, life_b, False)
        if not model.is_timed:
            _add_loops(model, work, row, life_b)
            _fill_chain(model, work, mixes, row, life_b)
            _count_by_chain(model, work, row, life_b)
            _meet_in(model, work, mixes, row, life_b, True)
        _count_exits(model, work)
        _take_exits(blows, work, onward[life_a], life_a, life_b)

    for blow in range(1, len(work.leaving)):
        for phase in range(phases):
            for amount in amounts_of(blows, A, blow, life_a):
                chance = blows.damage[A, blow, amount]
                add_scaled(onward[life_a - amount, phase], work.leaving[blow, phase], chance, 0)
        clear(work.leaving[blow])


@inlined
def _take_exits(blows: Blows, work: _Work, row: Floats, life_a: int, life_b: int) -> None:
    """Share each exit's chance among the endings, the cells of `row`, and `work.leaving`."""
    for outcome in range(len(row), len(blows.blow)):
        chance = work.per_cell[outcome]
        if chance == 0:
            continue
        win, both_out, loss = endings(blows, outcome, life_a, life_b)
        work.ends[WIN] += chance * win
        work.ends[BOTH_OUT] += chance * both_out
        work.ends[LOSS] += chance * loss
        on_a, on_b = blows.blow[outcome, A, WHOLE_ROUND], blows.blow[outcome, B, WHOLE_ROUND]
        phase = blows.next_phase[outcome]
        target = work.leaving[on_a, phase] if on_a else row[phase]
        for amount in amounts_of(blows, B, on_b, life_b):
            target[life_b - amount] += chance * blows.damage[B, on_b, amount]


@inner
def _meet_in(
    model: Model, work: _Work, mixes: tuple[Mixes, Mixes], row: Floats, life_b: int, looped_to: bool
) -> None:
    """Add the meetings of the rounds that `row` counts: in the phases that are `looped_to`, or the others."""
    for phase in range(model.phases):
        if model.is_looped_to[phase] == looped_to and row[phase, life_b] > 0:
            _play_phase(model, work, mixes, phase, life_b, row[phase, life_b], False)


@inlined
def _add_loops(model: Model, work: _Work, row: Floats, life_b: int) -> None:
    """Add the loops of the meetings so far to the chances of arriving in each phase."""
    for line in range(len(work.is_met)):
        if work.is_met[line]:
            for way in range(model.first_way[line] + 1, model.first_way[line + 1]):
                row[model.way_to[way], life_b] += _dot(work.meetings[line], model.way_chance[way])


@inlined
def _fill_chain(model: Model, work: _Work, mixes: tuple[Mixes, Mixes], row: Floats, life_b: int) -> None:
    """Fill in `work.chain`, by a breadth-first search of only those looped-to phases that play reaches."""
    clear(work.chain)
    queued = 0
    for phase in range(model.phases):
        work.is_queued[phase] = model.is_looped_to[phase] and row[phase, life_b] > 0
        if work.is_queued[phase]:
            work.queue[queued] = phase
            queued += 1
    done = 0
    while done < queued:
        phase = work.queue[done]
        done += 1
        _play_phase(model, work, mixes, phase, life_b, 1.0, True)
        for onward in range(model.phases):
            if work.chain[phase, onward] > 0 and not work.is_queued[onward]:
                work.is_queued[onward] = True
                work.queue[queued] = onward
                queued += 1


@inner
def _play_phase(
    model: Model,
    work: _Work,
    mixes: tuple[Mixes, Mixes],
    phase: int,
    life_b: int,
    rounds: float,
    to_chain: bool,
) -> None:
    """Add so many `rounds` of a phase to the meetings, or with `to_chain`, to its row of the chain."""
    for stage in range(model.first_stage[phase], model.first_stage[phase + 1]):
        at, state = model.stages[stage], (life_b - 1) * len(model.stages) + stage
        # Take the scripts of a side without the guess, since the other side's may depend on them.
        side = B if at.guesser == A else A
        mine, theirs = mixes[side], mixes[1 - side]
        openings_seen = 0
        for entry in range(mine.start[state], mine.start[state + 1]):
            script = choice_in(mine.code[entry])
            opening = 0 if at.guesser == NOBODY else first_move(script, model.moves)
            facing = work.facing[opening]
            if not openings_seen >> opening & 1:
                openings_seen |= 1 << opening
                _fill_facing(model, theirs, state, script, facing)
            line, times = line_of(model, stage, side, script), rounds * at.chance * mine.chance[entry]
            if to_chain:
                for way in range(model.first_way[line], model.first_way[line + 1]):
                    work.chain[phase, model.way_to[way]] += times * _dot(facing, model.way_chance[way])
            else:
                work.is_met[line] = True
                meetings = work.meetings[line]
                for block in range(0, len(facing), LANES):
                    store(meetings, block, load(meetings, block) + times * load(facing, block))


@inlined
def _fill_facing(model: Model, theirs: Mixes, state: int, script: int, facing: Floats) -> None:
    """Set `facing[choice]` to the chance that their mix makes that choice against `script`."""
    for block in range(0, len(facing), LANES):
        store(facing, block, filled(0.0))
    for entry in range(theirs.start[state], theirs.start[state + 1]):
        # This multiplies by 0 or 1, since a test here would often be mispredicted.
        reached = model.reached[branch_in(theirs.code[entry]), script]
        facing[choice_in(theirs.code[entry])] += reached * theirs.chance[entry]


@inlined
def _dot(first: Floats, second: Floats) -> float:
    total = filled(0.0)
    for block in range(0, len(first), LANES):
        total += load(first, block) * load(second, block)
    return summed(total)


@inner
def _count_by_chain(model: Model, work: _Work, row: Floats, life_b: int) -> None:
    """Turn the chances of arriving in a cell's looped-to phases into mean numbers of rounds."""
    chain, phases = work.chain, model.phases
    eliminate(chain, 0.0)
    for phase in range(phases):
        if work.is_queued[phase]:
            for later in range(phase + 1, phases):
                row[later, life_b] += row[phase, life_b] * chain[phase, later]
    for phase in range(phases - 1, -1, -1):
        if not work.is_queued[phase]:
            continue
        for later in range(phase + 1, phases):
            row[phase, life_b] += row[later, life_b] * chain[later, phase]
        if chain[phase, phases + TOTAL] > 0:
            row[phase, life_b] /= chain[phase, phases + TOTAL]
        else:
            # Play never moves on from this phase. Only now is all that arrives from later phases known.
            work.ends[ENDLESS] += row[phase, life_b]


@inlined
def _count_exits(model: Model, work: _Work) -> None:
    """Fill in `work.per_cell` from the meetings, and clear those for the next cell."""
    for outcome in range(len(work.per_cell)):
        work.per_cell[outcome] = 0
    for line in range(len(work.is_met)):
        if not work.is_met[line]:
            continue
        work.is_met[line] = False
        for block in range(0, model.choices, LANES):
            terms, meetings = model.lines[line, block // LANES], load(work.meetings[line], block)
            store(work.meetings[line], block, filled(0.0))
            if largest(meetings) > 0:
                for term in range(terms.exits, terms.end):
                    work.per_cell[model.outcome[term]] += summed(meetings * load(model.chance, term * LANES))
