"""The equilibrium of a cell where Newton's method fails, mostly because a side can stall.

Such a cell is a recursive game (Everett, 1957). It has many fixed points, and the side that needs a
blow may only approach its value, by taking a risk very seldom. So each side keeps the best mix that it
has found, with the values that a best reply shows it to guarantee, and the two guarantees are closed in
from both ends. New mixes come from solving the stages at trial values between them.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints, Odds
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, lean, load, steady_kernel, store
from ..matrix.simplex import simplex
from ..mixes import Mixes
from .cell import Cell, best_option, forget_exits, scale_of
from .lookahead import exit_worth, store_values
from .model import Blows, Model
from .pool import Pool, add_option, drop_unused, evaluate, fill_tableau, write_mix
from .reply import ROUNDING, first_legal, reply_in_cell

TOLERANCE = 5e-10
"""The gap to aim for, as a share of what is at stake in the cell."""
LEAST_GAP = 1e-11
MAX_TRIALS = 300
WIDENINGS = 40

NEWTON = -1.0
TRIALS = (NEWTON, 0.5, 0.0, 1.0, 0.1, 0.9)
"""Where to try, as a share of the way from a side's own guarantee to the other's."""
CUTS = (0.0, 1e-10, 1e-7, 1e-5, 1e-3, 3e-2)
"""A side that would welcome a draw must drop its rare choices, which the other would wait for."""


class Search(NamedTuple):
    kept: Floats
    """[stage, side, place] The best mixes so far, over the pool's options."""
    found: Floats
    """[stage, place] One side's latest mixes."""
    guarantee: Floats
    """[side, phase] A's centred score against the best reply to that side's kept mixes."""
    replies: Ints
    """[side, stage]"""
    scale: Floats
    """[side, place]"""


def new_search(odds: Odds, pool: Pool) -> Search:
    stages, _, room = pool.weight.shape
    replies = np.stack([first_legal(odds, A), first_legal(odds, B)])
    return Search(
        np.zeros_like(pool.weight),
        np.zeros((stages, room)),
        np.zeros((2, odds.phases)),
        replies,
        np.ones((2, room)),
    )


@steady_kernel
def solve_patiently(
    model: Model,
    blows: Blows,
    cell: Cell,
    pool: Pool,
    search: Search,
    ahead: Floats,
    row: Floats,
    mixes: tuple[Mixes, Mixes],
    life_b: int,
) -> float:
    """Solve one cell, starting from the pool's mixes. Gives the largest gap that is left in a phase."""
    model, blows, cell, pool, search = lean((model, blows, cell, pool, search))
    ahead, row, mixes = lean((ahead, row, mixes))
    first = (life_b - 1) * len(model.stages)
    centre, spread = exit_worth(ahead, model.phases, life_b, cell.worth)
    forget_exits(cell)
    endless = DRAW - centre
    for side in range(2):
        for phase in range(model.phases):
            search.guarantee[side, phase] = 4.0 * side - 2
        _keep_if_better(model, cell, pool, search, side, mixes[side], first, endless, spread)

    gap, kind, idle = _gap(search), 0, 0
    for _ in range(MAX_TRIALS):
        if gap <= LEAST_GAP + TOLERANCE * spread or idle == 2 * len(TRIALS):
            break
        for side in range(2):
            _restore(pool, search)
            evaluate(model, cell, pool, endless)
            if TRIALS[kind] != NEWTON:
                for phase in range(model.phases):
                    own, other = search.guarantee[side, phase], search.guarantee[1 - side, phase]
                    cell.worth[phase] = own + TRIALS[kind] * (other - own)
            for stage in range(len(model.stages)):
                _solve_stage(model, cell, pool, search, stage, side, mixes, first + stage, spread)
            _offer(model, cell, pool, search, side, mixes[side], first, endless, spread)
        before, gap = gap, _gap(search)
        idle = idle + 1 if gap > 0.99 * before else 0
        if gap > 0.6 * before:
            kind = (kind + 1) % len(TRIALS)

    _restore(pool, search)
    drop_unused(pool)
    evaluate(model, cell, pool, endless)
    store_values(row, life_b, cell.worth, centre)
    for stage in range(len(model.stages)):
        for side in range(2):
            write_mix(model, pool, stage, side, mixes[side], first + stage)
    return gap


@inner
def _gap(search: Search) -> float:
    gap = 0.0
    for phase in range(search.guarantee.shape[1]):
        gap = max(gap, search.guarantee[B, phase] - search.guarantee[A, phase])
    return gap


@inlined
def _copy_side(source: Floats, target: Floats, side: int) -> None:
    for stage in range(len(source)):
        for block in range(0, source.shape[2], LANES):
            store(target[stage, side], block, load(source[stage, side], block))


@inner
def _restore(pool: Pool, search: Search) -> None:
    """Put the kept mixes in the pool, and make room there if it is filling up."""
    crowded = False
    for side in range(2):
        _copy_side(search.kept, pool.weight, side)
        for stage in range(len(pool.size)):
            crowded |= pool.size[stage, side] > 24
    if crowded:
        drop_unused(pool)
        for side in range(2):
            _copy_side(pool.weight, search.kept, side)


@inner
def _keep_if_better(
    model: Model,
    cell: Cell,
    pool: Pool,
    search: Search,
    side: int,
    mixes: Mixes,
    first: int,
    endless: float,
    spread: float,
) -> bool:
    """Keep the side's mixes in the pool if they guarantee more in some phase and less in none."""
    for stage in range(len(model.stages)):
        write_mix(model, pool, stage, side, mixes, first + stage)
    reply_in_cell(model, cell, 1 - side, mixes, first, search.replies[1 - side], endless, spread)
    for stage in range(len(model.stages)):
        add_option(pool, stage, 1 - side, search.replies[1 - side, stage])
    better, noise = False, 4 * ROUNDING * scale_of(cell, spread)
    for phase in range(model.phases):
        gain = (1 - 2 * side) * (cell.worth[phase] - search.guarantee[side, phase])
        if gain < -noise:
            return False
        better |= gain > noise
    if better:
        _copy_side(pool.weight, search.kept, side)
        for phase in range(model.phases):
            search.guarantee[side, phase] = cell.worth[phase]
    return better


@inner
def _offer(
    model: Model,
    cell: Cell,
    pool: Pool,
    search: Search,
    side: int,
    mixes: Mixes,
    first: int,
    endless: float,
    spread: float,
) -> None:
    """Try the mixes just found, with their rare choices cut or not, in all phases or else in one alone."""
    for level in range(len(CUTS)):
        for only in range(-1, model.phases if model.phases > 1 else 0):
            differs = level == 0
            for stage in range(len(model.stages)):
                chosen = only < 0 or only == model.stages[stage].phase
                source = search.found[stage] if chosen else search.kept[stage, side]
                total = 0.0
                for place in range(pool.size[stage, side]):
                    cut = chosen and source[place] <= CUTS[level]
                    differs |= cut and source[place] > CUTS[max(level - 1, 0)]
                    pool.weight[stage, side, place] = 0.0 if cut else source[place]
                    total += pool.weight[stage, side, place]
                for place in range(pool.size[stage, side]):
                    pool.weight[stage, side, place] = (
                        pool.weight[stage, side, place] / total if total else search.kept[stage, side, place]
                    )
            if not differs:
                continue
            if _keep_if_better(model, cell, pool, search, side, mixes, first, endless, spread) and only < 0:
                break


@inner
def _solve_stage(
    model: Model,
    cell: Cell,
    pool: Pool,
    search: Search,
    stage: int,
    side: int,
    mixes: tuple[Mixes, Mixes],
    state: int,
    spread: float,
) -> None:
    """Find the side's mix at the cell's present values, adding options until no reply is new."""
    slack = ROUNDING * scale_of(cell, spread)
    for _ in range(WIDENINGS):
        fill_tableau(model, cell, pool, stage, 0.0)
        for each in range(2):
            for place in range(pool.size[stage, each]):
                search.scale[each, place] = 1.0
        if model.stages[stage].alone:
            _balance(pool, search, stage, side)
        rows, columns = pool.size[stage, A], pool.size[stage, B]
        simplex(pool.tableau, rows, columns, pool.labels, pool.weight[stage, A], pool.weight[stage, B])
        for each in range(2):
            total = 0.0
            for place in range(pool.size[stage, each]):
                pool.weight[stage, each, place] *= search.scale[each, place]
                total += pool.weight[stage, each, place]
            for place in range(pool.size[stage, each]):
                pool.weight[stage, each, place] /= total
            write_mix(model, pool, stage, each, mixes[each], state)
        widened = False
        for each in range(2):
            _, option = best_option(model, cell, stage, each, mixes[1 - each], state, slack, False)
            widened |= add_option(pool, stage, each, option)
        if not widened:
            break
    for block in range(0, search.found.shape[1], LANES):
        store(search.found[stage], block, load(pool.weight[stage, side], block))


@inner
def _balance(pool: Pool, search: Search, stage: int, side: int) -> None:
    """Scale rows and columns so that a chance of 1e-9 weighs like any other.

    Only the sign of the stage's value matters, and scaling keeps it. Each reply is measured by what it
    has at stake against the kept mix, as in Dinkelbach's method for ratios.
    """
    mine, theirs = pool.size[stage, side], pool.size[stage, 1 - side]
    gains = pool.tableau
    for reply in range(theirs):
        stake = 1e-100
        for own in range(mine):
            gain = gains[own, reply] if side == A else gains[reply, own]
            stake += (search.kept[stage, side, own] + 1e-12) * abs(gain)
        search.scale[1 - side, reply] = 1 / stake
    for own in range(mine):
        largest = 1e-3
        for reply in range(theirs):
            gain = gains[own, reply] if side == A else gains[reply, own]
            largest = max(largest, abs(gain) * search.scale[1 - side, reply])
        search.scale[side, own] = 1 / largest
    for i in range(pool.size[stage, A]):
        for j in range(pool.size[stage, B]):
            gains[i, j] *= search.scale[A, i] * search.scale[B, j]
