"""Rules from presets, files, mappings and single keys."""

import tomllib

import pytest
from file_cases import refusal, saved

from touche.games import all_games
from touche.games.duelist.keys import DuelistRules
from touche.games.flurry.keys import FlurryRules
from touche.sheets import load_duel, load_rules, load_sheet
from touche.sheets.rules_files import presets


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def test_true_and_false_read_in_any_case_but_text_is_left_alone():
    rules = load_rules("duelist", saved("# it's\nnaturals = True\nCounter_Blocks=TRUE\nguess = FALSE"))
    assert rules == DuelistRules(naturals=True, counter_blocks=True, guess="off")
    for quote in ('"', "'", '"""', "'''"):
        assert load_sheet(saved(f"name = {quote}Aim = True{quote}")).name == "Aim = True"


def test_as_written_is_the_defaults():
    assert load_rules("duelist", "As-Written") == load_rules("duelist") == DuelistRules()
    assert load_rules("flurry", "as-written") == load_rules("flurry") == FlurryRules()


def test_as_written_has_a_section_for_every_game():
    assert set(tomllib.loads(presets()["as-written"].read_text(encoding="utf-8"))) == {
        "version",
        *all_games(),
    }
    assert all(load_rules(variant, "as-written") == game.Rules() for variant, game in all_games().items())


def test_a_section_for_the_joust_is_used_by_it_and_checked_by_all():
    path = saved("[Joust]\nrides = 5\n[flurry]\nbouts = 7")
    assert (load_rules("joust", path).rides, load_rules("flurry", path).bouts) == (5, 7)
    assert "[joust]: rides: 10 is out of range" in refusal(load_rules, "flurry", saved("[joust]\nrides = 10"))
    assert "Move it under [joust]" in refusal(load_rules, "duelist", saved("rides = 2"))


@pytest.mark.parametrize("base", [None, "as-written", {"end": "bouts"}, FlurryRules()], ids=str)
def test_the_default_damage_follows_an_override_of_end(base):
    assert load_rules("flurry", base, ["end=hp"]).damage == "effort"


def test_overrides_beat_the_section_which_beats_the_top_of_the_file():
    path = saved('version = 1\nend = "hp"\n[Flurry]\nbouts = 5\nties = "cards"\n[duelist]\nend = "touches"')
    assert load_rules("duelist", path) == DuelistRules(end="touches")
    overrides = ["bouts=9", " Bouts = 7 ", "card-bonus=3, 2, 1", 'cards="SPENT"']
    expected = FlurryRules(end="hp", bouts=7, ties="cards", cards="spent", card_bonus=(3, 2, 1))
    assert load_rules("FLURRY", path, overrides) == expected


def test_rules_from_python():
    rules = load_rules("duelist", DuelistRules(hit="meet"), {"Naturals": True})
    assert rules == DuelistRules(hit="meet", naturals=True)
    assert load_rules("flurry", FlurryRules(damage="margin"), ["end=hp"]).damage == "margin"
    assert "they are for Flurry" in refusal(load_rules, "duelist", FlurryRules())


@pytest.mark.parametrize(
    "heading", ['[[moves]]\nname = "{}"', '[[duelist.moves]]\nname = "{}"', "[moves.{}]"]
)
def test_a_move_table_from_a_file(heading):
    text = (
        f'{heading.format("Cut")}\nability = "str"\nnature = "physical"\nstance = "offensive"\n'
        f'{heading.format("Duck")}\nability = "dex"\nnature = "physical"\nstance = "defensive"\n'
        'counters = "Cut"'
    )
    duel = load_duel("duelist", rules=saved(text), overrides=["hit=meet"])
    assert duel.choices == ("cut/cut", "cut/duck", "duck/cut", "duck/duck")
    assert duel.rules.moves[1].counters == ("cut",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('fumble = "net"', "unknown key 'fumble'. Did you mean 'fumbles'?"),
        ("[flurry]\nbouts = 4", "[flurry]: bouts: 4 is even"),
        ("[flury]\nbouts = 5", "Did you mean 'flurry'?"),
        ('[duelist]\nhit = "met"', "[duelist]: hit: 'met' is not known. Did you mean 'meet'?"),
        ('hit = "meet"', "hit: it is a rule of the Duelist, not of Flurry. Move it under [duelist]."),
        ("flurry = 3", "3 is not a table"),
        ('end = "hp"\ndamage = "coup"', "Use effort or margin"),
        ("[duelist]\nnaturals = 0x" + "f" * 5000, "naturals: a huge number"),
        ("version = 2", "Upgrade"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_wrong_rules_file(text, message):
    path = saved(text)
    said = refusal(load_rules, "flurry", path)
    assert said.startswith(f"{path}: ")
    assert message in said


@pytest.mark.parametrize(
    ("variant", "override", "message"),
    [
        ("flurry", "bouts=101", "from 1 to 99"),
        ("flurry", "bouts", "Write KEY=VALUE"),
        ("flurry", "card_bonus=3,2", "three numbers"),
        ("flurry", "hit=meet", "a rule of the Duelist"),
        ("duelist", "bouts=3", "a rule of Flurry"),
        ("duelist", "natural=true", "Did you mean 'naturals'?"),
        ("duelist", "naturals=maybe", "Write true or false"),
        ("duelist", "moves=a,b", "in a rules file"),
    ],
)
def test_a_wrong_override(variant, override, message):
    said = refusal(load_rules, variant, "as-written", [override])
    assert said.startswith(f"--rule {override}: ")
    assert message in said


def test_rules_that_clash_name_both_places():
    said = refusal(load_rules, "flurry", saved('damage = "coup"', "r.toml"), ["end=hp"])
    assert said.startswith("r.toml with --rule end=hp: damage: ")


def test_an_unknown_game_or_preset_suggests_the_nearest():
    assert "Did you mean 'duelist'?" in refusal(load_duel, "duellist")
    assert "Did you mean 'mind-game'?" in refusal(load_duel, "flurry", rules="mindgame")
