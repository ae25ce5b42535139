"""A rule key and a sheet key that a later release might add, for tests of what was stored before it."""

from touche.games import Number, Option, Switch, all_games


def add_keys(monkeypatch):
    """Until the test ends, give every game the rule `fatigue` (false) and the sheet key `luck` (0)."""
    for game in all_games().values():

        class Rules(game.Rules):
            fatigue = Switch("Fatigue", Option("nobody tires"), Option("duelists tire"))

        class Stats(game.Stats):
            luck = Number("Luck", 0, 0, 9)

        monkeypatch.setattr(game, "Rules", Rules)
        monkeypatch.setattr(game, "Stats", Stats)
