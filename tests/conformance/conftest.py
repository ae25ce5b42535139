"""Every test in this folder runs for every registered game, so a new game is tested by being added.

They also run for designers' games, which are put in the data folder.
"""

import shutil

import pytest
from commands import ROOT

import touche
from touche.games import all_games

DESIGNED = {"trolls": "trolls.py", "card-hand": "card hand.py", "tells": "tells.py"}


@pytest.fixture(params=[*all_games(), *DESIGNED])
def variant(request, touche_home):
    if request.param in DESIGNED:
        (touche_home / "games").mkdir()
        shutil.copy(ROOT / "tests" / "data" / "games" / DESIGNED[request.param], touche_home / "games")
    return request.param


def short_sheet(variant, name):
    """One of the game's own duelists, with so little life that every duel is short."""
    duel = touche.load_duel(variant)
    stats = duel.stats[name == "Bob"].record()
    return {"name": name, **stats} | ({duel.meter.field: 3} if duel.meter.is_on_sheet else {})


@pytest.fixture
def sheets(variant):
    return short_sheet(variant, "Ann"), short_sheet(variant, "Bob")


@pytest.fixture
def duel(variant, sheets):
    return touche.load_duel(variant, *sheets)
