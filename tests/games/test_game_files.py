"""Loading a designer's game from its file, and the errors for a designer's slips."""

import pickle
import shutil
from pathlib import Path

import pytest
from commands import ROOT, saved

import touche
from touche.games import Duel, Move, Slot, all_games, find_game
from touche.rules.errors import InputError
from touche.rules.odds.blows import BlowOdds
from touche.sheets import load_sheet
from touche.sheets.records import duel_record, read_duel_record

GAMES = ROOT / "tests" / "data" / "games"
OSHI_ZUMO = ROOT / "experiments" / "benchmarks" / "oshi_zumo.py"
RACE = """
import random
from typing import NamedTuple
from touche.games import *

class Position(NamedTuple):
    a: int = 0
    b: int = 0

SEEN = []

class Race(Duel):
    start = Position()
    slots = (Slot("move", (Move("run"), Move("trip"))),)
    log = []

    def play(self, position, moves, roller):
        # play
        return Position(position.a + (moves[0] == moves[1]), position.b + (moves[0] != moves[1]))

    def score(self, position):
        # score
        return 1.0 if position.a >= 12 else 0.0 if position.b >= 12 else None
"""


def race(folder, old="", new="", name="my race.py"):
    assert old in RACE
    return saved(folder, name, RACE.replace(old, new, 1))


def refusal(path):
    with pytest.raises(InputError) as caught:
        touche.solve(path)
    return str(caught.value)


@pytest.mark.slow
def test_oshi_zumo_matches_open_spiel_in_every_state():
    pytest.importorskip("pyspiel")
    pytest.importorskip("ecos")
    from touche.experiments.benchmarks.general import open_spiel_values

    theirs = open_spiel_values(6, 2, 1)
    solution = touche.solve(str(OSHI_ZUMO), rules={"coins": 6})
    ours = {tuple(stage): solution.at(**stage._asdict()).value for stage in solution.duel.stages}
    assert len(set(theirs.values())) > 3 and ours == pytest.approx(theirs, abs=1e-5)


def test_the_sample_is_the_tutorials_game():
    tutorial = (ROOT / "docs" / "tutorials" / "first-game.md").read_text(encoding="utf-8")
    assert (GAMES / "stamina.py").read_text(encoding="utf-8") in tutorial


def test_a_game_is_named_after_its_file_and_is_not_registered(tmp_path):
    game = find_game(race(tmp_path))
    assert (game.variant, game.title) == ("my-race", "My race") and "my-race" not in all_games()
    assert find_game(race(tmp_path, "class Race", "@register\nclass Race", "joust.py")).variant == "my-joust"


def test_the_odds_follow_an_override_and_stay_compact():
    bloody = touche.load_duel(GAMES / "bloody.py", "knight", "count", "mind-game")
    usual = touche.load_duel("duelist", "knight", "count", "mind-game")
    assert bloody.variant == "bloody" and bloody.rules == usual.rules and isinstance(bloody.odds, BlowOdds)
    assert bloody.blow(0).modifier == usual.blow(0).modifier + 3


def test_a_variant_of_a_game_with_fast_odds_does_not_use_them(tmp_path):
    text = (
        "from touche.games.flurry import Flurry\n"
        "class Unfair(Flurry):\n"
        "    def barred(self, position, side, choice):\n"
        "        return 'No.' if side and choice != self.choices[0] else None\n"
    )
    assert touche.solve(saved(tmp_path, "unfair.py", text)).value > touche.solve("flurry").value + 0.05


def test_a_changed_file_shares_nothing_with_its_earlier_self(tmp_path):
    before = touche.load_duel(race(tmp_path))
    assert touche.load_duel(race(tmp_path)) == before
    after = touche.load_duel(race(tmp_path, "position.b >= 12", "position.b >= 11"))
    assert after != before and after.notebook != before.notebook
    assert touche.solve(after).value < touche.solve(before).value - 0.05
    assert read_duel_record(duel_record(before)) == before


def test_a_variant_of_another_file_follows_it(tmp_path):
    base = race(tmp_path)
    text = f"from touche.games import find_game\nclass Again(find_game({str(base)!r})): pass"
    variant = saved(tmp_path, "again.py", text)
    even = touche.solve(variant).value
    race(tmp_path, "position.b >= 12", "position.b >= 11")
    assert touche.solve(variant).value < even - 0.05


def test_a_file_as_notepad_saves_it(tmp_path):
    path = tmp_path / "Épée 2.PY"
    path.write_bytes(("# é" + RACE).replace("\n", "\r\n").encode("utf-8-sig"))
    assert touche.load_duel(path).variant == "épée-2"


def test_a_class_and_a_pickled_duel():
    class Pennies(Duel):
        start = find_game(GAMES / "tells.py")(*touche.load_duel("joust").sheets).start
        slots = (Slot("coin", (Move("heads"), Move("tails"))),)

        def play(self, position, moves, roller):
            return position._replace(**{"hp_b" if moves == ("heads", "heads") else "hp_a": 0})

    assert touche.solve(Pennies).value == 0 and Pennies.variant == "pennies"
    duel = touche.load_duel(GAMES / "trolls.py", rules={"meal": 2})
    assert pickle.loads(pickle.dumps(duel)) == duel


def test_its_own_keys_in_files_and_flags(tmp_path):
    sheet = saved(tmp_path, "ann.toml", 'name = "Ann"\nhp = 2\nstamina = 5\n')
    rules = saved(tmp_path, "rules.toml", "[stamina]\nlunge_damage = 3\n[duelist]\nhit = 'meet'\n")
    duel = touche.load_duel(GAMES / "stamina.py", sheet, rules=rules)
    assert (tuple(duel.start), duel.rules.lunge_damage) == ((2, 4, 5, 3), 3)
    assert touche.load_duel(GAMES / "stamina.py", overrides=["lunge_damage=2"], hp=(7, 8)).life == (7, 8)
    with pytest.raises(InputError, match=r"ann.toml: stamina: 9"):
        touche.load_duel(GAMES / "stamina.py", saved(tmp_path, "ann.toml", "stamina = 9"))


def test_its_keys_stay_out_of_other_games_duels(touche_home):
    shutil.copytree(GAMES, touche_home / "games")
    sheet = {"hp": 5, "ac": 12, "bth": 1, "damage": "1d4", "stamina": 2}
    assert load_sheet(sheet).stamina == 2 and "stamina" not in load_sheet("knight").values
    assert "stamina" not in duel_record(touche.load_duel("duelist", sheet))["a"]


def test_a_key_may_have_a_bundled_keys_name_and_another_type(tmp_path):
    stats = "class Stats(Keys):\n        ac = Choice('Armour', {'light': Option('L'), 'heavy': Option('H')})"
    duel = touche.load_duel(race(tmp_path, "log = []", stats), {"ac": "heavy"})
    assert [each.ac for each in duel.stats] == ["heavy", "light"] and read_duel_record(
        duel_record(duel)
    ) == duel


# The state is far from the start, where few calls are watched.
AT = "if position == (9, 7) and moves == ('run', 'trip'): "


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (my race.py, line 18, in play)"),
        ("random.random()", "rolls its own random numbers"),
        ("random.Random().randint(1, 6)", "rolls its own random numbers"),
        ("__import__('os').urandom(1)", "rolls its own random numbers"),
        ("position.a += 1", "A position never changes"),
        ("self.count = 1", "changes self.count in place"),
        ("self.log.append(moves)", "changes self.log in place"),
        ("SEEN.append(moves)", "changes SEEN in place"),
        ("return None", "it gives None. Return the next position"),
        ("return (1, 2)", "it gives (1, 2). Return the next position"),
        ("return Position([1], 2)", "its a is [1]"),
    ],
)
def test_a_fault_names_the_method_and_the_state(tmp_path, line, said):
    message = refusal(race(tmp_path, "# play", AT + line))
    assert "play at Position(a=9, b=7) with ('run', 'trip')" in message and said in message


def test_numpys_random_numbers(tmp_path):
    line = "import numpy; moves = moves if numpy.random.random() < 0.5 else ('run', 'trip')"
    assert "gives two results" in refusal(race(tmp_path, "# play", line))


def test_a_fault_is_not_lost_in_the_try_with_stand_ins(tmp_path):
    text = (GAMES / "stamina.py").read_text(encoding="utf-8")
    text = text.replace('roller.roll(me, "attack", 1, 6, lambda faces: faces[0] >= 3)', "randint(1, 6) > 2")
    message = refusal(saved(tmp_path, "own dice.py", f"from random import randint\n{text}"))
    assert "play at Position(hp_a=" in message and "own random numbers" in message and "Traced" not in message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("class Race(Duel):", "class Race(Duel)", "my race.py: line 12: it is not valid Python"),
        ("class Race(Duel):", "class Race:", "it defines no game"),
        ("SEEN = []", "class Other(Duel): pass", "it defines 2 games (Other, Race)"),
        ("SEEN = []", "import helpers", "No module named 'helpers' (my race.py, line 10"),
        ("SEEN = []", "raise SystemExit", "running it failed: SystemExit"),
        ("def play", "def fight", "Race: it has no play"),
        ("def score", "def ending", "score: it is missing"),
        ("start = Position()", "start = (0, 0)", "start: (0, 0) is not a named tuple"),
        ("start = Position()", "start = Position", "start: it must be a value"),
        ("start = Position()", "start = Position(0.5)", "its a is 0.5"),
        ("start = Position()", "start = property(lambda self: self.stats[0].hp)", "start: AttributeError"),
        ('Move("trip"))),)', 'Move("trip"))))', "is not a tuple of slots"),
        ('Move("trip")', 'Move("Trip")', "'Trip' is no name for a move"),
        ("log = []", "class Rules: pass", "Rules: it is not a subclass of Keys"),
        ("log = []", "def barred(self, p, side, choice): return True", "barred at Position(a=0, b=0)"),
        ("log = []", "def begin(self, p, roller): return p._replace(a=1)", "must name as drawn"),
        ("# score", "return 'a'", "score at Position(a="),
        ("# score", "1 / (position != (9, 7))", "score at Position(a=9, b=7): ZeroDivisionError"),
        ("# score", "if position == (9, 7): self.log.append(1)", "score at Position(a=9, b=7): it changes"),
        ("# score", "return -1", "Give A's score from 0 to 1"),
        ("# play", "roller.randint(1, 6)", "a roller has no randint"),
    ],
)
def test_a_usual_slip(tmp_path, old, new, said):
    assert said in refusal(race(tmp_path, old, new))


def test_a_file_that_cannot_be_read(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.py")
    Path(tmp_path, "wide.py").write_text(RACE, encoding="utf-16")
    assert "Save it as UTF-8" in refusal(tmp_path / "wide.py")


@pytest.mark.slow
def test_an_infinite_game_is_refused_with_its_size(tmp_path):
    assert "at least 100,001 states" in refusal(race(tmp_path, "# score", "return None"))
