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

_OURS = re.compile(r"castle|crusade|tlgcc|^cn?c$|^c&c$", re.IGNORECASE)
_SYSTEMS = {
    "dnd5e": "fifth-edition D&D",
    "pf2e": "Pathfinder 2",
    "pf1": "Pathfinder",
    "ose": "Old-School Essentials",
}
_SYSTEM_FIELDS = ("_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system")
_BETWEEN = re.compile(r"\s*")


def read_actors(text: str, name: str) -> list[Draft]:
    """One actor, a list of them, or one on each line."""
    actors: list[Any] = []
    at, decoder, text = 0, json.JSONDecoder(strict=False), text.replace("\xa0", " ")
    while at < len(text):
        try:
            found, at = decoder.raw_decode(text, at)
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
        at = gap.end() if (gap := _BETWEEN.match(text, at)) else at
    return [_read_actor(actor, name) for actor in actors]


def _at(data: Any, path: str) -> Any:
    """None where a field is absent or blank."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return None if isinstance(data, str) and not data.strip() else data


def _root(document: Any) -> Any:
    return _at(document, "system") or _at(document, "data")


def _number(root: Any, path: str, low: int, high: int) -> int | None:
    with located(path):
        return fields.optional(fields.whole(low, high))(_at(root, path))


def _read_actor(actor: Any, name: str) -> Draft:
    draft, root = Draft(), _root(actor)
    own = _at(actor, "name")
    draft.take("name", own or name, "" if own else f"none is given; took {name}.")
    try:
        if root is None and isinstance(actor, dict) and (actor.keys() & key_names()) - {"name"}:
            # What `touche sheet --json` printed.
            draft.values |= own_keys({k: v for k, v in actor.items() if k not in ("assumed", "saved_as")})
            return draft
        _check_system(actor, root)
        _read_vitals(root, draft)
        monster = _words(_at(actor, "type")) == "monster" or (
            _at(root, "hitDice") and not _at(root, "abilities")
        )
        (_read_monster if monster else _read_character)(root, draft)
        choose_attack(_attacks(actor), modifier(draft.values["abilities"].get("str", 10)), draft)
    except InputError as error:
        draft.problems = {"actor": str(error)}
    return draft


def _check_system(actor: Any, root: Any) -> None:
    system = next((found for path in _SYSTEM_FIELDS if isinstance(found := _at(actor, path), str)), None)
    mend = "Export a Castles & Crusades actor, or make a sheet with touche roster new."
    if system and not _OURS.search(system):
        title = f" ({_SYSTEMS[system]})" if system in _SYSTEMS else ""
        raise InputError(f"it is of the system {shown(system)}{title}. {mend}")
    if _at(root, "hitPoints") is None and _at(root, "armorClass") is None:
        if _at(root, "attributes.hp") is not None:
            raise InputError(f"it is of another system, laid out as fifth-edition D&D (dnd5e) is. {mend}")
        raise InputError(f"it has no system.hitPoints (hp) or system.armorClass (ac). {mend}")


def _read_vitals(root: Any, draft: Draft) -> None:
    now, most = (_number(root, f"hitPoints.{key}", -(10**6), 10**6) or 0 for key in ("value", "max"))
    if now > 0:
        draft.take(
            "hp", now, f"took the current {now}, not the maximum of {most}." if 0 < most != now else ""
        )
    elif most > 0:
        draft.take("hp", most, f"took the maximum of {most}, as there are no current hit points.")
    else:
        draft.problems["hp"] = "hitPoints is empty. Fill it in, or use touche sheet with --set hp=15."
    if armour := _number(root, "armorClass.value", 0, 100):
        draft.take("ac", armour)
    else:
        draft.problems["ac"] = "armorClass is empty. Fill it in, or use touche sheet with --set ac=15."


def _words(value: Any) -> str:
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
    table = Draft()
    read_bth(
        f"class: {_words(_at(root, 'class.value'))}; level: {_words(_at(root, 'level.value'))}", "", table
    )
    if bonus is None:
        draft.take("bth", table.values["bth"])
        draft.notes += table.notes
    else:
        usual = table.values["bth"]
        stale = f"took attackBonus, which is 0, though the class and level would give {usual}."
        draft.take("bth", bonus, stale if usual and not bonus else "")
    scores = {ability: _number(root, f"abilities.{ability}.value", 0, 25) for ability in ABILITIES}
    draft.take_scores({ability: score for ability, score in scores.items() if score})
    primes = []
    for ability in ABILITIES:
        with located(path := f"abilities.{ability}.ccprimary"):
            primes += [ability] * fields.truth(_at(root, path) or False)
    draft.take("primes", primes, "" if primes else "none, as no ability is marked as primary.")


def _attacks(actor: Any) -> list[Attack]:
    items, attacks = _at(actor, "items"), []
    for item in items if isinstance(items, list) else []:
        if _words(_at(item, "type")).strip(".") == "weapon":
            attack = attack_named(_words(_at(item, "name")) or "weapon")
            damage = _at(_root(item), "damage.value") or _at(item, "damage.value")
            try:
                attack = attack._replace(stated=parse_dice(_words(damage) or None) if damage != "0" else None)
            except InputError:
                attack = attack._replace(unread=_words(damage))
            attacks.append(attack)
    return attacks
