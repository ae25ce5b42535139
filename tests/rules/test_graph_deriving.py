"""Any finite game has odds, and one that is too large or is faulty is refused with the cause."""

import pytest
from odds_cases import stated_odds
from small_games import Healers, Ladder, Lives, Snowball, duel_of, slot

import touche
from touche.games import Meter
from touche.rules.errors import InputError
from touche.rules.odds import graph_deriving, limits


def test_the_odds_follow_healing_and_the_lives():
    duel = duel_of(Healers)
    assert stated_odds(duel, Lives(1, 2), (0, 1)) == pytest.approx({Lives(1, 3): 1 / 3, 1.0: 2 / 3})
    assert stated_odds(duel, Lives(2, 2), (0, 1)) == pytest.approx({Lives(2, 3): 1 / 2, 1.0: 1 / 2})


def no_rest_when_well(self, position, side, choice):
    return "You are not hurt." if choice == "rest" and position[side] == 3 else None


@pytest.mark.parametrize("overrides", [{"most": 5}, {"barred": no_rest_when_well}], ids=["above", "barred"])
def test_hit_points_that_cannot_number_the_states_become_plain_fields(overrides):
    duel = duel_of(Healers, **overrides)
    assert [column.name for column in duel.columns] == ["hp_a", "hp_b"]
    assert max(stage.hp_a for stage in duel.stages) == duel.most
    solution = touche.solve(duel)
    assert solution.value == pytest.approx(0.5) and solution.gap < 1e-9
    assert solution.at(hp_a=3, hp_b=2).value > 0.6
    with pytest.raises(InputError, match=r"(?=.*hit points).*Lives\(hp_a="):
        touche.solve(duel_of(Healers, meter=Meter((3, 3)), **overrides))


def test_only_the_moves_that_a_legal_script_has_left_are_played():
    def play(self, position, moves, roller):
        assert position.result == "open" or moves[0] == "wait"
        return position._replace(result="home" if position.result != "open" else moves[0])

    duel = duel_of(
        Snowball,
        slots=(slot("first", "wait", "act"), slot("second", "wait", "act", exchange=1)),
        barred=lambda self, position, side, choice: "No." if choice.endswith("act") else None,
        play=play,
        score=lambda self, position: 0.75 if position.result == "home" else None,
    )
    solution = touche.solve(duel)
    assert (solution.value, solution.win) == (0.75, 1)


@pytest.mark.parametrize("score", [2, -0.5, float("nan"), "won"])
def test_a_score_out_of_range_is_refused(score):
    duel = duel_of(Snowball, score=lambda self, position: None if position.result == "open" else score)
    with pytest.raises(InputError, match=r"snowball: score: .* at Result\(result='home'\)"):
        touche.solve(duel)


@pytest.mark.parametrize(
    ("moves", "slots", "count"), [(513, 1, "513"), (9, 3, "729"), (10, 12, "1,000,000,000,000")]
)
def test_too_many_choices_are_refused(moves, slots, count):
    many = tuple(slot(f"s{place}", *(f"m{n}" for n in range(moves))) for place in range(slots))
    with pytest.raises(InputError, match=f"{count} choices"):
        touche.solve(duel_of(Snowball, slots=many))


def test_too_many_lives_are_refused_before_any_is_played():
    with pytest.raises(InputError, match="at least 1,000,000 states"):
        touche.solve(duel_of(Healers, start=Lives(1000, 1000), most=1000))


def test_an_infinite_game_is_refused_long_before_its_limit_is_listed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STATES", 2000)
    monkeypatch.setattr(graph_deriving, "_SCOUT_AFTER", 1000)
    plays = []

    def play(self, position, moves, roller):
        plays.append(moves)
        return Ladder.play(self, position, moves, roller)

    with pytest.raises(InputError, match="at least 2,001 states"):
        touche.solve(duel_of(Ladder, play=play))
    # Listing one state takes 864 plays.
    assert len(plays) < 5000
