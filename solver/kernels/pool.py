"""The few options that matter in each stage, and the small game among them.

Equilibria use about three options a side, nearly always those of the cell before. So the solver keeps
them from cell to cell, solves the small game, and adds an option only when it is a better reply.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints, Odds
from ...rules.position import A, B
from ..jit import LANES, aligned_zeros, filled, inner, load, padded, store, summed
from ..mixes import Mixes
from ..packing import BITS, MASK, option_of, option_parts, script_against
from .cell import LEAVE, REWARD, Cell, clear, make_line, now, solve_chain
from .model import Blows, Model

TINY_GAME = 3
"""With so few choices, all stay in the pool, and where they are equal they are played evenly."""
_VALUED = 2
_EXIT_VALUE, _EXIT, _LOOPS = range(3)


class Pool(NamedTuple):
    size: Ints
    """[stage, side]"""
    option: Ints
    """[stage, side, place]"""
    weight: Floats
    """[stage, side, place] The mix, and 0 past its size."""
    meeting: Ints
    """[stage, A's place, B's place] `A's line << BITS | B's script` when those options meet."""
    met: Floats
    """[stage, slot, A's place, B's place] The exits' value, their chance, and the chance of each loop."""
    slots: Ints
    """[stage] How many it uses: of Flurry's many phases, a bout can reach few."""
    slot_of: Ints
    """[stage, column of a cell's chain]"""
    column_of: Ints
    """[stage, slot]"""
    known: Ints
    """[stage, 3] How many options of each side `meeting` and `met` hold, and when the exits were valued."""
    tableau: Floats
    labels: Ints


def new_pool(odds: Odds, model: Model, blows: Blows) -> Pool:
    """Each side starts with the choice that deals most damage, so it attacks where nothing matters."""
    tiny = odds.choices <= TINY_GAME
    room = odds.choices if tiny else 2 * odds.choices + 32
    slots, slot_of, column_of = _slots(odds, model)
    pool = Pool(
        np.zeros((odds.stages, 2), dtype=np.int64),
        np.zeros((odds.stages, 2, room), dtype=np.int64),
        aligned_zeros(odds.stages, 2, padded(room)),
        np.zeros((odds.stages, room, room), dtype=np.int64),
        aligned_zeros(odds.stages, column_of.shape[1], room, padded(room)),
        slots,
        slot_of,
        column_of,
        np.zeros((odds.stages, 3), dtype=np.int64),
        aligned_zeros(room + 1, padded(room + 1)),
        np.zeros(2 * room, dtype=np.int64),
    )
    by_term = np.append(
        0, np.cumsum(blows.damage_race[model.outcome] * model.chance.reshape(-1, LANES).sum(axis=1))
    )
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


def _slots(odds: Odds, model: Model) -> tuple[Ints, Ints, Ints]:
    tables = np.repeat(np.arange(len(model.lines)) // (2 * odds.choices), np.diff(model.first_way))
    has = np.zeros((tables[-1] + 1, odds.phases + 1), dtype=bool)
    has[tables, model.way_to] = True
    loops = has[odds.table, :-1]
    fixed = np.ones((odds.stages, 1), dtype=np.int64)
    slot_of = np.hstack([_LOOPS - 1 + loops.cumsum(axis=1), _EXIT * fixed])
    slots = _LOOPS + loops.sum(axis=1)
    columns = (odds.phases + REWARD) * fixed, (odds.phases + LEAVE) * fixed, np.argsort(~loops, kind="stable")
    return slots, slot_of, np.ascontiguousarray(np.hstack(columns)[:, : slots.max()])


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
    pool.size[stage, side], pool.known[stage, _VALUED] = count + 1, 0
    return True


@inner
def drop_unused(pool: Pool) -> None:
    if pool.option.shape[2] <= TINY_GAME:
        return
    for stage in range(len(pool.size)):
        for side in range(2):
            count, options, weights = 0, pool.option[stage, side], pool.weight[stage, side]
            for place in range(pool.size[stage, side]):
                if weights[place] > 0:
                    if count < place:
                        options[count], weights[count], weights[place] = options[place], weights[place], 0.0
                    count += 1
                else:
                    pool.known[stage, side] = min(pool.known[stage, side], place)
                    pool.known[stage, _VALUED] = 0
            pool.size[stage, side] = count


@inner
def _meet(model: Model, cell: Cell, pool: Pool, stage: int) -> None:
    """Bring `met` up to date. From one cell to the next, as a rule, only the value of the exits changes."""
    at, known, met, meeting = model.stages[stage], pool.known[stage], pool.met[stage], pool.meeting[stage]
    rows, columns = pool.size[stage, A], pool.size[stage, B]
    for i in range(rows):
        for j in range(known[B] if i < known[A] else 0, columns):
            # At most one of the two options depends on the other.
            a, b = pool.option[stage, A, i], pool.option[stage, B, j]
            line = at.first_line + script_against(a, b & MASK, model.moves)
            choice = script_against(b, a & MASK, model.moves)
            meeting[i, j] = line << BITS | choice
            for slot in range(pool.slots[stage]):
                met[slot, i, j] = 0
            for way in range(model.first_way[line], model.first_way[line + 1]):
                met[pool.slot_of[stage, model.way_to[way]], i, j] = model.onward[way, choice]
        value, places = met[_EXIT_VALUE, i], meeting[i]
        for j in range(columns):
            make_line(model, cell, places[j] >> BITS)
            value[j] = cell.exit_value[places[j] >> BITS, places[j] & MASK]
    known[A], known[B], known[_VALUED] = rows, columns, now(cell)


@inner
def fill_tableau(model: Model, cell: Cell, pool: Pool, stage: int, exit_bonus: float) -> None:
    """A's gain over the present value of the phase, for each pair of options."""
    if pool.known[stage, _VALUED] != now(cell):
        _meet(model, cell, pool, stage)
    at, met = model.stages[stage], pool.met[stage]
    here = cell.worth[at.phase]
    for i in range(pool.size[stage, A]):
        for block in range(0, pool.size[stage, B], LANES):
            gain = load(met[_EXIT_VALUE, i], block) + (exit_bonus - here) * load(met[_EXIT, i], block)
            for slot in range(_LOOPS, pool.slots[stage]):
                gain += (cell.worth[pool.column_of[stage, slot]] - here) * load(met[slot, i], block)
            store(pool.tableau[i], block, gain)


@inner
def evaluate(model: Model, cell: Cell, pool: Pool, endless: float) -> float:
    """Set the cell's values to what the pool's mixes give. Gives the largest change."""
    clear(cell.chain)
    for stage in range(len(model.stages)):
        if pool.known[stage, _VALUED] != now(cell):
            _meet(model, cell, pool, stage)
        at, weight = model.stages[stage], pool.weight[stage]
        for slot in range(pool.slots[stage]):
            met, total = pool.met[stage, slot], filled(0.0)
            for block in range(0, pool.size[stage, B], LANES):
                against = filled(0.0)
                for i in range(pool.size[stage, A]):
                    against += weight[A, i] * load(met[i], block)
                total += against * load(weight[B], block)
            cell.chain[at.phase, pool.column_of[stage, slot]] += at.chance * summed(total)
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
