import re

import numpy as np
import pytest
from solver_cases import duelist, flurry

from touche import InputError, solve
from touche.games.duelist.abilities import ABILITIES
from touche.games.duelist.moves import DuelistMove
from touche.sheets.matrices import read_matrix
from touche.solver import solve_matrix, stage_game

PLAN = re.compile(r"guess (.+), yes (.+), no (.+)")


def knight_count(guesser="none"):
    return solve(duelist("knight", "count")).at((9, 7), guesser=guesser)


def nashpy_value(stage):
    game = stage.to_nashpy()
    return game[game.linear_program()][0]


def as_vector(mix, labels):
    return np.array([mix.get(label, 0) for label in labels])


@pytest.mark.parametrize("guesser", ["none", "a", "b"])
def test_nashpy_finds_the_positions_value(guesser):
    solution = knight_count(guesser)
    assert solution.stage().value == pytest.approx(solution.value, abs=1e-10)
    assert nashpy_value(solution.stage()) == pytest.approx(solution.value, abs=1e-7)


def test_flurrys_stage_games_hold_only_the_cards_in_hand():
    solution = solve(flurry({"dice": 4}, cards="spent")).at(score=(0, 1), spent=(["strike"], ["deflect"]))
    values = []
    for lead, chance in solution.leads.items():
        stage = solution.stage(lead)
        assert (stage.matrix.rows, stage.matrix.columns) == (("grapple", "deflect"), ("strike", "grapple"))
        assert set(stage.costs("a")) == {"grapple", "deflect"}
        assert nashpy_value(stage) == pytest.approx(stage.value, abs=1e-7)
        values.append(chance * stage.value)
    assert sum(values) == pytest.approx(solution.value, abs=1e-12)


def test_a_last_bout_is_rock_paper_scissors():
    payoffs = solve(flurry(bouts=1)).stage(0).matrix.payoffs
    assert payoffs == pytest.approx(np.array([[0.5, 1, 0], [0, 0.5, 1], [1, 0, 0.5]]))


def test_a_lead_that_cannot_be_rolled_is_refused():
    with pytest.raises(InputError, match="Here lead is from -9 to 9"):
        solve("flurry").stage(10)


def test_costs_are_what_each_script_gives_away_to_the_other_mix():
    stage = knight_count().stage()
    matrix, names = stage.matrix.payoffs, stage.duel.choices
    a, b = (as_vector(stage.mix(side), names) for side in "ab")
    for side, expected in (("a", stage.value - matrix @ b), ("b", a @ matrix - stage.value)):
        costs = stage.costs(side)
        assert as_vector(costs, names) == pytest.approx(expected, abs=1e-10)
        assert list(costs.values()) == sorted(costs.values())
        assert max(costs[script] for script in stage.mix(side)) < 1e-10 < max(costs.values())
    assert stage.guess_plans == []


@pytest.mark.parametrize(("guesser", "scripter"), ["ab", "ba"])
def test_the_guess_plans_earn_the_value_against_every_script(guesser, scripter):
    stage, sign = knight_count(guesser).stage(), 1 if guesser == "a" else -1
    names, plain = stage.duel.choices, knight_count().stage().matrix.payoffs
    mine, theirs = plain if guesser == "a" else -plain.T, as_vector(stage.mix(scripter), names)
    played = np.zeros((36, 36))  # [their script, mine]
    for plan in stage.guess_plans:
        for number, script in enumerate(names):
            mix = plan.yes if script.split("/")[0] == plan.move else plan.no
            played[number] += plan.chance * as_vector(mix, names)
    assert played.sum(axis=1) == pytest.approx(1)
    over_the_value = (played * mine.T).sum(axis=1) - sign * stage.value
    assert over_the_value.min() == pytest.approx(0, abs=1e-10)
    assert as_vector(stage.costs(scripter), names) == pytest.approx(over_the_value, abs=1e-10)
    assert as_vector(stage.costs(guesser), names) == pytest.approx(sign * stage.value - mine @ theirs)
    assert as_vector(stage.mix(guesser), names) == pytest.approx(theirs @ played)


@pytest.mark.parametrize("guesser", "ab")
def test_a_plans_payoffs_are_those_of_the_scripts_in_its_label(guesser):
    matrix, plain = knight_count(guesser).stage().matrix, knight_count().stage().matrix
    labels, payoffs, scripts = matrix.rows, matrix.payoffs, plain.payoffs
    if guesser == "b":
        labels, payoffs, scripts = matrix.columns, payoffs.T, scripts.T
    for label, row in zip(labels, payoffs, strict=True):
        move, yes, no = PLAN.fullmatch(label).groups()
        replies = [plain.rows.index(yes if name.split("/")[0] == move else no) for name in plain.rows]
        assert row.tolist() == scripts[replies, range(36)].tolist()


@pytest.mark.parametrize("guesser", "ab")
@pytest.mark.slow
def test_a_guess_with_too_many_plans_is_cut_to_the_limit(guesser, monkeypatch):
    names = [f"cut {n}" for n in range(8)]
    moves = [
        DuelistMove(
            name,
            ABILITIES[n % 6],
            ("physical", "mental")[n % 2],
            "offensive",
            tuple((names * 2)[n + 1 : n + 4]),
        )
        for n, name in enumerate(names)
    ]
    fencer = {"hp": 4, "ac": 12, "bth": 4, "damage": "1d2", "primes": ABILITIES}
    solution = solve("duelist", fencer, fencer, {"moves": moves, "counter_blocks": True}).at(guesser=guesser)
    stage = solution.stage()
    assert sorted(stage.matrix.payoffs.shape) == [64, 2000]
    assert solve_matrix(stage.matrix.payoffs).value == pytest.approx(solution.value, abs=1e-9)
    assert nashpy_value(stage) == pytest.approx(solution.value, abs=1e-7)
    monkeypatch.setattr(stage_game, "MAX_SIDE", 10**6)
    assert max(solution.stage().matrix.payoffs.shape) > 2000


@pytest.mark.parametrize("guesser", ["none", "a", "b"])
def test_a_stage_game_is_written_without_loss(guesser, tmp_path):
    stage = knight_count(guesser).stage()
    matrix = stage.matrix
    stage.write(tmp_path / "stage.csv")
    read = read_matrix(tmp_path / "stage.csv")
    assert (read.rows, read.columns) == (matrix.rows, matrix.columns)
    assert np.array_equal(read.payoffs, matrix.payoffs)

    stage.write(tmp_path / "stage.nfg")
    head, _, body = (tmp_path / "stage.nfg").read_text(encoding="utf-8").rpartition("}")
    assert head.startswith("NFG 1 R") and head.endswith(f"{{ {len(matrix.rows)} {len(matrix.columns)} ")
    # Gambit lists both players' payoffs, with the row changing fastest.
    numbers = np.array(body.split(), dtype=float)
    assert np.array_equal(numbers[::2], matrix.payoffs.T.ravel())
    assert np.array_equal(numbers[1::2], -numbers[::2])
