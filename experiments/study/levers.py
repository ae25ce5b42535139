"""The changes that a search for a house rule may make."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from ...games.flurry.keys import MAX_DICE as MAX_FLURRY_DICE
from ...rules.duel import Duel
from ...rules.position import SIDES
from ...sheets.records import duel_record

Settings = dict[str, Any]
"""As `Plan.duel` takes them."""
Lever = list[tuple[float, Settings]]
"""One rule's other values, each after the size of that change."""

_MOST_YIELDS = 24
_HP_A_STEP = 3


def rule_levers(duel: Duel) -> Iterator[Lever]:
    now = duel_record(duel)["rules"]

    def others(key: str, values: Sequence[Any]) -> Lever:
        return [(1, {key: value}) for value in values if value != now[key]]

    def steps(key: str, values: Sequence[int], unit: int = 1) -> Lever:
        return [(abs(value - now[key]) / unit, {key: value}) for value in values if value != now[key]]

    if duel.variant == "flurry":
        yield from (others("fumbles", ("each", "once", "net")), others("ties", ("replay", "cards")))
        yield others("cards", ("reusable", "spent"))
        if duel.meter.unit == "bouts":
            ends: Lever = [(2, {"end": "hp", "damage": damage}) for damage in ("effort", "margin")]
            yield steps("bouts", range(1, 22, 2), 2) + ends
        else:
            yield others("damage", ("effort", "margin")) + [
                (2, {"end": "bouts", "bouts": bouts}) for bouts in range(1, 22, 2)
            ]
        yield [*_card_bonuses(now["card_bonus"])]
        return
    yield from (others(key, (False, True)) for key in ("counter_blocks", "hit_needs_pass", "naturals"))
    yield from (others("hit", ("exceed", "meet")), others("guess", ("confirm", "off")))
    if duel.meter.unit == "hp":
        yield [(2, {"end": "touches", "touches": touches}) for touches in range(1, 9)]
    else:
        yield [*steps("touches", range(max(now["touches"] - 8, 1), now["touches"] + 9)), (2, {"end": "hp"})]
    for key in ("prime_base", "other_base"):
        yield steps(key, [base for base in range(now[key] - 6, now[key] + 7, 2) if base >= 0], 2)


def _card_bonuses(now: Sequence[int]) -> Iterator[tuple[float, Settings]]:
    for change in product(range(2, -3, -1), repeat=3):
        size, bonuses = sum(map(abs, change)), [a + b for a, b in zip(now, change, strict=True)]
        if 0 < size <= 2 and min(bonuses) >= 0:
            yield size, {"card_bonus": ",".join(map(str, bonuses))}


def sheet_levers(duel: Duel) -> Iterator[Lever]:
    """The house rules that a sheet turns on. They alone can favour one side."""
    for side, (name, sheet) in enumerate(zip(SIDES, duel.sheets, strict=True)):
        if duel.variant == "flurry":
            dice = range(max(sheet.dice - 3, 1), min(sheet.dice + 3, MAX_FLURRY_DICE) + 1)
            yield [(abs(n - sheet.dice), {f"{name}.dice": n}) for n in dice if n != sheet.dice]
        elif duel.meter.unit == "hp":
            hp, now = duel.meter.full[side], duel.meter.out_at[side]
            points = range(0, hp, -(-hp // _MOST_YIELDS))
            yield [(1 + abs(at - now) / _HP_A_STEP, {f"{name}.yield_at": at}) for at in points if at != now]
