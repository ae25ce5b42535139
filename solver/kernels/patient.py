"""The equilibrium of a cell where Newton's method fails, mostly because a side can stall.

**Mathematics.** Such a cell is a recursive game (Everett, 1957). It has many fixed points, and the side that
needs a blow may only approach its value, by taking a risk very seldom. So the value is bracketed. Each side
keeps the best mixes that it has found, with their **guarantee**: the values when the other side replies best.
New mixes come from solving the stages at trial values between the two guarantees, and are kept only if they
guarantee more. The gap between the guarantees is thus a proof at every step, and it never grows.

**Layout.** Mixes are weights over the options of the restricted games (see `double_oracle`). The other
arguments are as in `newton`.
"""

from typing import NamedTuple

import numpy as np

from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import DRAW, A, B
from ..jit import LANES, inlined, inner, lean, load, steady_kernel, store
from ..matrix.simplex import simplex
from ..mixes import Mixes
from .cell import ROUNDING, Cell, best_option, forget_exits, magnitude_of
from .double_oracle import Restricted, add_option, drop_unused, evaluate, fill_tableau, normalise, write_mix
from .lookahead import exit_worth, store_values
from .model import Blows, Model, sign_of
from .reply import evaluate_policy, first_legal, policy_iteration
from .slips import raise_slips

# The gap to aim for is LEAST_GAP, plus this share of what is at stake in the cell.
TOLERANCE = 5e-10
LEAST_GAP = 1e-11
MAX_TRIALS = 300
# The most times that the oracles are asked about one stage in one trial.
ORACLE_STEPS = 40

# The kinds of trial value, each as a share of the way from a side's own guarantee to the other's. NEWTON
# stands for the values when both sides' kept mixes meet. SHADED is those less a hair, so that the side gains
# from every reply and cannot be made to wait. It nearly always closes the gap at once.
SHADED, NEWTON = -2.0, -1.0
TRIALS = (SHADED, NEWTON, 0.5, 0.0, 1.0, 0.1, 0.9)
# The hair, as a share of the gap to aim for.
_SHADE = 0.25
# A side that would welcome a draw must drop its rare choices, or the other would wait for them. So each new
# mix is tried without the chances up to each of these.
CUTS = (0.0, 1e-10, 1e-7, 1e-5, 1e-3, 3e-2)

# A trial that leaves more than this share of the gap is followed by another kind of trial.
_SLOW = 0.6
# One that leaves more than this share has done nothing. The search stops after two such of each kind.
_IDLE = 0.99
# The unused options are dropped when a side has more than so many in a stage.
_CROWDED = 24
# In `_balance` an unplayed option weighs this much. With less, slips come out needlessly rare.
_LEAST_WEIGHT = 1e-8
# No centred score is this far from 0.
_BEYOND_ANY_SCORE = 2.0
_ALL_PHASES = -1


class Search(NamedTuple):
    """The working memory of `solve_patiently`."""

    kept: Floats
    """[stage, side, place] The best mixes so far."""
    found: Floats
    """[stage, place] One side's latest mixes."""
    guarantee: Floats
    """[side, phase] A's centred score against the best reply to that side's kept mixes."""
    replies: Ints
    """[side, stage] The options of each side's latest best reply."""
    scale: Floats
    """[side, place] What `_balance` multiplied each row and column by."""


def new_search(odds: BlowOdds, games: Restricted) -> Search:
    """Working memory for a duel with these `odds` and restricted `games`."""
    stages, _, places = games.weight.shape
    return Search(
        kept=np.zeros_like(games.weight),
        found=np.zeros((stages, places)),
        guarantee=np.zeros((2, odds.phases)),
        replies=np.stack([first_legal(odds, A), first_legal(odds, B)]),
        scale=np.ones((2, places)),
    )


@steady_kernel
def solve_patiently(
    model: Model,
    blows: Blows,
    cell: Cell,
    games: Restricted,
    search: Search,
    ahead: Floats,
    row: Floats,
    mixes: tuple[Mixes, Mixes],
    life_b: int,
) -> float:
    """Solve the cell at `life_b`, starting from the mixes in `games`, and fill in `row` and `mixes` there.

    Returns:
        The largest gap that is left between the two guarantees in any phase.
    """
    model, blows, cell, games, search = lean((model, blows, cell, games, search))
    ahead, row, mixes = lean((ahead, row, mixes))
    first_state = (life_b - 1) * len(model.stages)
    centre, stake = exit_worth(ahead, model.phases, life_b, cell.worth)
    forget_exits(cell)
    draw_worth = DRAW - centre
    for side in range(2):
        for phase in range(model.phases):
            search.guarantee[side, phase] = -sign_of(side) * _BEYOND_ANY_SCORE
        _keep_if_better(model, cell, games, search, side, mixes[side], first_state, draw_worth, stake)

    gap, aim = _gap(search), LEAST_GAP + TOLERANCE * stake
    kind = idle_trials = 0
    for _ in range(MAX_TRIALS):
        if gap <= aim or idle_trials == 2 * len(TRIALS):
            break
        for side in range(2):
            if _gap(search) <= aim:
                break
            _restore_kept(games, search)
            evaluate(model, cell, games, draw_worth)
            _set_trial_values(cell, search, side, TRIALS[kind], _SHADE * aim)
            for stage in range(len(model.stages)):
                _solve_stage(model, cell, games, search, stage, side, mixes, first_state + stage, stake)
            is_hasty = TRIALS[kind] == SHADED
            _try_found(
                model, cell, games, search, side, mixes[side], first_state, draw_worth, stake, is_hasty
            )
        gap_before, gap = gap, _gap(search)
        idle_trials = idle_trials + 1 if gap > _IDLE * gap_before else 0
        kind = (kind + 1) % len(TRIALS) if gap > _SLOW * gap_before else 0

    _restore_kept(games, search)
    drop_unused(games)
    evaluate(model, cell, games, draw_worth)
    for phase in range(model.phases):
        # Where both sides wait, rounding can take the meeting of their mixes outside what each guarantees.
        cell.worth[phase] = min(
            max(cell.worth[phase], search.guarantee[A, phase]), search.guarantee[B, phase]
        )
    store_values(row, life_b, cell.worth, centre)
    for stage in range(len(model.stages)):
        for side in range(2):
            write_mix(model, games, stage, side, mixes[side], first_state + stage)
    return gap


@inlined
def _set_trial_values(cell: Cell, search: Search, side: int, kind: float, shade: float) -> None:
    """Move the cell's values from those of the kept mixes to a side's trial values of this `kind`."""
    if kind == NEWTON:
        return
    sign = sign_of(side)
    for phase in range(search.guarantee.shape[1]):
        own, other = search.guarantee[side, phase], search.guarantee[1 - side, phase]
        if kind == SHADED:
            hoped_gain = min(sign * (cell.worth[phase] - own), sign * (other - own))
            cell.worth[phase] = own + sign * max(hoped_gain - shade, 0.0)
        else:
            cell.worth[phase] = own + kind * (other - own)


@inner
def _gap(search: Search) -> float:
    gap = 0.0
    for phase in range(search.guarantee.shape[1]):
        gap = max(gap, search.guarantee[B, phase] - search.guarantee[A, phase])
    return gap


@inlined
def _copy_side(source: Floats, target: Floats, side: int) -> None:
    """Copy one side's mixes between two arrays of [stage, side, place]."""
    for stage in range(len(source)):
        for block in range(0, source.shape[2], LANES):
            store(target[stage, side], block, load(source[stage, side], block))


@inner
def _restore_kept(games: Restricted, search: Search) -> None:
    """Put the kept mixes back in the restricted games, and make room there if they are filling up."""
    crowded = False
    for side in range(2):
        _copy_side(search.kept, games.weight, side)
        for stage in range(len(games.size)):
            crowded |= games.size[stage, side] > _CROWDED
    if crowded:
        drop_unused(games)
        for side in range(2):
            _copy_side(games.weight, search.kept, side)


@inner
def _keep_if_better(
    model: Model,
    cell: Cell,
    games: Restricted,
    search: Search,
    side: int,
    mixes: Mixes,
    first_state: int,
    draw_worth: float,
    stake: float,
) -> bool:
    """Keep the side's present mixes if they guarantee more in some phase and less in none. Says if it did."""
    raise_slips(model, games, side)
    for stage in range(len(model.stages)):
        write_mix(model, games, stage, side, mixes, first_state + stage)
    reply = search.replies[1 - side]
    # The best reply does at least as well as the last one, which is often enough to rule the mixes out.
    evaluate_policy(model, cell, 1 - side, mixes, first_state, reply, draw_worth)
    noise = 4 * ROUNDING * magnitude_of(cell, stake)
    for phase in range(model.phases):
        if model.is_looped_to[phase] and _gain(cell, search, side, phase) < -noise:
            return False
    policy_iteration(model, cell, 1 - side, mixes, first_state, reply, draw_worth, stake)
    for stage in range(len(model.stages)):
        add_option(games, stage, 1 - side, reply[stage])

    better = False
    noise = 4 * ROUNDING * magnitude_of(cell, stake)
    for phase in range(model.phases):
        gain = _gain(cell, search, side, phase)
        if gain < -noise:
            return False
        better |= gain > noise
    if better:
        _copy_side(games.weight, search.kept, side)
        for phase in range(model.phases):
            search.guarantee[side, phase] = cell.worth[phase]
    return better


@inlined
def _gain(cell: Cell, search: Search, side: int, phase: int) -> float:
    """How much more the cell's present value gives a side than its guarantee does."""
    return sign_of(side) * (cell.worth[phase] - search.guarantee[side, phase])


@inner
def _try_found(
    model: Model,
    cell: Cell,
    games: Restricted,
    search: Search,
    side: int,
    mixes: Mixes,
    first_state: int,
    draw_worth: float,
    stake: float,
    is_hasty: bool,
) -> None:
    """Try the mixes just found under each of the CUTS: in all phases at once, or else in each by itself.

    If it `is_hasty`, it stops at the first that are better in all phases at once.
    """
    single_phases = model.phases if model.phases > 1 else 0
    for cut in range(len(CUTS)):
        for phase in range(_ALL_PHASES, single_phases):
            if _take_found(model, games, search, side, phase, cut):
                kept = _keep_if_better(
                    model, cell, games, search, side, mixes, first_state, draw_worth, stake
                )
                if kept and phase == _ALL_PHASES:
                    if is_hasty:
                        return
                    break


@inlined
def _take_found(model: Model, games: Restricted, search: Search, side: int, phase: int, cut: int) -> bool:
    """Give the side its found mixes in `phase`, cut at `CUTS[cut]`, and its kept mixes elsewhere.

    Returns:
        Whether these differ from the mixes under the cut before, and so are worth trying.
    """
    differs = cut == 0
    for stage in range(len(model.stages)):
        is_taken = phase == _ALL_PHASES or phase == model.stages[stage].phase
        kept, weight = search.kept[stage, side], games.weight[stage, side]
        source = search.found[stage] if is_taken else kept
        total = 0.0
        for place in range(games.size[stage, side]):
            is_cut = is_taken and source[place] <= CUTS[cut]
            differs |= is_cut and source[place] > CUTS[max(cut - 1, 0)]
            weight[place] = 0.0 if is_cut else source[place]
            total += weight[place]
        for place in range(games.size[stage, side]):
            weight[place] = weight[place] / total if total else kept[place]
    return differs


@inner
def _solve_stage(
    model: Model,
    cell: Cell,
    games: Restricted,
    search: Search,
    stage: int,
    side: int,
    mixes: tuple[Mixes, Mixes],
    state: int,
    stake: float,
) -> None:
    """Solve a stage at the cell's present values by the double oracle, and fill in `search.found`."""
    slack = ROUNDING * magnitude_of(cell, stake)
    for _ in range(ORACLE_STEPS):
        fill_tableau(model, cell, games, stage, 0.0)
        for each in range(2):
            for place in range(games.size[stage, each]):
                search.scale[each, place] = 1.0
        if model.stages[stage].alone:
            _balance(games, search, stage, side)
        rows, columns = games.size[stage, A], games.size[stage, B]
        simplex(games.tableau, rows, columns, games.labels, games.weight[stage, A], games.weight[stage, B])

        # These are the mixes of the scaled game. Scaling them in the same way gives those of the real one.
        for each in range(2):
            for place in range(games.size[stage, each]):
                games.weight[stage, each, place] *= search.scale[each, place]
            normalise(games, stage, each)
            write_mix(model, games, stage, each, mixes[each], state)

        grown = False
        for each in range(2):
            _, option = best_option(model, cell, stage, each, mixes[1 - each], state, slack, False)
            grown |= add_option(games, stage, each, option)
        if not grown:
            break
    for block in range(0, search.found.shape[1], LANES):
        store(search.found[stage], block, load(games.weight[stage, side], block))


@inner
def _balance(games: Restricted, search: Search, stage: int, side: int) -> None:
    """Scale the rows and columns of the tableau, so that a chance of 1e-9 weighs like any other.

    Only the sign of the stage's value matters, and scaling keeps it. Each reply is measured by what it
    has at stake against the kept mix, as in Dinkelbach's method for ratios.
    """
    own_options, replies = games.size[stage, side], games.size[stage, 1 - side]
    gains = games.tableau
    # The small constants keep every scale finite.
    for reply in range(replies):
        at_stake = 1e-100
        for own in range(own_options):
            gain = gains[own, reply] if side == A else gains[reply, own]
            at_stake += (search.kept[stage, side, own] + _LEAST_WEIGHT) * abs(gain)
        search.scale[1 - side, reply] = 1 / at_stake
    for own in range(own_options):
        largest = 1e-3
        for reply in range(replies):
            gain = gains[own, reply] if side == A else gains[reply, own]
            largest = max(largest, abs(gain) * search.scale[1 - side, reply])
        search.scale[side, own] = 1 / largest
    for i in range(games.size[stage, A]):
        for j in range(games.size[stage, B]):
            gains[i, j] *= search.scale[A, i] * search.scale[B, j]
