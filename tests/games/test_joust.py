import json
from pathlib import Path

import pytest

import touche
from touche.games.joust import AIMS, SEATS, JoustPosition, result
from touche.rules.errors import InputError
from touche.rules.position import A, B
from touche.rules.rounds import Round, play_round

VALUES = json.loads((Path(__file__).parents[1] / "data" / "more-values.json").read_text(encoding="utf-8"))
JOUST = touche.load_duel("joust", {"name": "Kay"}, {"name": "Bors"})


def ride(a, b, at=JOUST.start):
    return play_round(JOUST, Round(at), (JOUST.choices.index(a), JOUST.choices.index(b)), None)


def test_there_are_33_choices_and_the_steady_seat_goes_with_any_aim():
    assert len(JOUST.choices) == 33
    assert [sum(name.startswith(f"{aim}/") for name in JOUST.choices) for aim in AIMS] == [
        3,
        4,
        6,
        4,
        3,
        6,
        3,
        4,
    ]
    steady = JOUST.legal(JoustPosition(2, 0, steady_a=True), A)
    assert [JOUST.choices[choice] for choice in steady] == [f"{aim}/steady-seat" for aim in AIMS]


def test_a_column_of_the_table():
    assert [result(aim, "shield-high") for aim in AIMS] == ["U", "B", "BU", "G", "M", "BUI", "G", "BUI"]
    assert all(len(aim.results.split()) == len(SEATS) for aim in AIMS.values())


@pytest.mark.parametrize(
    ("a", "b", "after", "score"),
    [
        ("helm/shield-low", "helm/shield-low", (2, 0, False, False, False), None),
        ("helm/shield-low", "helm/steady-seat", (2, 3, False, True, False), None),
        ("base/shield-low", "helm/shield-low", (2, -1, True, False, False), None),
        # A broken lance, an unhorsing and an injury: -1, 20, and 10 off the other's.
        ("fess-pale/shield-low", "helm/shield-high", (2, 29, True, False, True), 1),
        ("helm/shield-high", "helm/shield-high", (2, 0, False, False, True), 0.5),
        # Both fall, and the knight with more points wins all the same.
        ("helm/shield-low", "chief-pale/shield-high", (2, -10, False, False, True), 0),
    ],
)
def test_a_ride(a, b, after, score):
    played = ride(a, b)
    assert (played.after, JOUST.score(played.after)) == (after, score)


def test_the_last_ride_ends_it_on_points():
    miss = "helm/shield-low"
    assert [JOUST.score(ride(miss, miss, JoustPosition(3, lead)).after) for lead in (1, 0, -1)] == [1, 0.5, 0]


def test_the_steady_seat_is_forced_for_one_ride():
    at = JoustPosition(2, -1, steady_a=True)
    with pytest.raises(InputError, match=r"Kay: .* Steady-seat"):
        ride("helm/shield-low", "helm/shield-low", at)
    assert not ride("helm/steady-seat", "sinister-fess/shield-low", at).after.steady_a


def test_hurt_is_a_forced_seat_and_won_is_more_points_from_a_ride():
    played = ride("helm/shield-low", "helm/steady-seat")
    assert JOUST.struck(played.position, played.after) == (False, True)
    assert [JOUST.shaken(played.after, side) for side in (A, B)] == [False, True]


@pytest.mark.parametrize("case", VALUES["joust"], ids=lambda case: str(case["rules"]))
def test_reference_values(case):
    solution = touche.solve("joust", rules=case["rules"])
    assert solution.value == pytest.approx(case["value"], abs=1e-7) and solution.gap < 1e-7
    floor = touche.grade("random", "joust", rules=case["rules"]).floor
    assert floor == pytest.approx(case["floor_of_random_b"], abs=1e-7)


def test_three_rides_have_47_states_and_can_be_asked_about():
    solution = touche.solve(JOUST)
    assert solution.states == 47
    last = solution.at(ride=3, lead=3, steady_b=True)
    assert last.value > 0.5 and all(name.endswith("/steady-seat") for name in last.stage().mix("b"))
    with pytest.raises(InputError, match="Here lead is 0"):
        solution.at(lead=3)
