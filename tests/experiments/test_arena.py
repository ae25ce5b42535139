import hashlib
import json
import re

import numpy as np
import pytest
from commands import ROOT, output, saved

import touche
from touche.experiments.arena.__main__ import HEADER, refresh_table
from touche.experiments.arena.entrants import bundled_agents
from touche.experiments.arena.floors import find_floor
from touche.experiments.arena.meta import stand
from touche.experiments.arena.sampling import Sampler
from touche.experiments.arena.suite import KINDS, cases
from touche.experiments.arena.tournament import hold_tournament
from touche.rules.errors import InputError

BERSERKER, TRICKSTER = (f"noble:skill=0,style={style}" for style in ("berserker", "trickster"))
AGENTS = """
class Late:
    def mix(self, view):
        print("thinking")
        return {"strike": 1}

    def observe(self, view, reveal):
        if reveal.theirs == reveal.mine == 0 and view.lead == 5 and not reveal.dealt:
            raise AssertionError("it cannot lose that")


class Broken:
    def mix(self, view):
        return 1 / 0


class Touchy:
    def __init__(self, fails=""):
        self.fails = fails

    def mix(self, view):
        return {"strike": 1}

    def observe(self, view, reveal):
        if self.fails and view.side == 1 and reveal.theirs == 0 and abs(view.lead) < 2:
            raise ValueError("only a fellow striker does that")
"""


def arena(*arguments, agents):
    return json.loads(
        output("arena", *arguments, *(part for agent in agents for part in ("--agent", agent)), "--json")
    )


def test_exact_scores_and_floors():
    agents, duel = ["nash", "random", TRICKSTER], touche.load_duel("duelist", "knight", "count")
    result = arena("duelist", "knight", "count", agents=agents)
    assert result["agents"] == agents
    assert result["errors"] == [[0] * 3] * 3
    assert result["scores"][0][0] == pytest.approx(0.7421860472, abs=1e-7)
    assert result["floors"][1][1] == pytest.approx(0.0316572953, abs=1e-7)
    assert result["scores"][2][1] == pytest.approx(touche.head_to_head(TRICKSTER, "random", duel).score)
    assert (result["ranking"][0]["agent"], result["ranking"][0]["weight"]) == ("nash", 1)
    assert result["meta_gap"] < 1e-7
    assert result["variance_cut"] is None


@pytest.mark.parametrize("variant", ["flurry", "duelist"])
@pytest.mark.slow
def test_sampling_is_unbiased_and_its_errors_are_true(variant):
    duel = touche.load_duel(variant, rules="mind-game")
    a, b = touche.make_agent(TRICKSTER, duel, "a"), touche.make_agent(BERSERKER, duel, "b")
    exact = touche.head_to_head(a, b, duel).score
    runs = [Sampler(touche.solve(duel), 60, 1, seed).sample(a, b) for seed in range(20)]
    scores, errors, plain = np.array(runs).T
    assert scores.mean() == pytest.approx(exact, abs=4 * errors.mean() / np.sqrt(len(runs)))
    assert 0.5 < scores.std(ddof=1) / errors.mean() < 1.6
    assert errors.mean() < plain.mean() / 2


@pytest.mark.slow
def test_a_reader_is_sampled_and_gains_from_a_series():
    duel = touche.load_duel("flurry")
    once, often = (
        hold_tournament(duel, ["reader", BERSERKER], duels=duels, series=series)
        for duels, series in ((20, 1), (40, 20))
    )
    assert (once.errors > 0).tolist() == [[True, True], [True, False]]
    assert once.exact == [False, True]
    assert once.variance_cut > 4
    assert often.scores[0, 1] > once.scores[0, 1] + 0.05


def test_copies_of_a_weak_agent_do_not_change_the_ranking():
    # Rock, paper and scissors, and a weak agent that only rock beats badly.
    scores = np.array([[5, 2, 8, 10], [8, 5, 2, 6], [2, 8, 5, 6], [0, 4, 4, 5]]) / 10
    floors, copied = np.array([0.2, 0.2, 0.2, 0.0]), [3, 0, 1, 2, 3, 3]
    alone, crowded = stand(scores, floors), stand(scores[np.ix_(copied, copied)], floors[copied])
    assert alone.weights == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert alone.ratings == pytest.approx([0.5, 0.5, 0.5, 0.8 / 3])
    assert crowded.ratings == pytest.approx(alone.ratings[copied])
    assert crowded.survival == pytest.approx(alone.survival[copied] / [3, 1, 1, 1, 3, 3], abs=1e-6)
    assert alone.survival == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=0.05)


def test_an_agent_that_fails_is_reported_and_the_rest_goes_on(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path, "arena_agents.py", AGENTS).parent)
    agents = ["python:arena_agents.Broken", "nash", "python:arena_agents.Late", "table:path=none.csv"]
    result = arena("flurry", "--duels", "20", agents=agents)
    assert [failure["index"] for failure in result["failures"]] == [0, 3]
    assert "ZeroDivisionError" in result["failures"][0]["error"]
    assert result["scores"][0] == [row[0] for row in result["scores"]] == [None] * 4
    assert result["scores"][1][2] == pytest.approx(0.5)
    assert [entry["index"] for entry in result["ranking"]] == [1, 2]
    with pytest.raises(InputError, match="Did you mean 'nash'"):
        arena("flurry", agents=["nash", "nosh"])
    with pytest.raises(InputError, match="every agent failed"):
        arena("flurry", agents=agents[:1])


def test_of_two_agents_of_one_class_the_one_that_failed_is_blamed(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path, "arena_agents.py", AGENTS).parent)
    agents = ["python:arena_agents.Touchy,fails=yes", "python:arena_agents.Touchy"]
    for order in (agents, agents[::-1]):
        result = arena("flurry", "--duels", "6", agents=order)
        assert [failure["agent"] for failure in result["failures"]] == agents[:1]


def test_a_sampled_floor_is_near_the_exact_one():
    class Watcher:
        def mix(self, view):
            return [0.5, 0.25, 0.25]

        def observe(self, view, reveal):
            pass

    duel = touche.load_duel("flurry", {"dice": 4}, {})
    for seat in "ab":
        found = find_floor(touche.make_agent(Watcher, duel, seat), Sampler(touche.solve(duel), 40, 1, 0))
        exact = touche.grade(Watcher().mix, duel, seat=seat)
        assert (found.exact, found.proven, found.value) == (False, 0, pytest.approx(exact.value))
        assert found.score == pytest.approx(exact.floor, abs=4 * found.error)
        assert found.error < exact.exploitability / 8


def test_of_unbeaten_agents_the_safest_gets_the_weight():
    # The first two draw with all; the third beats the fourth.
    scores = np.array([[5, 5, 5, 5], [5, 5, 5, 5], [5, 5, 5, 7], [5, 5, 3, 5]]) / 10
    assert stand(scores, np.array([0.3, 0.5, 0.4, 0.1])).weights.tolist() == [0, 1, 0, 0]
    assert stand(scores, np.array([0.3, 0.3, 0.4, 0.1])).weights.tolist() == [0, 0, 1, 0]


@pytest.mark.slow
def test_the_text_and_the_plot(tmp_path):
    text = output(
        "arena", "flurry", "--agent", BERSERKER, "--agent", "nash", "--plot", tmp_path / "shares.png"
    )
    assert text.index("1 nash") < text.index("2 noble")
    assert "All ratings tie" in text
    assert (tmp_path / "shares.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("version", "digest"), [(1, "68f9da2246dfb627"), (2, "03501689b6c39409")])
def test_each_suite_is_frozen(version, digest):
    added = json.loads((ROOT / "experiments" / "arena" / f"suite-{version}.json").read_text(encoding="utf-8"))
    assert hashlib.sha256(json.dumps(added).encode()).hexdigest()[:16] == digest


@pytest.mark.slow
def test_each_matchup_of_the_suite_is_of_its_kind():
    tests = {
        "mixed": lambda solution: solution.usage.mixed > 0.5,
        "pure": lambda solution: solution.usage.mixed < 1e-9,
        "lopsided": lambda solution: solution.value > 0.85,
        "guess-heavy": lambda solution: sum(solution.usage.guesses) > 0.5,
        "stalling": lambda solution: solution.length > 1000,
    }
    assert {case.kind for case in cases()} == set(tests) == set(KINDS)
    assert [case.name for case in cases(version=2) if not tests[case.kind](touche.solve(case.duel))] == []


@pytest.mark.slow
def test_the_suite_gives_one_score():
    perfect, even = json.loads(output("suite", "--agent", "nash", "--agent", "random", "--json"))["agents"]
    assert perfect["score"] < 1e-4
    assert even["score"] == pytest.approx(
        np.mean([matchup["exploitability"] for matchup in even["matchups"]])
    )
    assert even["matchups"][0]["exploitability"][1] == pytest.approx(
        100 * touche.grade("random", "duelist").exploitability
    )


@pytest.mark.slow
def test_the_manual_has_every_bundled_agent_and_a_row_can_be_refreshed(tmp_path):
    manual = (ROOT / "docs" / "how-to" / "arena.md").read_text(encoding="utf-8")
    assert [agent for agent in bundled_agents() if f"| `{agent}` |" not in manual.split(HEADER)[1]] == []
    page = saved(tmp_path, "arena.md", re.sub(r"\| `random` \|.*", "| `random` | 0 |", manual))
    refresh_table(page, ["random"])
    assert page.read_text(encoding="utf-8") == manual


GRUDGES = """
class Remembers:
    '''Plays evenly until they show Deflect, then Strike for ever.'''

    memories = 2

    def mix(self, view):
        return {"strike": 1} if view.memory else [1 / 3] * 3

    def remember(self, memory, reveal):
        return int(memory or reveal.theirs == 2)


class Observes:
    '''The same play, with a memory that cannot be graded exactly.'''

    provoked = False

    def new_duel(self):
        self.provoked = False

    def mix(self, view):
        return {"strike": 1} if self.provoked else [1 / 3] * 3

    def observe(self, view, reveal):
        self.provoked = self.provoked or reveal.theirs == 2
"""
OBSERVES, REMEMBERS = "python:grudges.Observes", "python:grudges.Remembers"


@pytest.fixture
def grudges(tmp_path, monkeypatch):
    monkeypatch.chdir(saved(tmp_path, "grudges.py", GRUDGES).parent)


@pytest.mark.slow
def test_the_suite_never_ranks_a_bound(grudges):
    command = ["suite", "flurry", "--agent", OBSERVES, "--agent", REMEMBERS, "--agent", "nash"]
    bound, exact, perfect = json.loads(output(*command, "--json"))["agents"]
    assert bound["score"] + 4 * bound["error"] < exact["score"]
    assert (bound["rank"], exact["rank"], perfect["rank"]) == (None, 2, 1)
    ranked, apart = output(*command).split("Not ranked")
    assert ranked.index("nash") < ranked.index(REMEMBERS)
    assert OBSERVES not in ranked
    assert f"{OBSERVES} >={bound['score']:.2f}" in " ".join(apart.split())


@pytest.mark.slow
def test_every_figure_of_a_bound_is_marked(grudges):
    text = output("suite", "flurry", "--agent", OBSERVES)
    assert len(re.findall(r">=\d+\.\d\d", text)) == 5 * 2 + 1
    assert re.findall(r" \d+\.\d\d", text) == []


def test_the_arena_does_not_rank_by_a_sampled_floor(grudges):
    result = arena("flurry", "--duels", "20", agents=[OBSERVES, REMEMBERS, "nash"])
    assert result["floors"][0][0] > result["floors"][1][0]
    assert result["floors_proven"] == pytest.approx([0, np.mean(result["floors"][1]), 0.5])
    assert [entry["agent"] for entry in result["ranking"]] == ["nash", REMEMBERS, OBSERVES]


def test_a_floor_is_exact_only_if_it_is_so_in_both_seats(grudges, monkeypatch):
    def seated(agent, duel, progress):
        return [touche.make_agent(REMEMBERS, duel, "a"), touche.make_agent(OBSERVES, duel, "b")]

    monkeypatch.setattr("touche.experiments.arena.tournament._seated", seated)
    assert hold_tournament(touche.load_duel("flurry"), [REMEMBERS], duels=4).exact == [False]


@pytest.mark.slow
def test_a_network_of_one_game_is_scored_on_that_game():
    network = f"ppo:path={ROOT / 'agents' / 'networks' / 'models' / 'flurry-rl'}"
    (alone,) = json.loads(output("suite", "flurry", "--agent", network, "--json"))["agents"]
    (both,) = json.loads(output("suite", "--agent", network, "--json"))["agents"]
    assert (both["score"], both["rank"], both["games"]) == (None, None, {"flurry": alone["score"]})
    assert both["matchups"] == alone["matchups"]
    assert both["kinds"] == {}
    assert [each["variant"] for each in both["skipped"]] == ["duelist"] * 8
    assert "plays flurry, not duelist" in both["failure"]
    text = " ".join(output("suite", "--agent", network).split())
    assert f"- - {alone['score']:.2f}" in text
    assert "played 5 of 13 matchups" in text
    with pytest.raises(InputError, match="plays flurry, not duelist"):
        output("suite", "duelist", "--agent", network)


def test_the_bundled_networks_enter_only_for_a_game_that_has_them():
    assert bundled_agents("flurry") == bundled_agents()
    assert set(bundled_agents()) - set(bundled_agents("joust")) == {"ppo", "network"}


def test_the_suite_says_that_it_has_no_joust():
    with pytest.raises(InputError, match=r"no matchup of the joust.* touche arena joust"):
        cases("joust")
