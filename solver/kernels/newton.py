"""The equilibrium of a row of cells, by the quick method that nearly always works.

A cell's values are a fixed point: each is the value of a stage game that they are payoffs of. Newton's
step is to solve those games and evaluate the mixes exactly. A cell is accepted only when neither side
has a better reply in any stage, nor a way to stall that it would prefer.
"""

from ...rules.odds import Floats, Ints
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, lean, steady_kernel
from ..matrix.simplex import level, simplex
from ..mixes import Mixes
from .cell import Cell, best_option, forget_exits, scale_of
from .lookahead import exit_worth, pass_along, store_values
from .model import Blows, Model
from .pool import TINY_GAME, Pool, add_option, drop_unused, evaluate, fill_tableau, write_mix
from .reply import stall

TOLERANCE = 1e-10
"""The gain that a stage may leave to a reply, as a share of what is at stake in the cell."""
SETTLED = 1e-12
"""With less than this at stake the result is settled, and both sides play to win the race of damage."""
NEARLY = 3e-6
"""Newton's method squares the error, so after a step this small the next is not worth taking unasked."""
NEWTON_STEPS = 12


@steady_kernel
def solve_row(
    model: Model,
    blows: Blows,
    cell: Cell,
    pool: Pool,
    ahead: Floats,
    row: Floats,
    mixes: tuple[Mixes, Mixes],
    spare: Ints,
    life_b: int,
    attempts: int,
) -> int:
    """Solve the cells from `life_b` on. Gives the life at which it failed, or 0 when the row is done."""
    model, blows, cell, pool, ahead, row, mixes, spare = lean(
        (model, blows, cell, pool, ahead, row, mixes, spare)
    )
    stages = len(model.stages)
    while life_b < row.shape[1]:
        first = (life_b - 1) * stages
        pass_along(blows, ahead, row, life_b - 1)
        centre, spread = exit_worth(ahead, model.phases, life_b, cell.worth)
        settled = spread < SETTLED
        if settled:
            for outcome in range(len(cell.worth)):
                cell.worth[outcome] = blows.damage_race[outcome]
        forget_exits(cell)
        endless = DRAW - centre
        stake = 1.0 if settled else spread
        if not _solve_cell(model, cell, pool, mixes, first, endless, stake, settled, attempts):
            return life_b
        slack = SETTLED + TOLERANCE * spread
        for side in range(2):
            if stall(model, cell, side, mixes[1 - side], first, spare, endless, slack):
                return life_b
        store_values(row, life_b, cell.worth, centre)
        drop_unused(pool)
        life_b += 1
    return 0


@inner
def _solve_cell(
    model: Model,
    cell: Cell,
    pool: Pool,
    mixes: tuple[Mixes, Mixes],
    first: int,
    endless: float,
    spread: float,
    one_round: bool,
    attempts: int,
) -> bool:
    """With `one_round`, the worth of the loops stays as it is, and there is no fixed point to find."""
    for attempt in range(attempts):
        size, change, hopeful = spread, 0.0, attempt == 0
        for step in range(NEWTON_STEPS):
            if not one_round:
                change = evaluate(model, cell, pool, endless)
                size = scale_of(cell, spread)
                if step and change <= TOLERANCE * size / 4:
                    break
            if not _solve_small_games(model, cell, pool, endless, size, hopeful) or one_round:
                break
            # Only where each stage is a phase by itself do the replies below vouch for the values too.
            if hopeful and step and change <= NEARLY * size and len(model.stages) == model.phases:
                break

        slack = TOLERANCE * size
        beaten = widened = False
        for stage in range(len(model.stages)):
            for side in range(2):
                write_mix(model, pool, stage, side, mixes[side], first + stage)
            exact = model.stages[stage].alone and not one_round
            gain_a, option_a = best_option(model, cell, stage, A, mixes[B], first + stage, slack, False)
            gain_b, option_b = best_option(model, cell, stage, B, mixes[A], first + stage, slack, False)
            if max(gain_a, gain_b) > 0 if exact else gain_a + gain_b > slack:
                beaten = True
                if gain_a > 0 or not exact:
                    widened |= add_option(pool, stage, A, option_a)
                if gain_b > 0 or not exact:
                    widened |= add_option(pool, stage, B, option_b)
        if not beaten or (attempt and not widened):
            return not beaten
    return False


@inlined
def _solve_small_games(
    model: Model, cell: Cell, pool: Pool, endless: float, size: float, unchanged: bool
) -> bool:
    """Whether any stage had more than one pair of options to choose among.

    While the pool is `unchanged` since the last cell, its options are likely to be just those in use.
    """
    any_choice = False
    for stage in range(len(model.stages)):
        rows, columns = pool.size[stage, A], pool.size[stage, B]
        if rows * columns > 1:
            any_choice, mix_a, mix_b = True, pool.weight[stage, A], pool.weight[stage, B]
            # Where all else is equal, whoever is winning should press on.
            winning = cell.worth[model.stages[stage].phase] > endless
            exit_bonus = TOLERANCE * size * (0.25 if winning else -0.25)
            fill_tableau(model, cell, pool, stage, exit_bonus)
            if unchanged and rows == columns <= LANES and model.choices > TINY_GAME:
                if level(pool.tableau, rows, size, pool.labels, mix_a, mix_b):
                    continue
                fill_tableau(model, cell, pool, stage, exit_bonus)
            simplex(pool.tableau, rows, columns, pool.labels, mix_a, mix_b)
    return any_choice
