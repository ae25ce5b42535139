"""Further inputs for the bundled networks: odds that a player could work out from the two sheets."""

import numpy as np

from ...games.duelist import Duelist
from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.position import A
from ..observations import Singles
from ..view import Views

_FEW_HITS = 0.02
_OF_TWO_CARDS = ("blows", "edge", "share")


class OddsFeatures:
    """Those of one side. A **rate** is the logarithm of the blows that a duelist can expect in a round."""

    def __init__(self, duel: Duel, side: int) -> None:
        self._blows = None
        if isinstance(duel, Duelist):
            self._fixed = _duelist_odds(duel, side)
            self.names = [*self._fixed]
            return
        self._blows = _bout_blows(duel, side)
        chance = duel.odds.chance * (duel.odds.phase == 0)
        self._rates = [chance @ (sign * self._blows).clip(0).mean(axis=1) + _FEW_HITS for sign in (1, -1)]
        self._fixed = {"my_rate": np.log(self._rates[0]), "their_rate": np.log(self._rates[1])}
        pairs = [f"{mine}_{theirs}" for mine in duel.choices for theirs in duel.choices]
        self.names = [*self._fixed, *(f"{kind}_{pair}" for kind in _OF_TWO_CARDS for pair in pairs)]

    def observe(self, views: Views) -> Singles:
        """[view, feature]"""
        columns = [np.tile(list(self._fixed.values()), (len(views), 1))]
        if self._blows is not None:
            blows, lives = self._blows[views.stage], (views.life_a[:, None], views.life_b[:, None])
            life = np.where(blows > 0, lives[1 - views.side], lives[views.side])
            blows = blows.clip(-life, life)
            edge = blows / np.where(blows > 0, *self._rates)
            edge = (edge - edge.mean(axis=1, keepdims=True)) / (np.ptp(edge, axis=1, keepdims=True) + 1e-6)
            columns += [np.tanh(blows / 8), edge, blows / life]
        return np.hstack(columns, dtype=np.float32)


def _bout_blows(duel: Duel, side: int) -> Floats:
    """[stage, my card and theirs] The blows that I deal, less those that I take."""
    odds = duel.odds
    stage, a, b, outcome = odds.transitions.T
    taken, blows = odds.blows[outcome, :, -1], np.zeros((odds.stages, odds.choices, odds.choices))
    blows[stage, *((a, b) if side == A else (b, a))] = taken[:, 1 - side] - taken[:, side]
    return blows.reshape(odds.stages, -1)


def _duelist_odds(duel: Duelist, side: int) -> dict[str, float]:
    moves, features = duel.guesses, {}
    for who, each in (("my", side), ("their", 1 - side)):
        for i, move in enumerate(duel.rules.moves):
            for relation, j in {move.relation(other): j for j, other in enumerate(duel.rules.moves)}.items():
                features[f"{who}_{move.name}_passes_{relation}"] = duel.check_odds[each, i, j, 1].sum()
                if move.offensive:
                    features[f"{who}_{move.name}_hits_{relation}"] = duel.check_odds[each, i, j, :, 1].sum()
    mine, theirs = _hits(duel, side), _hits(duel, 1 - side).T
    # In a close duel each side's hits count in proportion to how many it can expect.
    rates = mine.mean(axis=1).max() + _FEW_HITS, theirs.mean(axis=0).max() + _FEW_HITS
    edge, pace = mine / rates[0] - theirs / rates[1], mine / rates[0] + theirs / rates[1]
    features |= {"my_rate": np.log(rates[0]), "their_rate": np.log(rates[1])}
    for i, j in np.ndindex(edge.shape):
        features |= {f"edge_{moves[i]}_{moves[j]}": edge[i, j], f"pace_{moves[i]}_{moves[j]}": pace[i, j]}
    return dict(sorted((name, float(value)) for name, value in features.items()))


def _hits(duel: Duelist, side: int) -> Floats:
    """[my first move, theirs] My mean hits in a round, if each follows with the likelier attack."""
    passes, hits = duel.check_odds[:, :, :, 1].sum(axis=3), duel.check_odds[..., 1].sum(axis=3)
    mine, theirs = (hits[each, :-1].mean(axis=1).argmax() for each in (side, 1 - side))
    i_pass, they_pass = passes[side, :-1, :-1], passes[1 - side, :-1, :-1].T
    return hits[side, :-1, :-1] + i_pass * (
        they_pass * hits[side, mine, theirs] + (1 - they_pass) * hits[side, mine, -1]
    )
