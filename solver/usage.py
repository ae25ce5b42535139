"""What perfect play is like over a whole duel, with each position weighted by how often it arises."""

from dataclasses import dataclass

import numpy as np

from ..rules.odds import Bools, Floats, Ints, Odds
from ..rules.position import NOBODY, A, B
from .branches import NO_GUESS, answers, reaching
from .equilibrium import Equilibrium
from .flow import Flow
from .method import Payoffs

# Positions that arise less often than this are left out.
RARE = 1e-12
# Payoffs are equal if they differ by less than this share of their range, plus ROUNDING.
TIE = 1e-9
ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Usage:
    """How a duel is played, on average over its rounds."""

    choices: Floats
    """[side, choice] The share of rounds in which it is played."""
    mixed: float
    """The share of rounds that have no pure equilibrium."""
    guesses: tuple[float, float]
    """For each side, the mean number of rounds in which it holds the guess."""


def measure_usage(odds: Odds, equilibrium: Equilibrium, flow: Flow) -> Usage:
    """The usage of an `equilibrium` of these `odds`, where `flow` says how often each position arises."""
    payoffs = equilibrium.payoffs()
    played, rounds, mixed = np.zeros((2, odds.choices)), np.zeros(odds.stages), 0.0
    for life_a in np.flatnonzero(flow.visits.max(axis=(1, 2)) > RARE).tolist():
        for stage in range(odds.stages):
            visits = flow.visits[life_a, odds.phase[stage], 1:] * odds.chance[stage]
            cells = np.flatnonzero(visits > RARE)
            if len(cells):
                mixes = [
                    row.take(cells * odds.stages + stage).dense(odds) for row in equilibrium.rows[life_a - 1]
                ]
                for side in (A, B):
                    played[side] += visits[cells] @ script_chances(mixes[side], mixes[1 - side])
                rounds[stage] += visits[cells].sum()
                mixed += visits[cells] @ _are_mixed(odds, payoffs, life_a, cells, stage, mixes)
    a, b = (float(rounds[odds.guesser == side].sum()) for side in (A, B))
    return Usage(played / rounds.sum(), float(mixed / rounds.sum()), (a, b))


def _are_mixed(
    odds: Odds, payoffs: Payoffs, life_a: int, cells: Ints, stage: int, mixes: list[Floats]
) -> Bools:
    """[cell] Whether a stage has no pure equilibrium there, given both sides' dense equilibrium `mixes`.

    Whole matrices are slow to make. In most cells, the few rows and columns that are in use settle it.
    """
    used = [mix.any(axis=1) for mix in mixes]
    is_mixed, in_doubt = np.zeros(len(cells), dtype=bool), np.ones(len(cells), dtype=bool)
    if odds.guesser[stage] == NOBODY:
        rows, columns = (each.max(axis=0) for each in used)
        legal_a, legal_b = odds.legal[:, stage]
        # No pure choice assures A of more than the first, or holds A to less than the second.
        assured = payoffs.matrices(life_a, stage, cells, legal_a, columns).min(axis=2).max(axis=1)
        conceded = payoffs.matrices(life_a, stage, cells, rows, legal_b).max(axis=1).min(axis=1)
        is_mixed = conceded - assured > TIE * payoffs.stakes(life_a)[cells] + ROUNDING
        in_doubt = ~is_mixed & (used[A].sum(axis=1) * used[B].sum(axis=1) > 1)
    if in_doubt.any():
        is_mixed[in_doubt] = ~has_pure_equilibrium(
            odds, payoffs.matrices(life_a, stage, cells[in_doubt]), stage
        )
    return is_mixed


def script_chances(mine: Floats, theirs: Floats) -> Floats:
    """[..., script] How often I play each script, when the dense mixes `mine` and `theirs` meet."""
    if not mine[..., 1:, :].any():
        return mine[..., NO_GUESS, :]
    told = theirs[..., NO_GUESS, :] @ reaching(*mine.shape[-2:])[NO_GUESS + 1 :].T
    return mine[..., NO_GUESS, :] + np.einsum("...b,...bs->...s", told, mine[..., 1:, :])


def has_pure_equilibrium(odds: Odds, matrices: Floats, stage: int) -> Bools:
    """[cell] Whether a stage has a saddle point of pure plans, if its payoffs are `matrices[cell]`."""
    legal, guesser = odds.legal[:, stage], odds.guesser[stage]
    if not legal.all():
        matrices = matrices[:, legal[A]][:, :, legal[B]]
    if guesser == B:
        matrices = -matrices.transpose(0, 2, 1)
    if guesser == NOBODY:
        assured = matrices.min(axis=2).max(axis=1)
    else:
        openings = answers(odds.moves, odds.choices)[:, 0, legal[1 - guesser]] > 0
        # This is [their opening, cell, the guesser's script]: the least that the script gets against it.
        worst = np.array([matrices[:, :, opening].min(axis=2, initial=np.inf) for opening in openings])
        others = (np.delete(worst, guess, axis=0) for guess in range(odds.moves))
        if_no = [each.min(axis=0, initial=np.inf).max(axis=1) for each in others]
        assured = np.minimum(worst.max(axis=2), if_no).max(axis=0)
    conceded = matrices.max(axis=1).min(axis=1)
    return conceded - assured <= TIE * np.ptp(matrices, axis=(1, 2)) + ROUNDING
