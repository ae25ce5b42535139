"""The commands for games of other shapes: the joust, and two small games that are written here."""

import json
import re
from typing import NamedTuple

import pytest
from commands import output

from touche import InputError, load_duel
from touche.games import Duel, Move, Slot, all_games, registry

SECOND_RIDE = ["--position", "ride=2", "--lead", 1, "--position", "steady_b=yes"]
# The steady seat goes with any aim, and is never barred.
RIDES = "chief-pale steady\n" * 3


class Coin(NamedTuple):
    wind: str = "calm"
    matched: int = -1


class Pennies(Duel):
    """A wins if all three coins match B's."""

    variant = "pennies"
    start = Coin()
    slots = tuple(Slot(name, (Move("heads"), Move("tails"))) for name in ("gold", "silver", "copper"))

    def play(self, position, moves, roller):
        return Coin(matched=int(moves[0] == moves[1]))

    def score(self, position):
        return None if position.matched < 0 else float(position.matched)


class Weather(Pennies):
    """The same, after a roll that is no lead, and whose results do not include that of the start."""

    variant = "weather"
    drawn = "wind"

    def begin(self, position, roller):
        wind = roller.roll(0, "wind", 1, 2, lambda faces: "east" if faces[0] == 1 else "west")
        return position._replace(wind=wind)


@pytest.fixture
def small_games(monkeypatch):
    all_games()
    for game in (Pennies, Weather):
        monkeypatch.setitem(registry._GAMES, game.variant, game)


def printed(*arguments):
    return json.loads(output(*arguments, "--json"))


def grid(shown, name):
    """The lines of a side's table of costs, each as its cells."""
    return [line.split() for line in shown.split(f"\n{name}:\n")[1].split("\n\n")[0].splitlines()]


@pytest.mark.parametrize(
    "command", ["solve", "grade --npc random", "arena --agent nash --agent random", "dial", "advise --lead 0"]
)
@pytest.mark.slow
def test_json_has_the_same_keys_in_every_game(command):
    def keys(found):
        inner = found["leaks"][:1] if "leaks" in found else []
        return [sorted(each) for each in (found, *inner)]

    name, *flags = command.split()
    duelist = keys(printed(name, "duelist", "--hp", "3,3", *flags))
    assert keys(printed(name, "joust", *flags)) == duelist
    assert keys(printed(name, "flurry", "--rules", "mind-game", *flags)) == duelist


@pytest.mark.slow
def test_the_jousts_grid_shows_the_json_within_80_columns():
    found, shown = printed("solve", "joust"), output("solve", "joust")
    seats = re.findall(r"\d ([\w-]+)", re.search(r"Columns: .*", shown)[0].lower())
    _, *rows = grid(shown, "Captain")
    cells = {
        f"{row[0].lower()}/{seat}": cell for row in rows for seat, cell in zip(seats, row[1:], strict=True)
    }
    costs = {choice: float(cell.lstrip("*")) / 100 for choice, cell in cells.items() if cell != "-"}
    assert len(costs) == 33
    assert costs == pytest.approx(found["costs"]["a"], abs=5.1e-5)
    assert {choice for choice, cell in cells.items() if "*" in cell} == set(found["opening"]["a"])
    assert max(map(len, shown.split("Captain:\n")[1].split("\n\n")[0].splitlines())) <= 80


@pytest.mark.slow
def test_a_barred_choice_has_no_cost_and_is_never_advised():
    _, *rows = grid(output("solve", "joust", *SECOND_RIDE), "Baron")
    assert [sum(cell != "-" for cell in row[1:]) for row in rows] == [1] * 8
    mix = printed("advise", "joust", "--npc", "random", *SECOND_RIDE)["mix"]
    assert len(mix) == 8
    assert all(choice.endswith("/steady-seat") for choice in mix)


@pytest.mark.slow
def test_a_leak_names_a_position_that_solve_takes():
    leaks = printed("grade", "joust", "--npc", "random")["leaks"]
    leak = next(leak for leak in leaks if leak["position"]["ride"] != "1")
    flags = [part for name, text in leak["position"].items() for part in ("--position", f"{name}={text}")]
    assert set(printed("solve", "joust", *flags)["costs"]["b"]) == set(leak["plays"])


@pytest.mark.slow
def test_a_joust_is_played_left_resumed_and_reviewed():
    first = output("play", "joust", "--seed", 1, typed="")
    assert "Ride 1: The points are level." in first
    assert "You leave the duel" in first
    assert re.search("wins the duel|is a draw", output("resume", typed=RIDES).splitlines()[-1])
    assert printed("review")["turns"][0]["choices"][0] == "chief-pale/steady-seat"
    assert "Chief-pale/Steady-seat" in output("review")


def test_a_chance_out_of_reach_in_the_joust_blames_no_sheet():
    assert "The joust takes no numbers from the sheets" in output("dial", "joust", "--player-wins", "1%")


def test_the_suite_says_that_it_has_no_joust():
    with pytest.raises(InputError, match="no matchup of the joust"):
        output("suite", "joust")


def test_three_slots_make_rows_of_two(small_games, monkeypatch):
    assert printed("solve", "pennies")["value"] == pytest.approx(1 / 8)
    # Every choice of this game is perfect, so there would be no grid to print.
    monkeypatch.setattr("touche.app.cli.reports.costs._TRIFLE", -1)
    shown = output("solve", "pennies")
    assert "Rows are the gold and silver and columns the copper" in shown
    header, *rows = grid(shown, "Captain")
    assert header == ["Heads", "Tails"]
    assert [row[0] for row in rows] == ["Heads/Heads", "Heads/Tails", "Tails/Heads", "Tails/Tails"]


def test_dice_before_the_choices_need_not_give_a_lead(small_games):
    assert list(printed("solve", "weather")["leads"]) == ["east", "west"]
    assert re.search(r"east to west +100% +0\.125", output("solve", "weather"))
    with pytest.raises(InputError, match="--position wind: the choice depends on the dice"):
        output("advise", "weather", "--npc", "nash")
    with pytest.raises(InputError, match="--position: these dice never give a wind of north"):
        output("solve", "weather", "--position", "wind=north")
    advice = printed("advise", "weather", "--npc", "nash", "--position", "wind=west")
    assert advice["choice"] in load_duel("weather").choices
