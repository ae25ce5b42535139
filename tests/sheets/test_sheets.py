import errno
import os
import re
import sys
from pathlib import Path

import pytest

from touche.games.duelist import Duelist
from touche.games.duelist.keys import DuelistRules
from touche.games.flurry import Flurry
from touche.games.flurry.keys import FlurryRules
from touche.rules.errors import InputError
from touche.rules.sheet import Sheet
from touche.sheets import load_duel, load_rules, load_sheet
from touche.sheets.rules_files import presets
from touche.sheets.sheet_files import roster
from touche.sheets.storage.files import read_text, spreadsheet_text, written_whole

DATA = Path(__file__).parents[1] / "data"
RENEE = (
    'name = "Renée"\nhp = 9\nac = 15\nbth = 2\ndamage = "1d6+1"\nprimes = ["dex"]\n\n[abilities]\ndex = 16\n'
)
EXPECTED = Sheet("Renée", 9, 15, 2, "1d6+1", ("dex",), {"dex": 16})

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def saved(text, name="My Duels/mine.toml", encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def refusal(load, *args, **keywords):
    with pytest.raises(InputError) as caught:
        load(*args, **keywords)
    return str(caught.value)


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
    assert load_sheet({"Version": 1, "HP": "7", "Yield-At": 2}) == Sheet(hp=7, yield_at=2)
    assert load_sheet(EXPECTED) is EXPECTED
    assert "is not a sheet" in refusal(load_sheet, 7)


def test_a_flurry_sheet_needs_nothing_and_takes_its_files_name():
    path = saved("", "Old Tom.toml")
    duel = load_duel("flurry", path)
    assert (duel.a.name, duel.a.dice, duel.hit_points[0], str(duel.a.effort)) == ("Old Tom", 3, 10, "1d6")
    assert refusal(load_duel, "duelist", path).startswith("Old Tom.toml: hp, ac, bth, damage: missing")


def test_every_bundled_file_loads():
    assert {load_sheet(name).name for name in roster()} >= {"Garth", "Karto", "Knight", "Count"}
    for name in presets():
        assert load_duel("duelist", rules=name).odds.states > 0
        assert load_duel("flurry", rules=name).odds.states > 0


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
    assert load_sheet(saved(text)) == Sheet("mine", hp=1000, dice=20, effort="100d1000")
    assert "over 1 MB" in refusal(load_sheet, saved(text + "."))
    assert load_rules("flurry", overrides=["bouts=99"]).bouts == 99


def test_an_unreadable_file(monkeypatch):
    path = saved("")

    def locked(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        said = refusal(read_text, path, limit=10, what="sheet")
    assert said.startswith(f"{path}: cannot be read (Permission denied)")


def test_true_and_false_read_in_any_case_but_text_is_left_alone():
    rules = load_rules("duelist", saved("# it's\nnaturals = True\nCounter_Blocks=TRUE\nguess = FALSE"))
    assert rules == DuelistRules(naturals=True, counter_blocks=True, guess="off")
    for quote in ('"', "'", '"""', "'''"):
        assert load_sheet(saved(f"name = {quote}Aim = True{quote}")).name == "Aim = True"


def test_as_written_is_the_defaults():
    assert load_rules("duelist", "As-Written") == load_rules("duelist") == DuelistRules()
    assert load_rules("flurry", "as-written") == load_rules("flurry") == FlurryRules()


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


def test_each_sheet_has_its_own_default_whatever_the_users_roster_holds(home):
    saved("dice = 9", home / "roster" / "captain.toml")
    flurry, duelist = load_duel("Flurry", b="garth"), load_duel("DUELIST", "garth")
    assert (type(flurry), flurry.names, flurry.a.dice) == (Flurry, ("Captain", "Garth"), 3)
    assert (type(duelist), duelist.names) == (Duelist, ("Garth", "Baron"))


def test_hp_replaces_both_sheets_hit_points():
    assert load_duel("duelist", hp=(600, 2)).meter.full == (600, 2)
    assert refusal(load_duel, "duelist", hp=(5, 1001)).startswith("Baron: hp: 1001 is out of range")
    assert "not a pair" in refusal(load_duel, "duelist", hp=5)


def test_a_file_is_replaced_only_when_it_is_complete():
    path = saved("old")
    with written_whole(path) as file:
        file.write("é\r\n\n")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == "é\r\n\n".encode()
    with written_whole(path, binary=True) as file:
        file.write(b"\xff")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"\xff", [path])


@pytest.mark.parametrize(
    ("error", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), InputError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(error, raised):
    path = saved("old")
    with pytest.raises(raised), written_whole(path) as file:
        file.write("half")
        raise error
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


@pytest.mark.parametrize(
    ("name", "message"), [("no/such.csv", "there is no folder"), (".", "it is a folder")]
)
def test_a_place_that_cannot_be_written_is_refused_before_any_work(name, message):
    with (
        pytest.raises(InputError, match=f"^{re.escape(str(Path(name)))}: {message}"),
        written_whole(Path(name)),
    ):
        pytest.fail("the work began")


@posix_only
def test_a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own_and_its_links():
    old, new, link = saved("old"), Path("new"), Path("link")
    ordinary = old.stat().st_mode
    old.chmod(0o640)
    link.symlink_to(old)
    for path in (new, link):
        with written_whole(path) as file:
            file.write("new")
    assert (new.stat().st_mode, old.stat().st_mode & 0o777, old.read_bytes()) == (ordinary, 0o640, b"new")


def test_text_never_reaches_a_spreadsheet_as_a_formula():
    for cell in ("=1+1", "+1", "-A1", "@SUM(A1)", " =1", "\tx", "\rx"):
        assert spreadsheet_text(cell) == "'" + cell
    for cell in ("", "strike", "a=b", "half-step"):
        assert spreadsheet_text(cell) == cell
