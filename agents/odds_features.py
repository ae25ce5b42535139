"""Further inputs for the bundled Duelist network: odds that a player could work out from the two sheets."""

import numpy as np

from ..rules.duel import Duel
from ..rules.duelist import Duelist
from ..rules.odds import Floats

_FEW_HITS = 0.02


def odds_features(duel: Duel, side: int) -> dict[str, float]:
    if not isinstance(duel, Duelist):
        return {}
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
