"""The cell that is being solved: what its outcomes are worth, and the best plan against a mix.

**Mathematics.** Let v be the cell's present values, and p the phase of a stage. The **gain** of a pair of
choices is what the round adds to A's score:

    sum over exits e of chance(e) * (worth(e) - v[p])  +  sum over loops q of chance(q) * (v[q] - v[p]).

Gains are compared, and not payoffs, so that a loop to the same phase counts exactly 0. A chance of 1e-20 of
an exit is then not lost beside a payoff near 1/2. Against a mix, the best plain choice has the largest mean
gain. A guesser's best plan names the move g that maximises

    max over scripts of the gain against their scripts that open with g
    + max over scripts of the gain against the rest.

**Layout.** Scores are **centred**: the middle of the exits' range is taken off them all. The sum over a
line's exits is kept until the exits' worth changes, which a counter of **versions** tells.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ..branches import first_move
from ..jit import (
    LANES,
    aligned_zeros,
    difference,
    filled,
    inlined,
    inner,
    lane_of,
    largest,
    load,
    maximum,
    store,
)
from ..mixes import Mixes
from ..packing import branch_in, choice_in, option_of
from .chain import new_chain
from .model import Blows, Model, line_of, sign_of

# A set of scripts is held in one word, which has room for so many.
_WORD = 64
# A gain below this share of the numbers in play may be rounding alone.
ROUNDING = 1e-14


class Cell(NamedTuple):
    """The working memory for one cell at a time."""

    worth: Floats
    """[outcome] A's centred score after it. For the loops, these are the cell's own values."""
    fine: Floats
    """[phase] While `reply` works finely, what rounding took from each value. At other times it is 0."""
    loop_charge: Floats
    """[1] While `reply` works finely, what a change of phase is charged. At other times it is infinity."""
    exit_value: Floats
    """[line, the other side's choice] The sum over the exits of chance times worth; see `update_line`."""
    version: Ints
    """[line + 1] The version of each line of `exit_value`. The last place holds the current version."""
    gain: Floats
    """[2 * moves, my choice] Room for `best_option`'s sums: by their opening, and then by a wrong guess."""
    against: Floats
    """[their script, my choice] Room for `best_option`'s gains against each script."""
    payoff: Floats
    """[line, the other side's choice] Room for the payoffs of `passing`."""
    has_payoff: Bools
    """[line] Whether those are filled in."""
    chain: Floats
    """Room for the Markov chain among the phases; see `chain`."""
    can_stall: Bools
    """[phase] Whether the side that is trying to stall can stay there for ever, as far as is known."""


def new_cell(model: Model, blows: Blows) -> Cell:
    """Working memory for the cells of a duel with this `model` and these `blows`."""
    width = model.barred.shape[1]
    return Cell(
        worth=np.zeros(len(blows.blow)),
        fine=np.zeros(model.phases),
        loop_charge=np.full(1, np.inf),
        exit_value=aligned_zeros(len(model.lines), width),
        version=np.zeros(len(model.lines) + 1, dtype=np.int64),
        gain=aligned_zeros(2 * model.moves, width),
        against=aligned_zeros(model.choices, width),
        payoff=aligned_zeros(len(model.lines), width),
        has_payoff=np.zeros(len(model.lines), dtype=bool),
        chain=new_chain(model),
        can_stall=np.zeros(model.phases, dtype=bool),
    )


@inner
def forget_exits(cell: Cell) -> None:
    """Start a new version. Call this whenever the worth of the exits changes."""
    cell.version[len(cell.version) - 1] += 1


@inlined
def current_version(cell: Cell) -> int:
    """The version of the exits' present worth."""
    return cell.version[len(cell.version) - 1]


@inlined
def update_line(model: Model, cell: Cell, line: int) -> None:
    """Bring `cell.exit_value[line]` up to date."""
    if cell.version[line] != current_version(cell):
        _sum_exits(model, cell, line)


@inner
def _sum_exits(model: Model, cell: Cell, line: int) -> None:
    cell.version[line] = current_version(cell)
    worth, outcome, chance, blocks = cell.worth, model.outcome, model.chance, model.lines[line]
    for block in range(len(blocks)):
        total = filled(0.0)
        for term in range(blocks[block].exits, blocks[block].end):
            total += worth[outcome[term]] * load(chance, term * LANES)
        store(cell.exit_value[line], block * LANES, total)


@inner
def magnitude_of(cell: Cell, stake: float) -> float:
    """How large the numbers in play are, which bounds their rounding. `stake` is the exits' range."""
    largest_value = 0.0
    for phase in range(len(cell.can_stall)):
        largest_value = max(largest_value, abs(cell.worth[phase]))
    return stake + largest_value


@inner
def best_option(
    model: Model, cell: Cell, stage: int, side: int, theirs: Mixes, state: int, slack: float, stalling: bool
) -> tuple[float, int]:
    """The best plan for `side` in a stage, against the mix that `theirs` has for `state`.

    Args:
        slack: What is charged for leaving the phase. Rounding then cannot look like a gain, and yet waiting
            for a rare mistake still does.
        stalling: If true, the only aim is to stay among the phases in `cell.can_stall`. The gain is then
            minus the chance of leaving them.

    Returns:
        The side's own gain, and the plan as an option. Without the guess, `cell.gain[0]` is left with the
        gain of each choice.
    """
    guessing = model.stages[stage].guesser == side
    # Each of these two is a set, with a bit for each member.
    scripts_seen = openings_seen = 0
    for entry in range(theirs.start[state], theirs.start[state + 1]):
        script = choice_in(theirs.code[entry])
        against = cell.against[script]
        bit = 1 << script if script < _WORD else 0
        if not scripts_seen & bit:
            scripts_seen |= bit
            _gains_against(model, cell, stage, side, script, slack, stalling)

        # A guesser can tell their scripts apart by the first move, so each opening has a sum of its own.
        opening = first_move(script, model.moves) if guessing else 0
        total, reached = cell.gain[opening], model.reached[branch_in(theirs.code[entry])]
        so_far = total if openings_seen >> opening & 1 else model.barred[2 * stage + side]
        openings_seen |= 1 << opening
        for block in range(0, cell.gain.shape[1], LANES):
            gain = theirs.chance[entry] * load(reached, block) * load(against, block)
            store(total, block, load(so_far, block) + gain)
    return best_guess(cell.gain, openings_seen) if guessing else best_plain(cell.gain)


@inlined
def _gains_against(
    model: Model, cell: Cell, stage: int, side: int, script: int, slack: float, stalling: bool
) -> None:
    """Set `cell.against[script]` to the side's gain from each choice against that script."""
    phase, sign = model.stages[stage].phase, sign_of(side)
    here, against, width = cell.worth[phase], cell.against[script], cell.gain.shape[1]
    line = line_of(model, stage, 1 - side, script)
    update_line(model, cell, line)

    exits = model.first_way[line]
    exit_value, exit_chance = cell.exit_value[line], model.way_chance[exits]
    value_weight, chance_weight = (0.0, -1.0) if stalling else (sign, -sign * here - slack)
    for block in range(0, width, LANES):
        gain = value_weight * load(exit_value, block) + chance_weight * load(exit_chance, block)
        store(against, block, gain)

    for way in range(exits + 1, model.first_way[line + 1]):
        onward = model.way_to[way]
        if onward == phase:
            continue
        step = cell.can_stall[onward] - 1.0 if stalling else _step(cell, phase, onward, sign, slack)
        if step != 0:
            chance = model.way_chance[way]
            for block in range(0, width, LANES):
                store(against, block, load(against, block) + step * load(chance, block))


@inlined
def _step(cell: Cell, phase: int, onward: int, sign: float, slack: float) -> float:
    """A side's gain from a loop to another phase, less what is charged for rounding."""
    step, loop_charge = sign * difference(cell.worth[onward], cell.worth[phase]), cell.loop_charge[0]
    if loop_charge >= slack:
        return step - slack
    return step + sign * difference(cell.fine[onward], cell.fine[phase]) - ROUNDING * abs(step) - loop_charge


@inlined
def best_plain(gain: Floats) -> tuple[float, int]:
    """The best gain and option of a side without the guess, from `gain[0]`."""
    best = _highest(gain[0])
    choice = _place_of(gain[0], best)
    return best, option_of(0, choice, choice)


@inlined
def best_guess(gain: Floats, openings: int) -> tuple[float, int]:
    """A guesser's best gain and option, from `gain[opening]` for each opening in the set `openings`.

    Naming a move that they never open with tells nothing, so it is not tried.
    """
    moves = len(gain) // 2
    # The gain after a no is the sum over the other openings. To avoid a subtraction, it is the sum over
    # those before the guess plus the sum over those after it.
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
            if_yes, if_no = _highest(gain[guess]), _highest(gain[moves + guess])
            if if_yes + if_no > best_yes + best_no:
                best_yes, best_no, named = if_yes, if_no, guess
    yes = _place_of(gain[named], best_yes)
    is_sure = openings == 1 << named
    no = yes if is_sure else _place_of(gain[moves + named], best_no)
    return best_yes + best_no, option_of(named, yes, no)


@inlined
def _highest(gains: Floats) -> float:
    highest = load(gains, 0)
    for block in range(LANES, len(gains), LANES):
        highest = maximum(highest, load(gains, block))
    return largest(highest)


@inlined
def _place_of(gains: Floats, gain: float) -> int:
    """The first choice that has this gain."""
    for block in range(0, len(gains), LANES):
        lane = lane_of(load(gains, block), gain)
        if lane < LANES:
            return block + lane
    return 0
