"""Sheets as TOML files and mappings, and whole duels made from them."""

import sys
from pathlib import Path

import pytest
from added_keys import add_keys
from file_cases import refusal, saved

from touche.games import all_games
from touche.games.duelist import Duelist
from touche.games.flurry import Flurry
from touche.sheets import load_duel, load_rules, load_sheet
from touche.sheets.rules_files import presets
from touche.sheets.sheet_files import roster
from touche.sheets.sheet_keys import make_sheet
from touche.sheets.user_roster import sheet_toml

DATA = Path(__file__).parents[1] / "data"


RENEE = (
    'name = "Renée"\nhp = 9\nac = 15\nbth = 2\ndamage = "1d6+1"\nprimes = ["dex"]\n\n[abilities]\ndex = 16\n'
)


EXPECTED = make_sheet("Renée", hp=9, ac=15, bth=2, damage="1d6+1", primes=("dex",), abilities={"dex": 16})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def test_a_sheet_from_a_file():
    sheet = load_sheet(DATA / "page.toml")
    assert (sheet.name, sheet.hp, sheet.ac, sheet.bth, str(sheet.damage)) == ("Page", 3, 11, 0, "1d4-2")
    assert (sheet.primes, sheet.abilities) == (("dex", "cha"), (7, 13, 8, 11, 5, 12))
    assert sheet.source == str(DATA / "page.toml")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_encodings_and_line_ends_change_nothing(mark, encoding, line_end):
    assert load_sheet(str(saved(mark + RENEE.replace("\n", line_end), encoding=encoding))) == EXPECTED


def test_letter_case_changes_nothing():
    assert (
        load_sheet(saved(RENEE.upper().replace("RENÉE", "Renée").replace("DEX =", "Dexterity ="))) == EXPECTED
    )


def test_no_break_spaces_from_a_web_page_change_nothing():
    assert load_sheet(saved(RENEE.replace(" ", "\xa0"))) == EXPECTED


def test_a_sheet_from_a_mapping():
    assert load_sheet({"Version": 1, "HP": "7", "Yield-At": 2}) == make_sheet(hp=7, yield_at=2)
    assert load_sheet(EXPECTED) is EXPECTED
    assert "is not a sheet" in refusal(load_sheet, 7)


def test_a_flurry_sheet_needs_nothing_and_takes_its_files_name():
    path = saved("", "Old Tom.toml")
    duel = load_duel("flurry", path)
    assert (duel.a.name, duel.a.dice, duel.stats[0].hp, str(duel.a.effort)) == ("Old Tom", 3, 10, "1d6")
    assert refusal(load_duel, "duelist", path).startswith("Old Tom.toml: hp, ac, bth, damage: missing")


def test_every_bundled_file_loads():
    assert {load_sheet(name).name for name in roster()} >= {"Garth", "Karto", "Knight", "Count"}
    for name in presets():
        for variant in all_games():
            assert load_duel(variant, rules=name).odds.states > 0


def test_a_sheet_with_only_a_name_jousts_and_is_written_back():
    path = saved('name = "Sir Kay"')
    assert load_duel("joust", path).names == ("Sir Kay", "Baron")
    assert load_sheet(saved(sheet_toml(load_sheet(path)), "again.toml")) == load_sheet(path)
    assert "the joust has no hit points" in refusal(load_duel, "joust", hp=(5, 5))


def test_a_key_that_a_game_adds_is_read_and_written(monkeypatch):
    add_keys(monkeypatch)
    sheet = load_sheet(saved("luck = 4\n" + RENEE))
    assert sheet.luck == 4
    assert load_sheet(saved(sheet_toml(sheet), "again.toml")) == sheet


def test_a_file_comes_before_the_users_roster_and_that_before_the_bundled_one(home):
    Path("knight").mkdir()
    assert load_sheet("KNIGHT").hp == 12
    saved("hp = 2", home / "roster" / "Knight.TOML")
    assert load_sheet("knight").hp == 2
    Path("knight").rmdir()
    saved("hp = 1", "knight")
    assert load_sheet("knight").hp == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("knigt", "Did you mean 'knight'?"),
        ("knight.toml", "knight.toml: there is no such file"),
        ("a/knight", "there is no such file"),
        (".", "it is a folder"),
        ("", "neither a file nor"),
        ("x" * 5000, "neither a file nor"),
    ],
    ids=lambda value: value[:20],
)
def test_a_sheet_that_is_not_there(source, message):
    assert message in refusal(load_sheet, source)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hp = 0", "hp: 0 is out of range. Give a number from 1 to 1,000."),
        ("hp = 1001", "hp: 1001 is out of range"),
        ("hp = 7.5", "hp: 7.5 is not a whole number"),
        ("hp = nan", "hp: nan is not a whole number"),
        ("hp = True", "hp: true is not a whole number"),
        ("dice = 21", "dice: 21 is out of range. Give a number from 1 to 20."),
        ('effort = "101d6"', "effort: too many dice"),
        ("hp = 5\nyield_at = 5", "yield_at: 5 is not below hp"),
        ('damge = "1d6"', "unknown key 'damge'. Did you mean 'damage'?"),
        ('source = "x"', "unknown key 'source'"),
        ('primes = ["dx"]', "primes: 'dx' is not known. Did you mean 'dex'?"),
        ("[abilities]\nstr = 26", "abilities: str: 26 is out of range"),
        ("[abilities]\nyield_at = 2", "Move it above [abilities]"),
        ("str = 16", "Move it under the heading [abilities]"),
        ("hp = 1\nHP = 2", "hp: it is given twice"),
        ("hp = 1\nhp = 2", "line 2: cannot read 'hp = 2'. It is given twice"),
        ("hp = 1\ndamage = 1d8+2", "line 2: cannot read 'damage = 1d8+2'. Write it as damage = \"1d8+2\""),
        ("primes = [str, dex]", 'Write it as primes = ["str", "dex"]'),
        ("name = “Tom”", "curly quotes"),
        ("name = D’Artagnan", 'Write it as name = "D’Artagnan"'),
        ("```toml\nhp = 5\n```", "Markdown fence"),
        ("hp: 5", "Write key = value"),
        ("hp =", "Give it a value"),
        ('hp = 1\nprimes = ["str",\n\n', "line 2"),
        ("armour = 1\nversion = 2", "version: 2 is newer than this touche reads (1). Upgrade"),
        ("PK\3\4\0\0", "not plain text"),
        ("hp = " + "9" * 5000, "digits"),
        ("primes = [0x" + "f" * 5000 + "]", "primes: "),
        ("hp = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        (
            "primes = " + ("[\n{" + "a." * 90 + "a = ") * 150 + "1" + "}]" * 150,
            "nested" if sys.version_info < (3, 14) else "primes: ",  # a later Python can print it
        ),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_wrong_sheet_names_the_file_the_field_and_the_mend(text, message):
    path = saved(text)
    said = refusal(load_sheet, path)
    assert said.startswith(f"{path}: ")
    assert message in said


def test_the_limits_themselves_are_allowed():
    text = 'hp = 1000\ndice = 20\neffort = "100d1000"\n#'.ljust(2**20, ".")
    assert load_sheet(saved(text)) == make_sheet("mine", hp=1000, dice=20, effort="100d1000")
    assert "over 1 MB" in refusal(load_sheet, saved(text + "."))
    assert load_rules("flurry", overrides=["bouts=99"]).bouts == 99


def test_each_sheet_has_its_own_default_whatever_the_users_roster_holds(home):
    saved("dice = 9", home / "roster" / "captain.toml")
    flurry, duelist = load_duel("Flurry", b="garth"), load_duel("DUELIST", "garth")
    assert (type(flurry), flurry.names, flurry.a.dice) == (Flurry, ("Captain", "Garth"), 3)
    assert (type(duelist), duelist.names) == (Duelist, ("Garth", "Baron"))


def test_hp_replaces_both_sheets_hit_points():
    assert load_duel("duelist", hp=(600, 2)).meter.full == (600, 2)
    assert refusal(load_duel, "duelist", hp=(5, 1001)).startswith("Baron: hp: 1001 is out of range")
    assert "not a pair" in refusal(load_duel, "duelist", hp=5)
