"""The policy CSV."""

import csv
from collections import defaultdict
from itertools import product

import pytest
from solver_cases import duelist, flurry, stalling

from touche import solve


def written(solution, tmp_path, keys):
    """The header, and the rows by their first so many cells."""
    solution.write_policy(tmp_path / "policy.csv")
    with (tmp_path / "policy.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert len({tuple(row[:-1]) for row in rows}) == len(rows)
    states = defaultdict(dict)
    for *cells, chance in rows:
        assert float(chance) > 0
        states[tuple(cells[:keys])][tuple(cells[keys:])] = float(chance)
    return ",".join(header), states


@pytest.mark.parametrize("duel", [duelist("knight", "count", (5, 3)), stalling((5, 3))])
def test_a_duelist_policy_is_the_whole_solution(duel, tmp_path):
    solution = solve(duel)
    header, states = written(solution, tmp_path, 4)
    assert header == "side,hp_a,hp_b,guesser,guess,answer,first,second,probability"
    assert set(states) == set(product("ab", "12345", "123", ("none", "a", "b")))
    for (side, hp_a, hp_b, guesser), rows in states.items():
        stage = solution.at((int(hp_a), int(hp_b)), guesser=guesser).stage()
        if side == guesser:
            expected = {
                (plan.move, answer, *script.split("/")): plan.chance * chance
                for plan in stage.guess_plans
                for answer in ("yes", "no")
                for script, chance in getattr(plan, answer).items()
            }
        else:
            expected = {("", "", *script.split("/")): chance for script, chance in stage.mix(side).items()}
        assert rows == pytest.approx(expected, rel=1e-14, abs=0)
        for answer in ("yes", "no") if side == guesser else ("",):
            assert sum(p for cells, p in rows.items() if cells[1] == answer) == pytest.approx(1, abs=1e-14)


def test_a_flurry_policy_has_every_score_hand_and_lead(tmp_path):
    solution = solve(flurry({"dice": 1}, {"dice": 2}, cards="spent"))
    header, states = written(solution, tmp_path, 6)
    assert header == "side,wins_a,wins_b,spent_a,spent_b,lead,card,probability"
    assert len(states) == 2 * solution.states == 2 * 4 * 19 * len(solution.leads)
    for (side, wins_a, wins_b, *hands, lead), rows in states.items():
        spent = [hand.split("+") if hand else [] for hand in hands]
        mix = solution.at(score=(int(wins_a), int(wins_b)), spent=spent).stage(int(lead)).mix(side)
        assert rows == {(card,): chance for card, chance in mix.items()}
        assert sum(mix.values()) == pytest.approx(1, abs=1e-14)
        assert not set(mix) & set(spent["ab".index(side)])


def test_hit_points_in_a_policy_are_the_sheets_own(tmp_path):
    fencer = {"hp": 6, "ac": 14, "bth": 5, "damage": "1d4", "yield_at": 4}
    _, states = written(solve("duelist", fencer, fencer | {"hp": 5}, {"guess": "off"}), tmp_path, 4)
    assert set(states) == set(product("ab", "56", "5", ["none"]))


def test_an_interrupted_policy_leaves_the_old_file(tmp_path):
    def interrupt(done, total):
        if done == total - 1:
            raise KeyboardInterrupt

    path = tmp_path / "policy.csv"
    path.write_text("old", encoding="utf-8")
    with pytest.raises(KeyboardInterrupt):
        solve("duelist").write_policy(path, progress=interrupt)
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]
