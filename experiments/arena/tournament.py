"""Every agent against every other, in both seats."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...agents.grading import grade
from ...agents.matchup import DUELS, meet
from ...agents.player import Player
from ...agents.specs import make_agent, read_agent
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.odds import Floats
from ...rules.position import SIDES, A, B
from ...solver.equilibrium import Progress
from ...solver.memory import joint_memory
from ...solver.solution import solve
from .meta import Standing, stand
from .sampling import Sampler

MAX_AGENTS = 100


@dataclass(frozen=True, eq=False)
class Tournament:
    """Whatever concerns an agent that failed is NaN."""

    agents: Sequence[str]
    scores: Floats
    """[agent as A, agent as B] A's score."""
    errors: Floats
    """Standard errors; 0 where the score is exact."""
    floors: Floats
    """[agent, seat] For an agent that is not `exact`, an upper bound."""
    exact: Sequence[bool]
    failures: dict[int, str]
    variance_cut: float | None
    """How many times smaller the sampled scores' variance is than by counting wins."""
    standing: Standing
    """Of the `survivors`, in their order."""

    @property
    def survivors(self) -> list[int]:
        return [agent for agent in range(len(self.agents)) if agent not in self.failures]

    @property
    def ranking(self) -> list[int]:
        """Places in `survivors`, the best first: by rating, and then by floor."""
        floors = self.floors[self.survivors].mean(axis=1)
        return np.lexsort((-floors.round(9), -self.standing.ratings.round(6))).tolist()


def hold_tournament(
    duel: Duel,
    agents: Sequence[str],
    *,
    duels: int = DUELS,
    series: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
) -> Tournament:
    if not 1 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"there are {len(agents)} agents. Give 1 to {MAX_AGENTS}.")
    with located("series"):
        series = fields.whole(1, max(duels // 2, 1))(series)
    for agent in agents:
        read_agent(agent)  # a typo is refused before the long work
    count, solution = len(agents), solve(duel)
    sampler, failures = Sampler(solution, duels, series, seed), {}
    players: dict[int, list[Player]] = {}
    floors, (scores, errors, plain) = np.full((count, 2), np.nan), np.full((3, count, count), np.nan)
    report = progress or (lambda done, total: None)
    for number, agent in enumerate(agents):
        try:
            seated = [make_agent(agent, duel, seat) for seat in SIDES]
            floors[number] = [
                grade(p, duel, seat=SIDES[p.side], duels=duels, seed=seed).floor for p in seated
            ]
            players[number] = seated
        except InputError as error:
            failures[number] = str(error)
        report(number + 1, count + count**2)
    for done, (i, j) in enumerate(product(range(count), repeat=2), count + 1):
        if i not in failures and j not in failures:
            a, b = players[i][A], players[j][B]
            try:
                is_exact = (
                    a.gradable and b.gradable and joint_memory(a.next_memory, b.next_memory) is not None
                )
                scores[i, j], errors[i, j], plain[i, j] = (
                    (meet(a, b).score, 0, 0) if is_exact else sampler.sample(a, b)
                )
            except InputError as error:
                failures[j if f"agent {b.name}:" in str(error) else i] = str(error)
        report(done, count + count**2)
    if len(failures) == count:
        raise InputError(f"every agent failed. The first: {failures[0]}")
    for table in (scores, errors, plain):
        table[[*failures]] = table[:, [*failures]] = np.nan
    floors[[*failures]] = np.nan
    alive = [number for number in range(count) if number not in failures]
    cut = float(np.nansum(plain**2) / max(np.nansum(errors**2), 1e-18)) if np.nansum(plain) else None
    exact = [number in players and players[number][A].gradable for number in range(count)]
    standing = stand(scores[np.ix_(alive, alive)], floors[alive].mean(axis=1))
    return Tournament(agents, scores, errors, floors, exact, failures, cut, standing)
