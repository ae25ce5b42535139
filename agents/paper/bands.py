"""The rows of a card, and the positions that each one covers. The noble is B."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Ints
from ...rules.position import NOBODY, A, B
from ...solver.branches import YES_BRANCHES, branch_count
from .dice import shares
from .survey import Survey

MOST_BANDS = {"duelist": 6, "flurry": 14}
MOST_NAMED = 3
_RARELY_NAMED = 0.1
_WORTH_A_CUT = {100: 2e-4, 6: 4e-3}
"""By die: the least fall in the mean squared error of the chances."""

LEAD = 2
"""The axis of the bands that follows the two lives."""

Span = tuple[int, int]
Cuts = tuple[tuple[int, ...], ...]
"""For the foe's life, the noble's life and the noble's lead: the top of each band but the highest."""


class Row(NamedTuple):
    kind: Literal["usual", "spent", "facing", "naming", "told"]
    spans: tuple[Span, ...] = ()
    """Of a usual or spent row: the foe's life, the noble's life and the noble's lead."""
    spent: tuple[int, ...] = ()
    """The one card that each side has down."""
    branch: int = 0
    """The move named and the answer, numbered as in a mix."""


@dataclass(frozen=True)
class Bands:
    duel: Duel
    cuts: Cuts
    named: tuple[int, ...]
    """The moves that it may name when it holds the guess."""

    @cached_property
    def rows(self) -> list[Row]:
        duel, leads = self.duel, _leads(self.duel)
        limits = (0, duel.life[A]), (0, duel.life[B]), (int(leads.min()) - 1, int(leads.max()))
        theirs, mine, lead = (
            [(low + 1, high) for low, high in pairwise((bottom, *cuts, top))][::-1]
            for cuts, (bottom, top) in zip(self.cuts, limits, strict=True)
        )
        rows = [Row("usual", (a, b, ahead)) for b, a, ahead in product(mine, theirs, lead)]
        hands = {(*at.spent_b, *at.spent_a) for at in duel.stages if len(at.spent_b) == 1}
        # With two cards in hand, the mix turns on whether equal cards would win, tie or lose the bout.
        signs = [leads[np.sign(leads) == sign] for sign in (1, 0, -1)]
        rows += [
            Row("spent", ((1, duel.life[A]), (1, duel.life[B]), (int(at.min()), int(at.max()))), (a, b))
            for (b, a), at in product(sorted(hands), signs)
            if len(at)
        ]
        if self.named:
            rows += [Row("facing"), Row("naming")]
            rows += [Row("told", branch=2 * move + answer) for move in self.named for answer in (1, 2)]
        return rows

    def band(self, side: int, lives: Ints) -> Ints:
        return np.searchsorted(self.cuts[side], lives)

    @cached_property
    def places(self) -> Ints:
        """[band of A, band of B, stage, branch] The number of the row to roll on, or -1."""
        duel, leads, guesser = self.duel, _leads(self.duel), self.duel.odds.guesser
        shape = len(self.cuts[A]) + 1, len(self.cuts[B]) + 1, len(leads), branch_count(len(duel.guesses))
        places = np.full(shape, -1)
        for number, row in enumerate(self.rows):
            led = (row.spans[LEAD][0] <= leads) & (leads <= row.spans[LEAD][1]) if row.spans else True
            if row.kind == "usual":
                a, b = (self.band(side, np.array(row.spans[side][0])) for side in (A, B))
                places[a, b, _usual(duel) & led, 0] = number
            elif row.kind == "spent":
                down = np.array([at.spent_a + at.spent_b == row.spent for at in duel.stages])
                places[:, :, down & led, 0] = number
            elif row.kind != "naming":
                places[:, :, guesser == (A if row.kind == "facing" else B), row.branch] = number
        return places


def choose_bands(survey: Survey, die: int) -> Bands:
    """Cut where the style changes, and then wherever a cut most improves the likeness to the noble."""
    duel, usual = survey.duel, _usual(survey.duel)
    words = {word for habit in survey.habits.style.habits for word in habit.when}
    halved = words & {"foe-hurt", "foe-unhurt"}, words & {"hurt", "unhurt"}
    cuts = (*((life // 2,) if halved[side] and life > 1 else () for side, life in enumerate(duel.life)), ())

    weights = survey.weights[..., usual] / survey.weights[..., usual].sum()
    played = np.concatenate(
        [part[:, :, :, usual, 0] for part in survey.play[: 1 + bool(duel.guesses)]], axis=4
    )
    totals, masses = (weights[..., None] * played).sum(axis=2), weights.sum(axis=2)
    axes = (*survey.lives, _leads(duel)[usual])

    def likeness(cuts: Cuts) -> float:
        """The squared error of the bands' mean mixes is a constant less this."""
        member = [np.eye(len(at) + 1)[np.searchsorted(at, axis)] for at, axis in zip(cuts, axes, strict=True)]
        total = np.einsum("abs...,ai,bj,sk->ijk...", totals, *member, optimize=True)
        mass = np.einsum("abs,ai,bj,sk->ijk", masses, *member, optimize=True)
        return round(float(((total**2).sum(axis=3) / mass).sum()), 12)

    edges = [edges[1:-1].tolist() for edges in survey.edges] + [np.unique(axes[LEAD])[:-1].tolist()]
    while True:
        finer = [
            (*cuts[:axis], tuple(sorted((*cuts[axis], edge))), *cuts[axis + 1 :])
            for axis in range(len(cuts))
            for edge in edges[axis]
            if edge not in cuts[axis]
        ]
        fitting = [
            each for each in finer if np.prod([len(at) + 1 for at in each]) <= MOST_BANDS[duel.variant]
        ]
        best = max(fitting, key=likeness, default=cuts)
        if likeness(best) - likeness(cuts) < _WORTH_A_CUT[die]:
            return Bands(duel, cuts, _named(survey))
        cuts = best


def _named(survey: Survey) -> tuple[int, ...]:
    if not (survey.duel.odds.guesser == B).any():
        return ()
    named = shares(np.einsum("abms,abmsgc->g", survey.weights, survey.play.first)[YES_BRANCHES]).round(9)
    likeliest = np.argsort(-named, kind="stable")[:MOST_NAMED].tolist()
    return tuple(sorted(move for move in likeliest if named[move] >= _RARELY_NAMED))


def _leads(duel: Duel) -> Ints:
    return -np.array([at.lead for at in duel.stages])


def _usual(duel: Duel) -> np.ndarray:
    """[stage] Whether nobody holds the guess and no card is down."""
    return (duel.odds.guesser == NOBODY) & duel.odds.legal[B].all(axis=1)
