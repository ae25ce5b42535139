import json
from dataclasses import replace
from random import Random

import decimal_reply
import numpy as np
import pytest
import typer
from commands import ROOT
from solver_cases import duelist

from touche import load_duel, solve
from touche.experiments import soundness
from touche.sheets.records import read_duel_record
from touche.solver import solution as solutions
from touche.solver.dispatch import method_for
from touche.solver.mixes import blended, even_mixes, plan_mixes

# Duels that once left values outside their proof. They are stored whole, as what a seed draws may change.
SMALL_STEP_DUELS = ROOT / "tests" / "data" / "small-newton-step-duels.json"
# In these, a reply could gain 1e-11 a round for ever by circling through the phases.
SLOW_CYCLE_DUELS = ROOT / "tests" / "data" / "slow-cycle-duels.json"
# In these, a side waits through several phases for a slip that is rarer than rounding.
RARE_SLIP_DUELS = ROOT / "tests" / "data" / "rare-slip-duels.json"
# These need slips near or past the limit of what the best reply can see, some hidden behind others.
SLIPS = ROOT / "tests" / "data" / "slips"


@pytest.mark.slow
def test_a_sample_of_random_duels_is_sound(capsys):
    with pytest.raises(typer.Exit) as ended:
        # Some of these seeds need the patient method.
        soundness.main(pairs=60, first=50, plain=3, agents=5, conflicts=2)
    report = capsys.readouterr().out
    assert ended.value.exit_code == 0, report
    for line in ("62 solved", "2 of the conflict", "3 checked by the plain solver", "5 played by the agents"):
        assert line in report
    assert "needed the method patient" in report


@pytest.mark.parametrize("record", json.loads(SMALL_STEP_DUELS.read_text(encoding="utf-8")))
def test_flurrys_values_are_within_their_proof_when_newtons_last_step_is_small(record):
    assert list(soundness.proof_faults(solve(read_duel_record(record)), Random(0))) == []


@pytest.mark.parametrize("record", json.loads(SLOW_CYCLE_DUELS.read_text(encoding="utf-8")))
def test_tiny_gains_that_add_up_over_a_cycle_of_phases_are_not_left(record):
    assert list(soundness.proof_faults(solve(read_duel_record(record)), Random(0))) == []


@pytest.mark.parametrize("record", json.loads(RARE_SLIP_DUELS.read_text(encoding="utf-8")))
def test_mixes_with_chances_below_rounding_are_proved(record):
    assert list(soundness.proof_faults(solve(read_duel_record(record)), Random(0))) == []


@pytest.mark.slow
def test_the_general_method_decides_where_the_plain_solver_misses_the_value():
    record = json.loads((ROOT / "tests" / "data" / "slow-plain-duel.json").read_text(encoding="utf-8"))
    solution = solve(read_duel_record(record))
    assert abs(soundness.solve_plainly(solution.duel.odds)[-1, 0, -1] - solution.value) > 1e-5
    assert list(soundness.plain_faults(solution, Random(0))) == []


@pytest.mark.parametrize("slip", [1e-7, 1e-12, 1e-17, 1e-22])
@pytest.mark.parametrize("side", [0, 1])
def test_the_best_reply_circles_through_phases_to_wait_for_a_slip_however_rare(side, slip):
    duel = read_duel_record(json.loads(RARE_SLIP_DUELS.read_text(encoding="utf-8"))[0])
    odds = duel.with_stats(0, hp=1, yield_at=0).with_stats(1, hp=1, yield_at=0).odds
    # This script only defends, so nothing happens until the side slips, and a slip can be punished for sure.
    defence = duel.choices.index("move 2/move 2")
    waiting = plan_mixes([(0, defence, defence)] * odds.stages, odds.guesser == side)
    shares = np.full(odds.stages, slip)
    slipping = blended([(waiting, 1 - shares), (even_mixes(odds, side), shares)])
    values = method_for(odds).reply_values(1 - side, lambda _: slipping)
    assert values[1, :, 1] == pytest.approx([side] * odds.phases, abs=1e-6)


def assert_proved_in_long_decimals(duel):
    found = solutions.equilibrium_of(duel)
    for side, proved in enumerate((found.highest, found.lowest)):
        exact = decimal_reply.reply_values(duel.odds, side, found.rows)
        assert proved[1:, :, 1:] == pytest.approx(exact[1:, :, 1:], abs=1e-11)


def slips_duel(name):
    return read_duel_record(json.loads((SLIPS / f"{name}.json").read_text(encoding="utf-8")))


@pytest.mark.parametrize("armour", [22, 23, 24, 25])
def test_the_proof_agrees_with_a_best_reply_in_long_decimals(armour):
    assert_proved_in_long_decimals(slips_duel("nested").with_stats(0, ac=armour).with_stats(1, hp=2))


def test_slips_in_several_phases_do_not_hide_a_large_gap_from_the_search():
    duel = slips_duel("nested").with_stats(0, ac=27, bth=22).with_stats(1, hp=8, bth=22)
    assert list(soundness.proof_faults(solve(duel), Random(0))) == []
    assert_proved_in_long_decimals(duel)


@pytest.mark.parametrize("name", ["rare", "rare-and-long"])
def test_a_slip_that_stops_stalling_is_kept_however_rare(name):
    assert list(soundness.proof_faults(solve(slips_duel(name)), Random(0))) == []


def test_a_gap_that_floating_point_cannot_close_is_reported_truly():
    assert_proved_in_long_decimals(slips_duel("too-rare"))


@pytest.mark.parametrize(
    ("grid", "check", "fault"),
    [
        ("highest", soundness.proof_faults, "a gap of 1.0e-03"),
        ("values", soundness.proof_faults, "a value is outside its proof"),
        ("lowest", soundness.proof_faults, "a value is outside its proof"),
        ("values", soundness.plain_faults, "the plain solver differs by 1.0e-03"),
    ],
)
def test_a_wrong_answer_is_a_fault(grid, check, fault, monkeypatch):
    duel = duelist("knight", "count", (1, 1))
    right = solutions.equilibrium_of(duel)
    shifted = getattr(right, grid).copy()
    shifted[1:, :, 1:] += 1e-3
    wrong = replace(right, **{grid: shifted})  # The store holds it only for as long as we do.
    monkeypatch.setitem(solutions._IN_USE, duel, wrong)
    assert any(fault in found for found in check(solve(duel), Random(0)))


def test_the_second_opinion_on_a_graph_notices_wrong_values_and_wrong_odds(monkeypatch):
    duel = load_duel("conflict", {"disposition": 2}, {"disposition": 2, "dice": 2})

    def faults():
        return " ".join(soundness.sampled_faults(solve(duel), Random(0)))

    right = solutions.equilibrium_of(duel)
    assert faults() == ""
    wrong = replace(right, values=0.99 * right.values)
    monkeypatch.setitem(solutions._IN_USE, duel, wrong)
    assert "HiGHS differs" in faults()
    monkeypatch.setitem(solutions._IN_USE, duel, right)
    monkeypatch.setattr(type(duel), "play", lambda self, position, moves, roller: position)
    assert "the rules differ" in faults()
