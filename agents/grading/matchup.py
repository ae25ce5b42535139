"""Two agents head to head: exactly where their memories are small, and by rolled duels otherwise."""

from dataclasses import dataclass
from random import Random

import numpy as np

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import located
from ...rules.match import Match
from ...rules.odds import Ints
from ...rules.position import DRAW, A, B
from ...rules.rolling import random_faces
from ...solver.dispatch import method_for
from ...solver.equilibrium import Progress
from ...solver.memory import joint_memory
from ...solver.mixes import Mixes
from ..player import Player
from ..seat import Seat

DUELS = 1000


@dataclass(frozen=True)
class Matchup:
    """The chances are A's."""

    win: float
    draw: float
    loss: float
    length: float
    """The mean number of rounds or bouts."""
    error: float = 0.0
    """The standard error of `score`."""
    duels: int = 0
    """How many were rolled; 0 for an exact answer."""

    @property
    def score(self) -> float:
        return self.win + DRAW * self.draw

    @property
    def exact(self) -> bool:
        return self.duels == 0


def read_duels(duels: object) -> int:
    with located("duels"):
        return fields.whole(2, 10**8)(duels)


def round_limit(duel: Duel) -> int:
    """After so many rounds a rolled duel is cut short."""
    return 500 + 10 * sum(duel.life)


def meet(
    a: Player, b: Player, duels: int = DUELS, seed: int = 0, progress: Progress | None = None
) -> Matchup:
    joint = joint_memory(a.next_memory, b.next_memory) if a.gradable and b.gradable else None
    return rolled(a, b, duels, seed, progress) if joint is None else _exactly(a, b, *joint)


def _exactly(a: Player, b: Player, changes: Ints, parts: Ints) -> Matchup:
    base = a.duel.odds
    column, joint, stage = np.indices((base.life[B], len(parts), base.stages)).reshape(3, -1)
    of_a, of_b = ((column * p.memories + parts[joint, p.side]) * base.stages + stage for p in (a, b))

    def rows(life_a: int) -> tuple[Mixes, Mixes]:
        return a.row(life_a).take(of_a), b.row(life_a).take(of_b)

    flow = method_for(base).with_memory(changes).follow(rows)
    return Matchup(flow.win, flow.draw, flow.loss, flow.length)


def rolled(a: Player, b: Player, duels: int, seed: int, progress: Progress | None = None) -> Matchup:
    """Each duel is between fresh agents, so that the duels are independent."""
    duels = read_duels(duels)
    scores, rounds = np.zeros(duels), 0
    for number in range(duels):
        match = roll_duel(a.fresh(), b.fresh(), f"{seed} {number}")
        scores[number], rounds = DRAW if match.score is None else match.score, rounds + match.rounds
        if progress:
            progress(number + 1, duels)
    win, draw, loss = (float((scores == score).mean()) for score in (1, DRAW, 0))
    return Matchup(win, draw, loss, rounds / duels, float(scores.std(ddof=1) / np.sqrt(duels)), duels)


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
