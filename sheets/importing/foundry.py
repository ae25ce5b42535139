"""Actors exported from Foundry VTT's Castles & Crusades system."""

import json
import re
from typing import Any

from ...games.duelist.abilities import ABILITIES, modifier
from ...rules import fields
from ...rules.dice import parse_dice
from ...rules.errors import InputError, located, shown
from ..sheet_keys import key_names
from .characters import MAX_CHARACTERS, Draft, too_many
from .levels import read_bth
from .own_format import own_keys
from .scores import primes_listed
from .tidy import plain, tidy
from .weapons import Attack, attack_named, choose_attack

# The names under which Foundry may know the system.
_CASTLES_AND_CRUSADES = re.compile(r"castle|crusade|tlgcc|^cn?c$|^c&c$", re.IGNORECASE)
# Other systems, so that an error can name them in full.
_SYSTEMS = {
    "dnd5e": "fifth-edition D&D",
    "pf2e": "Pathfinder 2",
    "pf1": "Pathfinder",
    "ose": "Old-School Essentials",
}
# Where the versions of Foundry record an actor's system.
_SYSTEM_FIELDS = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
_SPACES = re.compile(r"\s+")


def read_actors(text: str, name: str) -> list[Draft]:
    """A draft of each actor in an export, which holds one actor, a list of them, or one on each line.

    Args:
        text: The JSON.
        name: For an actor who has none.

    Raises:
        InputError: The text is not whole JSON, or has too many actors.
    """
    text = text.replace("\xa0", " ")
    decoder = json.JSONDecoder(strict=False)
    actors: list[Any] = []
    read_to = 0
    while read_to < len(text):
        try:
            found, read_to = decoder.raw_decode(text, read_to)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {error.lineno}: it is not whole JSON ({error.msg}). Export the actor again, "
                "and give all of the file."
            ) from None
        except (RecursionError, ValueError):
            raise InputError("its JSON is too deep or has a huge number. Export the actor again.") from None
        actors += found if isinstance(found, list) else [found]
        if len(actors) > MAX_CHARACTERS:
            raise too_many()
        if spaces := _SPACES.match(text, read_to):
            read_to = spaces.end()
    return [_read_actor(actor, name) for actor in actors]


def _at(data: Any, path: str) -> Any:
    """The field at a path such as "hitPoints.max", or None if it is absent or blank."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return None if isinstance(data, str) and not data.strip() else data


def _root(document: Any) -> Any:
    """The game system's part of an actor or item, which older versions of Foundry call `data`."""
    return _at(document, "system") or _at(document, "data")


def _number(root: Any, path: str, low: int, high: int) -> int | None:
    with located(path):
        return fields.optional(fields.whole(low, high))(_at(root, path))


def _read_actor(actor: Any, name: str) -> Draft:
    draft, root = Draft(), _root(actor)
    if own_name := _at(actor, "name"):
        draft.take("name", own_name)
    else:
        draft.take("name", name, f"none is given; took {name}.")
    try:
        if root is None and isinstance(actor, dict) and (actor.keys() & key_names()) - {"name"}:
            # This is no actor, but a sheet that `touche sheet --json` printed.
            entries = {key: value for key, value in actor.items() if key not in ("assumed", "saved_as")}
            draft.values |= own_keys(entries)
            return draft
        _check_system(actor, root)
        _read_vitals(root, draft)
        has_only_hit_dice = _at(root, "hitDice") and not _at(root, "abilities")
        if _words(_at(actor, "type")) == "monster" or has_only_hit_dice:
            _read_monster(root, draft)
        else:
            _read_character(root, draft)
        choose_attack(_attacks(actor), modifier(draft.values["abilities"].get("str", 10)), draft)
    except InputError as error:
        draft.problems = {"actor": str(error)}
    return draft


def _check_system(actor: Any, root: Any) -> None:
    system = next((found for path in _SYSTEM_FIELDS if isinstance(found := _at(actor, path), str)), None)
    advice = "Export a Castles & Crusades actor, or make a sheet with touche roster new."
    if system and not _CASTLES_AND_CRUSADES.search(system):
        title = f" ({_SYSTEMS[system]})" if system in _SYSTEMS else ""
        raise InputError(f"it is of the system {shown(system)}{title}. {advice}")
    if _at(root, "hitPoints") is None and _at(root, "armorClass") is None:
        if _at(root, "attributes.hp") is not None:
            raise InputError(f"it is of another system, laid out as fifth-edition D&D (dnd5e) is. {advice}")
        raise InputError(f"it has no system.hitPoints (hp) or system.armorClass (ac). {advice}")


def _read_vitals(root: Any, draft: Draft) -> None:
    now, most = (_number(root, f"hitPoints.{key}", -(10**6), 10**6) or 0 for key in ("value", "max"))
    if now > 0:
        draft.take("hp", now)
        if most > 0 and most != now:
            draft.note("hp", f"took the current {now}, not the maximum of {most}.")
    elif most > 0:
        draft.take("hp", most, f"took the maximum of {most}, as there are no current hit points.")
    else:
        draft.problems["hp"] = "hitPoints is empty. Fill it in, or use touche sheet with --set hp=15."
    if armour := _number(root, "armorClass.value", 0, 100):
        draft.take("ac", armour)
    else:
        draft.problems["ac"] = "armorClass is empty. Fill it in, or use touche sheet with --set ac=15."


def _words(value: Any) -> str:
    """A field as the readers of stat blocks want their text."""
    return plain(tidy(str(value)[:200])) if isinstance(value, str | int | float) else ""


def _read_monster(root: Any, draft: Draft) -> None:
    dice = _number(root, "hitDice.number", 0, 100)
    if dice is not None:
        draft.take("bth", dice, f"{dice}, a monster's number of hit dice; attackBonus is not used.")
    else:
        bonus = _number(root, "attackBonus.value", 0, 100) or 0
        draft.take("bth", bonus, f"took {bonus} from attackBonus, as hitDice.number is empty.")
    saves = _at(root, "msaves.value")
    primes = primes_listed(_words(saves))
    draft.take("primes", primes or (), f"none, as msaves is {shown(saves or '')}." if primes is None else "")
    draft.take_scores({})


def _read_character(root: Any, draft: Draft) -> None:
    bonus = _number(root, "attackBonus.value", 0, 100)
    # The class and level are worded as a stat block, so that its reader can look them up.
    by_level = Draft()
    career = f"class: {_words(_at(root, 'class.value'))}; level: {_words(_at(root, 'level.value'))}"
    read_bth(career, "", by_level)
    usual = by_level.values["bth"]
    draft.take("bth", usual if bonus is None else bonus)
    if bonus is None:
        draft.notes += by_level.notes
    elif bonus == 0 and usual:
        draft.note("bth", f"took attackBonus, which is 0, though the class and level would give {usual}.")
    scores = {ability: _number(root, f"abilities.{ability}.value", 0, 25) for ability in ABILITIES}
    draft.take_scores({ability: score for ability, score in scores.items() if score})
    primes = []
    for ability in ABILITIES:
        path = f"abilities.{ability}.ccprimary"
        with located(path):
            if fields.truth(_at(root, path) or False):
                primes.append(ability)
    draft.take("primes", primes, "" if primes else "none, as no ability is marked as primary.")


def _attacks(actor: Any) -> list[Attack]:
    items = _at(actor, "items")
    if not isinstance(items, list):
        return []
    return [_attack(item) for item in items if _words(_at(item, "type")).strip(".") == "weapon"]


def _attack(weapon: Any) -> Attack:
    attack = attack_named(_words(_at(weapon, "name")) or "weapon")
    damage = _at(_root(weapon), "damage.value") or _at(weapon, "damage.value")
    if damage == "0":
        return attack
    try:
        return attack._replace(stated=parse_dice(_words(damage) or None))
    except InputError:
        return attack._replace(unread=_words(damage))
