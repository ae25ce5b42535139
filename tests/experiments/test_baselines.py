"""The baselines: their clock, their figures, their file, and each kind of learner."""

import time
from collections import Counter
from importlib import import_module

import pytest
from commands import ROOT

import touche
from touche.agents.specs import make_agent
from touche.experiments.baselines import protocol
from touche.experiments.baselines.protocol import CHECKPOINTS, Checkpoint
from touche.experiments.baselines.report import draw_curves, estimate, table
from touche.experiments.baselines.results import PUBLISHED, Measured, Results
from touche.experiments.baselines.running import measure


def run_with(*points, seed=0):
    curve = [Checkpoint(place, 1000 * place, each - 1, each + 1) for place, each in enumerate(points)]
    return Measured("flurry", "magnet", seed, curve)


@pytest.fixture
def clock(monkeypatch):
    """The processor's time, which moves only when a test moves it."""
    now = [0.0]
    monkeypatch.setattr(time, "process_time", lambda: now[0])
    return now


def test_the_interval_is_students():
    # The deviation is the root of 2.5, and the quantile for four degrees of freedom is 2.776.
    assert estimate([1, 2, 3, 4, 5]) == pytest.approx((3, 1.963), abs=1e-3)
    assert str(estimate([1.5])) == "1.50"


@pytest.mark.slow
def test_the_table_keeps_the_last_apart_from_the_best_and_the_start_is_never_best(tmp_path):
    results = Results(2, {}, [run_with(1, 3, 6), run_with(1, 3, 8, seed=1)])
    assert table(results).splitlines()[2:] == [
        "| Flurry | `magnet` | 7.00 ± 12.71 | 3.00 ± 0.00 | 2 | 2.0 | 2 |"
    ]
    draw_curves(results, tmp_path / "curves.svg")
    assert "magnet" in (tmp_path / "curves.svg").read_text(encoding="utf-8")


def test_the_manual_has_the_table_of_the_published_runs():
    assert table(Results.load(PUBLISHED)) in (ROOT / "docs" / "reference" / "benchmark.md").read_text(
        encoding="utf-8"
    )


def test_learning_is_timed_and_grading_is_not(clock):
    duel = protocol.DUELS["flurry"]()

    def learn_a_little():
        clock[0] += 0.25
        return 3

    def seated(side):
        clock[0] += 100
        return make_agent("random", duel, side)

    curve = protocol.learn_by_the_clock(learn_a_little, seated, CHECKPOINTS)
    assert [each[:2] for each in curve] == [(second, 12 * second) for second in range(CHECKPOINTS + 1)]
    assert curve[-1].b == pytest.approx(100 * touche.grade("random", duel).exploitability)


def test_results_are_read_as_they_were_saved(tmp_path):
    results = Results(2, {"torch": "2"}, [run_with(1, 3, 6), run_with(1, 3, 8, seed=1)])
    results.save(tmp_path / "runs.json")
    assert Results.load(tmp_path / "runs.json") == results


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[]", "no results"), ("{", "no results"), ('{"format": 1}', "no results"), ('{"format": 2}', "later")],
)
def test_another_file_is_refused(tmp_path, text, cause):
    (tmp_path / "runs.json").write_text(text, encoding="utf-8")
    with pytest.raises(touche.InputError, match=cause):
        Results.load(tmp_path / "runs.json")


@pytest.mark.slow
def test_a_measurement_goes_on_from_its_file(tmp_path):
    pytest.importorskip("stable_baselines3")
    path = tmp_path / "runs.json"
    (first,) = measure(path, ["flurry"], ["plain"], 1, 0.01)
    (second,) = measure(path, ["flurry"], ["plain"], 2, 0.01)
    assert (first.seed, second.seed) == (0, 1)
    assert second.curve[0][:2] == (0, 0) and second.last.steps >= 1000
    assert [run.seed for run in Results.load(path).runs] == [0, 1]
    with pytest.raises(touche.InputError, match=r"--seconds 0\.01"):
        next(measure(path, ["flurry"], ["plain"], 3, 5))


@pytest.mark.slow
def test_our_methods_are_not_timed_while_they_are_graded(clock, monkeypatch):
    pytest.importorskip("stable_baselines3")
    ours = import_module("touche.experiments.baselines.ours")
    grade = ours.Run.measure

    def slow_grade(run, network):
        clock[0] += 100
        return grade(run, network)

    def slow_step(run):
        clock[0] += 1
        return True

    monkeypatch.setattr(ours.Run, "measure", slow_grade)
    monkeypatch.setattr(ours.Run, "_on_step", slow_step)
    curve = ours.learn(protocol.DUELS["flurry"](), "magnet", 0, 640)
    # So short a run steps 16 environments at once.
    assert [each[:2] for each in curve] == [(steps / 16, steps) for steps in range(0, 641, 64)]


@pytest.mark.slow
def test_a_run_that_misses_its_time_is_made_again(monkeypatch):
    pytest.importorskip("stable_baselines3")
    ours = import_module("touche.experiments.baselines.ours")
    tried = []

    def learn(duel, method, seed, steps):
        tried.append(steps)
        return [Checkpoint(steps / 1000, steps, 0, 0)]

    monkeypatch.setattr(ours, "learn", learn)
    ours.learn_for(None, "plain", 0, 20, like=Checkpoint(1, 1100, 0, 0))
    ours.learn_for(None, "plain", 0, 20, like=Checkpoint(1, 1300, 0, 0))
    assert tried == [22_000, 26_000, 20_000]


@pytest.mark.slow
def test_plain_ppo_learns_from_whole_rollouts():
    pytest.importorskip("stable_baselines3")
    plain_ppo = import_module("touche.experiments.baselines.plain_ppo")
    start, *_, last = plain_ppo.learn(protocol.DUELS["flurry"](), 0, 0.01)
    assert last.steps == 2 * 2048
    assert last.points != start.points


@pytest.mark.slow
def test_nfsp_is_graded_as_openspiel_plays_it():
    pytest.importorskip("pyspiel")
    pytest.importorskip("tree")
    pytest.importorskip("torch")
    nfsp, openspiel = map(import_module, ("touche.experiments.baselines.nfsp", "touche.envs.openspiel"))
    duel = touche.load_duel("duelist", "knight", "count", hp=(2, 3))
    play = nfsp.SelfPlay(duel, 0)
    assert play.play_a_duel() >= 2

    class Policy:
        def action_probabilities(self, state):
            side, legal = state.current_player(), state.legal_actions()
            seen = {"info_state": {side: state.observation_tensor(side)}, "legal_actions": {side: legal}}
            moment = nfsp._rl_environment.TimeStep(seen | {"current_player": side}, None, None, None)
            with play.agents[side].temp_mode_as(nfsp._nfsp.MODE.AVERAGE_POLICY):
                chances = play.agents[side].step(moment, is_evaluation=True).probs
            return {action: float(chances[action]) for action in legal}

    for side in (0, 1):
        # Larger weights make the mixes far from even, so that a wrong one shows.
        for weights in play.agents[side]._avg_network.parameters():
            weights.data *= 4
        one_by_one = make_agent(openspiel.as_agent(Policy(), play.game), duel, side)
        assert protocol.given_away(play.seated(side)) == pytest.approx(
            protocol.given_away(one_by_one), abs=1e-3
        )


def test_rolled_rounds_have_the_games_odds():
    pytest.importorskip("pyspiel")
    turns, rolled_turns = map(
        import_module, ("touche.envs.openspiel.turns", "touche.experiments.baselines.rolled_turns")
    )
    duel = touche.load_duel("duelist", "knight", "count", hp=(6, 6))
    exact = turns.Turns(duel, 10)
    rolled = rolled_turns.RolledTurns(exact, seed=0)
    chosen = exact.opening(duel.start)._replace(first=0, second=7)

    def ending(result):
        score = duel.score(result.position)
        return result if score is None else score

    seen = Counter()
    for _ in range(2000):
        turn = chosen._replace()
        ((result, _),) = rolled.chances(turn)
        assert rolled.after(turn, 0) == exact.opening(result.position, rolled.after(turn, 0).past)
        seen[ending(result)] += 1 / 2000
    odds = {ending(result): chance for result, chance in exact.chances(chosen)}
    assert len(odds) > 3 and set(seen) <= set(odds)
    assert {each: seen[each] for each in odds} == pytest.approx(odds, abs=0.03)
