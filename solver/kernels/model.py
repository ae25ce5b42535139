"""A duel's odds, laid out for the kernels.

**Mathematics.** A **cell** is a pair of lives, and a **row** is the cells with one life of A. Lives only
fall, so the duel is solved cell by cell from its end. The outcomes of a round are of two kinds. A **loop**
strikes no blow and so stays in the cell. An **exit** strikes a blow and so leaves it. The payoff of A's
choice a against B's choice b is

    sum over outcomes o of chance(o | a, b) * worth(o),

where an exit's worth is known from the cells below, and a loop's is a value of the cell itself. In a
duel with a limit on its rounds, every outcome counts as an exit, since it leads to the next round.

**Layout.** Outcomes are renumbered. Outcome p, for each phase p, is the loop to that phase, and the exits
come after. A **line** is one choice of one side in one table of transitions, against all the other side's
choices. Its number is `stage.first_line + side * choices + choice`. An array over the other side's choices
is padded to whole blocks of LANES numbers. The chances are held twice:

- as **terms**, for sums over outcomes. Each block of a line owns a run of terms, one for each outcome that
  can happen there, with the loops first;
- as **ways**, for the Markov chain among a cell's phases. Each line owns a run of ways. The first is for all
  the exits together, and one follows for each loop that the line has.

Where the odds differ between bands of life, each band has a model that differs only in `first_line`. A kernel
is then given one band of a row at a time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules.odds import Bools, Floats, Ints, sums_at
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ..branches import NO_BRANCHES, YES_BRANCHES, branch_count
from ..jit import LANES, Records, aligned_zeros, inlined, padded

# The two columns of `Blows.blow`: the blows of the first exchange, and those of the whole round.
FIRST_EXCHANGE, WHOLE_ROUND = 0, 1

_STAGE = np.dtype(
    [
        ("phase", "i8"),
        ("guesser", "i8"),
        ("first_line", "i8"),
        ("chance", "f8"),
        ("alone", "?"),  # Whether it is the only stage of its phase.
    ],
    align=True,
)
_BLOCK = np.dtype(
    [
        ("loops", "u4"),  # The first of its terms.
        ("exits", "u4"),  # The first of its terms that is an exit.
        ("end", "u4"),  # The term after its last.
        ("forcing", "?"),  # Whether the line may lead to an exit, whatever the other side chooses.
    ],
    align=True,
)


class Model(NamedTuple):
    """The chances of one round. The module's docstring explains lines, terms and ways."""

    choices: int
    moves: int
    phases: int
    stages: Records
    """[stage] Its phase, guesser, first line and chance."""
    lines: Records
    """[line, block] The run of terms that the block owns."""
    outcome: NDArray[np.uint32]
    """[term] Its outcome."""
    chance: Floats
    """[term * LANES + lane] The chance of the term's outcome, against each choice of its block."""
    first_way: Ints
    """[line + 1] Where each line's run of ways starts."""
    way_to: Ints
    """[way] The phase that it leads to. For the exits, this is `phases`."""
    way_chance: Floats
    """[way, the other side's choice] Its chance."""
    barred: Floats
    """[2 * stage + side, choice] 0 for a legal choice, and minus infinity for any other."""
    reached: Floats
    """[branch, the other side's choice] 1 where an entry on that branch is played, and 0 elsewhere."""
    first_stage: Ints
    """[phase + 1] Where each phase's stages start."""
    is_looped_to: Bools
    """[phase] Whether any loop leads to it. If none does it is a passing phase; see `passing`."""
    is_timed: bool
    """Whether every outcome leads to the next round's grid, so that there are no loops; see `timed`."""


class Blows(NamedTuple):
    """Where the outcomes lead. A **blow** here is a row of `BlowOdds.damage`, and blow 0 does no harm."""

    blow: Ints
    """[outcome, side, FIRST_EXCHANGE or WHOLE_ROUND] The blow that the side takes."""
    next_phase: Ints
    """[outcome] The phase of the next round."""
    damage: Floats
    """[side, blow, amount] The chance of losing so much life. A block of zeros follows the last amount."""
    span: Ints
    """[side, blow, 2] The least amount that can happen, and one more than the greatest."""
    alive: Floats
    """[side, blow, life] The chance of surviving the blow with so much life."""
    dead: Floats
    """[side, blow, life] The chance of not surviving it."""
    damage_race: Floats
    """[outcome] The mean damage that A deals less what A takes, scaled into [-1, 1]."""
    unhurt: Ints
    """The exits on which A takes no blow, and which therefore stay in the row."""


@inlined
def sign_of(side: int) -> float:
    """1 for A and -1 for B. A gain in A's score, times this, is the side's own gain."""
    return 1.0 - 2 * side


@inlined
def line_of(model: Model, stage: int, side: int, choice: int) -> int:
    """The number of the line for a side's choice in a stage."""
    return model.stages[stage].first_line + side * model.choices + choice


def lay_out(odds: BlowOdds, is_timed: bool) -> tuple[Model, Blows]:
    """The arrays that the kernels read, from a duel's `odds`. `is_timed` is as in `Model`."""
    phases, choices, width = odds.phases, odds.choices, padded(odds.choices)
    exits, new_number = _exits(odds, is_timed)
    outcomes = phases + len(exits)

    # Each transition is listed twice: on A's line against B's choice, and on B's line against A's.
    table, choice_a, choice_b, old_number = odds.transitions.T
    line = np.concatenate([2 * table * choices + choice_a, (2 * table + 1) * choices + choice_b])
    other = np.concatenate([choice_b, choice_a])
    outcome = np.tile(new_number[old_number], 2)
    chance = np.tile(odds.transition_chance, 2)

    # A term's key sorts by its block, counted over all the lines, and then by its outcome.
    block = (line * width + other) // LANES
    keys, term = np.unique(block * outcomes + outcome, return_inverse=True)
    term_block, term_outcome = np.divmod(keys, outcomes)
    term_chance = sums_at(term * LANES + other % LANES, chance, len(keys) * LANES)
    lines = np.zeros((2 * choices * odds.tables, width // LANES), _BLOCK)
    first_keys = np.arange(lines.size).reshape(lines.shape) * outcomes
    lines["loops"] = np.searchsorted(keys, first_keys)
    lines["exits"] = np.searchsorted(keys, first_keys + phases)
    lines["end"] = np.searchsorted(keys, first_keys + outcomes)

    first_way, way_to, way_of_term = _ways(term_block // lines.shape[1], term_outcome, len(lines), phases)
    way_chance = sums_at(way_of_term[term] * width + other, chance, len(way_to) * width).reshape(-1, width)
    lines["forcing"] = way_chance[first_way[:-1], :choices].all(axis=1, keepdims=True)

    model = Model(
        choices=choices,
        moves=odds.moves,
        phases=phases,
        stages=_stages(odds),
        lines=lines,
        outcome=term_outcome.astype(np.uint32),
        chance=_aligned(term_chance),
        first_way=first_way,
        way_to=way_to,
        way_chance=_aligned(way_chance),
        barred=_barred(odds),
        reached=_reached(odds),
        first_stage=np.searchsorted(odds.phase, np.arange(phases + 1)),
        is_looped_to=np.isin(np.arange(phases), way_to),
        is_timed=is_timed,
    )
    return model, _blows(odds, exits)


def shifted(model: Model, shift: int) -> Model:
    """The model for the lives at which `BlowOdds.shift_at` gives this `shift`."""
    stages = model.stages.copy()
    stages["first_line"] += 2 * model.choices * shift
    return model._replace(stages=stages)


def _exits(odds: BlowOdds, is_timed: bool) -> tuple[Ints, Ints]:
    """One of the odds' outcomes for each kind of exit, and the new number of each of their outcomes."""
    used = np.bincount(odds.transitions[:, 3], minlength=len(odds.blows)) > 0
    leaving = np.flatnonzero((odds.blows.any(axis=(1, 2)) | is_timed) & used)
    first, whole = odds.blows[leaving, :, FIRST_EXCHANGE], odds.blows[leaving, :, WHOLE_ROUND]
    # The order of blows matters only where one could stop another that comes the other way.
    order_matters = first.any(axis=1, keepdims=True) & whole.all(axis=1, keepdims=True)
    kinds = np.column_stack([np.where(order_matters, first, whole), whole, odds.next_phase[leaving]])
    keys = np.ravel_multi_index(tuple(kinds.T), kinds.max(axis=0, initial=0) + 1)
    _, example, kind = np.unique(keys, return_index=True, return_inverse=True)
    new_number = odds.next_phase.copy()
    new_number[leaving] = odds.phases + kind
    return leaving[example], new_number


def _ways(term_line: Ints, term_outcome: Ints, lines: int, phases: int) -> tuple[Ints, Ints, Ints]:
    """A model's `first_way` and `way_to`, and the way that each term is part of."""
    # A way's key sorts by its line, and then by its rank: 0 for the exits, and p + 1 for the loop to p.
    ranks = phases + 1
    term_keys = term_line * ranks + np.where(term_outcome < phases, term_outcome + 1, 0)
    exit_keys = np.arange(lines) * ranks
    keys = np.union1d(term_keys, exit_keys)
    first_way = np.append(np.searchsorted(keys, exit_keys), len(keys))
    rank = keys % ranks
    return first_way, np.where(rank == 0, phases, rank - 1), np.searchsorted(keys, term_keys)


def _stages(odds: BlowOdds) -> Records:
    stages = np.zeros(odds.stages, _STAGE)
    stages["phase"] = odds.phase
    stages["guesser"] = odds.guesser
    stages["first_line"] = 2 * odds.choices * odds.table
    stages["chance"] = odds.chance
    stages["alone"] = np.bincount(odds.phase)[odds.phase] == 1
    return stages


def _barred(odds: BlowOdds) -> Floats:
    barred = np.full((2 * odds.stages, padded(odds.choices)), -np.inf)
    legal = odds.legal.transpose(1, 0, 2).reshape(-1, odds.choices)
    barred[:, : odds.choices][legal] = 0
    return _aligned(barred)


def _reached(odds: BlowOdds) -> Floats:
    width = padded(odds.choices)
    opens_with_guess = np.arange(width) // odds.moves == np.arange(odds.moves)[:, None]
    reached = np.ones((branch_count(odds.moves), width))
    reached[YES_BRANCHES] = opens_with_guess
    reached[NO_BRANCHES] = ~opens_with_guess
    return _aligned(reached)


def _aligned(array: Floats) -> Floats:
    copy = aligned_zeros(*array.shape)
    copy[...] = array
    return copy


def _blows(odds: BlowOdds, exits: Ints) -> Blows:
    no_blows = np.zeros((odds.phases, 2, 2), dtype=np.int64)
    blow = np.concatenate([no_blows, odds.blows[exits]])
    next_phase = np.concatenate([np.arange(odds.phases), odds.next_phase[exits]])
    unhurt = odds.phases + np.flatnonzero(odds.blows[exits, A, WHOLE_ROUND] == 0)

    amounts = max(odds.life) + 1 + LANES
    damage = np.zeros((2, len(odds.damage[A]), amounts))
    for side in (A, B):
        damage[side, :, : odds.life[side] + 1] = odds.damage[side]
    possible = damage > 0
    span = np.stack([possible.argmax(axis=2), amounts - possible[:, :, ::-1].argmax(axis=2)], axis=2)

    # Each is a sum of its own, and not 1 less the other, so that what cannot happen is exactly 0.
    alive = np.zeros_like(damage)
    alive[:, :, 1:] = damage.cumsum(axis=2)[:, :, :-1]
    dead = damage[:, :, ::-1].cumsum(axis=2)[:, :, ::-1].copy()

    mean = damage @ np.arange(amounts)
    race = mean[B, blow[:, B, WHOLE_ROUND]] - mean[A, blow[:, A, WHOLE_ROUND]]
    return Blows(blow, next_phase, damage, span, alive, dead, race / (np.abs(race).max() or 1), unhurt)
