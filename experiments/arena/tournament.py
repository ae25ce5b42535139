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
from .floors import Floor, find_floor
from .meta import Standing, stand
from .sampling import Sampled, Sampler

MAX_AGENTS = 100
DUELS = 200
# Ratings that are the same to so many decimals tie.
DIGITS = 3
# A standard error below this is only rounding.
NO_ERROR = 1e-9


@dataclass(frozen=True, eq=False)
class Tournament:
    """The results of every agent against every other. Whatever concerns an agent that failed is NaN.

    Attributes:
        agents: Their names, as given.
        scores: [agent as A, agent as B] A's score.
        errors: The standard errors of `scores`, which are 0 where a score is exact.
        floors: [agent, seat] The floor, or if it is not `exact` the sampled score against one hard opponent.
        floor_errors: The standard errors of `floors`.
        proven: [agent] The mean of its two floors is at least this.
        exact: [agent] Whether its floors are exact in both seats.
        failures: What went wrong, by the number of each agent that failed.
        variance_cut: How many times smaller the sampled scores' variance is than by counting wins.
        standing: The meta-game of the `survivors`, in their order.
    """

    agents: Sequence[str]
    scores: Floats
    errors: Floats
    floors: Floats
    floor_errors: Floats
    proven: Floats
    exact: Sequence[bool]
    failures: dict[int, str]
    variance_cut: float | None
    standing: Standing

    @property
    def survivors(self) -> list[int]:
        """The numbers of the agents that did not fail."""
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
    """Find each agent's floors, play every pair in both seats, and rank them.

    An agent that cannot be loaded, or that raises, is left out, and the rest goes on.

    Args:
        duel: What they play.
        agents: Their names, as `--agent` takes them.
        duels: How many are rolled for a pair that cannot be scored exactly.
        series: An agent that learns keeps its memory for so many duels.
        seed: For those rolls.
        progress: Is told how many agents and pairs are done.

    Raises:
        InputError: A name or number is wrong, or every agent failed.
    """
    if not 1 <= len(agents) <= MAX_AGENTS:
        raise InputError(f"there are {len(agents)} agents. Give 1 to {MAX_AGENTS}.")
    with located("series"):
        series = fields.whole(1, 10**7)(series)
        if duels < 2 * series:
            raise InputError(f"an error needs two series. Give --duels {2 * series} or more.")
    for agent in agents:
        read_agent(agent)  # A typo is refused before the long work.

    count = len(agents)
    steps, report = count + count**2, progress or (lambda done, total: None)
    sampler = Sampler(solve(duel), duels, series, seed)
    players: dict[int, list[Player]] = {}
    floors: dict[int, list[Floor]] = {}
    meetings: dict[tuple[int, int], Sampled] = {}
    failures: dict[int, str] = {}

    report(0, steps)
    for number, agent in enumerate(agents):
        try:
            players[number] = _seated(agent, duel)
            floors[number] = [find_floor(player, sampler) for player in players[number]]
        except InputError as error:
            failures[number] = str(error)
        report(number + 1, steps)
    for done, (as_a, as_b) in enumerate(product(range(count), repeat=2), count + 1):
        if as_a not in failures and as_b not in failures:
            a, b = players[as_a][A], players[as_b][B]
            try:
                meetings[as_a, as_b] = _score(a, b, sampler)
            except InputError as error:
                # An agent's error names that agent.
                culprit = as_b if f"agent {b.name}: " in str(error) else as_a
                failures[culprit] = str(error)
        report(done, steps)
    if len(failures) == count:
        raise InputError(f"every agent failed. The first: {failures[0]}")
    return _tabulated(agents, floors, meetings, failures)


def _tabulated(
    agents: Sequence[str],
    floors: dict[int, list[Floor]],
    meetings: dict[tuple[int, int], Sampled],
    failures: dict[int, str],
) -> Tournament:
    count = len(agents)
    survivors = [number for number in range(count) if number not in failures]
    scores, errors, plain_errors = np.full((3, count, count), np.nan)
    for pair in product(survivors, survivors):
        scores[pair], errors[pair], plain_errors[pair] = meetings[pair]

    floor_scores, floor_errors = np.full((2, count, len(SIDES)), np.nan)
    proven, exact = np.full(count, np.nan), [False] * count
    for number in survivors:
        floor_scores[number] = [floor.score for floor in floors[number]]
        floor_errors[number] = [floor.error for floor in floors[number]]
        proven[number] = np.mean([floor.proven for floor in floors[number]])
        exact[number] = all(floor.exact for floor in floors[number])

    # Pairs that the solver's values leave with no error at all would flatter the cut.
    noisy = errors > NO_ERROR
    cut = float((plain_errors[noisy] ** 2).sum() / (errors[noisy] ** 2).sum()) if noisy.any() else None
    standing = stand(scores[np.ix_(survivors, survivors)], proven[survivors])
    return Tournament(
        agents, scores, errors, floor_scores, floor_errors, proven, exact, failures, cut, standing
    )


def _seated(agent: str, duel: Duel) -> list[Player]:
    seated = [make_agent(agent, duel, seat) for seat in SIDES]
    for player in seated:
        if isinstance(player, UserPlayer):
            # With its options in its name, an error tells it from other agents of its class.
            player.name = agent
    return seated


def _score(a: Player, b: Player, sampler: Sampler) -> Sampled:
    if a.gradable and b.gradable and joint_memory(a.next_memory, b.next_memory) is not None:
        return Sampled(meet(a, b).score, error=0, plain_error=0)
    return sampler.sample(a, b)
