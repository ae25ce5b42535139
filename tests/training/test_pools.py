"""The method `expected`, which trains one network on many duels."""

import json

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch
from commands import output

import touche
from touche.agents.networks.learned import Learned
from touche.agents.networks.network import Network
from touche.agents.view import Views
from touche.rules.errors import InputError
from touche.solver.dispatch import method_for
from touche.solver.solution import equilibrium_of
from touche.training import resume, train
from touche.training.learning.algorithms import new_algorithm
from touche.training.learning.mirror import renamed
from touche.training.learning.policies import actor_of, network_of
from touche.training.pools.advantages import Judge
from touche.training.pools.outlooks import Outlooks
from touche.training.pools.pool_env import PoolEnv
from touche.training.runs.folder import RunFolder
from touche.training.runs.run import Run
from touche.training.settings import Settings
from touche.training.tuning import tuning_for

pytestmark = pytest.mark.slow

PRESETS = ("as-written", "mind-game", "swashbuckler")
DUELISTS = [touche.load_duel("duelist", "knight", "count", preset, hp=(7, 5)) for preset in PRESETS]
FLURRIES = [touche.load_duel("flurry", rules=preset) for preset in PRESETS]
SPENT = touche.load_duel("flurry", rules={"end": "hp", "damage": "margin", "cards": "spent"}, hp=(5, 4))


def started(duels, count=64):
    env = PoolEnv(duels, 2 * count)
    env.seed(0)
    return env, env.reset()


def untrained(env):
    return new_algorithm(Settings(env.duels[0].variant, method="expected", width=16), env, 0)


@pytest.mark.parametrize("duels", [DUELISTS, [*FLURRIES, SPENT]], ids=["duelist", "flurry"])
def test_the_kept_network_plays_as_the_policy_did_in_each_duel_of_a_mixed_pool(duels):
    env, _ = started(duels)
    model = untrained(env).learn(2000)
    network = network_of(model.policy.kept(), duels[0].variant, env.observation_names)
    observations = env.reset()
    theirs = model.policy.mean(torch.as_tensor(observations)).softmax(dim=1).numpy()
    assert np.abs(network.probabilities(observations) - theirs).max() < 1e-5

    assert len({env.view(index).duel for index in range(env.num_envs)}) == len(duels)
    for index, observation in enumerate(observations):
        state, duel, side = env.engine.states[index // 2], env.view(index).duel, index % 2
        stage = env.engine.tables.stages[state["stage"]]["number"]
        views = Views(duel, side, *np.array([[state["life_a"]], [state["life_b"]], [stage], [0], [0]]))
        assert Learned("it", network, duel, side).inputs(views)[0] == pytest.approx(observation, abs=1e-4)


@pytest.mark.parametrize(
    "duel",
    [
        SPENT,
        DUELISTS[2].with_rules(end="touches", touches=3),
        DUELISTS[1].with_rules(end="touches", touches=4, wounded=3, repeats=False, double="void"),
    ],
    ids=["spent", "riposte", "wounded"],
)
def test_with_true_worths_and_sure_damage_the_payoffs_are_the_solvers(duel, monkeypatch):
    monkeypatch.setattr("touche.training.pools.outlooks._DISCOUNT", 1)
    env, _ = started([duel])
    values = equilibrium_of(duel).values

    def worth(places):
        # The first feature of a life is life / (life + 20).
        life_a, life_b = (np.rint(20 * seen / (1 - seen)).astype(int) for seen in places.lives[:, [0, 3]].T)
        return (2 * values[life_a, places.phases, life_b] - 1).astype(np.float32)

    states, outlooks = env.engine.states, Outlooks(env)
    now = worth(outlooks.places(states))
    solvers = method_for(duel.odds).payoffs(values)
    for state, gains, before in zip(states, outlooks.payoffs(states, worth, now), now, strict=True):
        matrix = solvers.matrices(int(state["life_a"]), int(state["stage"]), np.array([state["life_b"] - 1]))[
            0
        ]
        legal = np.ix_(*duel.odds.legal[:, state["stage"]])
        assert (gains + before)[legal] == pytest.approx(2 * matrix[legal] - 1, abs=1e-3)


def test_the_gain_of_a_round_is_the_mean_of_what_the_environment_pays():
    """With worths of 0, a round's gain is its mean reward, whatever the damage and the guess."""
    sheet = {"hp": 14, "ac": 10, "bth": 8, "damage": "1d8", "primes": ["str", "dex", "int"]}
    duel = touche.load_duel("duelist", sheet, sheet | {"damage": "2d4"}, "swashbuckler")
    env, observations = started([duel], 40_000)
    weights = torch.randn(observations.shape[1], 36, generator=torch.Generator().manual_seed(0))
    # The mixes depend on the guess alone, so that a fault in following it would show.
    weights *= torch.tensor(
        [[3.0 * name.startswith(("nam", "told", "they"))] for name in env.observation_names]
    )

    def mixes_of(rows):
        return (torch.as_tensor(rows) @ weights).softmax(dim=1)

    states = env.engine.states.copy()
    zeros = np.zeros(len(states), np.float32)
    payoffs = Outlooks(env).payoffs(states, lambda places: np.zeros(len(places.phases), np.float32), zeros)
    seen, mixes = (
        torch.as_tensor(each).unflatten(0, (-1, 2)) for each in (observations, mixes_of(observations))
    )
    gains = Judge(env, mixes_of).judge(states, seen, mixes, torch.as_tensor(payoffs), 0).gains.numpy()

    torch.manual_seed(0)
    rewards = []
    for _ in range(2):
        observations, paid, _, _ = env.step(mixes_of(observations).multinomial(1).flatten().numpy())
        rewards.append(paid[::2])
    # A round with a guess takes two steps.
    guessers = env.engine.tables.stages["guesser"][states["stage"]]
    paid = np.where(guessers < 0, *rewards)
    for guesser in (-1, 0, 1):
        errors = (paid - gains)[guessers == guesser]
        assert abs(errors.mean()) < 4 * errors.std() / len(errors) ** 0.5 < 0.05
    assert gains.std() > 0.08
    assert np.polyfit(gains, paid, 1)[0] == pytest.approx(1, abs=0.08)


def test_a_users_own_settings_reach_ppo():
    env, _ = started(FLURRIES)
    own = {"learning_rate": 0.01, "n_epochs": 2}
    model = new_algorithm(Settings("flurry", method="expected", hyperparameters=own), env, 0)
    assert (model.lr_schedule(0.9), model.n_epochs) == (0.01, 2)


def test_swapping_physical_and_mental_moves_swaps_the_mix():
    env, observations = started(DUELISTS)
    actor = actor_of(untrained(env).policy)
    swapped = observations[:, renamed(env.observation_names, env.twins)]
    logits, of_swapped = (actor(torch.as_tensor(each)).detach().numpy() for each in (observations, swapped))
    assert np.abs(logits - of_swapped).max() > 1e-3
    assert logits[:, renamed(DUELISTS[0].choices, env.twins)] == pytest.approx(of_swapped, abs=1e-5)


@pytest.mark.parametrize("duels", [DUELISTS, FLURRIES[1:]], ids=["duelist", "flurry"])
def test_a_pool_is_learned_by_default_with_expected(duels, tmp_path):
    grades = []
    best = train(
        duels, tmp_path, steps="40k", width=32, intervals=1, report=lambda grade, _: grades.append(grade)
    )
    assert RunFolder.resumed(tmp_path).settings.method == "expected"
    assert best.loss < 0.3 * grades[0].loss
    lost = [touche.grade(f"ppo:path={tmp_path}", duel).exploitability for duel in duels]
    assert np.mean(lost) == pytest.approx(best.exploitability["b"], abs=1e-9)

    resume(tmp_path, steps=40_300, report=lambda grade, _: grades.append(grade))
    assert grades[-1].steps > 40_000
    assert grades[-1].loss < 0.3 * grades[0].loss


def test_grades_choose_the_checkpoint_and_teach_nothing(tmp_path, monkeypatch):
    def weights(name):
        train(FLURRIES, tmp_path / name, steps=400, intervals=2)
        return {key: each for key, each in np.load(tmp_path / name / "checkpoint.npz").items() if "/" in key}

    graded = weights("graded")
    monkeypatch.setattr(Run, "_exploitability", lambda *_: 0.5)
    monkeypatch.setattr("touche.training.grading.callback.equilibrium_of", lambda _: equilibrium_of(SPENT))
    misled = weights("misled")
    assert graded.keys() == misled.keys() and len(graded) > 20
    assert all(np.array_equal(graded[key], misled[key]) for key in graded)


def test_an_input_that_the_pool_never_showed_has_no_weight(tmp_path):
    train(DUELISTS, tmp_path, steps=100, intervals=1)
    network = Network.load(tmp_path)
    weights = dict(zip(network.features, network.layers[0][0].T, strict=True))
    assert weights["riposte"].any() and not weights["wounded_penalty"].any()


def test_the_command_trains_on_every_pair_under_each_set_of_rules(tmp_path):
    pool = ["flurry", "garth", "karto", "--pool", "knight", "--pool-rules", "mind-game", "--rule", "bouts=1"]
    output("train", *pool, "--steps", "100", "--intervals", "1", "--out", tmp_path)
    run = RunFolder.resumed(tmp_path)
    assert run.settings.method == "expected"
    assert len({duel.names for duel in run.duels}) == 3
    assert [(duel.rules.card_bonus[0], duel.rules.bouts) for duel in run.duels] == [(2, 1), (3, 1)] * 3
    resumed = output("train", *pool, "--steps", "200", "--out", tmp_path, "--resume", "--json")
    assert json.loads(resumed)["out"] == str(tmp_path)
    with pytest.raises(InputError, match="another duel"):
        output("train", "flurry", "--pool", "count", "--out", tmp_path, "--resume")
    with pytest.raises(InputError, match="--hp: it is for two characters"):
        output("train", "duelist", "--pool", "count", "--hp", "3,3", "--out", tmp_path / "other")


@pytest.mark.parametrize("rules", [("joust", "rides"), ("duelist", "rounds")], ids=str)
def test_a_pool_that_expected_cannot_serve_has_the_magnet(rules, tmp_path):
    game, key = rules
    duels = [touche.load_duel(game, rules={key: number}) for number in (1, 2)]
    assert Settings.for_duels(duels).method == "magnet"
    with pytest.raises(InputError, match="expected is for duels in which lives only fall"):
        train(duels, tmp_path / "run", method="expected")
    assert not (tmp_path / "run").exists()


def test_the_magnet_is_gentler_where_dice_follow_the_choices():
    pulls = [
        tuning_for(duel).pull
        for duel in (
            FLURRIES[0],
            touche.load_duel("joust"),
            DUELISTS[0],
            FLURRIES[0].with_rules(order="cards-first"),
        )
    ]
    assert pulls[0] == pulls[1] > pulls[2] == pulls[3]
