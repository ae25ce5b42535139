"""Two agents head to head: exactly where their memories are small, and by rolled duels otherwise."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.match import Match
from ...rules.position import DRAW, NOBODY, A, B, score_for, winner_of
from ...rules.rolling import random_faces
from ...sheets.plots import PlotPath, plot_bars
from ...solver.dispatch import method_for
from ...solver.memory import joint_memory
from ...solver.mixes import Mixes
from ...solver.progress import Progress
from ..player import Player
from ..seat import Seat

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DUELS = 1000


@dataclass(frozen=True, repr=False)
class Matchup:
    """How duels between two agents end, for A.

    Attributes:
        win: The chance that A wins.
        draw: The chance of a draw.
        loss: The chance that A loses.
        length: The mean number of rounds.
        error: The standard error of `score`.
        duels: How many were rolled. It is 0 for an exact answer.
        adjustment: What is added to `score` in a game where a win may be worth less than 1.
        origin: The names of the agents and the duel, and the seed, for `records`.
    """

    win: float
    draw: float
    loss: float
    length: float
    error: float = 0.0
    duels: int = 0
    adjustment: float = 0.0
    origin: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def score(self) -> float:
        """A's expected score, in which a draw counts a half."""
        return self.win + DRAW * self.draw + self.adjustment

    @property
    def exact(self) -> bool:
        """Whether it was worked out, and not estimated from rolled duels."""
        return self.duels == 0

    @property
    def records(self) -> list[dict[str, Any]]:
        """One flat dict, in a list, with the figures and the names of the agents and the duel."""
        keys = ("score", "win", "draw", "loss", "length", "error", "exact", "duels")
        return [{**{key: getattr(self, key) for key in keys}, **self.origin}]

    def plot(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw A's chances of a win, a draw and a loss, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        title = f"{self.origin.get('agent_a', 'A')} against {self.origin.get('agent_b', 'B')}"
        chances = {"Chance": [self.win, self.draw, self.loss]}
        return plot_bars(title, ["Win", "Draw", "Loss"], chances, "Chance", ax, path)

    def __repr__(self) -> str:
        how = "exact" if self.exact else f"standard error {self.error:.4f} in {self.duels:,} duels"
        return f"<Matchup: A scores {self.score:.6f}, {how}>"


def read_duels(duels: object) -> int:
    """A number of duels to roll, as a user gave it. Raises InputError if it is out of range."""
    with located("duels"):
        return fields.whole(2, 10**8)(duels)


def round_limit(duel: Duel) -> int:
    """After so many rounds a rolled duel is cut short."""
    return 500 + 10 * sum(duel.life)


def meet(
    a: Player, b: Player, duels: int = DUELS, seed: int = 0, progress: Progress | None = None
) -> Matchup:
    """The result of two agents' duels: exact if their memories together are small, and otherwise `rolled`."""
    return exactly(a, b, progress) or rolled(a, b, duels, seed, progress)


def exactly(a: Player, b: Player, progress: Progress | None = None) -> Matchup | None:
    """The exact result of two agents' duels, or None if their memories together are too large."""
    joint_rule = joint_memory(a.next_memory, b.next_memory) if a.gradable and b.gradable else None
    if joint_rule is None:
        return None
    # `parts[joint memory, side]` is the side's own memory.
    next_memory, parts = joint_rule
    odds = a.duel.odds
    cell, joint, stage = np.indices((odds.life[B], len(parts), odds.stages)).reshape(3, -1)
    # For each state of a row with the joint memory, its place in each agent's own row.
    of_a, of_b = ((cell * each.memories + parts[joint, each.side]) * odds.stages + stage for each in (a, b))

    def rows(life_a: int) -> tuple[Mixes, Mixes]:
        if progress:
            # The rows are followed from the top down.
            progress(odds.life[A] - life_a + 1, odds.life[A])
        return a.row(life_a).take(of_a), b.row(life_a).take(of_b)

    flow = method_for(odds).with_memory(next_memory).follow(rows)
    return Matchup(
        flow.win, flow.draw, flow.loss, flow.length, adjustment=flow.score - (flow.win + DRAW * flow.draw)
    )


def rolled(a: Player, b: Player, duels: int, seed: int, progress: Progress | None = None) -> Matchup:
    """Estimate two agents' result by rolling duels. Each is between fresh agents, so they are independent.

    Args:
        a: The agent in seat A.
        b: The agent in seat B of the same duel.
        duels: How many to roll. One that is cut short is a draw.
        seed: Fixes the dice and the agents' draws.
        progress: Is told how many are done.

    Raises:
        InputError: `duels` is out of range.
    """
    duels = read_duels(duels)
    scores, rounds = np.zeros(duels), 0
    for number in range(duels):
        match = roll_duel(a.fresh(), b.fresh(), f"{seed} {number}")
        scores[number] = DRAW if match.score is None else match.score
        rounds += match.rounds
        if progress:
            progress(number + 1, duels)
    winners = Counter(map(winner_of, scores))
    win, draw, loss = (winners[side] / duels for side in (A, NOBODY, B))
    error = float(scores.std(ddof=1) / np.sqrt(duels))
    adjustment = float(np.mean([score - score_for(winner_of(score)) for score in scores]))
    return Matchup(win, draw, loss, rounds / duels, error, duels, adjustment)


def roll_duel(a: Player, b: Player, seed: int | str) -> Match:
    """One duel, to its end or to `round_limit`."""
    match, limit = Match(a.duel, random_faces(Random(f"dice {seed}"))), round_limit(a.duel)
    seats = Seat(a, Random(f"a {seed}")), Seat(b, Random(f"b {seed}"))
    while match.score is None and match.rounds < limit:
        position = match.position
        match.play(match.choices((seats[A].commit(position), seats[B].commit(position))))
        for seat, reveal in zip(seats, match.reveals or (), strict=True):
            seat.learn(position, reveal)
    return match
