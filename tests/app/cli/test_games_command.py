"""`touche games`."""

import json

import pytest
from commands import output

from touche import InputError
from touche.games import all_games


def shown_as_json(variant):
    return json.loads(output("games", "show", variant, "--json"))


def test_every_game_is_listed():
    names = [game["name"] for game in json.loads(output("games", "--json"))["games"]]
    assert names == list(all_games())
    assert {"flurry", "duelist", "joust"} <= set(names)
    listing = output("games")
    assert listing == output("games", "list")
    assert all(f"\n{name} " in listing for name in names)


@pytest.mark.parametrize("variant", all_games())
def test_every_key_is_shown_with_its_values(variant):
    game, shown, found = all_games()[variant], output("games", "show", variant), shown_as_json(variant)
    for part, keys in (("rules", game.Rules), ("sheet", game.Stats)):
        assert [key["name"] for key in found[part]] == list(keys.declared)
        for name, key in keys.declared.items():
            assert f"\n  {name}: {key.label} (" in shown
            assert all(f"\n    {value}: " in shown for value in key.options)


def test_defaults_ranges_sources_and_needs():
    shown = output("games", "show", "Flurry")
    assert "bouts: Best of (default 3; 1 to 99; only with end=bouts)" in shown
    assert "replay: Nobody takes a level bout. [Ruling]" in shown
    assert "ac: AC (required; 0 to 100)" in output("games", "show", "duelist")
    (rides,) = shown_as_json("joust")["rules"]
    assert (rides["default"], rides["range"], rides["source"]) == (3, [1, 9], "Proposal")


def test_the_fields_of_a_position_are_listed():
    names = [field["name"] for field in shown_as_json("joust")["position"]]
    assert names == ["ride", "lead", "steady_a", "steady_b"]


def test_a_misspelt_game_is_refused():
    with pytest.raises(InputError, match="Did you mean 'joust'"):
        output("games", "show", "jousting")
