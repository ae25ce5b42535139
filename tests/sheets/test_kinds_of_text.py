import json

import pytest
from commands import ROOT
from sheet_cases import CARDS, DAMAGE, OLDER_GAMES, PLAYERS_SHEETS, SEVERAL

from touche.app.cli.reports.sheet import sheet_json
from touche.games import find_game
from touche.rules.dice import parse_dice
from touche.rules.errors import InputError
from touche.sheets import load_duel, load_sheet
from touche.sheets.importing import pick_character, read_characters, read_for_form
from touche.sheets.importing.classes_and_weapons import NEAREST_WEAPON, WEAPONS
from touche.sheets.sheet_files import import_sheet
from touche.sheets.sheet_keys import reading_for

SAMPLES = ROOT / "tests" / "data" / "characters"
FIGHTER = "Al (3rd level fighter, HP 20, AC 15, Str 16, {})"
NO_AC = "Ann (She is a 4th level bard, HP 20, in chain mail.)"
OLD = 'Orc (AC 6; MV 9"; HD 1; hp 5; #AT 1; D 1-8)'


def only(text, game=None, **given):
    with reading_for(game and find_game(game)):
        return pick_character(read_characters(text, given=given))


@pytest.mark.parametrize(
    ("text", "reading"),
    [*PLAYERS_SHEETS, *((FIGHTER.format(text), reading) for text, reading in DAMAGE), *OLDER_GAMES, *CARDS],
    ids=lambda value: ascii(value)[-20:],
)
def test_a_text(text, reading):
    expected = dict(part.split("=", 1) for part in reading.split("|"))
    if cause := expected.get("refused"):
        with pytest.raises(InputError) as refusal:
            only(text)
        assert cause in str(refusal.value)
        return
    found = sheet_json(*only(text))
    found["primes"] = " ".join(found["primes"])
    assert expected.pop("says", "") in " ".join(found["assumed"])
    assert {key: str(found[key]) for key in expected} == expected


def test_the_sample_files():
    for name, expected in json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8")).items():
        if "refused" in expected:
            with pytest.raises(InputError, match=expected["refused"]):
                import_sheet(SAMPLES / name)
            continue
        found = sheet_json(*import_sheet(SAMPLES / name))
        keys = expected.keys() - {"kind", "or_refused"}
        assert {key: found[key] for key in keys} == {key: expected[key] for key in keys}, name


@pytest.mark.parametrize(("text", "expected"), SEVERAL, ids=lambda value: ascii(value)[:20])
def test_several_sheets_in_one_text(text, expected):
    assert [(one.name, one.sheet.hp) for one in read_characters(text)] == expected


def test_every_weapon_is_found_by_its_name():
    for name in (*WEAPONS, *NEAREST_WEAPON):
        dice = only(f"Al (HP 9, AC 12, {name})").sheet.damage
        assert str(dice) == WEAPONS[NEAREST_WEAPON.get(name, name)], name


def test_a_text_needs_only_what_its_game_needs():
    assert only(NO_AC).sheet.ac is None
    with pytest.raises(InputError, match="ac: no armour class"):
        only(NO_AC, "duelist")
    for text, hp in ((NO_AC, 20), (OLD, 5), ("Ogre (HD 4, AC 15, Str 45, damage 1d8+level)", 10)):
        sheet, assumed = only(text, "flurry")
        assert sheet.hp == hp
        assert {note.partition(":")[0] for note in assumed} <= {"hp", "effort", "unused"}
    assert only(OLD, "duelist", ac=14).sheet.ac == 14
    assert only("Sir Kay", "joust").name == "Sir Kay"
    with pytest.raises(InputError, match="disposition: none is given"):
        only(NO_AC, "conflict")


def test_a_duel_reads_a_text_for_its_own_game(tmp_path):
    path = tmp_path / "orc.txt"
    path.write_text(OLD, encoding="utf-8")
    assert load_duel("flurry", path).sheets[0].hp == 5
    with pytest.raises(InputError, match="older"):
        load_duel("duelist", path)


def test_a_form_gets_what_was_found_and_what_is_missing():
    (ann,) = read_for_form("Ann (4th level bard, HP 20, XP 300, Effort d8, rapier)", find_game("duelist"))
    assert (ann.name, ann.values["hp"], ann.values["bth"], ann.values["damage"]) == ("Ann", 20, 3, "1d6")
    assert (list(ann.missing), ann.unused, ann.others) == (["ac"], ("xp 300",), {"effort": "1d8"})
    assert "level 4 bard" in ann.assumed["bth"]
    (orc,) = read_for_form(OLD, find_game("duelist"))
    assert "which is 14" in orc.missing["ac"]
    assert "--set" not in orc.missing["ac"]
    (typed,) = read_for_form('hearts = 2\neffort = "lots"', find_game("flurry"))
    assert (typed.values, list(typed.missing)) == ({"hp": 20}, ["effort"])


def test_hearts_in_a_sheet():
    assert [load_sheet({"Hearts": hearts}).hp for hearts in (2, 0.5, "3")] == [20, 5, 30]
    for wrong in ({"hearts": 0}, {"hearts": True}, {"hearts": "nan"}, {"hearts": 2, "hp": 14}):
        with pytest.raises(InputError, match="hearts"):
            load_sheet(wrong)


def test_a_range_with_a_bonus():
    assert [str(parse_dice(text)) for text in ("1-8+3", "2-7+1", "2-12 - 1")] == ["1d8+3", "1d6+2", "2d6-1"]
