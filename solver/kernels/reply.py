"""The best reply to a fixed strategy over the whole duel: the proof of every answer.

It is given a strategy and nothing else: no value and no claim of the equilibrium code. In each cell it
runs policy iteration, evaluating each policy exactly with endless play as a draw. No single round of
waiting shows a gain, so it also looks for phases where the replier is losing but can stay for ever.
"""

import numpy as np

from ...rules.odds import Floats, Ints, Odds
from ...rules.position import DRAW
from ..branches import is_reached
from ..jit import inner, kernel, lean
from ..mixes import Mixes
from ..packing import BITS, MASK, option_of, script_against
from .cell import (
    REWARD,
    Cell,
    best_option,
    clear,
    forget_exits,
    make_line,
    new_cell,
    scale_of,
    solve_chain,
)
from .lookahead import Lookahead, exit_worth, pass_along, store_values
from .model import Blows, Model

ROUNDING = 1e-14
MAX_STEPS = 1000


class Reply:
    """The best reply of `side`. Give it the other side's rows in order, from A's life 1 up."""

    def __init__(self, odds: Odds, model: Model, blows: Blows, side: int) -> None:
        self._model, self._side = model, side
        self._lookahead, self._cell = Lookahead(odds, blows), new_cell(model, blows)
        self._options = np.tile(first_legal(odds, side), (odds.life[1], 1))
        self.values = self._lookahead.values
        """[life of A, phase, life of B] A's score."""

    def advance(self, life_a: int, theirs: Mixes) -> Ints:
        """Reply to one more row. Gives its options, [life of B - 1, stage], valid until the next call."""
        work = self._model, self._lookahead.blows, self._cell, self._lookahead.row(life_a)
        if not _reply_row(*work, self.values[life_a], self._side, theirs, self._options):
            raise ArithmeticError("the best reply did not converge")
        return self._options


def first_legal(odds: Odds, side: int) -> Ints:
    """[stage] An option to start from."""
    choice = odds.legal[side].argmax(axis=1)
    return np.array([option_of(0, script, script) for script in choice.tolist()])


@kernel
def _reply_row(
    model: Model,
    blows: Blows,
    cell: Cell,
    ahead: Floats,
    row: Floats,
    side: int,
    theirs: Mixes,
    options: Ints,
) -> bool:
    model, blows, cell, ahead, row, theirs, options = lean((model, blows, cell, ahead, row, theirs, options))
    stages = len(model.stages)
    for column in range(len(options)):
        pass_along(blows, ahead, row, column)
        centre, spread = exit_worth(ahead, model.phases, column + 1, cell.worth)
        forget_exits(cell)
        for stage in range(stages):
            options[column, stage] = options[max(column - 1, 0), stage]
        if not reply_in_cell(
            model, cell, side, theirs, column * stages, options[column], DRAW - centre, spread
        ):
            return False
        store_values(row, column + 1, cell.worth, centre)
    return True


@inner
def reply_in_cell(
    model: Model,
    cell: Cell,
    side: int,
    theirs: Mixes,
    first: int,
    options: Ints,
    endless: float,
    spread: float,
) -> bool:
    """Improve `options` until they are a best reply, and leave their values in the cell.

    `first` is the state of the cell's first stage.
    """
    for step in range(MAX_STEPS):
        clear(cell.chain)
        for stage in range(len(options)):
            at = model.stages[stage]
            for entry in range(theirs.start[first + stage], theirs.start[first + stage + 1]):
                script = theirs.code[entry] & MASK
                mine = script_against(options[stage], script, model.moves)
                if is_reached(theirs.code[entry] >> BITS, mine, model.moves):
                    line = at.first_line + (1 - side) * model.choices + script
                    make_line(model, cell, line)
                    chance, chain = at.chance * theirs.chance[entry], cell.chain[at.phase]
                    chain[model.phases + REWARD] += chance * cell.exit_value[line, mine]
                    for way in range(model.first_way[line], model.first_way[line + 1]):
                        chain[model.way_to[way]] += chance * model.onward[way, mine]
        solve_chain(cell.chain, cell.worth, endless)

        # The slack grows slowly, in case rounding alone makes two options take turns.
        slack = ROUNDING * scale_of(cell, spread) * (1 + step // 20 * step)
        improved = False
        for stage in range(len(options)):
            gain, option = best_option(model, cell, stage, side, theirs, first + stage, slack, False)
            bar = 0.0 if model.stages[stage].alone else cell.gain[0, options[stage] & MASK] + 2 * slack
            if gain > bar and option != options[stage]:
                options[stage], improved = option, True
        if not improved and not stall(model, cell, side, theirs, first, options, endless, slack):
            return True
    return False


@inner
def stall(
    model: Model,
    cell: Cell,
    side: int,
    theirs: Mixes,
    first: int,
    options: Ints,
    endless: float,
    slack: float,
) -> bool:
    """Whether `side` can go on for ever in phases where it is losing. If so, `options` now does that."""
    for phase in range(model.phases):
        cell.held[phase] = (1 - 2 * side) * (endless - cell.worth[phase]) > slack
    for stage in range(len(options)):
        if _forces_an_exit(model, stage, 1 - side, theirs, first + stage):
            cell.held[model.stages[stage].phase] = False

    # Let go of each phase that cannot be held, until a pass changes nothing; one more pass adopts the rest.
    adopting = False
    while True:
        kept = dropped = False
        for stage in range(len(options)):
            phase = model.stages[stage].phase
            if cell.held[phase]:
                gain, option = best_option(model, cell, stage, side, theirs, first + stage, 0.0, True)
                if gain < 0:
                    cell.held[phase], dropped = False, True
                kept |= gain == 0
                if adopting:
                    options[stage] = option
        if adopting or not kept:
            return adopting
        adopting = not dropped


@inner
def _forces_an_exit(model: Model, stage: int, side: int, mixes: Mixes, state: int) -> bool:
    """A quick proof that the other side cannot stall: some script of the mix always risks a blow."""
    for entry in range(mixes.start[state], mixes.start[state + 1]):
        line = model.stages[stage].first_line + side * model.choices + (mixes.code[entry] & MASK)
        guessing = mixes.code[entry] >> BITS != 0
        if model.lines[line, 0].forcing != guessing:
            return not guessing
    return model.stages[stage].guesser == side
