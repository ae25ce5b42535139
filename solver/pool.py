"""The few options that matter in each stage, and the small game among them.

Equilibria use about three options a side, nearly always those of the cell before. So the solver keeps
them from cell to cell, solves the small game, and adds an option only when it is a better reply.
"""

from typing import NamedTuple

import numpy as np

from ..rules.odds import Floats, Ints, Odds
from ..rules.position import A, B
from .cell import Cell, add_to_chain, clear, make_line, solve_chain, terms_of
from .compiled import inlined, inner
from .mixes import BITS, MASK, Mixes, option_of, option_parts, script_against
from .model import Blows, Model

TINY_GAME = 3
"""With so few choices, all stay in the pool, and where they are equal they are played evenly."""


class Pool(NamedTuple):
    size: Ints
    """[stage, side]"""
    option: Ints
    """[stage, side, place]"""
    weight: Floats
    """[stage, side, place] The mix."""
    tableau: Floats
    labels: Ints


def new_pool(odds: Odds, model: Model, blows: Blows) -> Pool:
    """Each side starts with the choice that deals most damage, so it attacks where nothing matters."""
    tiny = odds.choices <= TINY_GAME
    room = odds.choices if tiny else 2 * odds.choices + 32
    pool = Pool(
        np.zeros((odds.stages, 2), dtype=np.int64),
        np.zeros((odds.stages, 2, room), dtype=np.int64),
        np.zeros((odds.stages, 2, room)),
        np.zeros((room + 1, room + 1)),
        np.zeros(2 * room, dtype=np.int64),
    )
    by_term = np.append(0, np.cumsum(blows.damage_race[model.outcome] * model.chance.sum(axis=1)))
    race = (by_term[model.lines["end"][:, -1]] - by_term[model.lines["loops"][:, 0]]).reshape(
        -1, 2, odds.choices
    )
    for stage, side in np.ndindex(odds.stages, 2):
        eager = ((1 - 2 * side) * race[odds.table[stage], side]).round(9).argmax()
        choices = np.flatnonzero(odds.legal[side, stage]).tolist() if tiny else [int(eager)]
        pool.size[stage, side] = len(choices)
        pool.option[stage, side, : len(choices)] = [option_of(0, choice, choice) for choice in choices]
        pool.weight[stage, side, : len(choices)] = 1 / len(choices)
    return pool


@inner
def add_option(pool: Pool, stage: int, side: int, option: int) -> bool:
    """Whether the option is new, and there was room for it."""
    count = pool.size[stage, side]
    for place in range(count):
        if pool.option[stage, side, place] == option:
            return False
    if count == pool.option.shape[2]:
        return False
    pool.option[stage, side, count], pool.weight[stage, side, count] = option, 0.0
    pool.size[stage, side] += 1
    return True


@inner
def drop_unused(pool: Pool) -> None:
    if pool.option.shape[2] <= TINY_GAME:
        return
    for stage in range(len(pool.size)):
        for side in range(2):
            count = 0
            for place in range(pool.size[stage, side]):
                if pool.weight[stage, side, place] > 0:
                    pool.option[stage, side, count] = pool.option[stage, side, place]
                    pool.weight[stage, side, count] = pool.weight[stage, side, place]
                    count += 1
            pool.size[stage, side] = count


@inner
def fill_tableau(model: Model, cell: Cell, pool: Pool, stage: int, exit_bonus: float) -> None:
    """A's gain over the present value of the phase, for each pair of options."""
    at = model.stages[stage]
    here = cell.worth[at.phase]
    for i in range(pool.size[stage, A]):
        for j in range(pool.size[stage, B]):
            line, choice = _meeting(model, pool, stage, i, j)
            make_line(model, cell, line)
            gain = cell.exit_value[line, choice] + (exit_bonus - here) * model.leaving[line, choice]
            loops, exits, _, lane = terms_of(model, line, choice)
            for term in range(loops, exits):
                gain += (cell.worth[model.outcome[term]] - here) * model.chance[term, lane]
            pool.tableau[i, j] = gain


@inlined
def _meeting(model: Model, pool: Pool, stage: int, i: int, j: int) -> tuple[int, int]:
    """A's line and B's script when two options meet. At most one of them depends on the other."""
    a, b = pool.option[stage, A, i], pool.option[stage, B, j]
    line = model.stages[stage].first_line + script_against(a, b & MASK, model.moves)
    return line, script_against(b, a & MASK, model.moves)


@inner
def evaluate(model: Model, cell: Cell, pool: Pool, endless: float) -> float:
    """Set the cell's values to what the pool's mixes give. Gives the largest change."""
    clear(cell.chain)
    for stage in range(len(model.stages)):
        at = model.stages[stage]
        for i in range(pool.size[stage, A]):
            for j in range(pool.size[stage, B]):
                chance = at.chance * pool.weight[stage, A, i] * pool.weight[stage, B, j]
                if chance > 0:
                    line, choice = _meeting(model, pool, stage, i, j)
                    make_line(model, cell, line)
                    add_to_chain(model, cell, at.phase, line, choice, chance)
    return solve_chain(cell.chain, cell.worth, endless)


@inner
def write_mix(model: Model, pool: Pool, stage: int, side: int, mixes: Mixes, state: int) -> None:
    """Write a mix as the entries of `state`, after those of the state before."""
    end = mixes.start[state]
    for place in range(pool.size[stage, side]):
        chance = pool.weight[stage, side, place]
        if chance > 0:
            guess, yes, no = option_parts(pool.option[stage, side, place])
            if model.stages[stage].guesser == side:
                mixes.code[end], mixes.chance[end] = (1 + 2 * guess) << BITS | yes, chance
                no |= (2 + 2 * guess) << BITS
                end += 1
            mixes.code[end], mixes.chance[end] = no, chance
            end += 1
    mixes.start[state + 1] = end
