"""A model as an agent plays as the model does, and `touche train` takes an algorithm's own settings."""

import json
import pickle
from random import Random

import gymnasium as gym
import numpy as np
import pytest
from commands import output

pytest.importorskip("stable_baselines3")
pytest.importorskip("sb3_contrib")

import sb3_contrib as contrib
import torch
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from touche import InputError, arena, grade, load_duel, make_agent
from touche.agents import Reveal
from touche.agents.player import opens_with
from touche.agents.seat import Seat
from touche.training import DuelVecEnv, from_sb3, resume, train
from touche.training.runs import run

pytestmark = pytest.mark.slow

DUELIST = load_duel("duelist", "knight", "count", hp=(6, 6))
NO_REPEATS = DUELIST.with_rules(repeats=False)
SPENT = load_duel("flurry", rules={"cards": "spent"})
STEPS = 60


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def trained(algorithm, env, **policy):
    """A model that has learned a little, with its weights shaken so that its chances differ widely."""
    options = {"learning_starts": 0, "buffer_size": 100} if algorithm is DQN else {"n_steps": 8}
    if algorithm not in (DQN, A2C):
        options |= {"batch_size": 8, "n_epochs": 1}
    policy = {"net_arch": [8]} | policy
    is_recurrent = algorithm is contrib.RecurrentPPO
    if is_recurrent:
        policy["lstm_hidden_size"] = 8
    model = algorithm(
        "MlpLstmPolicy" if is_recurrent else "MlpPolicy", env, seed=0, policy_kwargs=policy, **options
    )
    model.learn(16)
    with torch.no_grad():
        for weights in model.policy.parameters():
            weights.add_(0.4 * torch.randn_like(weights))
    return model


def duels(duel, history=0, opponent="random"):
    return DuelVecEnv(duel.variant, 2, duels=duel, opponent=opponent, history=history)


@torch.no_grad()
def own_chances(model, observations, masks, hidden):
    """The model's own distribution in the first environment, and its next hidden state."""
    wrapper = model.get_vec_normalize_env()
    inputs = torch.as_tensor(wrapper.normalize_obs(observations) if wrapper else observations)[:1]
    if isinstance(model, DQN):
        return np.eye(masks.shape[1])[model.predict(inputs.numpy(), deterministic=True)[0][0]], None
    if isinstance(model, contrib.RecurrentPPO):
        hidden = hidden or (torch.zeros(1, 1, 8),) * 2
        found, hidden = model.policy.get_distribution(inputs, hidden, torch.zeros(1))
    elif isinstance(model, contrib.MaskablePPO):
        found = model.policy.get_distribution(inputs, masks[:1])
    else:
        found = model.policy.get_distribution(inputs)
    return found.distribution.probs[0].numpy(), hidden


def assert_plays_as(model, agents, duel, history=0, opponent="random"):
    """Step an environment with random actions, and compare each agent's mix with the model's at each step."""
    env, rng = duels(duel, max(history, 1), opponent), np.random.default_rng(0)
    players = [make_agent(agent, duel, "a") for agent in agents]
    env.seed(0)
    observations, hidden, start, guesses = env.reset(), None, None, 0
    dealt = env.observation_names.index("ago_1_dealt")
    width = model.observation_space.shape[0]
    for _ in range(STEPS):
        view, masks = env.view(0), env.action_masks()
        expected, hidden = own_chances(model, observations[:, :width], masks, hidden)
        if not env.engine.is_waiting(0):
            start, guesses = start or view, guesses + view.naming
            for player in players:
                if view.naming:
                    assert (player.mix(view) - expected) @ opens_with(duel) == pytest.approx(0, abs=1e-5)
                else:
                    replaced = (expected + expected[~masks[0]].sum() / masks[0].sum()) * masks[0]
                    assert player.mix(view) == pytest.approx(replaced, abs=1e-5)
        observations, _, dones, infos = env.step(rng.integers(len(duel.choices), size=2))
        if dones[0]:
            hidden = start = None
            for player in players:
                player.new_duel()
        elif infos[0]["my_choice"] >= 0:
            blows = observations[0, dealt : dealt + 2] > 0
            for player in players:
                player.observe(start, Reveal(infos[0]["my_choice"], infos[0]["their_choice"], *blows))
            start = None
    assert guesses or not duel.guesses


@pytest.mark.parametrize("algorithm", [PPO, A2C, DQN, contrib.MaskablePPO, contrib.RecurrentPPO])
@pytest.mark.parametrize(("duel", "history", "normalised"), [(NO_REPEATS, 2, True), (SPENT, 0, False)])
def test_it_plays_as_the_model_does_live_loaded_and_saved(algorithm, duel, history, normalised, tmp_path):
    env = VecNormalize(duels(duel, history)) if normalised else duels(duel, history)
    model = trained(algorithm, env)
    model.save(tmp_path / "model.zip")
    loaded, pickled = algorithm.load(tmp_path / "model.zip"), None
    if normalised:
        env.save(pickled := tmp_path / "figures.pkl")
        with pytest.raises(InputError, match="vec_normalize"):
            from_sb3(loaded)
    agents = [from_sb3(model), from_sb3(loaded, vec_normalize=pickled)]
    line = ["convert", tmp_path / "model.zip", "--out", tmp_path / "converted", "--json"]
    line += ["--vec-normalize", pickled] if normalised else []
    if algorithm is contrib.RecurrentPPO:
        with pytest.raises(InputError, match="cannot be saved, since it is recurrent"):
            output(*line)
        assert not (tmp_path / "converted").exists()
    else:
        agents[0].save(tmp_path / "saved")
        agents += [f"ppo:path={tmp_path / 'saved'}", json.loads(output(*line))["agent"]]
    assert_plays_as(model, agents, duel, history)


def test_a_recurrent_model_of_self_play_has_its_steps_of_waiting():
    model = trained(contrib.RecurrentPPO, duels(DUELIST, opponent="self"))
    assert_plays_as(model, [from_sb3(model)], DUELIST, opponent="self")
    with pytest.raises(AssertionError):
        assert_plays_as(model, [from_sb3(model, self_play=False)], DUELIST, opponent="self")


def test_a_recurrent_model_in_a_seat_remembers_the_guess_that_was_drawn():
    agent = from_sb3(trained(contrib.RecurrentPPO, duels(DUELIST)))
    position = next(DUELIST.position(6, 6, n) for n, side in enumerate(DUELIST.odds.guesser) if side == 0)
    for seed in range(5):
        seat, told = Seat(make_agent(agent, DUELIST, "a"), Random(seed)), make_agent(agent, DUELIST, "a")
        plan, view = seat.commit(position), seat.view(position)
        reveal = Reveal(plan.against(DUELIST, 0), 0, False, False)
        seat.learn(position, reveal)
        told.observe(type(view)(DUELIST, 0, position, plan.guess, DUELIST.answer(plan.guess, 0)), reveal)
        assert np.array_equal(seat.player.mix(view), told.mix(view))


@pytest.mark.parametrize("make", [str, gym.make, lambda name: make_vec_env(name, 2)])
def test_any_way_of_making_the_environment_serves(make):
    model, duel = trained(PPO, make("touche/Flurry-v0")), load_duel("flurry")
    agent = from_sb3(model)
    assert_plays_as(model, [agent, pickle.loads(pickle.dumps(agent))], duel)
    before = grade(agent, duel)
    model.learn(16)
    assert before.exact and grade(agent, duel).floor == before.floor != grade(from_sb3(model), duel).floor
    with pytest.raises(InputError, match="plays flurry, not duelist"):
        make_agent(agent, DUELIST)


def test_it_enters_the_arena_under_its_name():
    agent = from_sb3(trained(A2C, duels(SPENT)), name="mine")
    (record,) = (each for each in arena([agent, "random"], SPENT).records if each["agent"] == "mine")
    assert record["floor_b"] == pytest.approx(grade(agent, SPENT).floor)


def test_other_layers_play_but_are_not_saved(tmp_path):
    model = trained(PPO, duels(SPENT), activation_fn=torch.nn.ELU)
    assert_plays_as(model, [from_sb3(model)], SPENT)
    with pytest.raises(InputError, match=r"cannot be saved, since it has .*ELU"):
        from_sb3(model).save(tmp_path)


def test_what_is_no_model_of_a_duel_is_refused(tmp_path):
    with pytest.raises(InputError, match="stacked frames"):
        from_sb3(trained(PPO, VecFrameStack(duels(SPENT), 2)))
    with pytest.raises(InputError, match=r"PPO\.load"):
        from_sb3("model.zip")
    (tmp_path / "notes.zip").write_text("notes", encoding="utf-8")
    for name, fault in (("notes.zip", "not a .zip"), ("absent.zip", "no such file")):
        with pytest.raises(InputError, match=fault):
            output("convert", tmp_path / name, "--out", tmp_path / "out")


def test_an_algorithms_own_settings_are_used_and_outlast_a_resume(tmp_path, monkeypatch):
    models, make = [], run.new_algorithm
    monkeypatch.setattr(run, "new_algorithm", lambda *given: models.append(make(*given)) or models[-1])
    monkeypatch.setattr("touche.training.runs.folder.RunFolder.draw_curve", lambda *_: None)
    line = "train", "flurry", "--out", tmp_path, "--intervals", 1
    output(*line, "--steps", 64, "--learning-rate", "1e-4", "--set", "n-steps=4", "--set", "ent_coef=0.5")
    resume(tmp_path, steps=128)
    output(*line, "--steps", 192, "--resume", "--set", "n_steps=4")
    assert [(each.lr_schedule(1), each.n_steps, each.ent_coef) for each in models] == [(1e-4, 4, 0.5)] * 3
    assert json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))["format"] == 2
    with pytest.raises(InputError, match="its run has hyperparameters"):
        output(*line, "--resume", "--learning-rate", "0.1")
    train(SPENT, tmp_path / "dqn", algorithm="dqn", steps=64, intervals=1, tau=0.5)
    assert models[-1].tau == 0.5


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"learning_rat": 0.1}, "Did you mean 'learning_rate'"),
        ({"learning_rate": -1}, "learning_rate: -1 will not do"),
        ({"algorithm": "dqn", "clip_range": 0.1}, "DQN has no setting 'clip_range'"),
        ({"gamma": 1, "hyperparameters": {"gamma": 1}}, "twice"),
    ],
)
def test_a_wrong_setting_is_refused_before_anything_is_written(given, fault, tmp_path):
    with pytest.raises(InputError, match=fault):
        train(SPENT, tmp_path / "run", **given)
    assert not (tmp_path / "run").exists()
