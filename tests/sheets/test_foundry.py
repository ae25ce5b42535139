import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from touche.rules.errors import InputError
from touche.sheets.importing import Imported, pick_character, read_characters
from touche.sheets.sheet_keys import make_sheet


def weapon(name, damage):
    return {"name": name, "type": "weapon", "system": {"damage": {"value": damage}}}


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
        "Éowen", hp=20, ac=16, bth=3, damage="1d8+1", primes=("str",), abilities={"str": 16, "dex": 9}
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
        (changed(HERO, "system.armorClass.value", "high"), "armorClass.value: 'high'"),
        (json.dumps(HERO)[:-9], "not whole JSON"),
        ('{"a":' * 100_000, "JSON"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal(actor, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(actor)


def test_several_actors():
    for text in (json.dumps([HERO, {}, MONSTER]), "\n".join(map(json.dumps, [HERO, {}, MONSTER]))):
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
@given(st.sampled_from([(actor, path) for actor in (HERO, MONSTER) for path in paths(actor)]), anything)
@pytest.mark.slow
def test_any_value_in_any_field_gives_a_sheet_or_a_refusal(place, value):
    (one,) = read_characters(json.dumps(changed(*place, value)))
    assert one.sheet.hp if isinstance(one, Imported) else one.reason
