"""`touche card`, and its page as a browser prints it."""

import json
import re
from pathlib import Path

import pytest
from browsers import chromium
from commands import knight_with, move_table, output, process, rules, saved
from paper_reader import Page

from touche.app.card.page import make_card
from touche.rules.errors import InputError
from touche.sheets import load_duel

WORDY = {
    "name": "Wordy " * 33,
    "description": "A long-winded manner. " * 9,
    "habits": [
        {"when": [result, hurt, share], "play": play, "tell": "Watch how {name} shifts and mutters. " * 5}
        for result, play in (("won", "next"), ("lost", "change"), ("even", "offensive"))
        for hurt in ("hurt", "unhurt")
        for share in ("ahead", "behind")
    ],
}
EVERY_HOUSE_RULE = {"riposte": True, "repeats": False, "double": "void", "wounded": 2, "rounds": 2}
LONG = {"name": "Wilhelmina " * 18, "hp": 6, "ac": 17, "bth": 6, "damage": "1d8+1", "primes": ["str"]}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page_of(*arguments):
    output("card", *arguments, "--out", "my card.html")
    return Page(Path("my card.html").read_text(encoding="utf-8"))


def test_a_bare_command_overwrites_nothing(tmp_path):
    mine = saved(tmp_path, "baron-duelist-show-off-60.html", "mine")
    assert "Wrote baron-duelist-show-off-60-2.html" in output("card")
    assert mine.read_text(encoding="utf-8") == "mine"
    assert "Script slip" in Path("baron-duelist-show-off-60-2.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("duel", [["duelist", "--hp", "6,7"], ["flurry", *rules("cards=spent")], ["joust"]])
def test_anyone_can_check_the_floor(duel):
    card = json.loads(output("card", *duel, "--die", "d6", "--policy", "my card.csv", "--json"))
    for agent, key in (("table:path=my card.csv", "floor"), ("noble", "noble_floor")):
        graded = json.loads(output("grade", *duel, "--npc", agent, "--json"))
        assert graded["floor"] == pytest.approx(card[key], abs=1e-9)
    assert Page(Path(card["file"]).read_text(encoding="utf-8")).texts["skill"] == "60"


def test_the_page_needs_nothing_and_escapes_text(tmp_path):
    name = "<img src=x> & Łoś"
    style = saved(
        tmp_path,
        "s.toml",
        'name = "<u>"\ndescription = "<script>"\n[[habits]]\nplay = "strike"\ntell = "<hr> {name}"',
    )
    sheet = knight_with(tmp_path, "", name)
    page = page_of("flurry", sheet, sheet, "--style", style)
    assert all(text in page.text for text in (f"against {name} (A)", "<u>", "<script>", f"<hr> {name} (B)"))
    assert not {"img", "script", "u", "hr", "link", "iframe"} & {tag for tag, _ in page.tags}
    html = Path("my card.html").read_text(encoding="utf-8")
    assert not re.search(r"//|url\(|@import|href", html)


@pytest.mark.slow
def test_a_narrow_console_and_an_odd_name(tmp_path):
    done = process("card", "flurry", "garth", knight_with(tmp_path, "", "Łoś/..:"), PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert [path.name for path in tmp_path.glob("*.html")] == ["łoś-flurry-show-off-60.html"]


@pytest.mark.parametrize(
    ("game", "changed", "words"),
    [
        ("duelist", "hit=meet", "meets or beats"),
        ("duelist", "hit_needs_pass=true", "only if the check passed"),
        ("duelist", "naturals=true", "natural 20"),
        ("duelist", "counter_blocks=true", "countered attack never hits"),
        ("duelist", "guess=off", "Nobody ever guesses"),
        ("duelist", "touches=2", "has taken 2 hits"),
        ("duelist", "prime_base=11", "/ 11"),
        ("flurry", "fumbles=net", "cancel one for one"),
        ("flurry", "fumbles=once", "Any 1s give the other one hit"),
        ("flurry", "ties=cards", "tie goes to the winning card"),
        ("flurry", "bouts=5", "first to take 3 bouts"),
        ("flurry", "end=hp", "rolls effort"),
        ("flurry", "damage=margin", "difference in hits"),
        ("flurry", "damage=coup", "helpless"),
        ("flurry", "cards=spent", "stays down"),
        ("flurry", "card_bonus=3,2,1", "1 for Deflect"),
        ("joust", "rides=2", "after 2 rides"),
    ],
)
def test_the_rules_are_those_in_force(game, changed, words):
    usual = [game, "--style", "random", "--skill", 0, *rules("end=touches" * (game == "duelist"))]
    assert words not in page_of(*usual).text
    assert words in page_of(*usual, *rules(changed)).text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--die d20", "die: .*Give d100 or d6"),
        ("--skill 101", "skill: .*Give 0 to 100"),
        ("--style berzerker", "berserker"),
        ("--out card.pdf", "End the name with .html"),
        ("--out nowhere/card.html", "no folder"),
        ("--out a.html --policy a.html", "Give two files"),
    ],
)
def test_wrong_input_is_refused_and_writes_nothing(tmp_path, flags, words):
    with pytest.raises(InputError, match=words):
        output("card", "flurry", *flags.split())
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "sheet", "changed", "style", "die", "cut_outs"),
    [
        ("duelist", None, None, "show-off", 100, 2),
        ("duelist", None, None, "berserker", 6, 2),
        ("duelist", LONG, 8, "trickster", 100, None),
        ("duelist", LONG, 8, WORDY, 100, None),
        ("duelist", LONG, 2, "fencer", 6, 2),
        ("duelist", LONG, EVERY_HOUSE_RULE, "show-off", 100, None),
        ("joust", None, None, "show-off", 100, 2),
        ("joust", LONG, {"rides": 5}, WORDY, 100, None),
        ("flurry", None, None, "show-off", 6, 6),
        ("flurry", LONG, "mind-game", "creature-of-habit", 100, 6),
        ("flurry", LONG, {"cards": "spent", "card_bonus": [3, 2, 1]}, WORDY, 100, None),
    ],
)
def test_it_prints_on_one_page(tab, tmp_path, game, sheet, changed, style, die, cut_outs):
    changed = move_table(tmp_path, changed) if isinstance(changed, int) else changed
    tab.set_content(make_card(load_duel(game, sheet, sheet, changed), style, 40, die).html)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper))) == 1
    spilling = "cells => cells.filter(c => c.scrollWidth > c.clientWidth + 1).map(c => c.textContent)"
    assert tab.eval_on_selector_all("main, td, th", spilling) == []
    assert cut_outs is None or tab.locator(".cut").count() == cut_outs
