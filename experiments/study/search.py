"""The smallest change of rules that meets a designer's aim."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...sheets.records import duel_record
from ...solver.equilibrium import Progress
from ...solver.solution import Solution, solve
from .levers import Lever, Settings, rule_levers, sheet_levers
from .measures import USED, by_move, measure
from .plan import Plan

EVEN = 0.025
NEAR_LENGTH = 0.1
"""As a share of the length wanted."""
MOST_CHANGES = 3


class Aim(NamedTuple):
    shortfall: Callable[[Solution], float]
    """0 or less if the aim is met."""
    by_sheets: bool = False
    """Whether the house rules on the sheets may serve it."""


class Proposal(NamedTuple):
    rules: Settings
    """A key with a dot is a sheet's."""
    met: bool
    measures: dict[str, Any]
    before: dict[str, Any]
    tried: int


def read_aim(text: str) -> Aim:
    name, _, amount = text.partition("=")
    with located("aim"):
        name = fields.one_of("every-move", "even", "length", "mind-game")(
            fields.key_of(name).replace("_", "-")
        )
        if name == "length":
            if not amount.strip():
                raise InputError("length needs a number of rounds or bouts. Write it as length=6.")
            with located("length"):
                wanted = fields.number(1, 1000)(amount)
            return Aim(lambda found: abs(min(found.length, 1e9) / wanted - 1) - NEAR_LENGTH, by_sheets=True)
        if amount:
            raise InputError(f"{name} takes no number. Remove {shown(amount)}.")
    if name == "even":
        return Aim(lambda found: abs(found.value - 0.5) - EVEN, by_sheets=True)
    return Aim(_lack_of_mind_game if name == "mind-game" else _unused_moves)


def _lack_of_mind_game(found: Solution) -> float:
    return 0.5 - found.usage.mixed if found.duel.guesses else 0.05 - min(found.even_play_losses)


def _unused_moves(found: Solution) -> float:
    return float((1 - by_move(found.duel, found.usage.choices).max(axis=0) / USED).clip(0).sum())


def propose(duel: Duel, aims: Sequence[Aim], most_tries: int, progress: Progress | None = None) -> Proposal:
    """Fewer changed rules come first, and then smaller changes. Failing all, it gives the nearest."""
    levers = [*rule_levers(duel), *(sheet_levers(duel) if any(aim.by_sheets for aim in aims) else ())]
    plan, nearest, least, tried = Plan(duel_record(duel), {}), Settings(), float("inf"), 0
    for tried, rules in enumerate(islice(_candidates([lever for lever in levers if lever]), most_tries), 1):
        if progress:
            progress(tried, most_tries)
        try:
            changed = plan.duel(rules)
        except InputError:  # these rules clash
            continue
        found = solve(changed)
        short = sum(max(aim.shortfall(found), 0) for aim in aims)
        if short == 0 or short < least - 1e-9:
            nearest, least = rules, short
        if short == 0:
            break
    return Proposal(nearest, least == 0, measure(plan.duel(nearest)), measure(duel), tried)


def _candidates(levers: Sequence[Lever]) -> Iterator[Settings]:
    for count in range(MOST_CHANGES + 1):
        choices = (chosen for group in combinations(levers, count) for chosen in product(*group))
        for chosen in sorted(choices, key=lambda chosen: sum(size for size, _ in chosen)):
            yield {key: value for _, settings in chosen for key, value in settings.items()}
