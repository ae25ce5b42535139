"""Positions from solved duels, to learn from: a network's inputs, the stage matrix and the solved mix."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..agents.observations import Observer
from ..agents.odds_features import odds_features
from ..agents.player import RowPlayer
from ..agents.view import Views
from ..rules.duel import Duel
from ..rules.odds import NOBODY, Ints
from ..rules.position import A, B
from ..solver.induction import Induction
from ..solver.mixes import Mixes
from ..solver.model import lay_out
from ..solver.rows import StageMatrices

PLAIN, GUESSED_AT, GUESSING = range(3)
_CLOSE = 0.02
"""A duel is of use if some position's value times 1 less that value is above this."""


class Lessons(NamedTuple):
    """Each array but `payoffs` has one row for each lesson."""

    inputs: Any
    kind: Any
    solved: Any
    """[lesson, choice] The equilibrium's mix."""
    legal: Any
    """[lesson, mine then theirs, choice]"""
    matrix: Any
    """Its place in `payoffs`."""
    payoffs: Any
    """[matrix, my choice, their choice] Less the value, as shares of what is at stake in the position."""

    @classmethod
    def joined(cls, parts: list["Lessons"]) -> "Lessons":
        starts = np.cumsum([0, *(len(part.payoffs) for part in parts)])
        moved = [
            part._replace(matrix=part.matrix + start) for part, start in zip(parts, starts, strict=False)
        ]
        return cls(*map(np.concatenate, zip(*moved, strict=True)))


class _Solved(RowPlayer):
    def __init__(self, duel: Duel, side: int, rows: list[tuple[Mixes, Mixes]]) -> None:
        super().__init__("solved", duel, side)
        self._rows = rows

    def row(self, life_a: int) -> Mixes:
        return self._rows[life_a - 1][self.side]


def input_names(duel: Duel) -> list[str]:
    return [*Observer(duel).names(), *odds_features(duel, A)]


def lessons_of(duel: Duel, count: int, rng: np.random.Generator) -> Iterator[Lessons]:
    """From so many positions, drawn by how open they are, for both sides. The solve skips its proof."""
    odds = duel.odds
    model, blows = lay_out(odds)
    induction = Induction(odds, model, blows)
    rows = [induction.advance(life) for life in range(1, odds.life[A] + 1)]
    values, plain = induction.values, np.flatnonzero(odds.guesser == NOBODY)
    openness = (values * (1 - values))[:, odds.phase[plain]]
    if openness.max() < _CLOSE:
        return
    weights = (openness * odds.chance[plain, None]).ravel()
    life_a, stage, life_b = np.unravel_index(
        rng.choice(weights.size, count, p=weights / weights.sum()), openness.shape
    )
    stage, stages = plain[stage], StageMatrices(odds, model, blows, values)
    worth = np.array([stages.worth(a)[b - 1] for a, b in zip(life_a, life_b, strict=True)])
    matrices = np.concatenate([stages.matrices(worth[[n]], stage[n]) for n in range(count)])
    stake = np.maximum(np.ptp(worth, axis=1), 1e-9)
    matrices = (matrices - values[life_a, odds.phase[stage], life_b][:, None, None]) / stake[:, None, None]
    observer = Observer(duel)
    for side in (A, B):
        player = _Solved(duel, side, rows)
        views = Views(duel, side, life_a, life_b, stage, 0 * stage, 0 * stage)
        views, matrix = (
            _with_guesses(player, views, rng) if odds.stages > len(plain) else (views, np.arange(count))
        )
        extras = np.tile(list(odds_features(duel, side).values()), (len(views), 1))
        yield Lessons(
            np.hstack([observer.observe(views), extras]).astype(np.float16),
            GUESSED_AT * views.they_guess + GUESSING * (odds.guesser[views.stage] == side),
            _evened(player.mix_batch(views), views).astype(np.float16),
            np.stack([views.legal, odds.legal[1 - side, views.stage]], axis=1),
            matrix,
            (matrices if side == A else -matrices.transpose(0, 2, 1)).astype(np.float16),
        )


def _with_guesses(player: _Solved, views: Views, rng: np.random.Generator) -> tuple[Views, Ints]:
    """Half of the positions again with the guess against the side; some with it, named and answered too."""
    duel, moves = views.duel, views.duel.odds.moves
    every = np.arange(len(views))
    theirs, mine = every[::2], every[1::5]

    def staged(places: Ints, stage: Ints, branch: Ints) -> Views:
        return Views(duel, views.side, views.life_a[places], views.life_b[places], stage, 0 * stage, branch)

    my_stage, their_stage = (
        int(np.flatnonzero(duel.odds.guesser == s)[0]) for s in (views.side, 1 - views.side)
    )
    named = (
        player.mix_batch(staged(mine, 0 * mine + my_stage, 0 * mine))
        .reshape(len(mine), moves, -1)
        .sum(axis=2)
    )
    guess = rng.multinomial(1, named / named.sum(axis=1, keepdims=True)).argmax(axis=1)
    places = np.concatenate([every, theirs, mine, mine, mine])
    stage = np.concatenate([views.stage, 0 * theirs + their_stage, np.full(3 * len(mine), my_stage)])
    branch = np.concatenate([0 * every, 0 * theirs, 0 * mine, 1 + 2 * guess, 2 + 2 * guess])
    return staged(places, stage, branch), places


def _evened(mixes: Any, views: Views) -> Any:
    """In naming a guess the second move means nothing, so the network need not learn one."""
    if views.naming.any():
        moves = views.duel.odds.moves
        mixes[views.naming] = mixes[views.naming].reshape(-1, moves, moves).mean(axis=2).repeat(moves, axis=1)
    return mixes
