"""What an environment is made from: its duels, seats and opponents, any of which may be a pool."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple, TypedDict

from ..agents.player import Player
from ..agents.specs import AgentSource, make_agent
from ..games import find_game
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.position import read_side
from ..sheets.loading import load_duel
from ..sheets.rules_files import RulesSource, load_rules
from ..sheets.sheet_files import SheetSource, load_sheet
from .kernel import BOTH

MAX_SETUPS = 20_000


class DuelOptions(TypedDict, total=False):
    """The keywords that every environment takes. A list is a pool, drawn from at each reset."""

    a: SheetSource | Sequence[SheetSource] | None
    b: SheetSource | Sequence[SheetSource] | None
    rules: RulesSource | Sequence[RulesSource]
    duels: Duel | Sequence[Duel] | None
    history: int
    max_rounds: int | None
    exploring_starts: float


class Setup(NamedTuple):
    duel: Duel
    learner: int
    """A side, or BOTH."""
    opponent: Player | None


def pool(name: str, given: Any) -> list[Any]:
    if not isinstance(given, list | tuple):
        return [given]
    if not given:
        raise InputError(f"{name}: the pool is empty. Give one or more.")
    return list(given)


def pooled_duels(
    variant: str, a: Any = None, b: Any = None, rules: Any = None, duels: Any = None
) -> list[Duel]:
    """Every A against every B under every set of rules, or else the duels given."""
    variant = find_game(variant).variant
    if duels is not None:
        listed = pool("duels", duels)
        for duel in listed:
            if getattr(duel, "variant", None) != variant:
                raise InputError(f"duels: {shown(duel)} is not a duel of {variant}. Make it with load_duel.")
        return [load_duel(duel, a, b, rules) for duel in listed]
    sheets = (
        [s if s is None else load_sheet(s) for s in pool(name, given)] for name, given in (("a", a), ("b", b))
    )
    pools = [*sheets, [load_rules(variant, each) for each in pool("rules", rules)]]
    _check_size(len(pools[0]) * len(pools[1]) * len(pools[2]))
    return [load_duel(variant, *each) for each in product(*pools)]


def against(duels: Sequence[Duel], seat: Any, opponent: AgentSource | Sequence[AgentSource]) -> list[Setup]:
    with located("seat"):
        sides = [read_side(each) for each in pool("seat", seat)]
    opponents = pool("opponent", opponent)
    _check_size(len(duels) * len(sides) * len(opponents))
    return [
        Setup(duel, side, make_agent(agent, duel, 1 - side))
        for duel, side, agent in product(duels, sides, opponents)
    ]


def self_play(duels: Sequence[Duel]) -> list[Setup]:
    return [Setup(duel, BOTH, None) for duel in duels]


def _check_size(count: int) -> None:
    if count > MAX_SETUPS:
        raise InputError(
            f"the pools make {count:,} combinations, and the limit is {MAX_SETUPS:,}. Shorten one, or "
            "list the pairs that you want as `duels`."
        )
