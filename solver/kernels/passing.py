"""The best reply in the phases of a cell that no loop leads to.

**Mathematics.** Play is in such a **passing** phase only for its first round in the cell. So its value is no
part of a fixed point, and follows at once from those of the exits and of the other phases. With a memory of
who was hit most phases are of this kind, and in a timed duel all are. Nobody can wait in one, so plain
payoffs are exact enough, and they serve every stage that has the same table.

**Layout.** The arguments are as in `reply`.
"""

from ...rules.odds import Ints
from ..branches import first_move
from ..jit import LANES, inlined, inner, load, store
from ..mixes import Mixes
from ..packing import branch_in, choice_in
from .cell import Cell, best_guess, best_plain, update_line
from .model import Model, line_of, sign_of


@inner
def reply_in_passing(
    model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, options: Ints
) -> None:
    """Set the `options` and `cell.worth` of the passing phases. The other phases' worth must be known."""
    for line in range(len(cell.has_payoff)):
        cell.has_payoff[line] = False
    for phase in range(model.phases):
        if model.is_looped_to[phase]:
            continue
        value = 0.0
        for stage in range(model.first_stage[phase], model.first_stage[phase + 1]):
            state, first_line = first_state + stage, line_of(model, stage, 1 - side, 0)
            for entry in range(theirs.start[state], theirs.start[state + 1]):
                line = first_line + choice_in(theirs.code[entry])
                if not cell.has_payoff[line]:
                    _fill_payoff(model, cell, side, line)
            if model.stages[stage].guesser == side:
                payoff, option = _best_with_guess(model, cell, stage, side, theirs, state)
            else:
                payoff, option = _best_without_guess(model, cell, stage, side, theirs, state)
            options[stage] = option
            value += model.stages[stage].chance * payoff
        cell.worth[phase] = sign_of(side) * value


@inlined
def _fill_payoff(model: Model, cell: Cell, side: int, line: int) -> None:
    """Set `cell.payoff[line]` to the side's own score with each choice, against the other's on that line."""
    update_line(model, cell, line)
    for block in range(0, cell.payoff.shape[1], LANES):
        total = load(cell.exit_value[line], block)
        for way in range(model.first_way[line] + 1, model.first_way[line + 1]):
            total += cell.worth[model.way_to[way]] * load(model.way_chance[way], block)
        store(cell.payoff[line], block, sign_of(side) * total)
    cell.has_payoff[line] = True


@inlined
def _best_without_guess(
    model: Model, cell: Cell, stage: int, side: int, theirs: Mixes, state: int
) -> tuple[float, int]:
    first_line, they_guess = line_of(model, stage, 1 - side, 0), model.stages[stage].guesser == 1 - side
    for block in range(0, cell.gain.shape[1], LANES):
        total = load(model.barred[2 * stage + side], block)
        for entry in range(theirs.start[state], theirs.start[state + 1]):
            payoff = load(cell.payoff[first_line + choice_in(theirs.code[entry])], block)
            if they_guess:
                payoff = payoff * load(model.reached[branch_in(theirs.code[entry])], block)
            total += theirs.chance[entry] * payoff
        store(cell.gain[0], block, total)
    return best_plain(cell.gain)


@inlined
def _best_with_guess(
    model: Model, cell: Cell, stage: int, side: int, theirs: Mixes, state: int
) -> tuple[float, int]:
    first_line, openings_seen = line_of(model, stage, 1 - side, 0), 0
    for entry in range(theirs.start[state], theirs.start[state + 1]):
        script = choice_in(theirs.code[entry])
        opening = first_move(script, model.moves)
        total, payoff = cell.gain[opening], cell.payoff[first_line + script]
        so_far = total if openings_seen >> opening & 1 else model.barred[2 * stage + side]
        openings_seen |= 1 << opening
        for block in range(0, cell.gain.shape[1], LANES):
            store(total, block, load(so_far, block) + theirs.chance[entry] * load(payoff, block))
    return best_guess(cell.gain, openings_seen)
