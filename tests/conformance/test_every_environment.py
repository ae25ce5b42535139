"""Every game is a Gymnasium environment, a vector environment and a PettingZoo environment."""

from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import touche
from touche.envs import parallel_env
from touche.games import all_games


def gym_id(variant):
    if variant not in all_games():
        return replace(gymnasium.spec("touche/Game-v0"), kwargs={"variant": variant})
    return f"touche/{variant.title()}-v0"


def test_gymnasium(variant, duel):
    env = gymnasium.make(gym_id(variant), duels=duel, history=1, render_mode="rgb_array")
    check_env(env.unwrapped, skip_render_check=True)
    env.reset(seed=0)
    assert env.render().ndim == 3


def test_pettingzoo(variant, duel):
    parallel_api_test(parallel_env(variant, duels=duel), num_cycles=200)


@pytest.mark.parametrize("seat", "ab")
def test_random_play_in_the_vector_environment_scores_as_it_should(variant, duel, seat):
    count, opponent = 4000, "noble:skill=0"
    envs = gymnasium.make_vec(gym_id(variant), count, duels=duel, seat=seat, opponent=opponent)
    envs.reset(seed=0)
    rng, scores = np.random.default_rng(0), np.full(count, np.nan)
    while np.isnan(scores).any():
        observations, rewards, terminated, truncated, _ = envs.step(
            rng.integers(len(duel.choices), size=count)
        )
        assert abs(observations).max() <= 1
        ending = (terminated | truncated) & np.isnan(scores)
        scores[ending] = (1 + rewards[ending]) / 2
    if seat == "a":
        exact = touche.head_to_head("random", opponent, duel).score
    else:
        exact = 1 - touche.head_to_head(opponent, "random", duel).score
    assert abs(scores.mean() - exact) < 4 * scores.std() / np.sqrt(count)


@pytest.mark.slow
def test_the_first_lines_of_the_stable_baselines3_tutorial(variant):
    baselines = pytest.importorskip("stable_baselines3")
    named = gym_id(variant) if variant in all_games() else gymnasium.make("touche/Game-v0", variant=variant)
    model = baselines.PPO("MlpPolicy", named, n_steps=64).learn(64)
    assert model.num_timesteps == 64
    name, given = (named, {}) if variant in all_games() else ("touche/Game-v0", {"variant": variant})
    assert len(baselines.common.env_util.make_vec_env(name, 2, env_kwargs=given).reset()) == 2
