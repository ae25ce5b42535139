"""Every agent against every other, in both seats."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...agents.grading.matchup import meet
from ...agents.player import Player
from ...agents.specs import make_agent, read_agent
from ...agents.user import UserPlayer
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.odds import Floats
from ...rules.position import SIDES, A, B
from ...solver.equilibrium import Progress
from ...solver.memory import joint_memory
from ...solver.solution import solve
from .floors import find_floor
from .meta import Standing, stand
from .sampling import Sampled, Sampler

MAX_AGENTS = 100
DUELS = 200
DIGITS = 3
"""Ratings that are the same to so many decimals tie."""
NO_ERROR = 1e-9


@dataclass(frozen=True, eq=False)
class Tournament:
    """Whatever concerns an agent that failed is NaN."""

    agents: Sequence[str]
    scores: Floats
    """[agent as A, agent as B] A's score."""
    errors: Floats
    """Standard errors; 0 where the score is exact."""
    floors: Floats
    """[agent, seat] For an agent that is not `exact`, its sampled score against one hard opponent."""
    floor_errors: Floats
    proven: Floats
    """[agent] The mean of its two floors is at least this."""
    exact: Sequence[bool]
    """[agent] Whether its floors are exact in both seats."""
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
        """Places in `survivors`, the best first: by rating, and then by proven floor.

        A sampled floor is only an upper bound, which may flatter an agent by any amount, so it never counts.
        """
        floors = self.proven[self.survivors]
        return np.lexsort((-floors.round(9), -self.standing.ratings.round(DIGITS))).tolist()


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
        series = fields.whole(1, 10**7)(series)
        if duels < 2 * series:
            raise InputError(f"an error needs two series. Give --duels {2 * series} or more.")
    for agent in agents:
        read_agent(agent)  # a typo is refused before the long work
    count, solution = len(agents), solve(duel)
    sampler, failures = Sampler(solution, duels, series, seed), {}
    players: dict[int, list[Player]] = {}
    is_exact: dict[int, bool] = {}
    floors, (scores, errors, plain) = np.full((count, 2, 3), np.nan), np.full((3, count, count), np.nan)
    report = progress or (lambda done, total: None)
    report(0, count + count**2)
    for number, agent in enumerate(agents):
        try:
            seated = _seated(agent, duel)
            found = [find_floor(player, sampler) for player in seated]
            floors[number] = [(floor.score, floor.error, floor.proven) for floor in found]
            is_exact[number] = all(floor.exact for floor in found)
            players[number] = seated
        except InputError as error:
            failures[number] = str(error)
        report(number + 1, count + count**2)
    for done, (i, j) in enumerate(product(range(count), repeat=2), count + 1):
        if i not in failures and j not in failures:
            a, b = players[i][A], players[j][B]
            try:
                scores[i, j], errors[i, j], plain[i, j] = _score(a, b, sampler)
            except InputError as error:
                failures[j if f"agent {b.name}: " in str(error) else i] = str(error)
        report(done, count + count**2)
    if len(failures) == count:
        raise InputError(f"every agent failed. The first: {failures[0]}")
    for table in (scores, errors, plain):
        table[[*failures]] = table[:, [*failures]] = np.nan
    floors[[*failures]] = np.nan
    alive = [number for number in range(count) if number not in failures]
    # Pairs that the solver's values leave with no error at all would flatter the cut.
    noisy = errors > NO_ERROR
    cut = float((plain[noisy] ** 2).sum() / (errors[noisy] ** 2).sum()) if noisy.any() else None
    exact = [number in alive and is_exact[number] for number in range(count)]
    proven = floors[..., 2].mean(axis=1)
    standing = stand(scores[np.ix_(alive, alive)], proven[alive])
    return Tournament(
        agents, scores, errors, floors[..., 0], floors[..., 1], proven, exact, failures, cut, standing
    )


def _seated(agent: str, duel: Duel) -> list[Player]:
    seated = [make_agent(agent, duel, seat) for seat in SIDES]
    for player in seated:
        if isinstance(player, UserPlayer):
            player.name = agent  # with its options, so that an error tells it from others of its class
    return seated


def _score(a: Player, b: Player, sampler: Sampler) -> Sampled:
    if a.gradable and b.gradable and joint_memory(a.next_memory, b.next_memory) is not None:
        return Sampled(meet(a, b).score, 0, 0)
    return sampler.sample(a, b)
