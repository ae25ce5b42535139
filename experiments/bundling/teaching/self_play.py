"""What a network scores against itself, from the rules' odds. Nothing here looks for a better choice."""

from typing import NamedTuple

import numpy as np

from ....agents.networks.network import Network
from ....agents.player import playable
from ....agents.view import Views
from ....rules.odds import Floats, Ints, sums_at
from ....rules.odds.blows import BlowOdds
from ....rules.position import NOBODY, A, B
from .lessons import Inputs, open_positions

# Each round ends the duel in a draw with this chance, so that a duel that stalls has a value.
_DISCOUNT = 1e-4


def self_play_values(network: Network, inputs: Inputs, rng: np.random.Generator) -> Floats:
    """[life of A, phase, life of B] A's score if both keep the mixes of one open position throughout.

    Mixes change little with life, and asking the network at every pair of lives would cost far more.
    """
    duel = inputs.duel
    # Values from the mixes at half lives serve to find an open position, whose mixes are then used.
    life_a, life_b = ((life + 1) // 2 for life in duel.life)
    values = _values(duel.odds, _outcome_chances(network, inputs, life_a, life_b))
    if position := open_positions(duel, values, 1, rng):
        life_a, _, life_b = (int(part[0]) for part in position)
        return _values(duel.odds, _outcome_chances(network, inputs, life_a, life_b))
    return values


def _outcome_chances(network: Network, inputs: Inputs, life_a: int, life_b: int) -> Floats:
    """[phase, outcome] The chance of each outcome, when the network plays both sides at these lives."""
    odds = inputs.duel.odds

    def mixes(side: int, stage: Ints, branch: Ints) -> Floats:
        lives = np.full_like(stage, life_a), np.full_like(stage, life_b)
        views = Views(inputs.duel, side, *lives, stage, memory=np.zeros_like(stage), branch=branch)
        return playable(network.probabilities(inputs.of(views)), views.legal)

    stages = np.arange(odds.stages)
    first_mixes = [mixes(side, stages, np.zeros_like(stages)) for side in (A, B)]
    # [stage, A's choice, B's choice] The chance that the two meet.
    pairs = first_mixes[A][:, :, None] * first_mixes[B][:, None]
    for stage in np.flatnonzero(odds.guesser != NOBODY):
        guesser = int(odds.guesser[stage])
        named = first_mixes[guesser][stage].reshape(odds.moves, -1).sum(axis=1, keepdims=True)
        branches = np.arange(1, 2 * odds.moves + 1)
        after_answer = mixes(guesser, np.full_like(branches, stage), branches)
        yes, no = named * after_answer[::2], named * after_answer[1::2]
        # Each first move of the other's meets the "no" of every guess, but for the guess that names it.
        by_first_move = yes - no + no.sum(axis=0)
        joint = first_mixes[1 - guesser][stage][:, None] * by_first_move.repeat(odds.moves, axis=0)
        pairs[stage] = joint.T if guesser == A else joint

    played = np.zeros((odds.phases, odds.table.max() + 1, odds.choices, odds.choices))
    np.add.at(played, (odds.phase, odds.table), odds.chance[:, None, None] * pairs)
    table, a, b, outcome = odds.transitions.T
    chances = (in_phase[table, a, b] * odds.transition_chance for in_phase in played)
    return np.array([sums_at(outcome, each, len(odds.blows)) for each in chances])


class _Wounds(NamedTuple):
    """What each outcome does to one side. Lives are counted from 1, at index 0.

    Attributes:
        to_life: [outcome, life before, life after] The chance of being left with so much.
        out_in_first: [outcome, life before] The chance of going out in the first exchange.
        out_in_second: [outcome, life before] The chance of going out in the second.
    """

    to_life: Floats
    out_in_first: Floats
    out_in_second: Floats


def _wounds(damage: Floats, blows: Ints) -> _Wounds:
    lives = np.arange(damage.shape[1] - 1)
    to_life = np.tril(damage[:, lives[:, None] - lives])
    out = 1 - damage.cumsum(axis=1)[:, :-1]
    in_first, in_both = blows.T
    return _Wounds(to_life[in_both], out[in_first], out[in_both] - out[in_first])


def _values(odds: BlowOdds, chances: Floats) -> Floats:
    """The value grid of a duel in which each round's outcome has these chances.

    For one life of A the values v solve v = P v + c. P has the rounds that leave A unhurt, and is the same
    for every life. c has all the others, which lead to lower lives or end the duel.
    """
    is_possible = chances.any(axis=0)
    chances = (1 - _DISCOUNT) * chances[:, is_possible]
    next_phase = odds.next_phase[is_possible]
    of_a, of_b = (_wounds(odds.damage[side], odds.blows[is_possible, side]) for side in (A, B))

    # Putting B out scores 1, or a half if A goes out in the same exchange, or 0 if A went out before.
    score_in_first = 1 - of_a.out_in_first / 2
    score_in_second = 1 - of_a.out_in_first - of_a.out_in_second / 2

    leads_to_phase = next_phase == np.arange(odds.phases)[:, None]
    a_unhurt = chances[:, None] * of_a.to_life[:, 0, 0] * leads_to_phase
    size = odds.phases * odds.life[B]
    within_row = np.tensordot(a_unhurt, of_b.to_life, 1).transpose(0, 2, 1, 3).reshape(size, size)
    inverse = np.linalg.inv(np.eye(size) - within_row)

    values = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    for row in range(odds.life[A]):
        lower_rows = values[1 : row + 1, next_phase, 1:].transpose(1, 0, 2)
        after_wounds_of_a = of_a.to_life[:, row, None, :row] @ lower_rows
        worth = (after_wounds_of_a @ of_b.to_life.transpose(0, 2, 1))[:, 0]
        worth += (
            score_in_first[:, row, None] * of_b.out_in_first
            + score_in_second[:, row, None] * of_b.out_in_second
        )
        constant = chances @ worth + _DISCOUNT / 2
        values[row + 1, :, 1:] = (inverse @ constant.ravel()).reshape(odds.phases, -1)
    return values.clip(0, 1)
