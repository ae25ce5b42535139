"""Actors of Foundry VTT's two systems for Index Card RPG, `icrpgme` and `icrpg`."""

from typing import Any

from ...rules.errors import located
from .actor_fields import at, items_of, number_at, root_of, take_hp, words
from .characters import Draft
from .index_card import take_effort, take_stat
from .own_format import hp_of_hearts

_PARTS = ("base", "lifeform", "loot")
_LIMIT = 10**6


def is_laid_out_for_index_card(root: Any) -> bool:
    """Whether an actor that does not name its system has the fields of either."""
    return at(root, "health") is not None and any(at(root, group) for group in ("efforts", "effort"))


def read_index_card_actor(actor: Any, draft: Draft) -> None:
    """Put an actor's hit points, effort and stat in the draft. Raises InputError for a wrong field."""
    root = root_of(actor)
    _read_health(root, draft)
    draft.lacks("ac", "an Index Card RPG character has no armour class")
    is_master_edition = any(at(root, group) is not None for group in ("efforts", "attributes", "allRollsMod"))
    efforts, stats = ("efforts", "attributes") if is_master_edition else ("effort", "stats")
    weapon, *abilities = (
        ("weapons", "strength", "dexterity") if is_master_edition else ("weapon", "str", "dex")
    )

    def bonus(group: str, name: str) -> int:
        # A monster has bonuses for a whole group and for every roll, which add to each of its own.
        return _bonus(root, f"{group}.{name}") + _bonus(root, f"{group}.all") + _bonus(root, "allRollsMod")

    take_effort(bonus(efforts, weapon), draft)
    take_stat(bonus(stats, abilities[0]), bonus(stats, abilities[1]), draft)
    for group in (efforts, stats):
        names = at(root, group)
        for name in list(names)[:20] if isinstance(names, dict) else ():
            if name not in ("all", weapon, *abilities) and (amount := _bonus(root, f"{group}.{name}")):
                draft.unused.append(f"{name} {amount:+}")
    # Foundry applies effects only as it plays, so an export's numbers lack them.
    for holder in (actor, *items_of(actor)):
        if at(holder, "effects"):
            draft.unused.append(f"the active effects of {words(at(holder, 'name'))}")


def _read_health(root: Any, draft: Draft) -> None:
    now, most, lost = (
        number_at(root, f"health.{key}", -_LIMIT, _LIMIT) or 0 for key in ("value", "max", "damage")
    )
    if hearts := at(root, "health.hearts"):
        # Foundry works the maximum out from the hearts, so the stored one may be stale.
        with located("health.hearts"):
            stored, most = most, hp_of_hearts(hearts)
        if lost or now in (0, stored):
            now = most - lost
    take_hp(min(now, most) if most > 0 else now, most, "health", draft)


def _bonus(root: Any, path: str) -> int:
    """A bonus, which is a number, or a table of its parts. A stored total may be stale, so the parts win."""
    if not isinstance(at(root, path), dict):
        return number_at(root, path, -100, 100) or 0
    parts = [number_at(root, f"{path}.{part}", -100, 100) or 0 for part in _PARTS]
    totals = [number_at(root, f"{path}.{total}", -100, 100) or 0 for total in ("total", "value")]
    return sum(parts) if any(parts) else totals[0] or totals[1]
