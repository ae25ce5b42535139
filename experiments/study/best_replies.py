"""The choices that are best replies to the solved mixes, in the states that such choices can lead to.

A choice in any optimal mix is a best reply to every optimal mix of the other side. So one that is no best
reply to the solved mix is in no optimal mix. A choice that passes this test is only not ruled out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Bools, Floats, Ints
from ...rules.position import A, B
from ...solver.branches import NO_GUESS, branch_of
from ...solver.equilibrium import Equilibrium
from ...solver.method import Payoffs
from ...solver.mixes import Mixes, blended
from ...solver.solution import equilibrium_of
from ...solver.stage import against_each

# States with less than this at stake are left out, since there any choice will do.
SETTLED = 1e-9
# Payoffs tie within this share of what is at stake. It is far above the solver's error, so that a near tie
# rules nothing out.
TIE = 1e-6


class BestReplies(NamedTuple):
    """The best replies in some states that have the same life of A and the same stage.

    Attributes:
        life_a: That life.
        stage: That stage.
        cells: [cell] B's life in each state, less 1.
        best: [side, cell, choice] Whether the choice is a best reply to the other side's solved mix.
    """

    life_a: int
    stage: int
    cells: Ints
    best: Bools


def best_replies(duel: Duel) -> Iterator[BestReplies]:
    """The best replies in each state that counts, and in which something is at stake.

    A phase counts at any lives up to those at which best replies can lead to it. So the search starts with
    the first phase, and follows its best replies to find more, until it finds none that is new.
    """
    equilibrium = equilibrium_of(duel)
    payoffs = equilibrium.payoffs()
    # These strategies are widened as the search goes, until they give every best reply some chance.
    rows = list(equilibrium.rows)
    counted = np.zeros(equilibrium.values.shape, dtype=bool)
    reached = counted.copy()
    start_a, start_b, start_phase = duel.locate_phase(duel.start)
    reached[start_a, start_phase, start_b] = True

    while (new := _with_lower_lives(reached) & ~counted).any():
        counted |= new
        is_last_pass = counted[1:, :, 1:].all()
        for life_a in np.flatnonzero(new.any(axis=(1, 2))).tolist():
            found = list(_in_row(duel, equilibrium, payoffs, life_a, new[life_a, :, 1:]))
            yield from found
            if found and not is_last_pass:
                mixes_a, mixes_b = rows[life_a - 1]
                rows[life_a - 1] = _widened(duel, A, mixes_a, found), _widened(duel, B, mixes_b, found)
        if is_last_pass:
            return
        reached = equilibrium.method.follow(lambda life_a: rows[life_a - 1]).visits > 0


def _with_lower_lives(places: Bools) -> Bools:
    """[life of A, phase, life of B] These places, and those of the same phase where no life is higher."""
    spread = np.logical_or.accumulate(np.logical_or.accumulate(places[::-1, :, ::-1], axis=0), axis=2)
    spread = spread[::-1, :, ::-1]
    spread[0] = spread[:, :, 0] = False
    return spread


def _in_row(
    duel: Duel, equilibrium: Equilibrium, payoffs: Payoffs, life_a: int, wanted: Bools
) -> Iterator[BestReplies]:
    """The best replies at one life of A, in the places that are `wanted[phase, cell]`."""
    odds, stakes = duel.odds, payoffs.stakes(life_a)
    wanted = wanted & (stakes > SETTLED)
    for stage in np.flatnonzero(wanted[odds.phase].any(axis=1)).tolist():
        cells = np.flatnonzero(wanted[odds.phase[stage]])
        matrices = payoffs.matrices(life_a, stage, cells) / stakes[cells, None, None]
        states = cells * odds.stages + stage
        mixes = [row.take(states).dense(odds) for row in equilibrium.rows[life_a - 1]]
        yield BestReplies(life_a, stage, cells, _of_both_sides(duel, stage, matrices, mixes))


def _of_both_sides(duel: Duel, stage: int, matrices: Floats, mixes: list[Floats]) -> Bools:
    """[side, cell, choice] From A's payoffs, and each side's solved mixes as [cell, branch, choice]."""
    odds = duel.odds
    best = np.zeros((2, len(matrices), odds.choices), dtype=bool)
    # A guesser's best replies depend on the other side's, so the guesser comes last.
    for side in (B, A) if odds.guesser[stage] == A else (A, B):
        own_payoffs = matrices if side == A else -matrices.transpose(0, 2, 1)
        terms = own_payoffs * against_each(mixes[1 - side]).transpose(0, 2, 1)
        legal = odds.legal[side, stage]
        if odds.guesser[stage] == side:
            best[side] = _of_guesser(duel, terms, legal, best[1 - side])
        else:
            gains = np.where(legal, terms.sum(axis=2), -np.inf)
            best[side] = gains >= gains.max(axis=1, keepdims=True) - TIE
    return best


def _of_guesser(duel: Duel, terms: Floats, legal: Bools, their_best: Bools) -> Bools:
    """[cell, choice] The choices that are best after some answer to some best guess.

    Args:
        duel: The duel.
        terms: [cell, my choice, their choice] My payoff, times the chance of their choice.
        legal: [choice] Which choices I may make.
        their_best: [cell, choice] Their best replies.
    """
    is_yes = np.arange(len(duel.guesses))[:, None] == duel.choice_moves[:, 0]
    answers = np.stack([is_yes, ~is_yes], axis=1).astype(float)  # [guess, answer, their choice]
    gains = np.where(legal, np.einsum("gat,nmt->ngam", answers, terms), -np.inf)
    most = gains.max(axis=3, keepdims=True)
    guess_gains = most.sum(axis=2, keepdims=True)
    is_best_guess = guess_gains >= guess_gains.max(axis=1, keepdims=True) - TIE
    # An answer that the solved mix never gives may be given by another optimal mix, and then all choices tie.
    can_be_given = np.einsum("gat,nt->nga", answers, their_best)[..., None] > 0
    return np.asarray(((gains >= most - TIE) & is_best_guess & can_be_given).any(axis=(1, 2)))


def _widened(duel: Duel, side: int, row: Mixes, found: list[BestReplies]) -> Mixes:
    """A side's row of mixes, but with its best replies played evenly in the states where they were found."""
    odds = duel.odds
    states = odds.life[B] * odds.stages
    is_found = np.zeros(states)
    entries = []
    for replies in found:
        best = replies.best[side]
        cell, choice = np.nonzero(best)
        state = replies.cells[cell] * odds.stages + replies.stage
        is_found[state] = 1
        # A guesser names the first move, and then chooses in the same way after either answer.
        is_guesser = odds.guesser[replies.stage] == side
        for branch in (branch_of(0, True), branch_of(0, False)) if is_guesser else (NO_GUESS,):
            entries.append((state, np.full_like(state, branch), choice, 1 / best.sum(axis=1)[cell]))
    even = Mixes.of(states, *map(np.concatenate, zip(*entries, strict=True)))
    return blended([(row, 1 - is_found), (even, is_found)])
