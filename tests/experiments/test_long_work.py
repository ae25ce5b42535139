"""The work that the arena saves changes no answer, and long work reports one figure that only rises."""

import numpy as np
import pytest

import touche
from touche.agents.grading.matchup import roll_duel
from touche.agents.view import Views
from touche.app.card.page import make_card
from touche.experiments.arena.meta import stand
from touche.experiments.arena.suite import cases, take_suite
from touche.experiments.arena.tabled import Tabled, tabled
from touche.experiments.arena.tournament import hold_tournament


@pytest.fixture(scope="module")
def duel():
    return touche.load_duel("duelist", hp=(4, 5))


WORK = {
    "card": lambda duel, report: make_card(duel, progress=report),
    "arena": lambda duel, report: hold_tournament(duel, ["noble", "reader"], duels=4, progress=report),
    "exact grade": lambda duel, report: touche.grade("noble", duel, progress=report),
    "rolled grade": lambda duel, report: touche.grade("reader", duel, duels=8, progress=report),
    "leaks": lambda duel, report: touche.grade("noble", duel).leaks(progress=report),
    "suite": lambda duel, report: take_suite("random", cases("flurry")[:2], progress=report),
}


@pytest.mark.parametrize("work", WORK)
def test_progress_rises_in_small_steps_to_its_end(duel, work):
    figures = [0.0]
    WORK[work](duel, lambda done, total: figures.append(done / total))
    steps = np.diff(figures)
    assert 0 <= steps.min() <= steps.max() < 0.4
    assert figures[-1] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("agent", ["noble", "reader"])
def test_entries_without_a_batch_are_those_of_the_plans(duel, agent):
    player = touche.make_agent(agent, duel, "b")
    quick = tabled(player, 2)
    assert isinstance(quick, Tabled) == (agent == "noble")
    for view in player.row_views(3):
        assert quick.entries(view) == player.plans(Views.of([view])).entries()


def test_rows_that_would_not_fit_are_not_kept(duel):
    player = touche.make_agent("nash", duel, "b")
    assert tabled(player, 10**6) is player


def test_what_a_fresh_reader_learns_does_not_reach_its_twins(duel):
    reader, foe = touche.make_agent("reader", duel, "b"), touche.make_agent("noble:skill=0", duel, "a")
    roll_duel(foe, reader, 0)
    reader.new_duel()
    untouched = touche.make_agent("reader", duel, "b")
    untouched.recall(reader.notes.copy())
    twin = reader.fresh()
    for seed in range(1, 6):
        roll_duel(foe, twin, seed)
    views = reader.row_views(4)
    assert len(twin.notes) > len(reader.notes) == len(untouched.notes)
    assert np.array_equal(reader.mix_batch(views), untouched.mix_batch(views))
    assert not np.allclose(twin.mix_batch(views), untouched.mix_batch(views))


def test_the_replicator_dynamics_of_two_agents_follow_the_logistic_curve():
    history = stand(np.array([[0.5, 0.7], [0.3, 0.5]]), np.zeros(2)).history
    times = np.linspace(0, 200, len(history))
    assert history[:, 0] == pytest.approx(1 / (1 + np.exp(-times)), abs=1e-6)
