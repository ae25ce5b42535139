"""The general method: against the compiled one, against reference values, and where a side can stall."""

import json
from itertools import product

import numpy as np
import pytest
from small_games import Healers, Result, Snowball, duel_of, slot
from solver_cases import DATA, HOUSE_RULES, duelist, flurry, stalling, tiny_duelist

import touche
from touche.rules.odds.graph import GraphOdds
from touche.rules.odds.graph_deriving import derive_graph_odds
from touche.solver.dispatch import method_for
from touche.solver.general import iteration, meeting
from touche.solver.general.method import GeneralMethod
from touche.solver.memory import mirrored
from touche.solver.mixes import Mixes, even_mixes

MORE_VALUES = json.loads((DATA / "more-values.json").read_text(encoding="utf-8"))
BOTH_WAYS = {
    "spent cards": lambda: flurry({"dice": 2}, {"dice": 1}, cards="spent", card_bonus="3,2,1"),
    "margins": lambda: flurry({"hp": 4, "dice": 2}, {"hp": 5, "dice": 1}, end="hp", damage="margin"),
    "the guess": lambda: duelist("knight", "count", end="touches", touches=2),
    "wounds and no repeats": lambda: tiny_duelist(wounded=3, repeats=False),
    "every house rule": lambda: tiny_duelist(**HOUSE_RULES["every house rule"]),
}


@pytest.fixture(params=BOTH_WAYS, scope="module")
def both(request):
    """A duel, its compiled method and its general one."""
    duel = BOTH_WAYS[request.param]()
    derived = derive_graph_odds(duel)
    assert (derived.phases, derived.stages) == (duel.phases, duel.stages)
    return duel, method_for(duel.odds), GeneralMethod(derived.odds)


def assert_same_flow(one, other):
    for figure in ("win", "draw", "loss", "endless", "score", "length"):
        assert getattr(one, figure) == pytest.approx(getattr(other, figure), abs=1e-9), figure


def test_both_methods_find_the_same_values(both):
    _, compiled, general = both
    found = general.equilibrium()
    assert (found.highest - found.lowest).max() < 1e-7
    assert found.values == pytest.approx(compiled.values(), abs=1e-8)


def test_each_method_proves_the_others_strategies(both):
    _, compiled, general = both
    for solver, prover in ((compiled, general), (general, compiled)):
        found = solver.equilibrium()
        for side in (0, 1):
            values = prover.reply_values(
                1 - side, lambda life, side=side, found=found: found.rows[life - 1][side]
            )
            assert values == pytest.approx(found.values, abs=1e-8)
        assert_same_flow(*(each.follow(lambda life, found=found: found.rows[life - 1]) for each in both[1:]))


def test_both_methods_give_the_same_stage_games(both):
    duel, compiled, general = both
    values = compiled.values()
    one, other = compiled.payoffs(values), general.payoffs(values)
    for life_a, stage in product(range(1, duel.life[0] + 1), range(0, duel.odds.stages, 5)):
        assert one.matrices(life_a, stage) == pytest.approx(other.matrices(life_a, stage), abs=1e-12)
        cells = np.array([duel.life[1] - 1, 0])
        assert one.matrices(life_a, stage, cells) == pytest.approx(
            other.matrices(life_a, stage, cells), abs=1e-12
        )
        assert one.at(life_a, 1, stage) == pytest.approx(other.at(life_a, 1, stage), abs=1e-12)


@pytest.mark.parametrize("many_meetings", [0, 10**9], ids=["a round at a time", "by chains"])
@pytest.mark.parametrize(("style", "side"), [("show-off", 1), ("creature-of-habit", 0)])
def test_both_methods_reply_alike_to_a_memory(both, style, side, many_meetings, monkeypatch):
    monkeypatch.setattr(meeting, "_MANY_MEETINGS", many_meetings)
    duel, *methods = both
    noble = touche.make_agent(f"noble:style={style},skill=0", duel, side)
    assert noble.memories > 1
    rule = mirrored(noble.next_memory) if side else noble.next_memory
    compiled, general = (method.with_memory(rule) for method in methods)
    values, reply = general.best_reply(1 - side, noble.row)
    assert values == pytest.approx(compiled.reply_values(1 - side, noble.row), abs=1e-9)

    even = even_mixes(general.odds, 1 - side)
    for other in (reply, lambda _: even):

        def rows(life, other=other):
            return (other(life), noble.row(life)) if side else (noble.row(life), other(life))

        assert_same_flow(general.follow(rows), compiled.follow(rows))


@pytest.mark.slow
def test_both_methods_agree_where_a_guesser_can_stall():
    duel = stalling().with_rules(end="touches", touches=2)
    found = GeneralMethod(derive_graph_odds(duel).odds).equilibrium()
    assert (found.highest - found.lowest).max() < 1e-4
    compiled = method_for(duel.odds)
    assert found.values == pytest.approx(compiled.values(), abs=1e-4)
    assert found.lowest == pytest.approx(
        compiled.reply_values(1, lambda life: found.rows[life - 1][0]), abs=1e-7
    )


@pytest.mark.parametrize("case", MORE_VALUES["conflict"], ids=lambda case: str(case["value"]))
def test_the_conflicts_reference_values(case):
    solution = touche.solve("conflict", case["a"], case["b"], case["rules"])
    assert solution.value == pytest.approx(case["value"], abs=1e-8)
    assert 1 - solution.value - solution.even_play_losses[1] == pytest.approx(
        case["floor_of_random_b"], abs=1e-8
    )
    assert solution.gap < 1e-7
    assert solution.win + solution.draw + solution.loss == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("case", MORE_VALUES["duelist"], ids=lambda case: " ".join(case["rules"]))
def test_the_duelists_house_rules_are_compiled_and_have_the_reference_values(case):
    duel = duelist(case["a"], case["b"], case["hp"], **case["rules"])
    assert not isinstance(duel.odds, GraphOdds)
    solution = touche.solve(duel)
    assert solution.value == pytest.approx(case["value"], abs=1e-8)
    assert solution.win + solution.draw / 2 == pytest.approx(case["value"], abs=1e-8)
    assert (solution.gap < 1e-7, solution.endless) == (True, 0)


def test_a_game_that_breaks_an_assumption_gets_the_general_method():
    duel = duel_of(Healers)
    assert isinstance(duel.odds, GraphOdds) and duel.life == (3, 3)
    solution = touche.solve(duel)
    assert solution.values + solution.values.T == pytest.approx(np.ones((3, 3)), abs=1e-9)
    # With 1 hp each, both swing and hit two times in three.
    assert solution.at(hp=(1, 1)).draw == pytest.approx(1 / 2)
    assert solution.gap < 1e-9


def test_endless_play_is_a_draw():
    solution = touche.solve(duel_of(Healers, slots=(slot("move", "rest"),)))
    assert (solution.value, solution.endless, solution.draw, solution.length) == (0.5, 1, 1, np.inf)


def test_a_loser_who_can_stall_is_not_beaten():
    def play(self, position, moves, roller):
        return position._replace(result="home") if moves[1] == "act" else position

    solution = touche.solve(duel_of(Snowball, play=play))
    assert (solution.value, solution.gap, solution.endless) == (0.5, 0, 1)
    # Against a B who acts half of the time A wins, but B's best reply is to wait for ever.
    assert solution.even_play_losses == (0, 0.5)


def test_a_value_that_can_only_be_approached():
    solution = touche.solve(duel_of(Snowball))
    assert solution.value == pytest.approx(1, abs=1e-7) and solution.gap < 1e-7
    assert 0 < solution.opening["a"]["act"] < 1e-6


def test_at_its_limit_it_reports_the_true_gap(monkeypatch):
    monkeypatch.setattr(iteration, "_MOST_NEWTON_STEPS", 1)
    monkeypatch.setattr(iteration, "MOST_TRIALS", 2)
    solution = touche.solve(duel_of(Snowball))
    # B's best reply is to throw at once, which hits if A runs. A's best reply wins for sure, or else draws.
    runs, throws = (solution.opening[side].get("act", 0) for side in "ab")
    assert runs > 1e-3 and throws < 1
    assert solution.gap == pytest.approx(runs, abs=1e-12)


@pytest.mark.slow
def test_scripts_of_three_from_eight_moves():
    def play(self, position, moves, roller):
        step = (int(moves[0][1]) - int(moves[1][1])) % 8
        return position._replace(hp_a=position.hp_a - (step == 7), hp_b=position.hp_b - (step == 1))

    slots = tuple(slot(f"s{place}", *(f"m{n}" for n in range(8)), exchange=place) for place in range(3))
    solution = touche.solve(duel_of(Healers, play=play, slots=slots, start=Healers.start._make((2, 1))))
    assert len(solution.duel.choices) == 512
    assert solution.value == pytest.approx(3 / 4, abs=1e-9) and solution.gap < 1e-7


def test_the_best_reply_waits_for_two_rare_mistakes_in_a_row():
    def play(self, position, moves, roller):
        if moves[0] == "act":
            return Result("hit" if position.result == "near" else "near")
        return Result("home" if moves[1] == "act" else "open")

    scores = {"open": None, "near": None, "hit": 0.0, "home": 0.25}
    duel = duel_of(Snowball, play=play, score=lambda self, position: scores[position.result])
    careless = Mixes.from_dense(np.tile([1 - 1e-10, 1e-10], (2, 1, 1)))
    method = method_for(duel.odds)
    # B can have 1/4 at once. Waiting gains only 1e-20 in a round, but in the end it gives 0.
    values, reply = method.best_reply(1, lambda _: careless)
    assert values[1, :, 1] == pytest.approx([0, 0], abs=1e-12)
    flow = method.follow(lambda life: (careless, reply(life)))
    assert (flow.loss, flow.length) == pytest.approx((1, 1e20))
