"""One damaged duel, memory, style or sheet blocks none of the others."""

import json
import sqlite3
from contextlib import closing

import pytest
from commands import output, saved
from table_cases import play
from typer.testing import CliRunner
from web_cases import ask, in_process

from touche.app.cli import app
from touche.play.store import database_path
from touche.rules.errors import InputError
from touche.sheets.style_files import styles


def run(line):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == 0
    return result


def sql(statement):
    with closing(sqlite3.connect(database_path())) as database, database:
        database.execute(statement)


@pytest.mark.parametrize("command", ["resume", "review", "duels replay"])
def test_a_damaged_latest_duel_is_passed_over_with_a_warning(command):
    play("flurry", "garth", "karto", typed="s\n")
    play("flurry", typed="s\n")
    sql("UPDATE events SET event = '{' WHERE duel = 2")
    result = run(command)
    assert "Garth against Karto" in result.stdout
    assert "duel 2 is damaged, and was passed over" in result.stderr
    output("duels", "delete", 1)
    with pytest.raises(InputError, match=r"there is no \w+ duel"):
        run(command)


def test_a_damaged_memory_hides_no_other_rival():
    for rival in ("baron", "karto"):
        play("flurry", "garth", rival, "--npc", "reader", "--rival", typed="s\n")
    sql("UPDATE sightings SET notes = '{' WHERE rival = 'Baron'")
    result = run("rivals")
    assert "Karto remembers 1 round" in result.stdout
    assert "Baron's memory is damaged" in result.stderr


@pytest.mark.parametrize("content", ["nonsense =", "habits = 3", "\0", None], ids=repr)
def test_a_bad_style_or_sheet_hides_no_other(touche_home, content):
    bundled = set(styles())
    for folder in (touche_home / "styles", touche_home / "roster"):
        folder.mkdir()
        if content is None:
            (folder / "bad.toml").mkdir()
        else:
            saved(folder, "bad.toml", content)

    for line in ("styles", "styles --json", "dial flurry --style all --rule bouts=1", "roster"):
        result = run(line)
        assert "bad.toml: " in result.stderr
        assert all(name in result.stdout for name in (["garth"] if line == "roster" else bundled))
    assert {style["name"] for style in json.loads(output("styles", "--json"))["styles"]} == bundled
    with pytest.raises(InputError, match=r"bad\.toml: "):
        output("styles", "bad")
    with in_process() as client:
        choices = ask(client, "/api/choices")
    for kind in ("styles", "roster"):
        assert [each["name"] for each in choices[kind] if each.get("problem")] == ["bad"]
        assert len(choices[kind]) == (7 if kind == "styles" else 9)
