"""How well an agent plays duels that no bundled network has seen."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from statistics import fmean

import numpy as np

from ...agents.grading.grade import grade, head_to_head
from ...agents.specs import AgentSource, make_agent
from ...agents.view import Views
from ...rules.duel import Duel
from ...rules.odds import Bools, Floats
from ...rules.position import SIDES, A, B
from ...sheets.sources import named_files
from ...sheets.style_files import BUNDLED_STYLES
from ...solver.dispatch import method_for
from ...solver.solution import equilibrium_of
from .ordinary import unseen_duels
from .pairs import wider_duels

# A contest is a duel whose value is between these.
CONTEST = (0.1, 0.9)
# Payoffs that differ by less than this are equal.
_TIE = 1e-9


def contests(variant: str, count: int, wider: bool = False) -> list[Duel]:
    """So many unseen contests of a game: ordinary ones, or from the wider range."""
    duels = wider_duels(variant, "test") if wider else unseen_duels(variant, "test")
    return list(islice(filter(_is_contest, duels), count))


def _is_contest(duel: Duel) -> bool:
    return CONTEST[0] < equilibrium_of(duel).values[-1, 0, -1] < CONTEST[1]


def given_away(agents: Sequence[str], duels: Iterable[Duel]) -> Floats:
    """[agent, duel, seat] Exact exploitability in points."""
    table = [
        [[100 * grade(agent, duel, seat=seat).exploitability for seat in SIDES] for agent in agents]
        for duel in duels
    ]
    return np.array(table).transpose(1, 0, 2)


def pure_styles() -> list[str]:
    """The name of a noble of each bundled style but `random`, with no skill to hide its habits."""
    return [f"noble:skill=0,style={style}" for style in named_files(BUNDLED_STYLES) if style != "random"]


def mean_score(agent: str, opponents: Sequence[str], duels: Iterable[Duel]) -> float:
    """An agent's exact score, as a mean over the opponents, the duels and both seats."""
    scores = []
    for duel in duels:
        as_a, as_b = (make_agent(agent, duel, seat) for seat in SIDES)
        for opponent in opponents:
            scores += [head_to_head(as_a, opponent, duel).score, 1 - head_to_head(opponent, as_b, duel).score]
    return fmean(scores)


def dominated_chances(agent: AgentSource, duel: Duel) -> Floats:
    """The chance that an agent gives to dominated choices, in each position and seat that has any.

    A choice is dominated if another is never worse and sometimes better, with perfect play after the round.
    The duel must have no guess.
    """
    odds = duel.odds
    payoffs = method_for(odds).payoffs(equilibrium_of(duel).values)
    players = [make_agent(agent, duel, seat) for seat in SIDES]
    life_b = np.arange(1, odds.life[B] + 1)
    zeros = np.zeros_like(life_b)
    chances = []
    for life_a, stage in product(range(1, odds.life[A] + 1), range(odds.stages)):
        for_a = payoffs.matrices(life_a, stage, life_b - 1)
        for side, own in ((A, for_a), (B, -for_a.transpose(0, 2, 1))):
            mine, theirs = odds.legal[side, stage], odds.legal[1 - side, stage]
            is_dominated = _dominated(own[:, mine][:, :, theirs])
            views = Views(duel, side, zeros + life_a, life_b, zeros + stage, memory=zeros, branch=zeros)
            wasted = (players[side].mix_batch(views)[:, mine] * is_dominated).sum(axis=1)
            chances.append(wasted[is_dominated.any(axis=1)])
    return np.concatenate(chances)


def _dominated(payoffs: Floats) -> Bools:
    """[position, choice], from the chooser's payoffs [position, choice, the other's choice]."""
    # [position, choice, rival choice, the other's choice]
    gains = payoffs[:, None] - payoffs[:, :, None]
    is_beaten = (gains.min(axis=3) > -_TIE) & (gains.max(axis=3) > _TIE)
    return is_beaten.sum(axis=2) > 0
