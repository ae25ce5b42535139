"""Every agent against every other, in both seats."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ...agents.grading.matchup import exactly
from ...agents.player import Player
from ...agents.specs import AgentSource, make_agent, read_agent
from ...agents.user import UserPlayer
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.odds import Floats
from ...rules.position import DRAW, SIDES, A, B
from ...sheets.plots import PlotPath
from ...sheets.records import duel_columns
from ...solver.progress import Progress, split
from ...solver.solution import solve
from . import charts
from .entrants import with_names
from .floors import Floor, find_floor
from .meta import Standing, stand
from .sampling import Sampled, Sampler
from .tabled import tabled

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_AGENTS = 100
DUELS = 200
# Ratings that are the same to so many decimals tie.
DIGITS = 3
# A standard error below this is only rounding.
NO_ERROR = 1e-9
# An agent whose floor is lower by so much than that of one ranked below it gets a caution.
FLOOR_MARGIN = 0.05

# For progress: a rolled duel takes about as long as an exact score over so many states.
_STATES_A_DUEL = 300


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The results of every agent against every other. Whatever concerns an agent that failed is NaN.

    Attributes:
        duel: What they played.
        seed: That of any rolled duels.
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

    duel: Duel
    seed: int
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

    @property
    def order(self) -> list[int]:
        """The numbers of the agents that did not fail, as `ranking` orders them."""
        survivors = self.survivors
        return [survivors[place] for place in self.ranking]

    @property
    def field(self) -> Floats:
        """[agent] Its mean score against the other agents, over both seats. Alone, it is a half."""
        # An agent's edge over itself is 0, so it adds nothing to the sum.
        edges = (self.scores - self.scores.T)[:, self.survivors] / 2
        return DRAW + edges.sum(axis=1) / max(len(self.survivors) - 1, 1)

    @property
    def cautions(self) -> list[str]:
        """A sentence for each agent that is ranked above one with a clearly higher floor."""
        order = self.order
        found = (self._caution(agent, order[rank:]) for rank, agent in enumerate(order[:-1], 1))
        return [caution for caution in found if caution]

    def _caution(self, agent: int, below: list[int]) -> str | None:
        # A sampled floor is an upper bound, so only what is proven speaks for an agent below.
        views = [("over both seats", self.floors[agent].mean(), self.proven)]
        for side, seat in enumerate(SIDES):
            exact_floors = np.where(self.exact, self.floors[:, side], 0)
            views.append((f"as {seat.upper()}", self.floors[agent, side], exact_floors))
        for where, floor, floors in views:
            safest = below[int(floors[below].argmax())]
            if floors[safest] - floor >= FLOOR_MARGIN:
                return (
                    f"{self.agents[agent]} ranks above {self.agents[safest]}, but its floor {where} is "
                    f"lower: {'' if self.exact[agent] else 'at most '}{floor:.3f} against "
                    f"{floors[safest]:.3f}."
                )
        return None

    @property
    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each agent that did not fail, the best ranked first."""
        origin, field, standing = self._origin, self.field, self.standing
        return [
            {
                "rank": rank,
                "agent": self.agents[agent],
                "field": float(field[agent]),
                "floor": float(self.floors[agent].mean()),
                "floor_a": float(self.floors[agent, A]),
                "floor_b": float(self.floors[agent, B]),
                "floor_exact": self.exact[agent],
                "floor_proven": float(self.proven[agent]),
                "rating": float(standing.ratings[place]),
                "weight": float(standing.weights[place]),
                "survival": float(standing.survival[place]),
                "index": agent,
                **origin,
            }
            for rank, (place, agent) in enumerate(zip(self.ranking, self.order, strict=True), 1)
        ]

    @property
    def pair_records(self) -> list[dict[str, Any]]:
        """A flat dict for each pair of agents that did not fail, with A's score and its standard error."""
        origin = self._origin
        return [
            {
                "agent_a": self.agents[a],
                "agent_b": self.agents[b],
                "score": float(self.scores[a, b]),
                "error": float(self.errors[a, b]),
                **origin,
            }
            for a, b in product(self.survivors, repeat=2)
        ]

    @property
    def _origin(self) -> dict[str, Any]:
        return {**duel_columns(self.duel), "seed": self.seed}

    def plot(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw each agent's score against the field beside its floor, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        return charts.plot_ranking(self, ax, path)

    def plot_survival(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw each agent's share under replicator dynamics, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        return charts.plot_survival(self, ax, path)

    def __repr__(self) -> str:
        best = self.records[0]
        floor = f"{'' if best['floor_exact'] else 'at most '}{best['floor']:.3f}"
        parts = [
            f"{best['agent']} is first of {len(self.survivors)}, field {best['field']:.3f}, floor {floor}"
        ]
        if self.failures:
            parts.append(f"{len(self.failures)} failed")
        if self.cautions:
            parts.append("floors disagree with the ranking: see .cautions")
        return f"<Tournament of {self.duel.variant}: {'; '.join(parts)}>"


def hold_tournament(
    duel: Duel,
    agents: Iterable[AgentSource] | Mapping[str, AgentSource],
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
        agents: Anything that `make_agent` can seat on both sides. A mapping gives them their names.
        duels: How many are rolled for a pair that cannot be scored exactly.
        series: An agent that learns keeps its memory for so many duels.
        seed: For those rolls.
        progress: Is told how far the work has come.

    Raises:
        InputError: A name or number is wrong, or every agent failed.
    """
    given = agents if isinstance(agents, Mapping) else list(agents)
    count = len(given)
    if not 1 <= count <= MAX_AGENTS:
        raise InputError(f"there are {count} agents. Give 1 to {MAX_AGENTS}.")
    with located("duels"):
        duels = fields.whole(2, 10**7)(duels)
    with located("series"):
        series = fields.whole(1, 10**7)(series)
        if duels < 2 * series:
            raise InputError(f"an error needs two series. Give --duels {2 * series} or more.")
    entrants = with_names(given)
    for _, agent in entrants:
        if isinstance(agent, str):
            read_agent(agent)  # A typo is refused before the long work.

    # Seating an agent twice and finding its floors takes about as long as four of its pairings.
    solving, *entering, pairing = split(progress, [1, *[4] * count, count**2])
    sampler = Sampler(solve(duel, progress=solving), duels, series, seed)
    solving(1, 1)
    players: dict[int, list[Player]] = {}
    floors: dict[int, list[Floor]] = {}
    meetings: dict[tuple[int, int], Sampled] = {}
    failures: dict[int, str] = {}

    for number, (name, agent) in enumerate(entrants):
        seating, *grading = split(entering[number], [2, 1, 1])
        try:
            seated = _seated(agent, duel, seating)
            _rename(seated, name)
            players[number] = [tabled(player, len(SIDES) * count) for player in seated]
            floors[number] = [find_floor(player, sampler, grading[player.side]) for player in players[number]]
        except InputError as error:
            failures[number] = str(error)
        entering[number](1, 1)

    pairs = list(product(floors, repeat=2))
    sizes = [_work(players[as_a][A], players[as_b][B], duels) for as_a, as_b in pairs]
    for (as_a, as_b), report in zip(pairs, split(pairing, sizes), strict=True):
        if as_a not in failures and as_b not in failures:
            a, b = players[as_a][A], players[as_b][B]
            try:
                meetings[as_a, as_b] = _score(a, b, sampler, report)
            except InputError as error:
                # An agent's error names that agent.
                culprit = as_b if f"agent {b.name}: " in str(error) else as_a
                failures[culprit] = str(error)
        report(1, 1)
    if len(failures) == count:
        raise InputError(f"every agent failed. The first: {failures[0]}")
    return _tabulated(duel, seed, [name for name, _ in entrants], floors, meetings, failures)


def _tabulated(
    duel: Duel,
    seed: int,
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
        duel, seed, agents, scores, errors, floor_scores, floor_errors, proven, exact, failures, cut, standing
    )


def _seated(agent: AgentSource, duel: Duel, progress: Progress) -> list[Player]:
    if isinstance(agent, Player):
        raise InputError(f"agent {agent.name}: it has one seat. Give what you gave to make_agent instead.")
    reports = split(progress, [1] * len(SIDES))
    return [make_agent(agent, duel, seat, progress=reports[side]) for side, seat in enumerate(SIDES)]


def _rename(seated: list[Player], name: str) -> None:
    for player in seated:
        if isinstance(player, UserPlayer):
            # By its name in the tournament, an error tells it from other agents of its class.
            player.name = name


def _work(a: Player, b: Player, duels: int) -> int:
    """About how long a pair takes to score, in states of an exact score."""
    states = a.duel.odds.states * a.memories * b.memories
    return states if a.gradable and b.gradable else duels * _STATES_A_DUEL


def _score(a: Player, b: Player, sampler: Sampler, progress: Progress) -> Sampled:
    if matchup := exactly(a, b, progress):
        return Sampled(matchup.score, error=0, plain_error=0)
    return sampler.sample(a, b, progress)
