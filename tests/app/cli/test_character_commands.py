import json
import os
import subprocess
import tomllib

import pytest
from commands import MARSHAL, PAGE, ROOT, STATUE, TOUCHE, output, process, saved

import touche
from touche.agents.even_match import even_match
from touche.rules.errors import InputError
from touche.sheets import load_sheet
from touche.sheets.generated import noble_of_level
from touche.sheets.sheet_keys import make_sheet
from touche.sheets.user_roster import add_to_roster, default_name, list_roster

SAMPLES = ROOT / "tests" / "data" / "stat-blocks"
TWO = "Renée (3rd level fighter, HP 9, AC 14, rapier for 2–7)\nGuard #2 (HD 1, HP 4, AC 11)\n"


def printed(*arguments, typed=""):
    return json.loads(output(*arguments, "--json", typed=typed))


def test_json_has_the_public_keys_and_reads_back(tmp_path):
    expected = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))["rogue.txt"]
    result = printed("sheet", SAMPLES / "rogue.txt")
    assert {key: result[key] for key in expected} == expected
    assert result["assumed"][0].startswith("bth: 3")
    assert printed("sheet", "-", typed=json.dumps(result)) == result | {"assumed": []}
    assert printed("sheet", saved(tmp_path, "empty.toml", ""))["hp"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_standard_input_in_any_encoding(encoding):
    result = printed("sheet", "-", "--pick", "1", typed=TWO.replace("\n", "\r\n").encode(encoding))
    assert (result["name"], result["damage"]) == ("Renée", "1d6+1")


def test_content_decides_and_not_the_suffix(tmp_path):
    assert load_sheet(saved(tmp_path, "a.toml", "Al (HP 9, AC 14)")).name == "Al"
    assert load_sheet(saved(tmp_path, "a.txt", "# Al (HP 9, AC 14)\nhp = 3")).hp == 3
    with pytest.raises(InputError, match="Write it as damage"):
        load_sheet(saved(tmp_path, "a.json", "hp = 3\nac = 12\ndamage = 1d8"))


def test_from_a_paste_to_the_first_round(touche_home):
    said = output("sheet", "-", "--save", "Venn", typed=(SAMPLES / "knight.txt").read_bytes())
    assert "touche play duelist garth venn" in said
    assert load_sheet("venn") == load_sheet(SAMPLES / "knight.txt")
    text = (touche_home / "roster" / "venn.toml").read_text(encoding="utf-8")
    assert tomllib.loads(text)["version"] == 1 and "# Assumed: bth" in text


@pytest.mark.slow
def test_another_command_takes_a_block_and_warns_once():
    done = process(
        "solve", "flurry", "-", "-", "--json", typed="Łucja (HP 9, AC 14)", PYTHONIOENCODING="cp1252"
    )
    assert json.loads(done.stdout)["value"] == pytest.approx(0.5)
    assert done.stderr.count("effort: none is given") == 1


def test_a_text_is_read_for_the_game_that_is_named():
    card = "Hob\nHearts 2\nStamina: 5\nSTR +3, Weapon +1"
    found = printed("sheet", "-", "--game", "flurry", "--set", "hearts=3", typed=card)
    assert (found["hp"], found["effort"], found["stat"], found["ac"]) == (30, "1d6+1", 3, None)
    assert "unused: stamina: 5." in found["assumed"]
    own = ("sheet", "-", "--game", ROOT / "tests" / "data" / "games" / "stamina.py")
    assert printed(*own, typed=card)["stamina"] == 5
    assert printed(*own, "--set", "stamina=2", typed=card)["stamina"] == 2


def test_one_of_several(tmp_path):
    path = saved(tmp_path, "level #1.txt", TWO)
    assert [load_sheet(f"{path}#{pick}").hp for pick in ("renée", "2", "Guard #2")] == [9, 4, 4]
    with pytest.raises(InputError, match=r'#1":\n  1\. Renée \(hp 9, AC 14\)\n  2\. Guard #2'):
        load_sheet(path)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_terminal_is_asked_after_the_paste():
    ours, theirs = os.openpty()
    os.write(ours, TWO.encode() + b"\x04nobody\nguard\n")
    done = subprocess.run(
        [*TOUCHE, "sheet", "-", "--json"], stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, timeout=120
    )
    os.close(ours)
    os.close(theirs)
    assert json.loads(done.stdout)["hp"] == 4


def test_set_gives_what_is_missing():
    path = SAMPLES / "no-hit-points.txt"
    with pytest.raises(InputError, match=r"no-hit-points\.txt: The Masked Stranger: hp: .*--set hp="):
        output("sheet", path)
    assert printed("sheet", path, "--set", "hp=22", "--set", "primes=dex,cha")["primes"] == ["dex", "cha"]
    with pytest.raises(InputError, match=r"^--set: hp: 'x'"):
        output("sheet", path, "--set", "hp=x")


def test_nothing_is_replaced_without_force_and_bundled_sheets_stay():
    output("roster", "add", SAMPLES / "monster.txt")
    for name in ("Bridge-Troll", "garth"):
        before = load_sheet(name)
        with pytest.raises(InputError, match="--force"):
            output("roster", "add", PAGE, name)
        assert load_sheet(name) == before
        output("roster", "add", PAGE, name, "--force")
        assert printed("roster", "show", name)["name"] == "Page"
        output("roster", "remove", name)
    assert "bridge-troll" not in printed("roster")["roster"]
    with pytest.raises(InputError, match="bundled"):
        output("roster", "remove", "garth")
    with pytest.raises(InputError, match="not in the roster"):
        output("roster", "remove", "../roster/garth")


@pytest.mark.parametrize(
    "name", ["", "../x", "a/b", "a\\b", "a:b", "CON", "lpt1", "a.", "-a", "a#1", "x" * 51]
)
def test_an_unsafe_name_is_refused_and_a_safe_one_made(name, touche_home):
    with pytest.raises(InputError, match="cannot name a file"):
        add_to_roster(make_sheet(), name)
    assert list(touche_home.iterdir()) == []
    assert load_sheet(add_to_roster(make_sheet(), default_name(name))) == make_sheet()


def test_text_stays_text_and_a_damaged_file_hides_nothing(touche_home):
    sheet = make_sheet('[red]"Ö"\\ 😀[/] hp = 1, ac = 2', hp=5, yield_at=2, dice=4)
    assert load_sheet(add_to_roster(sheet, "x", assumed=["a\nhp = 9, ac = 3"])) == sheet
    saved(touche_home / "roster", "broken.toml", "hp = ")
    assert '[red]"Ö"' in output("roster", "list")
    assert [(entry.name, bool(entry.problem)) for entry in list_roster()[:2]] == [
        ("broken", True),
        ("x", False),
    ]


def test_the_questionnaire_asks_again_after_a_typo():
    answers = (
        "Zoë|both|lots|20|15|5 nite|5th level knight|str, dx|str cha|str|str 16|sord|Long Sword|4||garth|"
    )
    output("roster", "new", typed=answers.replace("|", "\n") + "\n")
    assert load_sheet("zoe") == make_sheet(
        "Zoë", hp=20, ac=15, bth=4, damage="1d8+2", primes=("str", "cha"), abilities={"str": 16}, dice=4
    )


@pytest.mark.parametrize(
    ("answers", "values", "game"),
    [
        ("joust", {}, "flurry"),
        ("flurry||5|", {"hp": 10, "dice": 5}, "flurry"),
        ("|9|12|2|||1d6", {"hp": 9, "ac": 12, "bth": 2, "damage": "1d6"}, "duelist"),
    ],
)
def test_the_questionnaire_asks_only_for_what_the_game_reads(answers, values, game):
    said = output("roster", "new", "al", typed=f"Al|{answers}|".replace("|", "\n"))
    assert load_sheet("al") == make_sheet("Al", **values)
    assert f"touche play {game} garth al" in said


def test_a_sheet_says_which_game_it_cannot_serve(tmp_path):
    shown = output("sheet", saved(tmp_path, "al.toml", "hp = 7\ndice = 1"))
    assert "Not for the Duelist, which needs ac, bth and damage." in shown
    assert "In Flurry: 1 die, 7 hp, effort 1d6" in shown


@pytest.mark.parametrize("flags", ["--level 3", "--match garth"])
def test_a_game_without_generated_nobles_says_so(flags):
    with pytest.raises(InputError, match="the joust has no generated nobles"):
        output("roster", "generate", *flags.split(), "--game", "joust")


@pytest.mark.slow
def test_the_end_of_input_saves_nothing(touche_home):
    done = process("roster", "new", typed="Al\n\n12\n")
    assert (done.returncode, list(touche_home.iterdir())) == (1, [])
    assert done.stderr.endswith("nothing was saved.\n")


def test_a_noble_of_a_level():
    first, again, other = (printed("roster", "generate", "--level", 5, "--seed", seed) for seed in (1, 1, 2))
    assert first == again and first["abilities"] != other["abilities"]
    for seed in range(50):
        low, high = (noble_of_level(level, seed, "fighter").sheet for level in (1, 24))
        assert (low.bth, high.bth, len(low.primes), low.name) == (1, 24, 3, high.name) and low.hp < high.hp


@pytest.mark.parametrize(
    ("game", "character", "rules"),
    [
        ("duelist", "garth", {}),
        ("duelist", MARSHAL, {}),
        ("duelist", STATUE, {}),
        ("duelist", load_sheet("knight").changed(ac=100), {}),
        ("duelist", "count", {"end": "touches"}),
        ("flurry", make_sheet(hp=7, dice=5, effort="1d10"), {"end": "hp"}),
    ],
    ids=range(6),
)
def test_an_even_match_is_even(game, character, rules):
    match = even_match(game, character, 1, rules=rules)
    assert touche.solve(game, character, match.sheet, rules).value == pytest.approx(match.value, abs=1e-5)
    assert abs(match.value - 0.5) <= 0.02


def test_an_even_match_is_a_real_noble_and_is_saved():
    result = printed("roster", "generate", "--match", "knight", "--seed", 3, "--save", "rival")
    assert result["level"] and load_sheet("rival") == even_match("duelist", "knight", 3).sheet
