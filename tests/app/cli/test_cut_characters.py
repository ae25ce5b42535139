"""Half an emoji, which JSON can hold and UTF-8 cannot, harms nothing."""

import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest
from commands import ROOT, output, saved
from table_cases import play, stored
from web_cases import SHEET, ask, in_process, seat, send

from touche.play.store import database_path
from touche.rules.fields import line_of_text
from touche.sheets import load_sheet

ACTOR = ROOT / "tests" / "data" / "cut-emoji.json"
CUT = "Ser Aldous \ud83d"


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (CUT, "Ser Aldous"),
        ("\ude00 Zoë \ud83d the Bold", "Zoë the Bold"),
        ("Ann \ud83d😀", "Ann 😀"),
        ("Ann " + chr(0xD83D) + chr(0xDE00), "Ann 😀"),
        (" \ud83d", "\ufffd"),
    ],
    ids=ascii,
)
def test_only_the_half_is_dropped(given, read):
    assert line_of_text(given) == read


def test_an_actor_with_one_is_saved_played_remembered_and_printed(tmp_path):
    assert load_sheet(ACTOR).name == "Ser Aldous"
    output("roster", "add", ACTOR)
    assert load_sheet("ser-aldous").name == "Ser Aldous"
    play("flurry", "garth", ACTOR, "--npc", "reader", "--rival", typed="s\n")
    assert "Ser Aldous remembers 1 round" in output("rivals", CUT)
    output("card", "flurry", "garth", ACTOR, "--out", card := tmp_path / "card.html")
    assert "Ser Aldous" in card.read_text(encoding="utf-8")


def test_an_argument_with_an_undecodable_byte():
    assert json.loads(output("sheet", "garth", "--set", "name=Garth \udcff", "--json"))["name"] == "Garth"


@pytest.mark.parametrize(("name", "shown"), [(CUT, "Ser Aldous"), ("\ud83d", "\ufffd")], ids=ascii)
def test_a_duel_that_was_stored_with_one_still_serves(tmp_path, name, shown):
    play("flurry", "--rule", "bouts=9", "--skill", "20", typed="s\n")
    setup = stored().setup
    setup["b"]["name"] = setup["npc"]["options"]["style"]["name"] = name
    with closing(sqlite3.connect(database_path())) as database, database:
        database.execute("UPDATE duels SET setup = ?", [json.dumps(setup)])

    assert f"Captain v {shown}" in output("duels")
    assert f"Captain against {shown}" in output("duels", "replay")
    assert "Bout 3" in output("resume", typed="s\n")
    output("review", "--out", review := tmp_path / "review.md")
    assert f"Captain against {shown}" in review.read_text(encoding="utf-8")
    output("duels", "export", 1, tmp_path / "duel.json")
    assert f"Captain v {shown}," in output("duels", "import", tmp_path / "duel.json")
    with in_process() as client:
        assert [duel["names"] for duel in ask(client, "/api/duels")] == [["Captain", shown]] * 2
        assert shown in send(client, seat(ask(client, "/api/duels/1"))).text
        assert shown in ask(client, "/api/duels/1/review")["markdown"]
        assert shown in send(client, "/api/duels/1/card").text


def post(client, path, body):
    """Send JSON with escapes, as a browser does for half a character."""
    while True:
        response = client.post(path, content=json.dumps(body), headers={"content-type": "application/json"})
        if response.status_code != 202:
            assert response.status_code == 200, response.text
            return response.json()


def test_requests_with_one():
    sheet = SHEET | {"name": CUT}
    with in_process() as client:
        escaped = ACTOR.read_text(encoding="utf-8")
        for text in (
            escaped,
            escaped.replace("\\ud83d", "\ud83d"),
            f'name = "{CUT}"',
            f"{CUT} (HP 9, AC 14)",
        ):
            assert post(client, "/api/characters", {"text": text})[0]["name"] == "Ser Aldous"
        assert post(client, "/api/roster", {"sheet": sheet}) == {"name": "ser-aldous"}
        post(client, "/api/duels", {"variant": "flurry", "b": sheet, "rival": True, "key": "one"})
        assert ask(client, "/api/duels")[0]["names"] == ["Captain", "Ser Aldous"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("content", ["", "not = toml = at all", "nonsense = 1"])
def test_files_whose_names_are_not_utf8_leave_the_pages_choices_whole(touche_home, content):
    for folder, sound in (("styles", "heeds = 2"), ("roster", "dice = 2")):
        (touche_home / folder).mkdir()
        saved(touche_home / folder, os.fsdecode(b"good\xff.toml"), sound)
        saved(touche_home / folder, os.fsdecode(b"bad\xff.toml"), content)
    with in_process() as client:
        choices = ask(client, "/api/choices")
        for kind in ("styles", "roster"):
            assert {"good", "bad"} <= {each["name"] for each in choices[kind]}
        view = post(client, "/api/duels", {"variant": "flurry", "b": "good", "style": "good", "key": "one"})
        assert view["npc"].endswith("style=good")
