import csv
import json
from collections import defaultdict

import pytest
from commands import ROOT, STATUE, knight_with, move_table, output, rules, saved

from touche.games import all_games
from touche.rules.errors import InputError
from touche.rules.text import percent

LAST_CARDS = [*rules("cards=spent"), "--spent", "Strike+grapple,strike+deflect"]


def text(*arguments):
    return output("solve", *arguments)


def result(*arguments):
    return json.loads(text(*arguments, "--json"))


def test_duelist_json():
    found = result("duelist", "garth", "karto")
    assert found["value"] == pytest.approx(0.9231212217, abs=1e-9)
    assert found["value"] == pytest.approx(found["win"] + found["draw"] / 2)
    assert found["win"] + found["draw"] + found["loss"] == pytest.approx(1)
    assert found["states"] == 24 * 18 * 3
    assert 0 <= found["gap"] < 1e-7
    assert found["opening"] == {"a": {"strike/strike": 1}, "b": {"thrust/thrust": 1}}
    assert len(found["costs"]["a"]) == 36


def test_flurry_json_has_an_opening_for_each_lead():
    found = result("flurry")
    assert list(found["opening"]) == [str(lead) for lead in range(-9, 10)]
    even = pytest.approx(dict.fromkeys(("strike", "grapple", "deflect"), 1 / 3))
    assert found["opening"]["0"] == {"a": even, "b": even}
    assert found["leads"]["0"] == pytest.approx({"chance": 10260 / 46656, "value": 0.5})


@pytest.mark.parametrize("variant", all_games())
def test_the_manual_has_every_json_key(variant):
    manual = (ROOT / "docs" / "how-to" / "solving.md").read_text(encoding="utf-8").partition("## JSON")[2]
    assert [key for key in result(variant) if f"`{key}`" not in manual] == []


def test_an_infinite_length_is_null():
    found = result("duelist", STATUE, STATUE)
    assert (found["length"], found["draw"], found["endless"]) == (None, 1, 1)
    assert "Expected length: infinite." in text("duelist", STATUE, STATUE)


def test_positions():
    pair = ["duelist", "knight", "count"]
    assert result(*pair, "--guesser", "B")["value"] == pytest.approx(0.7131544246, abs=1e-9)
    assert result(*pair, "--at", "5,6")["value"] == pytest.approx(result(*pair, "--hp", "5,6")["value"])
    assert result("flurry", "--score", "1,0")["value"] == pytest.approx(0.75)
    assert result("flurry", *LAST_CARDS)["opening"]["0"] == {"a": {"deflect": 1}, "b": {"grapple": 1}}


@pytest.mark.parametrize(
    ("variant", "short", "long"),
    [
        ("duelist", "--at 5,14 --guesser a", "hp_a=5 Guesser=a"),
        ("flurry", "--score 0,1 --lead -2", "wins_b=1 lead=-2"),
        ("flurry --rule cards=spent", "--spent strike,grapple", "spent_a=strike spent_b=grapple"),
        ("joust --position ride=2 --position steady_a=yes", "--lead -1", "lead=-1"),
    ],
)
def test_position_gives_what_the_short_flags_do(variant, short, long):
    by_name = [part for entry in long.split() for part in ("--position", entry)]
    assert (
        result(*variant.split(), *short.split())
        == result(*variant.split(), *by_name)
        != result(variant.split()[0])
    )


def test_a_game_without_a_lead_or_a_guess_accepts_none_of_either():
    assert result("duelist", "--lead", 0) == result("duelist")
    assert result("flurry", "--guesser", "none") == result("flurry")


def test_b_is_the_baron_if_left_out():
    assert text("duelist", "garth").startswith("The Duelist: Garth against Baron, rules as written\n")


def test_the_text_shows_the_json():
    found, shown = result("duelist", "knight", "count"), text("duelist", "knight", "count")
    assert (
        f"Knight wins {found['win']:.1%}, draw {found['draw']:.1%}, Count wins {found['loss']:.1%}." in shown
    )
    for side, name in (("a", "Knight"), ("b", "Count")):
        header, *rows = (line.lower().split() for line in shown.split(f"{name}:\n")[-1].splitlines()[:7])
        cells = {f"{row[0]}/{two}": cell for row in rows for two, cell in zip(header, row[1:], strict=True)}
        costs = {script: float(cell.lstrip("*")) / 100 for script, cell in cells.items()}
        assert costs == pytest.approx(found["costs"][side], abs=5.1e-5)
        assert {script for script, cell in cells.items() if "*" in cell} == set(found["opening"][side])


def test_leads_that_read_alike_share_a_line():
    lines = [" ".join(line.split()) for line in text("flurry").splitlines()]
    assert "+3 to +9 11.5% 0.750 any card any card" in lines
    assert "0 22.0% 0.500 33% 33% 33% 33% 33% 33%" in lines


def test_a_last_card_is_not_any_card():
    assert "any card" not in text("flurry", *LAST_CARDS)


@pytest.mark.parametrize("count", [2, 8])
def test_a_designers_moves_fit_80_columns(tmp_path, count):
    shown = text("duelist", "--rules", move_table(tmp_path, count))
    table = shown.split("Captain:\n")[-1].split("\n\n")[0].splitlines()
    assert len(table) == count + 1
    assert max(map(len, table)) <= 80


def test_a_sheets_house_rules_are_in_the_heading(tmp_path):
    sheet = knight_with(tmp_path, "yield_at = 6\ndice = 1")
    assert text("duelist", sheet).splitlines()[0].endswith("Baron, Knight yields at 6 hp")
    assert text("flurry", sheet).splitlines()[0].endswith("Baron, Knight rolls 1 die")


@pytest.mark.parametrize(("chance", "shown"), [(0, "0%"), (1e-6, "<0.1%"), (1 - 1e-6, ">99.9%"), (1, "100%")])
def test_only_the_certain_is_shown_as_certain(chance, shown):
    assert percent(chance) == shown


@pytest.mark.parametrize("arguments", [["duelist", "--hp", "3,2"], ["flurry"], ["flurry", *rules("end=hp")]])
def test_the_policy_has_a_header_from_the_manual_and_whole_mixes(tmp_path, arguments):
    path = tmp_path / "my policy.csv"
    assert "value" in result(*arguments, "--policy", path)
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    assert f"`{','.join(header)}`" in (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    totals = defaultdict(float)
    state = [
        place for place, key in enumerate(header[:-1]) if key not in ("guess", "first", "second", "card")
    ]
    for row in rows:
        totals[tuple(row[place] for place in state)] += float(row[-1])
    assert {key[0] for key in totals} == {"a", "b"}
    assert list(totals.values()) == pytest.approx([1] * len(totals))


def test_the_stage_is_that_of_the_lead(tmp_path):
    found = result("flurry", "--lead", "-2", "--stage", tmp_path / "stage.csv")
    value = json.loads(output("matrix", tmp_path / "stage.csv", "--json"))["value"]
    assert value == pytest.approx(found["leads"]["-2"]["value"]) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("duellist", "Did you mean 'duelist'"),
        ("duelist garht", "Did you mean 'garth'"),
        ("duelist --rule hits=meet", "Did you mean 'hit'"),
        ("duelist --rules mindgame", "Did you mean 'mind-game'"),
        ("duelist --hp 1001,3", "--hp: .* from 1 to 1,000"),
        ("duelist --hp 5,5 --rule end=touches", "--hp: .*touches=N"),
        ("flurry --hp 5,5", "--hp: .*end=hp"),
        ("flurry --rule bouts=101", "bouts: .*99"),
        ("duelist --at 3", "--at: '3' is not a pair"),
        ("duelist --at 15,3", "--at: .*Captain .* Give 1 to 14"),
        ("flurry --at 3,3", "--at: .*--score"),
        ("duelist --guesser c", "--guesser: 'c' is not known"),
        ("duelist --guesser a --rule guess=off", "--guesser: .*guess=off"),
        ("flurry --guesser a", "--guesser: nobody guesses in Flurry"),
        (
            "duelist --lead 2",
            "--lead: a position of the Duelist has no such thing. It has hp_a, hp_b and guesser",
        ),
        ("duelist --spent strike,parry", "--spent: a position of the Duelist has no such thing"),
        ("flurry --lead 10", "--lead: .* from -9 to 9"),
        ("flurry --score 2,0", "--score: 2 is out of range"),
        ("flurry --spent strike,grapple", "--spent: .*cards=spent"),
        ("flurry --rule cards=spent --spent strke,grapple", "--spent: .*Did you mean 'strike'"),
        (
            "flurry --rule cards=spent --spent strike+deflect,grapple",
            r"--spent: .*spent_b is strike\+grapple, strike\+deflect or grapple\+deflect",
        ),
        ("joust --lead 3", "--lead: .*Here lead is 0"),
        ("joust --at 3,3", "--at: this game has no hit points"),
        ("joust --hp 3,3", "hp: the joust has no hit points"),
        ("joust --guesser a", "--guesser: nobody guesses in the joust"),
        ("joust --position ride", "--position: 'ride' has no value"),
        ("joust --position ride=x", "--position: ride: 'x' is not a whole number"),
        ("joust --position ride=4", "--position: .*Here ride is 1, 2 or 3"),
        ("joust --position rid=2", "--position: rid: .*It has ride, lead, steady_a and steady_b"),
        ("joust --lead 0 --position lead=0", "--position: lead: it is given twice"),
        ("duelist --position hp_a=15", "--position: hp_a: .* from 1 to 14"),
        ("duelist --position hp_a=5 --at 5,5", "--at: --position gives the same thing"),
        ("flurry --position wins_b=2", "--position: wins_b: .* from 0 to 1"),
        ("duelist --policy missing/p.csv", "there is no folder"),
        ("duelist --policy garth.toml", "--policy: .*named like a sheet"),
        ("duelist --stage s.txt", r"\.csv or \.nfg"),
        ("duelist --stage s.csv --policy s.csv", "both name it"),
    ],
)
def test_wrong_input_is_refused_before_solving(tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("touche.solver.solution.solve", lambda *_, **__: pytest.fail("It began to solve."))
    with pytest.raises(InputError, match=message):
        text(*line.split())
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_sheet_is_named_with_its_field_and_mend(tmp_path):
    with pytest.raises(InputError, match=r"bad\.toml: dice: .* from 1 to 20"):
        text("flurry", saved(tmp_path, "bad.toml", "dice = 21"))


def test_a_game_that_is_too_large_blames_no_flag(monkeypatch):
    monkeypatch.setattr("touche.rules.odds.limits.MAX_STATES", 10)
    with pytest.raises(InputError, match=r"^joust: this duel has at least 11 states"):
        output("solve", "joust")
