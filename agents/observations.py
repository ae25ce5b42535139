"""A view as a vector of numbers from -1 to 1, from the chooser's own side, for networks.

It is put together from tables, so that the environments' kernel and a network at play give the same
numbers: my life, their life, the moment with the sheets and rules, and then the last rounds.

Saved networks find their inputs by name. So a feature may be added anywhere, but a released name keeps
its meaning and its scaling for good.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..games.duelist import Duelist
from ..games.duelist.moves import MOVES
from ..games.duelist.odds import D20
from ..games.flurry import Flurry
from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from ..rules.match import Reveal
from ..rules.odds import Floats, Ints
from ..rules.position import NOBODY, SIDES, A, B, Position
from ..rules.sheet import MAX_HP
from .view import Views

Singles = NDArray[np.float32]
Features = dict[str, float]

LIFE = ("life", "blows_left", "next_blow_fells")
_RELATIONS = {"counters": 1.0, "same type": 0.5, "unrelated": 0.0, "countered": -1.0}


def columns_of(wanted: Sequence[str], names: Sequence[str]) -> Ints:
    """Return the place in `names` of each feature that a network wants.

    Raises InputError if one is not there.
    """
    places = {name: place for place, name in enumerate(names)}
    if missing := [name for name in wanted if name not in places]:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InputError(
            f"the model needs the feature {shown(missing[0])}{others}, which this release of touche does "
            "not have. Upgrade touche, or train the model again."
        )
    return np.array([places[name] for name in wanted], dtype=np.int64)


def move_features(names: Sequence[str]) -> list[str]:
    """Return those of the names that tell a table's moves, their order, and whether it is a designer's."""
    return [name for name in names if name.startswith("named_") or name.endswith("_is_offensive")]


def history_in(names: Sequence[str]) -> int:
    """Return how many past rounds the features with these names show."""
    return sum(re.fullmatch(r"ago_\d+_dealt", name) is not None for name in names)


def _soft(amount: float | Floats, half: float) -> Floats:
    """Any amount into (-1, 1), with `half` at 0.5. Unlike clipping, it loses nothing."""
    return np.asarray(amount / (np.abs(amount) + half))


def _on_d20(amount: float) -> float:
    return float(np.tanh(amount / D20))


class Observer:
    """The observations of one duel. A **moment** is a view's branch, or the last: waiting for the guesser."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        self.lives = [self._life_table(side) for side in (A, B)]
        """For each side, [life, feature]"""
        moments = 2 + 2 * len(duel.guesses) if duel.guesses else 1
        fixed = [self._fixed(side) for side in (A, B)]
        changing = [
            [[self._changing(side, at, moment) for moment in range(moments)] for side in (A, B)]
            for at in duel.stages
        ]
        self.moments: Singles = np.array(
            [
                [[[*f.values(), *fixed[s].values()] for f in by_side[s]] for s in (A, B)]
                for by_side in changing
            ],
            dtype=np.float32,
        )
        """[stage, side, moment, feature]"""
        self._names = [*changing[0][A][0], *fixed[A]]
        hot = np.eye(duel.odds.moves, dtype=np.float32)
        self.choices: Singles = (
            np.hstack([hot.repeat(len(hot), 0), np.tile(hot, (len(hot), 1))]) if duel.guesses else hot
        )
        """[choice, feature] How a past round shows it."""

    def names(self, history: int = 0) -> list[str]:
        """Of each number in an observation."""
        duel = self.duel
        parts = [f"{half}_{move}" for half in ("first", "second") for move in duel.guesses] or duel.choices
        past = [*(f"{who}_{part}" for who in ("my", "their") for part in parts), "dealt", "taken"]
        return [
            *(f"{who}_{name}" for who in ("my", "their") for name in LIFE),
            *self._names,
            *(f"ago_{ago}_{name}" for ago in range(1, history + 1) for name in past),
        ]

    def observe(self, views: Views, past: Sequence[Reveal] = (), history: int = 0) -> Singles:
        """[view, feature] `past` is this duel's rounds so far, the latest last."""
        lives, me = (views.life_a, views.life_b), views.side
        rounds = np.zeros((history, 2 * self.choices.shape[1] + 2), dtype=np.float32)
        for row, seen in zip(rounds, reversed(past), strict=False):
            row[:] = *self.choices[seen.mine], *self.choices[seen.theirs], seen.dealt, seen.taken
        return np.hstack(
            [
                self.lives[me][lives[me]],
                self.lives[1 - me][lives[1 - me]],
                self.moments[views.stage, me, views.branch],
                np.broadcast_to(rounds.ravel(), (len(views), rounds.size)),
            ]
        )

    def _life_table(self, side: int) -> Singles:
        blow, life = self.duel.blow(1 - side).damage_odds(MAX_HP), np.arange(self.duel.life[side] + 1.0)
        fells = np.minimum(blow[::-1].cumsum()[::-1][: len(life)], 1)
        mean = blow @ np.arange(len(blow))
        return np.column_stack([_soft(life, 20), _soft(life / mean, 4), fells]).astype(np.float32)

    def _fixed(self, side: int) -> Features:
        duel, features = self.duel, {}
        for who, each in (("my", side), ("their", 1 - side)):
            own = (
                _duelist_sheet(duel, each)
                if isinstance(duel, Duelist)
                else {"dice": _soft(duel.sheets[each].dice, 4)}
            )
            features |= {f"{who}_{name}": value for name, value in (own | _damage(duel, each)).items()}
        if isinstance(duel, Flurry):
            return features | _flurry_rules(duel)
        assert isinstance(duel, Duelist)
        return features | _duelist_rules(duel)

    def _changing(self, side: int, at: Position, moment: int) -> Features:
        duel = self.duel
        if isinstance(duel, Flurry):
            return _bout(duel, side, at)
        answered = 0 < moment <= 2 * len(duel.guesses)
        return {
            "naming": at.guesser == SIDES[side] and moment == 0,
            "told_yes": answered and moment % 2 == 1,
            "told_no": answered and moment % 2 == 0,
            **{f"named_{move}": answered and (moment - 1) // 2 == n for n, move in enumerate(duel.guesses)},
            "they_guess": at.guesser == SIDES[1 - side],
            "waiting": moment > 0 and not answered,
        }


def _damage(duel: Duel, side: int) -> Features:
    odds = duel.blow(side).damage_odds(MAX_HP)
    amounts = np.flatnonzero(odds)
    mean = odds[amounts] @ amounts
    figures = {"least": amounts[0], "mean": mean, "most": amounts[-1]}
    figures["spread"] = np.sqrt(odds[amounts] @ (amounts - mean) ** 2)
    return {f"damage_{name}": float(_soft(figure, 8)) for name, figure in figures.items()}


def _duelist_sheet(duel: Duelist, side: int) -> Features:
    """AC, primes, abilities and three of the rules matter only through what the d20 must show."""
    features = {"bth": _on_d20(duel.stats[side].bth)}
    to_hit = duel.total_to_hit(side)
    for move in duel.rules.moves:
        check = duel.check(side, move, None, 0)
        features[f"{move.name}_check"] = _on_d20(15 + check.modifier - check.base)
        if move.offensive or duel.rules.moves != MOVES:
            features[f"{move.name}_attack"] = _on_d20(10 + check.total - to_hit)
    return features


def _duelist_rules(duel: Duelist) -> Features:
    rules = duel.rules
    features: Features = {
        key: getattr(rules, key) for key in ("hit_needs_pass", "naturals", "counter_blocks")
    }
    features["guess"] = rules.guess != "off"
    if rules.moves != MOVES:
        for move in rules.moves:
            features[f"{move.name}_is_offensive"] = move.offensive
            features |= {
                f"{move.name}_meets_{other.name}": _RELATIONS[move.relation(other)] for other in rules.moves
            }
    return features


def _flurry_rules(duel: Flurry) -> Features:
    rules = duel.rules
    return {
        "fumbles_once": rules.fumbles == "once",
        "fumbles_net": rules.fumbles == "net",
        "ties_cards": rules.ties == "cards",
        "end_hp": rules.end == "hp",
        "damage_margin": rules.end == "hp" and rules.damage == "margin",
        "cards_spent": rules.cards == "spent",
        **{
            f"{card}_bonus": float(_soft(n, 3))
            for card, n in zip(duel.choices, rules.card_bonus, strict=True)
        },
    }


def _bout(duel: Flurry, side: int, at: Position) -> Features:
    features = {"lead": float(_soft(at.lead * (1 - 2 * side), 4))}
    for who, each in (("my", side), ("their", 1 - side)):
        features |= {f"{who}_{name}_spent": card in at.spent[each] for card, name in enumerate(duel.choices)}
    for mine, my_name in enumerate(duel.choices):
        for theirs, their_name in enumerate(duel.choices):
            winner = duel.decide(at.lead, (mine, theirs) if side == A else (theirs, mine)).winner
            features[f"{my_name}_meets_{their_name}"] = 0 if winner == NOBODY else 1 if winner == side else -1
    return features
