"""What a network scores against itself, from the rules' odds. Nothing here looks for a better choice."""

import numpy as np

from ....agents.networks.network import Network
from ....agents.player import playable
from ....agents.view import Views
from ....rules.odds import Floats, Ints, Odds, sums_at
from ....rules.position import NOBODY, A, B
from .lessons import Inputs, open_positions

_WEARY = 1e-4
"""The chance of a draw in each round, so that a duel that stalls has a value."""


def self_play_values(network: Network, inputs: Inputs, rng: np.random.Generator) -> Floats:
    """[life of A, phase, life of B] A's score if both keep the mixes of one open position throughout.

    Mixes change little with life, and asking the network at every pair of lives would cost far more.
    """
    duel = inputs.duel
    values = _values(duel.odds, _outcomes(network, inputs, *((life + 1) // 2 for life in duel.life)))
    if position := open_positions(duel, values, 1, rng):
        life_a, _, life_b = (int(part[0]) for part in position)
        return _values(duel.odds, _outcomes(network, inputs, life_a, life_b))
    return values


def _outcomes(network: Network, inputs: Inputs, life_a: int, life_b: int) -> Floats:
    """[phase, outcome] Its chance, when the network plays both sides at these lives."""
    odds, every = inputs.duel.odds, np.arange(inputs.duel.odds.stages)

    def mixes(side: int, stage: Ints, branch: Ints) -> Floats:
        views = Views(inputs.duel, side, 0 * stage + life_a, 0 * stage + life_b, stage, 0 * stage, branch)
        return playable(network.probabilities(inputs.of(views)), views.legal)

    own = [mixes(side, every, 0 * every) for side in (A, B)]
    pairs = own[A][:, :, None] * own[B][:, None]
    for stage in np.flatnonzero(odds.guesser != NOBODY):
        side, branch = int(odds.guesser[stage]), np.arange(1, 2 * odds.moves + 1)
        named = own[side][stage].reshape(odds.moves, -1).sum(axis=1, keepdims=True)
        told = mixes(side, 0 * branch + stage, branch)
        yes, no = named * told[::2], named * told[1::2]
        by_first_move = yes - no + no.sum(axis=0)
        joint = own[1 - side][stage][:, None] * by_first_move.repeat(odds.moves, axis=0)
        pairs[stage] = joint.T if side == A else joint
    played = np.zeros((odds.phases, odds.table.max() + 1, *pairs.shape[1:]))
    np.add.at(played, (odds.phase, odds.table), odds.chance[:, None, None] * pairs)
    table, a, b, outcome = odds.transitions.T
    return np.array(
        [sums_at(outcome, p[table, a, b] * odds.transition_chance, len(odds.blows)) for p in played]
    )


def _values(odds: Odds, chances: Floats) -> Floats:
    """Of a duel in which each round's outcome has these chances. A row of A's life is one linear system."""
    possible = chances.any(axis=0)
    chances, onward = (1 - _WEARY) * chances[:, possible], odds.next_phase[possible]
    (falls_a, first_a, second_a), (falls_b, first_b, second_b) = (
        _wounds(odds.damage[side], odds.blows[possible, side]) for side in (A, B)
    )
    # Felling B scores 1, or a half if A falls in the same exchange.
    for_first, for_second = 1 - first_a / 2, 1 - first_a - second_a / 2
    unhurt = chances[:, None] * falls_a[:, 0, 0] * (onward == np.arange(odds.phases)[:, None])
    within = np.tensordot(unhurt, falls_b, 1).transpose(0, 2, 1, 3).reshape(odds.phases * odds.life[B], -1)
    settle = np.linalg.inv(np.eye(len(within)) - within)
    values = np.zeros((odds.life[A] + 1, odds.phases, odds.life[B] + 1))
    for a in range(odds.life[A]):
        below = falls_a[:, a, None, :a] @ values[1 : a + 1, onward, 1:].transpose(1, 0, 2)
        worth = (below @ falls_b.transpose(0, 2, 1))[:, 0]
        worth += for_first[:, a, None] * first_b + for_second[:, a, None] * second_b
        values[a + 1, :, 1:] = (settle @ (chances @ worth + _WEARY / 2).ravel()).reshape(odds.phases, -1)
    return values.clip(0, 1)


def _wounds(damage: Floats, blows: Ints) -> tuple[Floats, Floats, Floats]:
    """[outcome, life - 1] The chances of each life less 1 afterwards, and of falling in either exchange."""
    life = np.arange(damage.shape[1] - 1)
    falls = np.tril(damage[:, life[:, None] - life])
    dead = 1 - damage.cumsum(axis=1)[:, :-1]
    return falls[blows[:, 1]], dead[blows[:, 0]], dead[blows[:, 1]] - dead[blows[:, 0]]
