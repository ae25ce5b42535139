"""How good an agent is: its floor, and how to beat it."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ...games.registry import GameSource
from ...rules.duel import Duel
from ...rules.position import SIDES, A, B
from ...sheets.loading import load_duel
from ...sheets.plots import PlotPath, plot_bars
from ...sheets.records import duel_columns
from ...sheets.rules_files import RulesSource
from ...sheets.sheet_files import SheetSource
from ...solver.equilibrium import Equilibrium
from ...solver.progress import Progress, split
from ...solver.solution import equilibrium_of
from ..basic import Nash
from ..player import Player
from ..reading.reader import Reader
from ..specs import AgentSource, make_agent
from .best_reply import BestReply
from .leaks import Leak, find_leaks
from .matchup import DUELS, Matchup, meet, read_duels, rolled
from .planner import find_planner
from .shadow import Shadow

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A standard normal variable is below this 99 times in 100.
_Z_99 = 2.326
# The search for a planner may call the agent so many times for each rolled duel, within these limits.
_CALLS_A_DUEL = 40
_LEAST_CALLS = 4_000
_MOST_CALLS = 400_000


class Sample(NamedTuple):
    """An agent's score in rolled duels, against the hardest of the opponents that were tried."""

    score: float
    error: float
    duels: int


@dataclass(frozen=True, eq=False, repr=False)
class Grade:
    """How good an agent is. All scores are the agent's own.

    Attributes:
        agent: What was graded.
        value: The score of its seat under perfect play.
        floor: Its score against its best reply. If not `exact`, this is an upper bound, with 99% confidence.
        best_reply: An agent for the other seat. If not `exact`, it is only the hardest that was tried.
        sample: The rolled duels, if it is not `exact`.
    """

    agent: Player
    value: float
    floor: float
    best_reply: Player
    sample: Sample | None
    _equilibrium: Equilibrium

    @property
    def exact(self) -> bool:
        """Whether the floor was worked out, and not bounded from rolled duels."""
        return self.sample is None

    @property
    def exploitability(self) -> float:
        """The value less the floor. If not `exact`, this is a lower bound."""
        return max(self.value - self.floor, 0.0)

    @property
    def assured(self) -> float | None:
        """For a reader, a proven lower bound on the floor."""
        return self.agent.assured if isinstance(self.agent, Reader) else None

    def leaks(self, most: int | None = 5, *, progress: Progress | None = None) -> list[Leak]:
        """The `most` positions where it gives most away, counting how often they arise.

        With None it lists all of them, the negative too. It is empty if the grade is not `exact`.
        `progress` is told how far the search has come.
        """
        reply = self.best_reply
        return find_leaks(reply, self._equilibrium, most, progress) if isinstance(reply, BestReply) else []

    @property
    def records(self) -> list[dict[str, Any]]:
        """One flat dict, in a list, with the agent, its figures and the names of the duel."""
        figures = {
            key: getattr(self, key) for key in ("value", "floor", "exploitability", "exact", "assured")
        }
        agent = self.agent
        return [{"agent": agent.name, "seat": SIDES[agent.side], **figures, **duel_columns(agent.duel)}]

    def plot(self, *, ax: "Axes | None" = None, path: PlotPath = None) -> "Axes":
        """Draw the floor beside the value, and give the axes.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            path: A .png, .svg or .pdf file in which to save the figure. InputError if it cannot be written.
        """
        labels = ["Value", "Floor" if self.exact else "Floor, at most"]
        title = f"{self.agent.name} as {SIDES[self.agent.side].upper()}. {self.agent.duel.words.heading()}"
        return plot_bars(title, labels, {"Score": [self.value, self.floor]}, "Score", ax, path)

    def __repr__(self) -> str:
        floor = f"floor {'' if self.exact else 'at most '}{self.floor:.6f}"
        floor += "" if self.assured is None else f" and at least {self.assured:.6f}"
        return f"<Grade of {self.agent.name}: {floor}, value {self.value:.6f}>"


def grade(
    agent: AgentSource,
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    seat: str = "b",
    duels: int = DUELS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Grade:
    """Grade an agent by a best reply over the whole duel, or by rolled duels if its memory is too large.

    Args:
        agent: Anything that `make_agent` takes.
        variant: The game's name, or a duel from `load_duel`, which needs none of the next three.
        a: A's sheet, as `load_duel` takes it.
        b: B's sheet.
        rules: The rules.
        seat: The agent's side, "a" or "b".
        duels: How many duels to roll, if the answer cannot be exact.
        seed: Fixes those duels.
        progress: Is told how far the work has come.

    Raises:
        InputError: An argument is wrong. It is an AgentError if a user's agent fails.
    """
    duel, duels = load_duel(variant, a, b, rules), read_duels(duels)
    seating, solving, replying = split(progress, [0 if isinstance(agent, Player) else 2, 1, 3])
    player = make_agent(agent, duel, seat, progress=seating)
    seating(1, 1)
    equilibrium = equilibrium_of(duel, solving)
    solving(1, 1)
    value = _own(player, float(equilibrium.values[-1, 0, -1]))
    if player.gradable:
        reply = BestReply(player, replying)
        return Grade(player, value, reply.floor, reply, None, equilibrium)

    def against(opponent: Player, duels: int, seed: int, report: Progress) -> Sample:
        pair = (player, opponent) if player.side == A else (opponent, player)
        result = rolled(*pair, duels, seed, report)
        return Sample(_own(player, result.score), result.error, result.duels)

    opponents: list[Player] = [Nash(duel, 1 - player.side), Shadow(player)]
    # A reader's floor is proven to within its risk already, and its copies are slow to ask.
    calls = min(max(_CALLS_A_DUEL * duels, _LEAST_CALLS), _MOST_CALLS)
    planning, rolling = split(replying, [0 if isinstance(player, Reader) else 1, 3])
    if not isinstance(player, Reader) and (planner := find_planner(player, calls, planning)):
        opponents.append(planner)
    planning(1, 1)
    # The opponent is chosen on other duels than those that are reported, so that choosing adds no bias.
    few = max(duels // 4, 2)
    *trying, sampling = split(rolling, [*[few] * len(opponents), duels])
    scores = [against(each, few, ~seed, report).score for each, report in zip(opponents, trying, strict=True)]
    hardest = opponents[scores.index(min(scores))]
    sample = against(hardest, duels, seed, sampling)
    # An unlucky sample must not put the upper bound under what is proven.
    floor = max(_upper_bound(sample), player.assured if isinstance(player, Reader) else 0.0)
    return Grade(player, value, min(value, floor), hardest, sample, equilibrium)


def head_to_head(
    agent_a: AgentSource,
    agent_b: AgentSource,
    variant: GameSource | Duel,
    a: SheetSource | None = None,
    b: SheetSource | None = None,
    rules: RulesSource = None,
    *,
    duels: int = DUELS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Matchup:
    """A's result against B: exact if both agents' memories are small, and from rolled duels if not.

    Args:
        agent_a: The agent in seat A, as anything that `make_agent` takes.
        agent_b: The agent in seat B.
        variant: The game's name, or a duel from `load_duel`, which needs none of the next three.
        a: A's sheet, as `load_duel` takes it.
        b: B's sheet.
        rules: The rules.
        duels: How many duels to roll, if the answer cannot be exact.
        seed: Fixes those duels.
        progress: Is told how far the work has come.

    Raises:
        InputError: An argument is wrong. It is an AgentError if a user's agent fails.
    """
    duel = load_duel(variant, a, b, rules)
    seating_a, seating_b, meeting = split(progress, [1, 1, 2])
    first = make_agent(agent_a, duel, A, progress=seating_a)
    seating_a(1, 1)
    second = make_agent(agent_b, duel, B, progress=seating_b)
    seating_b(1, 1)
    origin = {"agent_a": first.name, "agent_b": second.name, **duel_columns(duel), "seed": seed}
    return replace(meet(first, second, duels, seed, meeting), origin=origin)


def _own(player: Player, score_of_a: float) -> float:
    return score_of_a if player.side == A else 1 - score_of_a


def _upper_bound(sample: Sample) -> float:
    """Wilson's bound, which holds even when every duel was lost."""
    mean, slack = sample.score, _Z_99**2 / sample.duels
    return (mean + slack / 2 + math.sqrt(slack * mean * (1 - mean) + slack**2 / 4)) / (1 + slack)
