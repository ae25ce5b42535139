"""How a duel in the terminal ends, for a person and for a script."""

import pytest
from commands import output
from table_cases import play, stored

from touche.play.store import MissingError

ONE_BOUT = "flurry", "--rule", "bouts=1"
WHY = "It came down to"


@pytest.fixture
def keyboard(monkeypatch):
    monkeypatch.setattr("touche.app.cli.terminal_duel._is_at_keyboard", lambda: True)


def test_a_person_is_told_why_and_the_rematch_keeps_every_setting(keyboard):
    settings = "--style", "fencer", "--skill", 20, "--rival", "--stakes", "the mill", "--dice", "both"
    bout = "666\n111\nstrike\n"
    shown = play(*ONE_BOUT, *settings, typed=f"rematch\n{bout}rematch\n{bout}\n")
    assert "The duel is not over" in shown and shown.count(WHY) == 2 and shown.count("Rematch.") == 1
    assert shown.index(WHY) < shown.index("Enter to finish, or rematch") < shown.index("Rematch.")
    assert next(line for line in output("review", 1).splitlines() if WHY in line) in shown

    first, second = stored(1).setup, stored(2).setup
    assert {key for key in first if first[key] != second[key]} == {"seed", "rivalry", "npc"}
    assert first["npc"]["options"] == second["npc"]["options"] and second["rivalry"]["lost"] == 1

    # A duel has one rematch, so the first now leads on to the second's.
    output("resume", 1, typed="rematch\nquit\n")
    assert stored(3).setup["rivalry"]["meetings"] == 2


def test_an_ending_is_explained_once_and_again_if_it_is_undone(keyboard):
    shown = play(*ONE_BOUT, "--dice", "both", typed="666\n111\nstrike\nodds\nspare b\nundo\nundo\nstrike\n")
    assert shown.count(WHY) == 2


def test_a_script_ends_with_the_result_and_its_spare_lines_are_not_read():
    shown = play(*ONE_BOUT, typed="strike\n" * 9 + "rematch\n")
    assert "wins" in shown.splitlines()[-1] and WHY not in shown and "rematch" not in shown
    with pytest.raises(MissingError):
        stored(2)
