"""Released models and runs go on working in a later release, which has more features and rule keys."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")


import touche
from touche.agents.networks.learned import Learned
from touche.agents.networks.network import Network
from touche.agents.observations import Observer
from touche.games.duelist import Duelist
from touche.games.duelist.keys import DuelistRules
from touche.games.flurry import Flurry
from touche.rules.keys import Option, Switch
from touche.training import resume, train

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[1] / "data" / "formats"


def sample_duel(**rules):
    sheet = SAMPLES / "sheet-1.toml"
    duel = touche.load_duel("duelist", sheet, sheet, SAMPLES / "rules-1.toml")
    return duel.with_rules(**rules)


class LaterRules(DuelistRules):
    second_wind = Switch("Second wind", Option("no"), Option("yes"))


def add_weather(monkeypatch):
    for features in (Duelist.Features, Flurry.Features):
        monkeypatch.setattr(
            features, "of_stage", lambda *given, old=features.of_stage: {"weather": 0.7} | old(*given)
        )


@pytest.fixture
def upgrade(monkeypatch):
    """Calling it adds a rule key, and features that move most of the others to new places."""

    def add():
        add_weather(monkeypatch)
        damage = Observer._damage
        monkeypatch.setattr(Observer, "_damage", lambda *given: {"reach": -0.4} | damage(*given))
        monkeypatch.setattr(Duelist, "Rules", LaterRules)
        assert {"weather", "my_reach"} <= set(Observer(sample_duel()).names())
        assert sample_duel().rules.second_wind is False

    return add


@pytest.mark.parametrize(
    ("agent", "make_duel"),
    [
        (f"ppo:path={SAMPLES / 'model-1'}", sample_duel),
        ("ppo", lambda: touche.load_duel("duelist")),
        ("network", lambda: touche.load_duel("flurry")),
    ],
    ids=["model-1", "duelist", "flurry"],
)
def test_a_released_model_plays_the_same(agent, make_duel, upgrade, caplog):
    def mixes():
        player = touche.make_agent(agent, make_duel())
        return player.mix_batch(player.row_views(1))

    before = mixes()
    upgrade()
    assert np.array_equal(mixes(), before)
    assert not caplog.records


def test_a_rule_that_a_model_never_knew_was_at_its_default(upgrade, caplog):
    upgrade()
    touche.make_agent(f"ppo:path={SAMPLES / 'model-1'}", sample_duel(second_wind=True))
    touche.make_agent("ppo", touche.load_duel("duelist", rules={"second_wind": True}))
    assert caplog.text.count("was not trained for second_wind true.") == 2


@pytest.mark.parametrize("origin", ["released", "with history"])
def test_a_run_resumes_exactly_as_it_would_have(origin, upgrade, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    if origin == "released":
        shutil.copytree(SAMPLES / "run-1", first)
    else:
        train(sample_duel(), first, opponents=["random"], history=1, steps=256, intervals=1)
    shutil.copytree(first, second)

    def resumed(folder):
        return [resume(folder, steps=steps) for steps in (384, 512)], dict(np.load(folder / "checkpoint.npz"))

    grades, weights = resumed(first)
    upgrade()
    later_grades, later_weights = resumed(second)
    assert later_grades == grades
    assert all(np.array_equal(weights[name], later_weights[name]) for name in weights if name != "curve")
    assert Network.load(second).features == Network.load(first).features


def test_a_later_model_or_run_is_refused_for_the_feature_that_it_needs(monkeypatch, tmp_path):
    with monkeypatch.context() as later:
        add_weather(later)
        train(sample_duel(), tmp_path, steps=64, intervals=1)
    reason = "needs the feature 'weather', which this release of touche does not have. Upgrade"
    with pytest.raises(touche.InputError, match=reason):
        touche.make_agent(f"ppo:path={tmp_path}", sample_duel())
    with pytest.raises(touche.InputError, match=reason):
        resume(tmp_path, steps=128)


def test_another_table_of_moves_is_still_refused_though_no_feature_is_missing():
    reordered = sample_duel(moves=sample_duel().rules.moves[::-1])
    with pytest.raises(touche.InputError, match="another table of moves"):
        touche.make_agent(f"ppo:path={SAMPLES / 'model-1'}", reordered)

    usual = touche.load_duel("duelist")
    first, *others = usual.rules.moves
    altered = usual.with_rules(moves=(replace(first, ability="cha"), *others))
    network = touche.make_agent("ppo", usual).network
    with pytest.raises(touche.InputError, match="another table of moves"):
        Learned("the policy", network, altered, 0)


def test_a_resumed_run_reports_the_true_grade_of_a_model_that_was_graded_pruned(tmp_path):
    folder = shutil.copytree(SAMPLES / "run-1", tmp_path / "run")
    network = Network.load(folder)
    *hidden, (weights, _) = network.layers
    rare = np.log([0.991, 0.003, 0.003, 0.003], dtype=np.float32)
    replace(network, layers=(*hidden, (0 * weights, rare))).save(folder)
    truth = touche.grade(f"ppo:path={folder}", sample_duel()).exploitability
    assert resume(folder).exploitability["b"] == pytest.approx(truth, abs=1e-9)
