"""What the commands tell someone who does not know them yet."""

import re

import pytest
import typer.main
from commands import output, saved

from touche import InputError
from touche.app.cli import app


def test_help_lists_every_command_once_and_in_full():
    listed = " ".join(output("--help").split())
    for name, command in typer.main.get_command(app).commands.items():
        assert listed.count(f" {name} {command.help.partition('. ')[0]}") == 1, name


def test_version():
    assert re.fullmatch(r"touche \d+\.\d+\S*\n", output("--version"))


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("solve flurry --rules mind-game --rules=as-written", ["--rules"]),
        ("roster generate --level 2 --seed 1 --seed 2", ["--seed"]),
        ("solve flurry --rule bouts=1 --rule ties=cards --json --json", []),
    ],
)
def test_a_flag_whose_earlier_value_is_lost_is_pointed_out(line, warned, monkeypatch):
    warnings = []
    monkeypatch.setattr("touche.app.cli.command_group.warn", warnings.append)
    output(*line.split())
    assert [warning.split()[0] for warning in warnings] == warned


def test_a_forgotten_game_is_explained():
    with pytest.raises(InputError, match="The game comes before the characters"):
        output("solve", "garth", "karto")


def test_grade_takes_an_agent_as_the_arena_does():
    assert output("grade", "flurry", "--agent", "random") == output("grade", "flurry", "--npc", "random")


def test_an_assumption_comes_with_its_mend(tmp_path):
    block = saved(tmp_path, "dwarf.txt", "Dwarf (fighter 6, HP 44, AC 17, battle axe)")
    assert "again with --set KEY=VALUE" in output("sheet", block)
    assert "--set" not in output("sheet", "garth")


def test_a_search_explains_its_columns():
    assert "Mixed is the share" in output("study", "flurry", "--aim", "length=4.9", "--jobs", 1)
