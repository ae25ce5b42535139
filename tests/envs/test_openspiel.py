"""Duels as OpenSpiel games: its own checks, its exploitability against ours, and its CFR."""

import pickle
from importlib import import_module

import numpy as np
import pytest

import touche
from touche.games import all_games

pyspiel = pytest.importorskip("pyspiel")
openspiel = import_module("touche.envs.openspiel")
cfr, exploitability = (
    import_module(f"open_spiel.python.algorithms.{name}") for name in ("cfr", "exploitability")
)
policy = import_module("open_spiel.python.policy")

MOVES = [
    {"name": "lunge", "ability": "str", "nature": "physical", "stance": "offensive", "counters": []},
    {"name": "ward", "ability": "dex", "nature": "mental", "stance": "defensive", "counters": ["lunge"]},
]


def tiny_duel(rounds=2):
    """Four scripts a side, first blood, and a guess that can be earned for the second round."""
    rules = {"moves": MOVES, "end": "touches", "rounds": rounds, "riposte": True}
    return touche.load_duel("duelist", "garth", "karto", rules)


def our_exploitability(agent, duel):
    return np.mean([touche.grade(agent, duel, seat=seat).exploitability for seat in "ab"])


@pytest.mark.parametrize("variant", all_games())
def test_every_game_passes_openspiels_own_checks(variant):
    game = openspiel.load_game(variant, max_rounds=4)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    copy = pickle.loads(pickle.dumps(game))
    assert str(copy.new_initial_state()) == str(game.new_initial_state())


def test_it_is_registered_by_name():
    game = pyspiel.load_game("touche(variant=flurry,a=garth,b=karto,rules=mind-game)")
    assert game.duel == touche.load_duel("flurry", "garth", "karto", "mind-game")
    assert dict(game.new_initial_state().chance_outcomes())[9] == pytest.approx(10_260 / 46_656)


def test_a_script_is_secret_but_for_the_guessers_answer():
    game = openspiel.load_game("duelist")
    start = game.new_initial_state()
    start.turn = start.turn._replace(position=start.turn.position._replace(guesser="b"))
    after_script = [
        start.child(game.duel.choices.index(name)) for name in ("parry/parry", "parry/feint", "evade/feint")
    ]
    assert len({state.information_state_string(1) for state in after_script}) == 1
    guess = after_script[0].string_to_action("guess parry")
    after_guess = [state.child(guess) for state in after_script]
    for seen in (lambda state: state.information_state_string(1), lambda state: state.observation_tensor(1)):
        one, same_opening, other = map(seen, after_guess)
        assert one == same_opening != other
    assert after_guess[0].information_state_string(0) == after_script[0].information_state_string(0)


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["random", "nash", "noble:style=creature-of-habit,skill=0"])
def test_its_exploitability_is_ours(agent):
    duel = tiny_duel()
    game = openspiel.load_game(duel)
    theirs = openspiel.as_policy(agent, game)
    ours = our_exploitability(agent, duel)
    assert (ours > 0.01) == (agent != "nash")
    assert exploitability.nash_conv(game, theirs) / 4 == pytest.approx(ours, abs=1e-9)
    assert openspiel.grade_policy(theirs, game).exploitability == pytest.approx(ours, abs=1e-9)


@pytest.mark.slow
def test_its_cfr_approaches_our_value():
    duel = tiny_duel()
    game, value = openspiel.load_game(duel), touche.solve(duel).value
    solver, grades = cfr.CFRPlusSolver(game), []
    for iterations in (2, 28):
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        grades.append(openspiel.grade_policy(solver.average_policy(), game))
    early, late = grades
    assert late.floors[0] <= value <= 1 - late.floors[1]
    assert late.exploitability < min(0.002, early.exploitability / 5)
    assert late.exploitability == pytest.approx(
        exploitability.exploitability(game, solver.average_policy()) / 2
    )
    with pytest.raises(touche.InputError, match="grade_policy"):
        touche.grade(openspiel.as_agent(solver.average_policy(), game), duel)


@pytest.mark.parametrize("variant", ["duelist", "flurry", "joust"])
def test_a_policy_of_observations_is_graded_in_a_whole_duel(variant):
    duel = touche.load_duel(variant, **({"hp": (3, 3)} if variant == "duelist" else {}))
    game = openspiel.load_game(duel)
    even = openspiel.as_agent(policy.UniformRandomPolicy(game), game)
    assert our_exploitability(even, duel) == pytest.approx(our_exploitability("random", duel), abs=1e-9)
    perfect = openspiel.as_agent(openspiel.as_policy("nash", game), game)
    assert our_exploitability(perfect, duel) == pytest.approx(0, abs=1e-8)


def test_a_tree_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr("touche.envs.openspiel.policies.MAX_TURNS", 1000)
    game = openspiel.load_game("flurry")
    with pytest.raises(touche.InputError, match="max_rounds"):
        openspiel.grade_policy(policy.UniformRandomPolicy(game), game)
