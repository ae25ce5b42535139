"""Known values, and what must hold of any duel's."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from solver_cases import VALUES, duelist, flurry, stalling, swapped

from touche import InputError, load_duel, solve
from touche.experiments.random_duels import random_duel
from touche.sheets.records import read_duel_record
from touche.sheets.rules_files import load_rules
from touche.solver.dispatch import find_equilibrium
from touche.solver.plain import solve_plainly

GAP, STALLING_GAP = 1e-7, 1e-4
ENDLESS_DUELS = json.loads((Path(__file__).parents[1] / "data" / "endless-duels.json").read_text("utf-8"))


def case_name(case):
    return f"{case['a']}-{case['b']}-{case['rules']}"


@pytest.mark.parametrize("case", VALUES["duelist"], ids=case_name)
def test_the_duelists_reference_values(case):
    solution = solve(duelist(case["a"], case["b"], **case["rules"]))
    found = {"value": solution.value, "floor_of_random_b": 1 - solution.value - solution.even_play_losses[1]}
    gaps = [solution.gap]
    if solution.duel.rules.guess != "off":
        for side in "ab":
            found[f"value_if_{side}_guesses"] = solution.at(guesser=side).value
            gaps.append(solution.at(guesser=side).gap)
    for key in case.keys() - {"a", "b", "rules", "tolerance"}:
        assert found[key] == pytest.approx(case[key], abs=case["tolerance"]), key
    assert max(gaps) < (STALLING_GAP if solution.duel == stalling() else GAP)


@pytest.mark.parametrize("case", VALUES["flurry"], ids=case_name)
def test_flurrys_reference_values(case):
    solution = solve(flurry(case["a"], case["b"], **case["rules"]))
    assert solution.value == pytest.approx(case["value"], abs=1e-9)
    assert solution.gap < GAP


@pytest.mark.parametrize("dice", [3, 5])
def test_flurry_is_played_one_third_each_in_every_state(dice):
    solution = solve(flurry({"dice": dice}))
    third = pytest.approx(dict.fromkeys(solution.duel.choices, 1 / 3), abs=1e-12)
    for score in np.ndindex(2, 2):
        for mixes in solution.at(score=score).opening.values():
            assert mixes == {"a": third, "b": third}
    assert solution.even_play_losses == pytest.approx((0, 0), abs=1e-12)


def test_the_length_of_a_best_of_three_counts_tied_bouts():
    assert solve("flurry").length == pytest.approx(2.5 / (1 - 1783 / 11664), abs=1e-12)


def test_the_default_duelists_are_even_and_mix():
    solution = solve("duelist")
    assert solution.value == pytest.approx(0.5, abs=0.02)
    assert all(len(mix) > 1 for mix in solution.opening.values())


def test_garth_and_karto_have_no_mind_game_at_any_hit_points():
    solution = solve("duelist", "garth", "karto")
    for hp_a, hp_b in np.ndindex(solution.duel.life):
        opening = solution.at((hp_a + 1, hp_b + 1)).opening
        assert opening == {"a": {"strike/strike": 1}, "b": {"thrust/thrust": 1}}


def test_the_mind_game_preset_makes_even_cards_cost_five_points():
    assert min(solve("flurry", rules="mind-game").even_play_losses) >= 0.05
    assert max(solve("flurry", rules="as-written").even_play_losses) < 1e-12


def test_the_mind_game_preset_mixes_over_half_the_rounds():
    assert solve("duelist", "garth", "karto", "mind-game").usage.mixed > 0.5
    assert solve("duelist", "garth", "karto", "as-written").usage.mixed == 0


@pytest.mark.parametrize("variant", ["flurry", "duelist"])
def test_the_mind_game_preset_is_one_rule_a_game(variant):
    preset, written = (vars(load_rules(variant, name)) for name in ("mind-game", "as-written"))
    assert sum(preset[key] != written[key] for key in preset) == 1


@pytest.mark.parametrize(("variant", "seeds"), [("duelist", range(150)), ("flurry", range(25))])
def test_random_duels_are_proved_and_swapping_sides_mirrors_them(variant, seeds):
    for seed in seeds:
        duel = random_duel(variant, seed, 6)
        solution, mirror = solve(duel), solve(swapped(duel))
        assert max(solution.gap, mirror.gap) < GAP, seed
        assert solution.value + mirror.value == pytest.approx(1, abs=GAP), seed
        assert solution.win + solution.draw / 2 == pytest.approx(solution.value, abs=1e-9), seed


@pytest.mark.parametrize(
    "duel",
    [
        *(random_duel("duelist", seed, 3) for seed in range(12)),
        *(random_duel("flurry", seed, 2) for seed in (0, 3, 4, 7)),
    ],
)
@pytest.mark.slow
def test_the_plain_solver_agrees_in_every_state(duel):
    assert find_equilibrium(duel.odds).values == pytest.approx(solve_plainly(duel.odds), abs=1e-7)


def test_a_duel_in_which_nobody_can_be_hit_is_an_endless_draw():
    solution = solve(duelist("statue", "statue", (50, 50)))
    assert (solution.win, solution.draw, solution.loss, solution.endless) == (0, 1, 0, 1)
    assert (solution.value, solution.gap, solution.length) == (0.5, 0, math.inf)


@pytest.mark.parametrize(("a", "b", "result"), [("statue", "page", "win"), ("page", "statue", "loss")])
def test_a_duelist_who_cannot_be_hit_still_attacks(a, b, result):
    solution = solve(duelist(a, b, (20, 20)))
    assert getattr(solution, result) == pytest.approx(1, abs=1e-12)
    assert solution.length < 20


def test_where_the_result_is_settled_both_still_fight():
    solution = solve(duelist("garth", "karto", (400, 3)))
    assert solution.value == pytest.approx(1, abs=1e-15)
    for mix in solution.opening.values():
        assert all("strike" in script or "thrust" in script for script in mix)


@pytest.mark.parametrize("record", ENDLESS_DUELS)
def test_endless_play_is_counted_from_whichever_phase_leads_to_it(record):
    for duel in (read_duel_record(record), swapped(read_duel_record(record))):
        for guesser in ("none", "a", "b"):
            solution = solve(duel).at(guesser=guesser)
            assert solution.endless > 0
            assert solution.win + solution.draw / 2 == pytest.approx(solution.value, abs=1e-9)


def test_a_long_stalling_duel_keeps_its_gap_in_every_state():
    found = find_equilibrium(stalling((40, 40)).odds)
    assert (found.highest - found.lowest).max() < STALLING_GAP


def test_a_designers_table_is_solved_as_its_own_game():
    # Each of three attacks counters the next, and only a counter can hit: rock, paper, scissors.
    names = ["high", "low", "wide"]
    moves = [
        {"name": name, "ability": "str", "nature": name, "stance": "offensive", "counters": [names[n - 1]]}
        for n, name in enumerate(names)
    ]
    fencer = {"hp": 3, "ac": 22, "bth": 10, "damage": "1d2"}
    solution = solve("duelist", fencer, fencer, {"moves": moves, "counter_blocks": True})
    assert solution.value == pytest.approx(0.5, abs=1e-9)
    for mix in solution.opening.values():
        openings = [sum(p for script, p in mix.items() if script.startswith(name)) for name in names]
        assert openings == pytest.approx([1 / 3] * 3)


def test_the_order_of_a_table_changes_no_value():
    duel = duelist("knight", "count")
    assert solve(duelist("knight", "count", moves=duel.rules.moves[::-1])).value == pytest.approx(
        solve(duel).value, abs=1e-9
    )


@pytest.mark.parametrize("guesser", ["none", "a", "b"])
def test_a_later_position_is_the_duel_that_starts_there(guesser):
    later = solve(duelist("knight", "count")).at((4, 9), guesser=guesser)
    fresh = solve(duelist("knight", "count", (4, 9))).at(guesser=guesser)
    for key in ("value", "win", "draw", "loss", "length"):
        assert getattr(later, key) == pytest.approx(getattr(fresh, key), abs=1e-9), key


def test_a_later_score_is_a_shorter_duel():
    longer, shorter = (solve(flurry({"dice": 4}, bouts=bouts)) for bouts in (5, 3))
    assert longer.at(score=(1, 1)).value == pytest.approx(shorter.value, abs=1e-12)
    assert longer.at(score=(2, 0)).value > longer.value > longer.at(score=(0, 2)).value


def test_the_last_cards_are_known():
    solution = solve(flurry(cards="spent", bouts=1))
    last = solution.at(spent=(["grapple", "deflect"], ["Strike", "deflect"]))
    assert last.opening[0] == {"a": {"strike": 1}, "b": {"grapple": 1}}
    assert last.stage(0).value == 1


def test_yielding_is_having_fewer_hit_points():
    fencer = {"hp": 9, "ac": 14, "bth": 5, "damage": "1d4"}
    yielding = solve("duelist", fencer | {"yield_at": 4}, "count")
    fewer = solve("duelist", fencer | {"hp": 5}, "count")
    assert (yielding.value, yielding.at((6, 2)).value) == (fewer.value, fewer.at((2, 2)).value)


@pytest.mark.parametrize(
    ("variant", "rules", "where", "message"),
    [
        ("duelist", {}, {"hp": (0, 1)}, "hp_a"),
        ("duelist", {}, {"hp": (1, 999)}, "hp_b"),
        ("duelist", {}, {"guesser": "c"}, "guesser"),
        ("duelist", {}, {"score": (1, 0)}, "score"),
        ("duelist", {"guess": "off"}, {"guesser": "a"}, "cannot arise.*guesser is none"),
        ("flurry", {}, {"hp": (1, 1)}, "hit points end nothing in a duel of bouts.*score"),
        ("flurry", {}, {"score": (2, 0)}, "score"),
        (
            "flurry",
            {"cards": "spent"},
            {"spent": (["strike"], [])},
            "cannot arise.*spent_b is strike, grapple or deflect",
        ),
    ],
)
def test_positions_that_cannot_arise_are_refused(variant, rules, where, message):
    solution = solve(load_duel(variant, rules=rules))
    with pytest.raises(InputError, match=message):
        solution.at(**where)
