"""The restricted games of the double-oracle method: the few plans that matter in each stage.

**Mathematics.** A guesser with six moves has 7,776 plans, but an equilibrium uses about three a side. The
double-oracle method (McMahan, Gordon and Blum, 2003) solves the **restricted game** among a few plans, and
asks each side's oracle, here `cell.best_option`, for its best reply among them all. A reply that gains is
added. When neither gains, the mixes are an equilibrium of the whole game. The plans that were in use are kept
for the next cell, where they nearly always still serve.

**Layout.** Each stage has a list of options for each side, and a **place** is a position in such a list. For
each pair of places, `pairs` holds a few numbers, called **slots**: the sum over the exits of chance times
worth, the chance of any exit, and then the chance of each loop that the stage has. Only the first changes
from one cell to the next.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ..branches import NO_GUESS, branch_of
from ..jit import LANES, aligned_zeros, filled, inner, load, padded, store, summed
from ..mixes import Mixes, set_entry
from ..packing import BITS, MASK, option_of, option_parts, plain_choice, script_against
from .cell import Cell, current_version, update_line
from .chain import LEAVE, REWARD, clear, solve_chain
from .model import Blows, Model, line_of, sign_of

# With so few choices, all stay in the restricted game. Where they are equal, they are played evenly.
TINY_GAME = 3

_EXIT_VALUE, _EXIT_CHANCE, _FIRST_LOOP = range(3)
# The column of `known` that follows A's and B's.
_VERSION = 2


class Restricted(NamedTuple):
    """Every stage's restricted game, with its present mixes."""

    size: Ints
    """[stage, side] How many options the side has."""
    option: Ints
    """[stage, side, place] Those options."""
    weight: Floats
    """[stage, side, place] The side's mix, and 0 beyond its last option."""
    meeting: Ints
    """[stage, A's place, B's place] The choices when two options meet, as `A's line << BITS | B's choice`."""
    pairs: Floats
    """[stage, slot, A's place, B's place] The numbers for each pair of options."""
    slots: Ints
    """[stage] How many slots it uses. A round can reach few phases, even where there are many."""
    slot_of: Ints
    """[stage, column of the chain] The slot for the loop to that phase, or for LEAVE."""
    column_of: Ints
    """[stage, slot] The column of the chain that the slot adds to."""
    known: Ints
    """[stage, 3] How many of A's options and of B's are in `pairs`, and the version of its exits."""
    tableau: Floats
    """Room for one stage's game, for the simplex method."""
    labels: Ints
    """Room for the simplex method's labels."""


def new_restricted(odds: BlowOdds, model: Model, blows: Blows) -> Restricted:
    """The restricted games to start a duel from.

    Each side starts with the choice that deals most damage, so that it attacks where nothing matters.
    """
    is_tiny = odds.choices <= TINY_GAME
    places = odds.choices if is_tiny else 2 * odds.choices + 32
    slots, slot_of, column_of = _slots(odds, model)
    games = Restricted(
        size=np.zeros((odds.stages, 2), dtype=np.int64),
        option=np.zeros((odds.stages, 2, places), dtype=np.int64),
        weight=aligned_zeros(odds.stages, 2, padded(places)),
        meeting=np.zeros((odds.stages, places, places), dtype=np.int64),
        pairs=aligned_zeros(odds.stages, column_of.shape[1], places, padded(places)),
        slots=slots,
        slot_of=slot_of,
        column_of=column_of,
        known=np.zeros((odds.stages, 3), dtype=np.int64),
        tableau=aligned_zeros(places + 1, padded(places + 1)),
        labels=np.zeros(2 * places, dtype=np.int64),
    )
    race, table = _damage_race(model, blows), _tables(model)
    for stage, side in np.ndindex(odds.stages, 2):
        choices = np.flatnonzero(odds.legal[side, stage])
        if not is_tiny:
            own_race = sign_of(side) * race[table[stage], side, choices]
            choices = choices[[own_race.round(9).argmax()]]
        games.size[stage, side] = len(choices)
        games.option[stage, side, : len(choices)] = option_of(0, choices, choices)
        games.weight[stage, side, : len(choices)] = 1 / len(choices)
    return games


def _tables(model: Model) -> Ints:
    """[stage] Its table of transitions, in the band of life that the model is for."""
    return model.stages["first_line"] // (2 * model.choices)


def _damage_race(model: Model, blows: Blows) -> Floats:
    """[table, side, choice] `Blows.damage_race` for each line, summed over the other side's choices."""
    by_term = blows.damage_race[model.outcome] * model.chance.reshape(-1, LANES).sum(axis=1)
    before_term = np.append(0, by_term.cumsum())
    by_line = before_term[model.lines["end"][:, -1]] - before_term[model.lines["loops"][:, 0]]
    return by_line.reshape(-1, 2, model.choices)


def _slots(odds: BlowOdds, model: Model) -> tuple[Ints, Ints, Ints]:
    """The fields `slots`, `slot_of` and `column_of`."""
    table_of_line = np.arange(len(model.lines)) // (2 * odds.choices)
    table_has_way = np.zeros((table_of_line[-1] + 1, odds.phases + 1), dtype=bool)
    table_has_way[np.repeat(table_of_line, np.diff(model.first_way)), model.way_to] = True
    has_loop = table_has_way[_tables(model), : odds.phases]
    slots = _FIRST_LOOP + has_loop.sum(axis=1)

    slot_of = np.full((odds.stages, odds.phases + LEAVE + 1), _EXIT_CHANCE)
    slot_of[:, : odds.phases] = _FIRST_LOOP - 1 + has_loop.cumsum(axis=1)
    column_of = np.zeros((odds.stages, slots.max()), dtype=np.int64)
    column_of[:, _EXIT_VALUE] = odds.phases + REWARD
    column_of[:, _EXIT_CHANCE] = odds.phases + LEAVE
    loops_first = np.argsort(~has_loop, kind="stable")
    column_of[:, _FIRST_LOOP:] = loops_first[:, : slots.max() - _FIRST_LOOP]
    return slots, slot_of, column_of


def put_mix(games: Restricted, stage: int, side: int, mix: dict[int, float]) -> None:
    """Give a side this `mix` in a stage, as each option's chance. Old options stay if there is room."""
    old = dict.fromkeys(games.option[stage, side, : games.size[stage, side]].tolist(), 0.0)
    likeliest = sorted((old | mix).items(), key=lambda item: -item[1])[: games.option.shape[2]]
    options, weights = zip(*likeliest, strict=True)
    games.size[stage, side] = len(options)
    games.known[stage] = 0
    games.option[stage, side, : len(options)] = options
    games.weight[stage, side] = 0
    games.weight[stage, side, : len(options)] = np.array(weights) / sum(weights)


@inner
def add_option(games: Restricted, stage: int, side: int, option: int) -> bool:
    """Add an option with the weight 0. Gives False if the side has it already, or has no room for it."""
    count = games.size[stage, side]
    for place in range(count):
        if games.option[stage, side, place] == option:
            return False
    if count == games.option.shape[2]:
        return False
    games.option[stage, side, count] = option
    games.weight[stage, side, count] = 0.0
    games.size[stage, side] = count + 1
    games.known[stage, _VERSION] = 0
    return True


@inner
def drop_unused(games: Restricted) -> None:
    """Remove every option whose weight is 0, unless the game is tiny."""
    if games.option.shape[2] <= TINY_GAME:
        return
    for stage in range(len(games.size)):
        for side in range(2):
            options, weights = games.option[stage, side], games.weight[stage, side]
            kept = 0
            for place in range(games.size[stage, side]):
                if weights[place] > 0:
                    if kept < place:
                        options[kept] = options[place]
                        weights[kept] = weights[place]
                        weights[place] = 0.0
                    kept += 1
                else:
                    games.known[stage, side] = min(games.known[stage, side], place)
                    games.known[stage, _VERSION] = 0
            games.size[stage, side] = kept


@inner
def _update_pairs(model: Model, cell: Cell, games: Restricted, stage: int) -> None:
    """Bring a stage's `meeting` and `pairs` up to date."""
    known, pairs, meeting = games.known[stage], games.pairs[stage], games.meeting[stage]
    rows, columns = games.size[stage, A], games.size[stage, B]
    for i in range(rows):
        first_new = known[B] if i < known[A] else 0
        for j in range(first_new, columns):
            # At most one side holds the guess, so at most one of the two choices depends on the other.
            option_a, option_b = games.option[stage, A, i], games.option[stage, B, j]
            choice_a = script_against(option_a, plain_choice(option_b), model.moves)
            choice_b = script_against(option_b, plain_choice(option_a), model.moves)
            line = line_of(model, stage, A, choice_a)
            meeting[i, j] = line << BITS | choice_b
            for slot in range(games.slots[stage]):
                pairs[slot, i, j] = 0
            for way in range(model.first_way[line], model.first_way[line + 1]):
                pairs[games.slot_of[stage, model.way_to[way]], i, j] = model.way_chance[way, choice_b]
        exit_value, meetings = pairs[_EXIT_VALUE, i], meeting[i]
        for j in range(columns):
            line, choice_b = meetings[j] >> BITS, meetings[j] & MASK
            update_line(model, cell, line)
            exit_value[j] = cell.exit_value[line, choice_b]
    known[A] = rows
    known[B] = columns
    known[_VERSION] = current_version(cell)


@inner
def fill_tableau(model: Model, cell: Cell, games: Restricted, stage: int, exit_bonus: float) -> None:
    """Set `games.tableau` to A's gain from each pair of a stage's options, with `exit_bonus` for any exit."""
    if games.known[stage, _VERSION] != current_version(cell):
        _update_pairs(model, cell, games, stage)
    pairs, here = games.pairs[stage], cell.worth[model.stages[stage].phase]
    for i in range(games.size[stage, A]):
        for block in range(0, games.size[stage, B], LANES):
            exit_value, exit_chance = load(pairs[_EXIT_VALUE, i], block), load(pairs[_EXIT_CHANCE, i], block)
            gain = exit_value + (exit_bonus - here) * exit_chance
            for slot in range(_FIRST_LOOP, games.slots[stage]):
                gain += (cell.worth[games.column_of[stage, slot]] - here) * load(pairs[slot, i], block)
            store(games.tableau[i], block, gain)


@inner
def evaluate(model: Model, cell: Cell, games: Restricted, draw_worth: float) -> float:
    """Set the cell's values to what the present mixes give, and give the largest change."""
    clear(cell.chain)
    for stage in range(len(model.stages)):
        if games.known[stage, _VERSION] != current_version(cell):
            _update_pairs(model, cell, games, stage)
        at, weight = model.stages[stage], games.weight[stage]
        for slot in range(games.slots[stage]):
            pairs, mean = games.pairs[stage, slot], filled(0.0)
            for block in range(0, games.size[stage, B], LANES):
                against_a = filled(0.0)
                for i in range(games.size[stage, A]):
                    against_a += weight[A, i] * load(pairs[i], block)
                mean += against_a * load(weight[B], block)
            cell.chain[at.phase, games.column_of[stage, slot]] += at.chance * summed(mean)
    return solve_chain(cell.chain, cell.worth, draw_worth)


@inner
def normalise(games: Restricted, stage: int, side: int) -> None:
    """Scale a side's weights in a stage so that they add up to 1."""
    weight, total = games.weight[stage, side], 0.0
    for place in range(games.size[stage, side]):
        total += weight[place]
    for place in range(games.size[stage, side]):
        weight[place] /= total


@inner
def write_mix(model: Model, games: Restricted, stage: int, side: int, mixes: Mixes, state: int) -> None:
    """Write a side's mix in a stage into `mixes`, as the entries of `state`. Write states in order."""
    end = mixes.start[state]
    for place in range(games.size[stage, side]):
        chance = games.weight[stage, side, place]
        if chance > 0:
            guess, yes, no = option_parts(games.option[stage, side, place])
            if model.stages[stage].guesser == side:
                set_entry(mixes, end, branch_of(guess, True), yes, chance)
                set_entry(mixes, end + 1, branch_of(guess, False), no, chance)
                end += 2
            else:
                set_entry(mixes, end, NO_GUESS, no, chance)
                end += 1
    mixes.start[state + 1] = end
