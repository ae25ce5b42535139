"""The best reply to a fixed strategy over the whole duel. This is the proof of every answer.

It is given a strategy and nothing else: no value and no claim of the equilibrium's code.

**Mathematics.** Against a fixed strategy, a cell is a Markov decision process, which Howard's policy
iteration solves. A **policy** is one plan for each stage. It is evaluated exactly (see `chain`), with endless
play as a draw, and then each plan is replaced by the one that gains most (see `cell`), until none gains.

That alone can stop too soon. A replier who is losing would rather draw by staying in the cell for ever, but
no single round of waiting shows a gain. So `stall` looks for the largest set of losing phases that the
replier can be sure to stay in, and policy iteration goes on from there. The phases that no loop leads to
are left to `passing`.

Each change of phase is also charged for rounding. That adds up where the replier can circle through several
phases for billions of rounds, to wait for a rare slip. There the values are refined to twice the usual
precision, by one step of iterative refinement, and the search goes on **finely**, with almost no such charge.

**Layout.** A policy is `options[stage]`, and `theirs` is one row of the other side's mixes. `first_state` is
the number in that row of the cell's first stage. Scores are centred, and `draw_worth` is a draw's.
"""

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import DRAW
from ..branches import NO_GUESS, is_reached
from ..jit import difference, inlined, inner, lean, steady_kernel
from ..mixes import Mixes
from ..packing import branch_in, choice_in, option_of, plain_choice, script_against
from .cell import ROUNDING, Cell, best_option, forget_exits, magnitude_of, new_cell, update_line
from .chain import LEAVE, REWARD, clear, solve_chain
from .lookahead import Lookahead, exit_worth, first_unknown, pass_along, store_values
from .model import Blows, Model, line_of, shifted, sign_of
from .passing import reply_in_passing

MAX_STEPS = 1000
# A chance below this is a rare slip, and values that differ by less than this share of the stake are close.
RARE = 1e-4
# Nobody can wait long in a phase where a blow is risked this often.
_COMMON = 1e-2
# Refined values have about this share of the usual rounding left in them.
_FINE_SHARE = 1e-16
# After so many steps, rounding alone may be making two options take turns.
_USUAL_STEPS = 20


class Reply:
    """The best reply of `side` in one duel. Call `advance` for each life of A, from 1 up.

    In a timed duel it is that of one round, and `after` is the next round's value grid.

    Attributes:
        values: The value grid when the reply meets the other side's strategy, as far as it is known.
    """

    def __init__(
        self, odds: BlowOdds, model: Model, blows: Blows, side: int, after: Floats | None = None
    ) -> None:
        self._odds, self._blows, self._side = odds, blows, side
        self._models = {shift: shifted(model, shift) for shift in odds.shifts}
        self._lookahead = Lookahead(odds, blows, after)
        self._cell = new_cell(model, blows)
        self._options = np.tile(first_legal(odds, side), (odds.life[1], 1))
        self.values = self._lookahead.values

    def advance(self, life_a: int, theirs: Mixes, begun: tuple[Floats, Ints] | None = None) -> Ints:
        """Reply to `theirs`, the other side's row for this life of A.

        `begun` has the values and options of the row's start, if a reply with less life for B has found them.

        Returns:
            [life of B - 1, stage] The reply's options. The next call overwrites them.

        Raises:
            ArithmeticError: If policy iteration does not end.
        """
        known = None
        if begun:
            known, options = begun
            self._options[: len(options)] = options
        ahead, row = self._lookahead.row(life_a, known), self.values[life_a]
        theirs = theirs.for_kernel()
        for shift, lives in self._odds.bands(life_a):
            work = self._models[shift], self._blows, self._cell, ahead, row
            first = max(lives.start, first_unknown(known))
            if not _reply_row(*work, self._side, theirs, self._options, first, lives.stop):
                raise ArithmeticError("the best reply did not converge")
        return self._options


def first_legal(odds: BlowOdds, side: int) -> Ints:
    """[stage] A policy for `side` to start from: its first legal choice."""
    choice = odds.legal[side].argmax(axis=1)
    return option_of(0, choice, choice)


@steady_kernel
def _reply_row(
    model: Model,
    blows: Blows,
    cell: Cell,
    ahead: Floats,
    row: Floats,
    side: int,
    theirs: Mixes,
    options: Ints,
    first: int,
    end: int,
) -> bool:
    """Fill in `row` and `options` from B's life `first` to before `end`. Say whether every cell converged."""
    model, blows, cell, ahead, row, theirs, options = lean((model, blows, cell, ahead, row, theirs, options))
    stages = len(model.stages)
    for life_b in range(first, end):
        if not model.is_timed:
            pass_along(blows, ahead, row, life_b - 1)
        centre, stake = exit_worth(ahead, model.phases, life_b, cell.worth)
        forget_exits(cell)
        policy, first_state = options[life_b - 1], (life_b - 1) * stages
        if model.is_timed:
            reply_in_passing(model, cell, side, theirs, first_state, policy)
        else:
            # The policy of the cell before is nearly always still the best.
            for stage in range(stages):
                policy[stage] = options[max(life_b - 2, 0), stage]
            if not policy_iteration(model, cell, side, theirs, first_state, policy, DRAW - centre, stake):
                return False
        store_values(row, life_b, cell.worth, centre)
    return True


@inner
def policy_iteration(
    model: Model,
    cell: Cell,
    side: int,
    theirs: Mixes,
    first_state: int,
    options: Ints,
    draw_worth: float,
    stake: float,
) -> bool:
    """Improve `options` until they are a best reply in the cell, and say whether that was reached.

    Their values are left in `cell.worth`. `stake` is the range of the exits' worth.
    """
    is_fine = False
    for step in range(MAX_STEPS):
        evaluate_policy(model, cell, side, theirs, first_state, options, draw_worth)
        slack = ROUNDING * magnitude_of(cell, stake) * (1 + step // _USUAL_STEPS * step)
        if is_fine and step < 2 * _USUAL_STEPS:
            _refine(model, cell, side, theirs, first_state, options, slack)
        improved = _improve(model, cell, side, theirs, first_state, options, slack)
        if is_fine:
            _forget_refinement(cell)
        if improved or stall(model, cell, side, theirs, first_state, options, draw_worth, slack):
            continue
        if is_fine or not _may_circle(model, cell, side, theirs, first_state, stake):
            reply_in_passing(model, cell, side, theirs, first_state, options)
            return True
        is_fine = True
    return False


@inner
def evaluate_policy(
    model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, options: Ints, draw_worth: float
) -> None:
    """Set `cell.worth` to the values of the looped-to phases when the policy meets their mixes."""
    _fill_chain(model, cell, side, theirs, first_state, options)
    solve_chain(cell.chain, cell.worth, draw_worth)


@inlined
def _improve(
    model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, options: Ints, slack: float
) -> bool:
    """Replace each plan by the one that gains most at the cell's values, and say whether any changed."""
    improved = False
    for stage in range(len(options)):
        at = model.stages[stage]
        if not model.is_looped_to[at.phase]:
            continue
        gain, option = best_option(model, cell, stage, side, theirs, first_state + stage, slack, False)
        # The present option gains exactly 0 if its stage is the whole phase. Otherwise only the mean over the
        # phase's stages does.
        to_beat = 0.0 if at.alone else cell.gain[0, plain_choice(options[stage])] + 2 * slack
        if gain > to_beat and option != options[stage]:
            options[stage] = option
            improved = True
    return improved


@inlined
def _may_circle(model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, stake: float) -> bool:
    """Whether it might pay to circle through several phases.

    That needs a rare slip to wait for, and two phases with close values in which play may long go on.
    """
    for phase in range(model.phases):
        cell.can_stall[phase] = model.is_looped_to[phase]
    has_slip = False
    for stage in range(len(model.stages)):
        at, state = model.stages[stage], first_state + stage
        if not model.is_looped_to[at.phase]:
            continue
        # This is at most the chance of a script that risks a blow whatever it meets. A guesser's entries
        # are for both answers, so it is lower than need be.
        forcing = 1.0
        for entry in range(theirs.start[state], theirs.start[state + 1]):
            has_slip |= theirs.chance[entry] < RARE
            if not model.lines[line_of(model, stage, 1 - side, choice_in(theirs.code[entry])), 0].forcing:
                forcing -= theirs.chance[entry]
        if at.chance * forcing > _COMMON:
            cell.can_stall[at.phase] = False
    if not has_slip:
        return False
    close = RARE * magnitude_of(cell, stake)
    for phase in range(model.phases):
        for other in range(phase):
            both_last = cell.can_stall[phase] and cell.can_stall[other]
            if both_last and abs(cell.worth[phase] - cell.worth[other]) < close:
                return True
    return False


@inlined
def _refine(
    model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, options: Ints, slack: float
) -> None:
    """Fill in `cell.fine`. The errors of the values solve the same chain, with the residuals as rewards."""
    _fill_chain(model, cell, side, theirs, first_state, options)
    for phase in range(model.phases):
        chain, here = cell.chain[phase], cell.worth[phase]
        chain[model.phases + REWARD] -= chain[model.phases + LEAVE] * here
        for onward in range(model.phases):
            chain[model.phases + REWARD] += chain[onward] * difference(cell.worth[onward], here)
    solve_chain(cell.chain, cell.fine, 0.0)
    cell.loop_charge[0] = _FINE_SHARE * slack


@inlined
def _forget_refinement(cell: Cell) -> None:
    for phase in range(len(cell.fine)):
        cell.fine[phase] = 0.0
    cell.loop_charge[0] = np.inf


@inner
def _fill_chain(model: Model, cell: Cell, side: int, theirs: Mixes, first_state: int, options: Ints) -> None:
    """Set `cell.chain` to the Markov chain that results when the policy meets their mixes."""
    clear(cell.chain)
    for stage in range(len(options)):
        at, state = model.stages[stage], first_state + stage
        if not model.is_looped_to[at.phase]:
            # A passing phase counts for nothing until the others are known.
            cell.chain[at.phase, model.phases + LEAVE] = 1.0
            continue
        for entry in range(theirs.start[state], theirs.start[state + 1]):
            script = choice_in(theirs.code[entry])
            mine = script_against(options[stage], script, model.moves)
            if is_reached(branch_in(theirs.code[entry]), mine, model.moves):
                line = line_of(model, stage, 1 - side, script)
                update_line(model, cell, line)
                chance, chain = at.chance * theirs.chance[entry], cell.chain[at.phase]
                chain[model.phases + REWARD] += chance * cell.exit_value[line, mine]
                for way in range(model.first_way[line], model.first_way[line + 1]):
                    chain[model.way_to[way]] += chance * model.way_chance[way, mine]


@inner
def stall(
    model: Model,
    cell: Cell,
    side: int,
    theirs: Mixes,
    first_state: int,
    options: Ints,
    draw_worth: float,
    slack: float,
) -> bool:
    """Whether `side` can stay for ever among phases where a draw is better for it by more than `slack`.

    If it can, the `options` of those phases are changed to do so.
    """
    for phase in range(model.phases):
        prefers_draw = sign_of(side) * (draw_worth - cell.worth[phase]) > slack
        cell.can_stall[phase] = prefers_draw and model.is_looped_to[phase]
    for stage in range(len(options)):
        phase = model.stages[stage].phase
        if cell.can_stall[phase] and _forces_an_exit(model, stage, 1 - side, theirs, first_state + stage):
            cell.can_stall[phase] = False

    # Each pass drops the phases from which play may leave the set. After a pass that drops none, one more
    # adopts the options that stay in it.
    adopting = False
    while True:
        any_kept = any_dropped = False
        for stage in range(len(options)):
            phase = model.stages[stage].phase
            if cell.can_stall[phase]:
                gain, option = best_option(model, cell, stage, side, theirs, first_state + stage, 0.0, True)
                if gain < 0:
                    cell.can_stall[phase] = False
                    any_dropped = True
                any_kept |= gain == 0
                if adopting:
                    options[stage] = option
        if adopting or not any_kept:
            return adopting
        adopting = not any_dropped


@inner
def _forces_an_exit(model: Model, stage: int, side: int, mixes: Mixes, state: int) -> bool:
    """A quick proof that the other side cannot stall against this side's mix. False proves nothing.

    Without the guess, one script that always risks a blow is enough. A guesser's scripts must all do so,
    since the other side has a say in which of them is played.
    """
    for entry in range(mixes.start[state], mixes.start[state + 1]):
        forcing = model.lines[line_of(model, stage, side, choice_in(mixes.code[entry])), 0].forcing
        guessing = branch_in(mixes.code[entry]) != NO_GUESS
        if forcing and not guessing:
            return True
        if guessing and not forcing:
            return False
    return model.stages[stage].guesser == side
