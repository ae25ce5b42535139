"""The manual's tables of keys are those that the games declare."""

from key_tables import PAGE, refreshed

from touche.games import Option, Switch, find_game

TEXT = PAGE.read_text(encoding="utf-8")


def test_the_tables_are_up_to_date():
    assert refreshed(TEXT) == TEXT, "To renew them, run: python tests/support/key_tables.py"


def test_a_new_key_gets_its_rows(monkeypatch):
    class Rules(find_game("joust").Rules):
        mud = Switch("The ground", Option("Is dry"), Option("Is muddy", "Horses slip."))

    monkeypatch.setattr(find_game("joust"), "Rules", Rules)
    assert "| `mud=true` | House rule | Horses slip. |" in refreshed(TEXT)
