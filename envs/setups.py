"""What an environment is made from: its duels, seats and opponents, any of which may be a pool."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple, TypedDict

from ..agents.player import Player
from ..agents.specs import AgentSource, make_agent
from ..games.registry import GameSource, find_game
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.position import read_side
from ..sheets.loading import load_duel, sheet_for
from ..sheets.rules_files import RulesSource, load_rules
from ..sheets.sheet_files import SheetSource
from .stepping.kernel import BOTH

MAX_SETUPS = 20_000


class DuelOptions(TypedDict, total=False):
    """The keywords that every environment takes. `DuelEnv` explains them."""

    a: SheetSource | Sequence[SheetSource] | None
    b: SheetSource | Sequence[SheetSource] | None
    rules: RulesSource | Sequence[RulesSource]
    duels: Duel | Sequence[Duel] | None
    history: int
    max_rounds: int | None
    exploring_starts: float


class Setup(NamedTuple):
    """One combination from the pools. Each episode is played in one.

    Attributes:
        duel: What is played.
        learner: The learner's side, or BOTH.
        opponent: The agent on the other side, or None where both learn.
    """

    duel: Duel
    learner: int
    opponent: Player | None

    @property
    def has_watcher(self) -> bool:
        """Whether the opponent remembers too much for its strategy to be a table."""
        return self.opponent is not None and not self.opponent.gradable


def pool(name: str, given: Any) -> list[Any]:
    """The value of the keyword `name`, as a list of one or more. Raises InputError if it is empty."""
    if not isinstance(given, list | tuple):
        return [given]
    if not given:
        raise InputError(f"{name}: the pool is empty. Give one or more.")
    return list(given)


def pooled_duels(
    variant: GameSource, a: Any = None, b: Any = None, rules: Any = None, duels: Any = None
) -> list[Duel]:
    """Every sheet of `a` against every sheet of `b` under each of `rules`, or else the `duels` given.

    Raises:
        InputError: A sheet, rule or duel does not fit the game, or there are too many combinations.
    """
    if duels is not None:
        listed = pool("duels", duels)
        # A duel has its game with it, so that game need not be one that can be found by name.
        name = variant if variant == getattr(listed[0], "variant", None) else find_game(variant).variant
        for duel in listed:
            if getattr(duel, "variant", None) != name:
                raise InputError(f"duels: {shown(duel)} is not a duel of {name}. Make it with load_duel.")
        # `load_duel` refuses sheets or rules that are given beside a duel.
        return [load_duel(duel, a, b, rules) for duel in listed]

    game = find_game(variant)
    sheets_a = [None if each is None else sheet_for(game, each) for each in pool("a", a)]
    sheets_b = [None if each is None else sheet_for(game, each) for each in pool("b", b)]
    rule_sets = [load_rules(game, each) for each in pool("rules", rules)]
    _check_size(len(sheets_a) * len(sheets_b) * len(rule_sets))
    return [load_duel(game, *each) for each in product(sheets_a, sheets_b, rule_sets)]


def against(duels: Sequence[Duel], seat: Any, opponent: AgentSource | Sequence[AgentSource]) -> list[Setup]:
    """A setup for each duel, each of the learner's seats and each opponent.

    Raises:
        InputError: A seat or an agent is not known, or there are too many combinations.
    """
    with located("seat"):
        sides = [read_side(each) for each in pool("seat", seat)]
    opponents = pool("opponent", opponent)
    _check_size(len(duels) * len(sides) * len(opponents))
    return [
        Setup(duel, side, make_agent(agent, duel, 1 - side))
        for duel, side, agent in product(duels, sides, opponents)
    ]


def self_play(duels: Sequence[Duel]) -> list[Setup]:
    """A setup for each duel, in which both sides learn."""
    return [Setup(duel, BOTH, None) for duel in duels]


def _check_size(count: int) -> None:
    if count > MAX_SETUPS:
        raise InputError(
            f"the pools make {count:,} combinations, and the limit is {MAX_SETUPS:,}. Shorten one, or "
            "list the pairs that you want as `duels`."
        )
