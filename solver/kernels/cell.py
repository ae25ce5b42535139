"""The arithmetic of one cell: what choices are worth, and the Markov chain among its phases.

A patient duelist can wait for a mistake however rare, so nothing here subtracts two large numbers to
get a small one. A loop to the same phase gains exactly 0, and chances are only ever added.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ..branches import first_move
from ..jit import LANES, aligned_zeros, filled, inlined, inner, lane_of, largest, load, maximum, store
from ..mixes import Mixes
from ..packing import BITS, MASK, option_of
from .model import Blows, Model


class Cell(NamedTuple):
    worth: Floats
    """[outcome] A's centred score after it. For the loops, this is the cell's own values."""
    exit_value: Floats
    """[line, the other's choice] The sum over the exits of chance times worth, made when first needed."""
    made: Ints
    """[line + 1] When each line of `exit_value` was made; the last place holds the present time."""
    gain: Floats
    """[first move and again, choice] Room for `best_option`."""
    against: Floats
    """[their script, choice] The same."""
    step: Floats
    """[phase] The same."""
    chain: Floats
    """[phase, phase + 3] The chance of each next phase; then see LEAVE, REWARD and TOTAL."""
    held: Bools
    """[phase] Whether a stalling duelist can stay there."""


LEAVE, REWARD, TOTAL = 0, 1, 2


def new_cell(model: Model, blows: Blows) -> Cell:
    return Cell(
        np.zeros(len(blows.blow)),
        aligned_zeros(len(model.lines), model.barred.shape[1]),
        np.zeros(len(model.lines) + 1, dtype=np.int64),
        aligned_zeros(2 * model.moves, model.barred.shape[1]),
        aligned_zeros(model.choices, model.barred.shape[1]),
        np.zeros(model.phases),
        np.zeros((model.phases, model.phases + 3)),
        np.zeros(model.phases, dtype=bool),
    )


@inner
def forget_exits(cell: Cell) -> None:
    """Call this whenever the worth of the exits changes."""
    cell.made[len(cell.made) - 1] += 1


@inlined
def now(cell: Cell) -> int:
    return cell.made[len(cell.made) - 1]


@inlined
def make_line(model: Model, cell: Cell, line: int) -> None:
    if cell.made[line] != now(cell):
        _sum_exits(model, cell, line)


@inner
def _sum_exits(model: Model, cell: Cell, line: int) -> None:
    cell.made[line] = now(cell)
    worth, outcome, chance, parts = cell.worth, model.outcome, model.chance, model.lines[line]
    for block in range(len(parts)):
        total = filled(0.0)
        for term in range(parts[block].exits, parts[block].end):
            total += worth[outcome[term]] * load(chance, term * LANES)
        store(cell.exit_value[line], block * LANES, total)


@inner
def best_option(
    model: Model, cell: Cell, stage: int, side: int, theirs: Mixes, state: int, slack: float, stalling: bool
) -> tuple[float, int]:
    """The best option of `side` against their mix, and its gain over the present value of the phase.

    Each way of leaving the phase is charged `slack`, so that rounding cannot look like a gain, yet
    waiting for a rare mistake still does. When `stalling`, the only aim is to stay in the held
    phases, and the gain is 0 if that is certain. `cell.gain[0]` is left with each plain choice's gain.
    """
    at = model.stages[stage]
    sign, here = 1.0 - 2 * side, cell.worth[at.phase]
    exit_weight, leaving_weight = (0.0, -1.0) if stalling else (sign, -sign * here - slack)
    for phase in range(model.phases):
        step = cell.held[phase] - 1.0 if stalling else sign * (cell.worth[phase] - here) - slack
        cell.step[phase] = step if phase != at.phase else 0.0

    # A guesser can tell their scripts apart by the first move, so each opening has a sum of its own.
    guessing, openings, seen, width = at.guesser == side, 0, 0, cell.gain.shape[1]
    for entry in range(theirs.start[state], theirs.start[state + 1]):
        script, branch = theirs.code[entry] & MASK, theirs.code[entry] >> BITS
        against = cell.against[script]
        if not seen >> script & 1:
            seen |= 1 << script
            line = at.first_line + (1 - side) * model.choices + script
            make_line(model, cell, line)
            first, exits = model.first_way[line], cell.exit_value[line]
            for block in range(0, width, LANES):
                gain = exit_weight * load(exits, block) + leaving_weight * load(model.onward[first], block)
                store(against, block, gain)
            for way in range(first + 1, model.first_way[line + 1]):
                step, onward = cell.step[model.way_to[way]], model.onward[way]
                if step != 0:
                    for block in range(0, width, LANES):
                        store(against, block, load(against, block) + step * load(onward, block))
        opening = first_move(script, model.moves) if guessing else 0
        total, reached = cell.gain[opening], model.reached[branch]
        so_far = total if openings >> opening & 1 else model.barred[2 * stage + side]
        openings |= 1 << opening
        for block in range(0, width, LANES):
            gain = theirs.chance[entry] * load(reached, block) * load(against, block)
            store(total, block, load(so_far, block) + gain)
    if guessing:
        return _best_plan(cell.gain, openings)
    best = _top(cell.gain[0])
    choice = _place_of(cell.gain[0], best)
    return best, option_of(0, choice, choice)


@inlined
def _best_plan(gain: Floats, openings: int) -> tuple[float, int]:
    """A guesser's best option. Naming a move that they never open with tells nothing, so is not tried."""
    moves = len(gain) // 2
    # The gain after a no is the sum over the openings before the guess, and then over those after it.
    for block in range(0, gain.shape[1], LANES):
        before = after = filled(0.0)
        for guess in range(moves):
            if openings >> guess & 1:
                store(gain[moves + guess], block, before)
                before += load(gain[guess], block)
        for guess in range(moves - 1, -1, -1):
            if openings >> guess & 1:
                store(gain[moves + guess], block, load(gain[moves + guess], block) + after)
                after += load(gain[guess], block)
    best_yes, best_no, named = -np.inf, 0.0, 0
    for guess in range(moves):
        if openings >> guess & 1:
            if_yes, if_no = _top(gain[guess]), _top(gain[moves + guess])
            if if_yes + if_no > best_yes + best_no:
                best_yes, best_no, named = if_yes, if_no, guess
    yes = _place_of(gain[named], best_yes)
    no = yes if openings == 1 << named else _place_of(gain[moves + named], best_no)
    return best_yes + best_no, option_of(named, yes, no)


@inlined
def _top(gains: Floats) -> float:
    top = load(gains, 0)
    for block in range(LANES, len(gains), LANES):
        top = maximum(top, load(gains, block))
    return largest(top)


@inlined
def _place_of(gains: Floats, gain: float) -> int:
    for block in range(0, len(gains), LANES):
        lane = lane_of(load(gains, block), gain)
        if lane < LANES:
            return block + lane
    return 0


@inner
def clear(table: Floats) -> None:
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            table[row, column] = 0


@inner
def eliminate(chain: Floats, endless: float) -> None:
    """Remove each phase in turn from the chain (Grassmann, Taksar and Heyman's method).

    Afterwards a row holds the chances of where the phase leads on to, among later phases and the
    exits, and TOTAL is the chance that it does so. TOTAL is 0 where play goes round for ever.
    """
    phases = len(chain)
    for phase in range(phases):
        total = 0.0
        for column in range(phase + 1, phases + LEAVE + 1):
            total += chain[phase, column]
        if total > 1e-300:
            chain[phase, phases + TOTAL] = total
            for column in range(phase + 1, phases + TOTAL):
                chain[phase, column] /= total
        else:
            chain[phase, phases + LEAVE], chain[phase, phases + REWARD] = 1.0, endless
        for later in range(phase + 1, phases):
            chance = chain[later, phase]
            if chance > 0:
                for column in range(phase + 1, phases + TOTAL):
                    chain[later, column] += chance * chain[phase, column]


@inner
def solve_chain(chain: Floats, worth: Floats, endless: float) -> float:
    """Set the cell's values to the chain's, with endless play worth `endless`. Gives the most change."""
    eliminate(chain, endless)
    phases, change = len(chain), 0.0
    for phase in range(phases - 1, -1, -1):
        value = chain[phase, phases + REWARD]
        for later in range(phase + 1, phases):
            value += chain[phase, later] * worth[later]
        change = max(change, abs(value - worth[phase]))
        worth[phase] = value
    return change


@inner
def scale_of(cell: Cell, spread: float) -> float:
    """The size of the numbers in play, which sets how large rounding errors can be."""
    size = 0.0
    for phase in range(len(cell.held)):
        size = max(size, abs(cell.worth[phase]))
    return spread + size
