import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from touche.games import find_game
from touche.rules.errors import InputError
from touche.sheets.importing import Imported, pick_character, read_characters
from touche.sheets.sheet_keys import make_sheet, reading_for


def weapon(name, damage, reach="Melee"):
    return {
        "name": name,
        "type": "weapon",
        "system": {"damage": {"value": damage}, "range": {"value": reach}},
    }


HERO = {
    "name": "Éowen",
    "type": "character",
    "_stats": {"systemId": "castles-and-crusades"},
    "system": {
        "armorClass": {"value": "16"},
        "hitPoints": {"value": 20, "max": "20"},
        "attackBonus": {"value": "+3"},
        "level": {"value": 5},
        "class": {"value": "Knight"},
        "abilities": {"str": {"value": "16", "ccprimary": True}, "dex": {"value": 9, "ccprimary": "false"}},
    },
    "items": [
        weapon("Arrows", "as bow"),
        weapon("Sword, Long", "1d8 + 1"),
        {"type": "armor", "name": "Dagger"},
    ],
}
MONSTER = {
    "name": "Troll",
    "type": "monster",
    "data": {
        "armorClass": {"value": 16},
        "hitPoints": {"value": 0, "max": 31},
        "attackBonus": {"value": 1},
        "hitDice": {"number": "6"},
        "msaves": {"value": "P"},
        "monsterINT": {"value": "M"},
    },
    "items": [{"name": "Rend", "type": "weapon", "data": {"damage": {"value": "2–12"}}}],
}
CARD_HERO = {
    "name": "Fenna",
    "type": "character",
    "_stats": {"systemId": "icrpgme"},
    "system": {
        "health": {"hearts": 2, "max": 0, "damage": 0, "value": 0},
        "attributes": {
            "strength": {"base": 1},
            "dexterity": {"base": 2, "lifeform": 1, "loot": 1, "total": 0},
        },
        "efforts": {"weapons": {"base": 1, "loot": 1, "total": 0}, "energy": {"base": 3}},
    },
}
CARD_MONSTER = {
    "name": "Wyrm",
    "type": "monster",
    "system": {
        "health": {"hearts": 3.5, "max": 35, "damage": 5, "value": 30},
        "attributes": {"all": 2, "strength": 1, "dexterity": 0},
        "efforts": {"all": 1, "weapons": 2},
        "allRollsMod": 1,
    },
}
OLDER_CARD = {
    "name": "Hob",
    "type": "npc",
    "flags": {"exportSource": {"system": "icrpg"}},
    "data": {
        "health": {"value": 20, "max": 20},
        "stats": {"str": {"value": 3}, "dex": {"value": 0, "base": "1", "loot": 0}},
        "effort": {"weapon": {"value": "2"}},
    },
}


def changed(actor, path, value):
    inner = actor = copy.deepcopy(actor)
    *keys, last = path.split(".")
    for key in keys:
        inner = inner[key]
    inner[last] = value
    return actor


def read(actor):
    return pick_character(read_characters(actor if isinstance(actor, str) else json.dumps(actor)))


def test_a_character_and_an_older_monster():
    assert read(HERO).sheet == make_sheet(
        "Éowen", hp=20, ac=16, bth=3, damage="1d8+3", primes=("str",), abilities={"str": 16, "dex": 9}
    )
    assert read(MONSTER).sheet == make_sheet(
        "Troll", hp=31, ac=16, bth=6, damage="2d6", primes=("str", "dex", "con")
    )


@pytest.mark.parametrize(
    ("path", "value", "key", "expected", "note"),
    [
        ("system.hitPoints.value", 7, "hp", "7", "not the maximum of 20"),
        ("system.attackBonus.value", "", "bth", "4", "level 5 knight"),
        ("system.attackBonus.value", 0, "bth", "0", "would give 4"),
        ("items", [weapon("Sword, Two-Handed", "")], "damage", "2d6+2", "two-handed sword"),
        ("items", [weapon("Sword, Short +1", "special")], "damage", "1d6+3", "'special'"),
        ("system.attackBonus.value", 1, "bth", "1", "would give 4"),
        ("items", [weapon("Mace", "1d8")], "damage", "1d8+2", "STR +2"),
        ("items", [weapon("Mace", "1d8 + @abilities.str.bonus + 1")], "damage", "1d8+3", "STR +2"),
        ("items", [weapon("Mace", "1d8[blunt]+1d4[fire]")], "damage", "1d8+1d4+2", "STR +2"),
        (
            "items",
            [weapon("Old Faithful", "1d12", "120 ft."), weapon("Club", "d6")],
            "damage",
            "1d6+2",
            "1d12",
        ),
        ("items", [weapon("Old Faithful", "1d12", "120 ft.")], "damage", "1d12", "no hand weapon"),
        ("items", [], "damage", "1d6+2", "no weapon"),
    ],
)
def test_what_is_assumed(path, value, key, expected, note):
    sheet, assumed = read(changed(HERO, path, value))
    assert str(getattr(sheet, key)) == expected
    assert note in "".join(assumed)


@pytest.mark.parametrize(
    ("actor", "cause"),
    [
        (changed(HERO, "_stats.systemId", "dnd5e"), "fifth-edition"),
        (changed(HERO, "_stats.systemId", "basicfantasyrpg"), "'basicfantasyrpg'"),
        ({"name": "X", "system": {"attributes": {"hp": {"value": 9}}}}, "dnd5e"),
        (changed(HERO, "system.hitPoints", {}), "hp: hitPoints is empty"),
        (changed(HERO, "system.armorClass.value", None), "ac: armorClass is empty"),
        (changed(HERO, "type", "unit"), "'unit'"),
        (changed(HERO, "items", [weapon("Mace", "1d8+@level"), weapon("Dagger", "1d4")]), "'1d8+@level'"),
        ({"success": True, "build": {"attributes": {}}}, "Pathbuilder"),
        (changed(CARD_HERO, "type", "vehicle"), "'vehicle'"),
        (CARD_HERO, "ac: an Index Card RPG character has no armour class"),
        (changed(HERO, "system.armorClass.value", "high"), "armorClass.value: 'high'"),
        (json.dumps(HERO)[:-9], "not whole JSON"),
        (f"Here she is:\n{json.dumps(HERO, indent=1)}", "not whole JSON"),
        ('{"a":' * 100_000, "JSON"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal(actor, cause):
    with reading_for(find_game("duelist")), pytest.raises(InputError, match=re.escape(cause)):
        read(actor)


def test_a_light_blade_adds_the_better_of_str_and_dex():
    nimble = changed(HERO, "system.abilities.dex.value", 18)
    for name, damage in (("Sword, Rapier", "1d6+3"), ("Short sword +1", "1d6+3"), ("Spear", "1d6+2")):
        assert str(read(changed(nimble, "items", [weapon(name, "1d6")])).sheet.damage) == damage


@pytest.mark.parametrize(
    ("attacks", "damage"),
    [
        ("2 Claws (1d4), Bite (2d6)", "2d6"),
        ("1d3/1d3/1d8", "1d8"),
        ("Slam 2-8+1", "2d4+1"),
        ("Halberd", "1d10"),
    ],
)
def test_a_monsters_attacks_field(attacks, damage):
    monster = changed(changed(MONSTER, "items", []), "data.attacks", {"value": attacks})
    assert str(read(monster).sheet.damage) == damage


@pytest.mark.parametrize(
    ("actor", "expected", "note"),
    [
        (CARD_HERO, (20, "1d6+2", 4), "unused: energy +3"),
        (CARD_MONSTER, (30, "1d6+4", 4), "maximum of 35"),
        (OLDER_CARD, (20, "1d6+2", 3), "DEX +1"),
    ],
)
def test_index_card_actors(actor, expected, note):
    sheet, assumed = read(actor)
    assert (sheet.hp, str(sheet.effort), sheet.stat) == expected
    assert note in "".join(assumed)


def test_several_actors():
    for text in (
        json.dumps([HERO, {}, MONSTER]),
        "// Saved\n" + "\n".join(map(json.dumps, [HERO, {}, MONSTER])),
    ):
        assert [isinstance(one, Imported) for one in read_characters(text)] == [True, False, True]


def paths(table, above=""):
    for key, value in table.items():
        yield above + key
        yield from paths(value, f"{above}{key}.") if isinstance(value, dict) else ()


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner | st.builds(weapon, inner, inner), max_size=2)
        | st.dictionaries(st.sampled_from(["value", "str"]), inner)
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from(
        [(actor, path) for actor in (HERO, MONSTER, CARD_HERO, CARD_MONSTER) for path in paths(actor)]
    ),
    anything,
)
@pytest.mark.slow
def test_any_value_in_any_field_gives_a_sheet_or_a_refusal(place, value):
    (one,) = read_characters(json.dumps(changed(*place, value)))
    assert (
        (one.sheet.hp or "hp: health is empty" in "".join(one.assumed))
        if isinstance(one, Imported)
        else one.reason
    )
