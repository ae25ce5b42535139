"""Actors exported from Foundry VTT: which system each is of, and those of Castles & Crusades."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ...games.duelist.abilities import ABILITIES, modifier
from ...rules import fields
from ...rules.errors import InputError, located, shown
from ..sheet_keys import key_names
from .actor_fields import at, items_of, number_at, root_of, take_hp, words
from .characters import MAX_CHARACTERS, Draft, too_many
from .damage import choose_attack
from .foundry_index_card import is_laid_out_for_index_card, read_index_card_actor
from .levels import read_bth
from .own_format import own_keys
from .rolls import ROLL, read_roll
from .scores import primes_listed
from .weapons import Attack, attack_named, find_attacks

# The names under which Foundry may know the system.
_CASTLES_AND_CRUSADES = re.compile(r"castle|crusade|tlgcc|^cn?c$|^c&c$", re.IGNORECASE)
# Other systems, so that an error can name them in full.
_SYSTEMS = {
    "dnd5e": "fifth-edition D&D",
    "pf2e": "Pathfinder 2",
    "pf1": "Pathfinder",
    "ose": "Old-School Essentials",
    "D35E": "third-edition D&D",
    "swade": "Savage Worlds",
    "CoC7": "Call of Cthulhu",
    "dcc": "Dungeon Crawl Classics",
}
# Fields that give away an export which does not name its system.
_LAYOUTS = {
    "system.attributes.hp": "fifth-edition D&D (dnd5e)",
    "data.attributes.hp": "fifth-edition D&D (dnd5e)",
    "data.baseHitPoints": "D&D Beyond",
    "baseHitPoints": "D&D Beyond",
    "build.attributes": "Pathbuilder",
    "character.attribs": "Roll20",
    "attribs": "Roll20",
}
_INDEX_CARD = ("icrpg", "icrpgme")
_DUELISTS = ("", "character", "monster", "npc")
_ADVICE = "Export an actor of Castles & Crusades or Index Card RPG, or give the character as text."
# The weapons to whose damage the system adds the better of STR and DEX.
_FINESSE = ("dagger", "rapier", "short sword")
# What a new actor has for its attackBonus, until somebody changes it.
_UNTOUCHED_BONUSES = (0, 1)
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


def _read_actor(actor: Any, name: str) -> Draft:
    draft, root = Draft(), root_of(actor)
    if own_name := at(actor, "name"):
        draft.take("name", own_name)
    else:
        draft.take("name", name, f"none is given; took {name}.")
    try:
        if root is None and isinstance(actor, dict) and (actor.keys() & key_names()) - {"name"}:
            # This is no actor, but a sheet that `touche sheet --json` printed.
            entries = {key: value for key, value in actor.items() if key not in ("assumed", "saved_as")}
            draft.values |= own_keys(entries)
            return draft
        is_index_card = _is_index_card(actor, root)
        kind = words(at(actor, "type"))
        if kind not in _DUELISTS:
            raise InputError(f"it is of the type {shown(kind)}, which is not one character. {_ADVICE}")
        if is_index_card:
            read_index_card_actor(actor, draft)
        else:
            _read_castles_and_crusades(actor, root, draft)
    except InputError as error:
        draft.refusal = str(error)
    return draft


def _is_index_card(actor: Any, root: Any) -> bool:
    """Which of the two games an actor is of. Raises InputError if it is of neither."""
    system = next((found for path in _SYSTEM_FIELDS if isinstance(found := at(actor, path), str)), None)
    if system in _INDEX_CARD or (not system and is_laid_out_for_index_card(root)):
        return True
    if system and not _CASTLES_AND_CRUSADES.search(system):
        title = f" ({_SYSTEMS[system]})" if system in _SYSTEMS else ""
        raise InputError(f"it is of the system {shown(system)}{title}. {_ADVICE}")
    if at(root, "hitPoints") is None and at(root, "armorClass") is None:
        for path, title in _LAYOUTS.items():
            if at(actor, path) is not None:
                raise InputError(f"it is of another system, laid out as {title} is. {_ADVICE}")
        raise InputError(f"it has no system.hitPoints (hp) or system.armorClass (ac). {_ADVICE}")
    return False


def _read_castles_and_crusades(actor: Any, root: Any, draft: Draft) -> None:
    now, most = (number_at(root, f"hitPoints.{key}", -(10**6), 10**6) or 0 for key in ("value", "max"))
    take_hp(now, most, "hitPoints", draft)
    if armour := number_at(root, "armorClass.value", 0, 100):
        draft.take("ac", armour)
    else:
        draft.lacks("ac", "armorClass is empty")
    weapons = [_attack(item) for item in items_of(actor) if words(at(item, "type")).strip(".") == "weapon"]
    has_only_hit_dice = at(root, "hitDice") and not at(root, "abilities")
    if words(at(actor, "type")) == "monster" or has_only_hit_dice:
        _read_monster(root, draft)
        listed = words(at(root, "attacks.value"))
        # A field that holds only rolls, as "1d4/1d4/1d8" does, needs a label to be read as damage.
        label = "damage" if re.match(r"\d{0,2}d\d|\d{1,2}-\d", listed) else "attacks"
        weapons += find_attacks(f"{label}: {listed}", draft.unused)
    else:
        _read_character(root, draft)
        weapons = [_as_rolled(weapon, draft.values["abilities"]) for weapon in weapons]
    choose_attack(weapons, draft)


def _read_monster(root: Any, draft: Draft) -> None:
    dice = number_at(root, "hitDice.number", 0, 100)
    if dice is not None:
        draft.take("bth", dice, f"{dice}, a monster's number of hit dice; attackBonus is not used.")
    else:
        bonus = number_at(root, "attackBonus.value", 0, 100) or 0
        draft.take("bth", bonus, f"took {bonus} from attackBonus, as hitDice.number is empty.")
    saves = at(root, "msaves.value")
    primes = primes_listed(words(saves))
    draft.take("primes", primes or (), f"none, as msaves is {shown(saves or '')}." if primes is None else "")
    draft.take_scores({})


def _read_character(root: Any, draft: Draft) -> None:
    bonus = number_at(root, "attackBonus.value", 0, 100)
    # The class and level are worded as a stat block, so that its reader can look them up.
    by_level = Draft()
    career = f"class: {words(at(root, 'class.value'))}; level: {words(at(root, 'level.value'))}"
    read_bth(career, "", by_level)
    usual = by_level.values["bth"]
    draft.take("bth", usual if bonus is None else bonus)
    if bonus is None:
        draft.notes += by_level.notes
    elif bonus in _UNTOUCHED_BONUSES and usual > bonus:
        draft.note(
            "bth", f"took attackBonus, which is {bonus}, though the class and level would give {usual}."
        )
    scores = {ability: number_at(root, f"abilities.{ability}.value", 0, 25) for ability in ABILITIES}
    draft.take_scores({ability: score for ability, score in scores.items() if score})
    primes = []
    for ability in ABILITIES:
        path = f"abilities.{ability}.ccprimary"
        with located(path):
            if fields.truth(at(root, path) or False):
                primes.append(ability)
    draft.take("primes", primes, "" if primes else "none, as no ability is marked as primary.")


def _attack(weapon: Any) -> Attack:
    attack = attack_named(words(at(weapon, "name")) or "weapon")
    reach = words(at(root_of(weapon), "range.value"))
    if re.search(r"[1-9]\d|ranged|missile|thrown", reach) and "melee" not in reach:
        attack = attack._replace(in_melee=False)
    damage = at(root_of(weapon), "damage.value") or at(weapon, "damage.value")
    if damage in (None, "0"):
        return attack
    # A formula may name an ability, and may label a term in square brackets.
    formula = re.sub(r"@(?:abilities\.)?([a-z]{3})\.(?:bonus|mod)\b", r"\1", words(damage))
    formula = re.sub(r" ?\[[a-z ]{1,20}\]", "", formula)
    found = ROLL.match(formula)
    stated = found and re.fullmatch(r"(?: [a-z]{1,12}){0,3}", formula[found.end() :]) and read_roll(found)
    if not found or not stated:
        return attack._replace(unread=words(damage))
    return attack._replace(stated=stated, times=(found["times"] or "").strip())


def _as_rolled(attack: Attack, scores: Mapping[str, int]) -> Attack:
    """A character's attack, with the ability that the system adds to melee damage as it rolls."""
    if not attack.stated or attack.stated.abilities or not attack.in_melee:
        return attack
    choices = ("str", "dex") if attack.name in _FINESSE else ("str",)
    ability = max(choices, key=lambda each: modifier(scores.get(each, 10)))
    return attack._replace(stated=attack.stated._replace(abilities=(ability,)))
