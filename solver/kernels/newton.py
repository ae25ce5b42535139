"""The equilibrium of a row of cells, by the quick method that nearly always works.

**Mathematics.** A cell's values v are a fixed point, v = T(v), where T solves each stage's matrix game with v
as the worth of the loops. Newton's method for this equation (Pollatschek and Avi-Itzhak, 1969) solves the
games at the present v, and takes as the next v the exact values of those mixes. It converges quadratically
when it converges at all. Here it runs on the restricted games of `double_oracle`, which grow until no reply
gains. A cell is accepted only if neither side would rather stall, either. Otherwise it is left to `patient`.

**Layout.** `row[phase, life of B]` is one row of the value grid, and `ahead` is as in `lookahead`. Both
sides' `mixes` are written state by state, and `first_state` is the number of the cell's first stage among
them.
"""

from ...rules.odds import Floats, Ints
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, lean, steady_kernel
from ..matrix.simplex import equalize, simplex
from ..mixes import Mixes
from .cell import Cell, best_option, forget_exits, magnitude_of
from .double_oracle import TINY_GAME, Restricted, add_option, drop_unused, evaluate, fill_tableau, write_mix
from .lookahead import exit_worth, pass_along, store_values
from .model import Blows, Model
from .reply import stall

# The gain that a stage may leave to a reply, as a share of what is at stake in the cell.
TOLERANCE = 1e-10
# With less than this at stake the result is settled, and both sides play to deal more damage than they take.
SETTLED = 1e-12
# Newton's method squares the error. After a step this small, the oracles are asked before another is taken.
NEARLY = 3e-6
NEWTON_STEPS = 12


@steady_kernel
def solve_row(
    model: Model,
    blows: Blows,
    cell: Cell,
    games: Restricted,
    ahead: Floats,
    row: Floats,
    mixes: tuple[Mixes, Mixes],
    spare_policy: Ints,
    life_b: int,
    end: int,
    attempts: int,
) -> int:
    """Solve the cells of a row from `life_b` to before `end`, filling in `row` and `mixes`.

    Args:
        spare_policy: [stage] Room for `stall` to write in.
        attempts: How many times a cell's restricted games may be solved, each time with more options.

    Returns:
        B's life in the cell at which it failed, or 0 when all are done.
    """
    model, blows, cell, games = lean((model, blows, cell, games))
    ahead, row, mixes, spare_policy = lean((ahead, row, mixes, spare_policy))
    while life_b < end:
        first_state = (life_b - 1) * len(model.stages)
        if not model.is_timed:
            pass_along(blows, ahead, row, life_b - 1)
        centre, stake = exit_worth(ahead, model.phases, life_b, cell.worth)
        settled = stake < SETTLED
        if settled:
            for outcome in range(len(cell.worth)):
                cell.worth[outcome] = blows.damage_race[outcome]
        forget_exits(cell)
        draw_worth = DRAW - centre
        played_for = 1.0 if settled else stake
        if not _solve_cell(model, cell, games, mixes, first_state, draw_worth, played_for, settled, attempts):
            return life_b
        slack = SETTLED + TOLERANCE * stake
        for side in range(2):
            if stall(model, cell, side, mixes[1 - side], first_state, spare_policy, draw_worth, slack):
                return life_b
        store_values(row, life_b, cell.worth, centre)
        drop_unused(games)
        life_b += 1
    return 0


@inner
def _solve_cell(
    model: Model,
    cell: Cell,
    games: Restricted,
    mixes: tuple[Mixes, Mixes],
    first_state: int,
    draw_worth: float,
    stake: float,
    one_round: bool,
    attempts: int,
) -> bool:
    """The double-oracle loop. Gives whether it reached mixes against which no reply gains.

    With `one_round`, the worth of the loops stays as it is, and there is no fixed point to find.
    """
    for attempt in range(attempts):
        magnitude, change, is_first = stake, 0.0, attempt == 0
        for step in range(NEWTON_STEPS):
            if not one_round:
                change = evaluate(model, cell, games, draw_worth)
                magnitude = magnitude_of(cell, stake)
                if step > 0 and change <= TOLERANCE * magnitude / 4:
                    break
            if not _solve_restricted(model, cell, games, draw_worth, magnitude, is_first) or one_round:
                break
            # The oracles vouch for the values too, but only where each stage is a phase by itself.
            if is_first and step > 0 and change <= NEARLY * magnitude and len(model.stages) == model.phases:
                break

        beaten, grown = _ask_oracles(model, cell, games, mixes, first_state, TOLERANCE * magnitude, one_round)
        if not beaten:
            return True
        if not is_first and not grown:
            return False
    return False


@inlined
def _ask_oracles(
    model: Model,
    cell: Cell,
    games: Restricted,
    mixes: tuple[Mixes, Mixes],
    first_state: int,
    slack: float,
    one_round: bool,
) -> tuple[bool, bool]:
    """Write out the mixes, and add the replies that gain. Gives whether any gains, and whether any is new."""
    beaten = grown = False
    for stage in range(len(model.stages)):
        state = first_state + stage
        for side in range(2):
            write_mix(model, games, stage, side, mixes[side], state)
        gain_a, option_a = best_option(model, cell, stage, A, mixes[B], state, slack, False)
        gain_b, option_b = best_option(model, cell, stage, B, mixes[A], state, slack, False)
        # Gains are measured from the phase's value. If that is the stage's value too, each side's gain
        # means something by itself. If not, only their sum does.
        separately = model.stages[stage].alone and not one_round
        is_beaten = max(gain_a, gain_b) > 0 if separately else gain_a + gain_b > slack
        if is_beaten:
            beaten = True
            if gain_a > 0 or not separately:
                grown |= add_option(games, stage, A, option_a)
            if gain_b > 0 or not separately:
                grown |= add_option(games, stage, B, option_b)
    return beaten, grown


@inlined
def _solve_restricted(
    model: Model, cell: Cell, games: Restricted, draw_worth: float, magnitude: float, unchanged: bool
) -> bool:
    """Solve each restricted game at the present values. Gives whether any had more than one pair of options.

    While the games are `unchanged` since the last cell, all their options are likely to be still in use. One
    linear system then gives the mixes, which is quicker than the simplex method.
    """
    any_choice = False
    for stage in range(len(model.stages)):
        rows, columns = games.size[stage, A], games.size[stage, B]
        if rows * columns > 1:
            any_choice = True
            mix_a, mix_b = games.weight[stage, A], games.weight[stage, B]
            # Where all else is equal, whoever is winning should press on.
            a_is_winning = cell.worth[model.stages[stage].phase] > draw_worth
            exit_bonus = TOLERANCE * magnitude * (0.25 if a_is_winning else -0.25)
            fill_tableau(model, cell, games, stage, exit_bonus)
            if unchanged and rows == columns <= LANES and model.choices > TINY_GAME:
                if equalize(games.tableau, rows, magnitude, games.labels, mix_a, mix_b):
                    continue
                fill_tableau(model, cell, games, stage, exit_bonus)
            simplex(games.tableau, rows, columns, games.labels, mix_a, mix_b)
    return any_choice
