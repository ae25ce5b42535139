"""The callback grades the policy that really plays, or refuses."""

import json

import gymnasium as gym
import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

import torch
from gymnasium import wrappers
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan, VecFrameStack, VecNormalize
from torch import nn

import touche
from touche.agents.observations import Observer
from touche.training import DuelVecEnv, GradingCallback

pytestmark = pytest.mark.slow

DUEL = touche.load_duel("flurry", rules={"card_bonus": "3,2,1"})


def batch():
    return DuelVecEnv("flurry", 4, duels=DUEL, opponent="random")


def single():
    return gym.make("touche/Flurry-v0", duels=DUEL, opponent="random")


def learned(env, algorithm=PPO, policy="MlpPolicy", **settings):
    own = {"learning_starts": 0, "buffer_size": 500} if algorithm is DQN else {"n_steps": 64}
    model = algorithm(policy, env, learning_rate=0.01, seed=0, device="cpu", **own, **settings)
    callback = GradingCallback(DUEL, every=128)
    return model.learn(256, callback), callback


def true_exploitability(model):
    """By Stable-Baselines3's own normalisation and policy."""
    normaliser = model.get_vec_normalize_env()

    class Itself:
        def mix_batch(self, views):
            seen = Observer(DUEL).observe(views)
            seen = normaliser.normalize_obs(seen) if normaliser else seen
            if isinstance(model, DQN):
                return np.eye(3)[model.predict(seen, deterministic=True)[0]]
            return model.policy.get_distribution(torch.as_tensor(seen)).distribution.probs.detach().numpy()

    return touche.grade(Itself, DUEL, seat="b").exploitability


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [(PPO, {}), (PPO, {"clip_obs": 0.5}), (PPO, {"norm_obs": False}), (A2C, {"clip_obs": np.inf}), (DQN, {})],
    ids=str,
)
def test_normalisation_is_graded_and_exported(algorithm, settings, tmp_path):
    model, callback = learned(VecCheckNan(VecNormalize(batch(), **settings), check_inf=False), algorithm)
    truth = true_exploitability(model)
    assert callback.grades[-1].exploitability["b"] == pytest.approx(truth, abs=1e-6)

    callback.network().save(tmp_path)
    assert touche.grade(f"ppo:path={tmp_path}", DUEL).exploitability == pytest.approx(truth, abs=1e-6)
    # A release that knows no normalisation must refuse the model, and may read any other.
    version = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))["format"]
    assert version == (2 if settings.get("norm_obs", True) else 1)

    callback.best_network.save(tmp_path)
    best = touche.grade(f"ppo:path={tmp_path}", DUEL).exploitability
    assert best == pytest.approx(callback.best.exploitability["b"], abs=1e-9)


class Bonus(gym.Wrapper):
    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        return observation, reward + 0.1, *rest


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (lambda: Bonus(wrappers.TimeLimit(single(), 2)), {}),
        (lambda: VecNormalize(make_vec_env(single, 2)), {}),
        (lambda: DuelVecEnv("flurry", 32, duels=DUEL, opponent="self"), {}),
        (batch, {"policy_kwargs": {"net_arch": []}}),
        (batch, {"policy_kwargs": {"activation_fn": nn.ReLU, "share_features_extractor": False}}),
    ],
)
def test_what_leaves_the_policy_alone_is_graded(make, settings):
    model, callback = learned(make(), **settings)
    assert callback.grades[-1].exploitability["b"] == pytest.approx(true_exploitability(model), abs=1e-6)


class Halved(gym.Wrapper):
    def step(self, action):
        observation, *rest = self.env.step(action)
        return observation / 2, *rest


class Twice(gym.Wrapper):
    def step(self, action):
        result = self.env.step(action)
        return result if result[2] or result[3] else self.env.step(action)


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: VecFrameStack(batch(), 2), "stacked frames"),
        (lambda: DuelVecEnv("flurry", 4, history=1), "without history"),
        (lambda: VecNormalize(VecNormalize(batch())), "changes the observations"),
        (lambda: wrappers.NormalizeObservation(single()), "changes the observations"),
        (lambda: Halved(single()), "changes the observations"),
        (lambda: wrappers.TransformAction(single(), lambda action: 2 - action, None), "changes the actions"),
        (lambda: wrappers.StickyAction(single(), 0.5), "changes the actions"),
        (lambda: wrappers.TransformAction(single(), int, gym.spaces.Discrete(2)), "has 3 choices"),
        (lambda: Twice(single()), "repeats or skips steps"),
    ],
)
def test_a_wrapper_that_changes_the_policy_is_refused(make, fault):
    callback = GradingCallback(DUEL)
    with pytest.raises(touche.InputError, match=fault):
        PPO("MlpPolicy", make(), n_steps=64, seed=0, device="cpu").learn(64, callback)
    assert (callback.grades, callback.best_network) == ([], None)


class Extractor(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, space.shape[0])

    def forward(self, observations):
        return observations.square()


class Doubling(FlattenExtractor):
    def forward(self, observations):
        return 2 * observations


class Sharpened(ActorCriticPolicy):
    def _get_action_dist_from_latent(self, latent_pi):
        return self.action_dist.proba_distribution(3 * self.action_net(latent_pi))


@pytest.mark.parametrize(
    ("algorithm", "policy", "parts", "fault"),
    [
        (PPO, "MlpPolicy", {"activation_fn": nn.GELU}, "layers Linear, GELU"),
        (PPO, "MlpPolicy", {"features_extractor_class": Extractor}, "features extractor Extractor"),
        (PPO, "MlpPolicy", {"features_extractor_class": Doubling}, "does more than apply its layers"),
        (DQN, "MlpPolicy", {"features_extractor_class": Doubling}, "does more than apply its layers"),
        (PPO, Sharpened, {}, "Sharpened does more"),
    ],
)
def test_a_policy_that_cannot_be_copied_is_refused(algorithm, policy, parts, fault):
    with pytest.raises(touche.InputError, match=fault):
        learned(batch(), algorithm, policy, policy_kwargs=parts)


def test_it_warns_where_it_cannot_see_the_duels():
    class Opaque(gym.Env):
        def __init__(self):
            inner = single()
            self.observation_space, self.action_space = inner.observation_space, inner.action_space
            self.reset, self.step = inner.reset, inner.step

    with pytest.warns(UserWarning, match="cannot see the duels"):
        learned(DummyVecEnv([Opaque]))


def test_grading_does_not_alter_a_seeded_run():
    graded, _ = learned(batch())
    alone = PPO("MlpPolicy", batch(), learning_rate=0.01, seed=0, device="cpu", n_steps=64).learn(256)
    assert torch.equal(graded.policy.action_net.weight, alone.policy.action_net.weight)
