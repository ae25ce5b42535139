"""The smallest change of rules that meets a designer's aim."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.flurry import Flurry
from ...rules.position import SIDES
from ...sheets.records import duel_record
from ...solver.equilibrium import Progress
from .measures import measure, moves_of
from .plan import Plan

USED = 0.01
"""A move counts as used when it makes up this share of one side's play."""
EVEN = 0.025
NEAR_LENGTH = 0.1
"""As a share of the length wanted."""
MOST_CHANGES = 3

Aim = Callable[[Duel, dict[str, Any]], float]
"""How far a measured duel falls short; 0 or less if it does not."""


class Proposal(NamedTuple):
    rules: dict[str, Any]
    met: bool
    measures: dict[str, Any]
    tried: int


def read_aim(text: str) -> Aim:
    name, _, amount = text.partition("=")
    with located("aim"):
        name = fields.one_of("every-move", "even", "length", "mind-game")(
            fields.key_of(name).replace("_", "-")
        )
        if name == "length":
            with located("length"):
                wanted = fields.number(1, 1000)(amount)
            return lambda duel, found: abs((found["length"] or 1e9) / wanted - 1) - NEAR_LENGTH
        if amount:
            raise InputError(f"{name} takes no number. Remove {shown(amount)}.")
    if name == "even":
        return lambda duel, found: abs(found["value"] - 0.5) - EVEN
    if name == "mind-game":
        return lambda duel, found: 0.5 - found["mixed"] if duel.guesses else 0.1 - found["skill"]
    return lambda duel, found: sum(
        max(1 - max(found[f"use_{side}_{move}"] for side in SIDES) / USED, 0) for move in moves_of(duel)
    )


def propose(duel: Duel, aims: Sequence[Aim], most_tries: int, progress: Progress | None = None) -> Proposal:
    """Fewer changed rules come first, and then smaller changes. Failing all, it gives the nearest."""
    plan, candidates = Plan(duel_record(duel), {}), _candidates(duel)[:most_tries]
    nearest: tuple[float, Proposal] | None = None
    for tried, rules in enumerate(candidates, 1):
        try:
            changed = plan.duel(rules)
            found = measure(changed)
        except InputError:  # these rules clash
            continue
        short = sum(max(aim(changed, found), 0) for aim in aims)
        if short == 0:
            return Proposal(rules, True, found, tried)
        if nearest is None or short < nearest[0] - 1e-9:
            nearest = short, Proposal(rules, False, found, len(candidates))
        if progress:
            progress(tried, len(candidates))
    assert nearest is not None
    return nearest[1]


def _candidates(duel: Duel) -> list[dict[str, Any]]:
    levers = [options for options in _levers(duel) if options]
    sized = [
        (
            count,
            sum(size for size, _ in chosen),
            {key: value for _, rules in chosen for key, value in rules.items()},
        )
        for count in range(MOST_CHANGES + 1)
        for group in combinations(levers, count)
        for chosen in product(*group)
    ]
    return [rules for *_, rules in sorted(sized, key=lambda each: each[:2])]


def _levers(duel: Duel) -> Iterator[list[tuple[int, dict[str, Any]]]]:
    """For each rule, its other values, each with the size of that change."""
    now = duel_record(duel)["rules"]

    def others(key: str, values: Sequence[Any]) -> list[tuple[int, dict[str, Any]]]:
        return [(1, {key: value}) for value in values if value != now[key]]

    def steps(key: str, values: Sequence[int], unit: int = 1) -> list[tuple[int, dict[str, Any]]]:
        return [(abs(value - now[key]) // unit, {key: value}) for value in values if value != now[key]]

    if isinstance(duel, Flurry):
        yield from (others("fumbles", ("each", "once", "net")), others("ties", ("replay", "cards")))
        yield others("cards", ("reusable", "spent"))
        ends = [(2, {"end": "hp", "damage": damage}) for damage in ("effort", "margin")]
        yield (
            steps("bouts", range(1, 22, 2), 2) + ends
            if duel.unit == "bouts"
            else others("damage", ("effort", "margin"))
        )
        changes = (change for change in product(range(-2, 3), repeat=3) if 0 < sum(map(abs, change)) <= 2)
        bonuses = (
            (sum(map(abs, change)), [a + b for a, b in zip(now["card_bonus"], change, strict=True)])
            for change in changes
        )
        yield [(size, {"card_bonus": ",".join(map(str, bonus))}) for size, bonus in bonuses]
        return
    yield from (others(key, (False, True)) for key in ("counter_blocks", "hit_needs_pass", "naturals"))
    yield from (others("hit", ("exceed", "meet")), others("guess", ("confirm", "off")))
    yield [(2, {"end": "touches", "touches": touches}) for touches in range(1, 9)]
    yield from (
        steps(key, range(max(now[key] - 6, 0), now[key] + 7, 2), 2) for key in ("prime_base", "other_base")
    )
