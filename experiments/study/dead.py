"""Which moves an equilibrium could play, whichever equilibrium it is.

A choice in any optimal mix is a best reply to every optimal mix of the other side. So one that is no
best reply to the solved mix is in no optimal mix. A choice that passes is only not ruled out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...games.duelist import Duelist
from ...rules.duel import Duel
from ...rules.odds import Bools, Floats, Ints, Odds
from ...rules.position import A, B
from ...solver.branches import answers
from ...solver.mixes import Mixes
from ...solver.solution import equilibrium_of
from ...solver.stage import against_each

SETTLED = 1e-9
"""Positions with less than this at stake are left out: there, any choice will do."""
TIE = 1e-6
"""As a share of what is at stake. It is far above the solver's error, so a near tie rules nothing out."""


class Alive(NamedTuple):
    """What is not ruled out, in some position. If nothing is ever at stake, everything."""

    choices: Bools
    """[side, script or card]"""
    first: Bools
    """[side, move] As a script's first move, or as a card."""
    played: Bools
    """[side, move] That, or as a second move that can come to be played."""


def find_alive(duel: Duel) -> Alive:
    count = len(duel.guesses or duel.choices)
    choices, second = np.zeros((2, len(duel.choices)), dtype=bool), np.zeros((2, count), dtype=bool)
    for lives, best in _best_replies(duel):
        choices |= best.any(axis=1)
        if isinstance(duel, Duelist):
            second |= _second_moves(duel, lives, best.reshape(2, -1, count, count))
    choices |= not choices.any()
    first = np.asarray(choices.reshape(2, count, -1).any(axis=2))
    return Alive(choices, first, first | second)


def _best_replies(duel: Duel) -> Iterator[tuple[Ints, Bools]]:
    """[side, cell] Lives, and [side, cell, choice] best replies, in the phases that such replies lead to."""
    odds, found = duel.odds, equilibrium_of(duel)
    payoffs = found.payoffs()
    possible = np.zeros((odds.table.max() + 1, odds.choices, odds.choices, len(odds.blows)), dtype=np.float32)
    possible[tuple(odds.transitions.T)] = 1
    least = np.array([(odds.damage[side] > 0).argmax(axis=1)[odds.blows[:, side, -1]] for side in (A, B)])
    # Life only falls, so a phase counts at B's lives up to the most at which it has been reached so far.
    reach = np.where(np.arange(odds.phases) == 0, odds.life[B], 0)
    for life_a in range(odds.life[A], 0, -1):
        stake, seen = payoffs.stakes(life_a), 0 * reach
        while (reach > seen).any():
            before, seen = seen, reach.copy()
            for stage, phase in enumerate(odds.phase.tolist()):
                cells = np.arange(before.item(phase), seen.item(phase))
                if not len(cells := cells[stake[cells] > SETTLED]):
                    continue
                matrices = payoffs.matrices(life_a, stage, cells) / stake[cells, None, None]
                best = _both_sides(odds, matrices, found.rows[life_a - 1], cells, stage)
                lives = np.array([np.full_like(cells, life_a), cells + 1])
                yield lives, best
                pairs = (best[A, :, :, None] & best[B, :, None]).reshape(len(cells), -1)
                follows = pairs @ possible[odds.table[stage]].reshape(pairs.shape[1], -1) > 0
                follows &= (lives[:, :, None] > least[:, None]).all(axis=0)
                np.maximum.at(reach, odds.next_phase, (follows * lives[B, :, None]).max(axis=0))


def _both_sides(odds: Odds, matrices: Floats, rows: tuple[Mixes, Mixes], cells: Ints, stage: int) -> Bools:
    best = np.zeros((2, len(cells), odds.choices), dtype=bool)
    for side in (B, A) if odds.guesser[stage] == A else (A, B):  # a guesser comes last
        theirs = against_each(rows[1 - side].take(cells * odds.stages + stage).dense(odds))
        terms = (matrices if side == A else -matrices.transpose(0, 2, 1)) * theirs.transpose(0, 2, 1)
        if odds.guesser[stage] == side:
            best[side] = _after_any_answer(answers(odds.moves), terms, best[1 - side])
        else:
            gains = np.where(odds.legal[side, stage], terms.sum(axis=2), -np.inf)
            best[side] = gains >= gains.max(axis=1, keepdims=True) - TIE
    return best


def _after_any_answer(told: Floats, terms: Floats, theirs: Bools) -> Bools:
    """`told` is [guess, answer, their script], and `terms` [cell, my script, their script]."""
    gains = np.einsum("gat,nmt->ngam", told, terms)
    best = gains.max(axis=3, keepdims=True)
    naming = best.sum(axis=2, keepdims=True)
    # An answer that the solved mix never gives may be given by another, and then rules nothing out.
    arises = np.einsum("gat,nt->nga", told, theirs)[..., None] > 0
    named = naming >= naming.max(axis=1, keepdims=True) - TIE
    return np.asarray(((gains >= best - TIE) & named & arises).any(axis=(1, 2)))


def _second_moves(duel: Duelist, lives: Ints, best: Bools) -> Bools:
    """[side, move] from [side, cell, first, second]. Where passing a check means a deadly blow, every
    second move ties, but none is ever played."""
    can = duel.check_odds[:, :-1, :-1] > 0  # [side, my move, their move, passed, hit]
    survives = [lives[side, :, None, None] > (duel.odds.damage[side][1] > 0).argmax() for side in (A, B)]
    found = []
    for me, foe in ((A, B), (B, A)):
        go_on = can[me, :, :, 1, 0] | (can[me, :, :, 1, 1] & survives[foe])
        go_on = go_on & (can[foe, :, :, :, 0].any(axis=2).T | survives[me])
        after = (go_on & best[foe].any(axis=2)[:, None]).any(axis=2)
        found.append((best[me] & after[:, :, None]).any(axis=(0, 1)))
    return np.array(found)
