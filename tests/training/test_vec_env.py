import gymnasium as gym
import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch
from agent_cases import Moody, WatchingEcho
from commands import STATUE
from gymnasium.error import InvalidAction
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

from touche import InputError, grade, load_duel
from touche.agents.observations import Observer
from touche.training import DuelVecEnv

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]
each_mode = pytest.mark.parametrize("opponent", ["random", "self"])


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def run(env, seed, steps=40):
    env.seed(seed)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=(steps, env.num_envs))
    return env.reset(), [env.step(action) for action in actions]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("touche/Flurry-v0", {}),
        ("touche/Flurry-v0", {"rules": {"cards": "spent"}, "opponent": WatchingEcho, "render_mode": "ansi"}),
        ("touche/Duelist-v0", {}),
        ("touche/Duelist-v0", {"seat": ["a", "b"], "opponent": ["random", Moody], "history": 2}),
    ],
)
def test_stable_baselines_checker_passes(name, options):
    check_env(gym.make(name, **options), skip_render_check=False)


@each_mode
def test_a_seed_repeats(opponent):
    env = DuelVecEnv("duelist", 6, opponent=opponent)
    first, other, again = (np.array([step[0] for step in run(env, seed)[1]]) for seed in (1, 2, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@each_mode
def test_it_resets_on_the_same_step(opponent):
    env = DuelVecEnv("duelist", 8, opponent=opponent, history=1)
    (start, steps), lengths, ends = run(env, 0), np.zeros(8), 0
    mine, theirs = (env.observation_names.index(name) for name in ("my_life", "their_life"))
    for observations, rewards, dones, infos in steps:
        lengths += 1
        assert np.array_equal(observations[dones], start[dones]) and not rewards[~dones].any()
        assert ["episode" in info for info in infos] == dones.tolist()
        for place in np.flatnonzero(dones):
            info, last = infos[place], infos[place]["terminal_observation"]
            assert min(last[mine], last[theirs]) == 0 and np.sign(last[mine] - last[theirs]) == rewards[place]
            assert info["TimeLimit.truncated"] is False
            assert info["episode"] == {"r": rewards[place], "l": lengths[place]}
            lengths[place], ends = 0, ends + 1
    assert ends > 8


@each_mode
def test_truncation_is_marked(opponent):
    env = DuelVecEnv(
        "duelist", 2, opponent=opponent, a=STATUE, b=STATUE, rules={"guess": "off"}, max_rounds=2
    )
    steps = run(env, 0, steps=4)[1]
    assert [step[2].tolist() for step in steps] == [[False, False], [True, True]] * 2
    assert all(info["TimeLimit.truncated"] for info in steps[1][3])


def test_self_play_pairs_the_seats():
    env = DuelVecEnv("flurry", 6, opponent="self", a={"dice": 4}, rules={"cards": "spent"})
    start, steps = run(env, 0)
    lead = start[:, env.observation_names.index("lead")]
    assert (lead[::2] == -lead[1::2]).all() and lead.any()
    for _, rewards, dones, _ in steps:
        assert (rewards[::2] == -rewards[1::2]).all() and (dones[::2] == dones[1::2]).all()
    views = env.env_method("view")
    assert [view.side for view in views] == [0, 1] * 3
    masks = [[card in view.legal for card in view.choices] for view in views]
    assert np.array_equal(env.env_method("action_masks"), masks) and not np.all(masks)


@pytest.mark.parametrize("count", [3, 0, "many"])
def test_self_play_needs_an_even_number(count):
    with pytest.raises(InputError, match="num_envs: "):
        DuelVecEnv("flurry", count, opponent="self")


@each_mode
@pytest.mark.parametrize("actions", [[0, 3], [-1, 0], [0.0, 1.0], [True, False], [0], [[0], [1]]], ids=str)
def test_an_action_outside_the_space_is_refused_and_changes_nothing(actions, opponent):
    env, twin = (DuelVecEnv("flurry", 2, opponent=opponent, history=1) for _ in range(2))
    run(env, 1, steps=1), run(twin, 1, steps=1)
    with pytest.raises(InvalidAction):
        env.step(np.array(actions))
    assert np.array_equal(env.step(np.array([0, 1]))[0], twin.step(np.array([0, 1]))[0])


@each_mode
@pytest.mark.parametrize("variant", ["flurry", "duelist"])
@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [(PPO, {"n_steps": 32, "n_epochs": 1}), (A2C, {}), (DQN, {"buffer_size": 1000, "learning_starts": 50})],
)
def test_the_usual_algorithms_run(algorithm, settings, variant, opponent):
    env = DuelVecEnv(variant, 8, opponent=opponent)
    model = algorithm("MlpPolicy", env, seed=0, device="cpu", **settings).learn(300)
    assert {episode["r"] for episode in model.ep_info_buffer} >= {-1, 1}


def test_ppo_learns_to_beat_a_habit_and_is_graded():
    duel = load_duel("flurry", rules={"bouts": 1})
    env = DuelVecEnv("flurry", 128, duels=duel, opponent=lambda view: [1, 0, 0])
    model = PPO("MlpPolicy", env, n_steps=16, batch_size=512, learning_rate=3e-3, seed=0, device="cpu")
    model.learn(12_000)
    assert evaluate_policy(model, env, 200)[0] > 0.5

    class Network:
        def mix_batch(self, views):
            observations = torch.as_tensor(Observer(views.duel).observe(views))
            return model.policy.get_distribution(observations).distribution.probs.detach().numpy()

    assert grade(Network, duel, seat="a").exploitability > 0.2


def test_a_wrapper_sees_the_last_observation():
    steps = run(VecNormalize(DuelVecEnv("flurry", 4)), 0)[1]
    lasts = [info["terminal_observation"] for step in steps for info in step[3] if "episode" in info]
    assert abs(np.array(lasts)).max() > 1
