"""The joust, which has no lives or dice, and whose choices are not every pairing of its moves."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from touche import InputError, load_duel
from touche.envs import parallel_env
from touche.experiments.bundling.__main__ import measure

JOUST = "touche/Joust-v0"
CHOICES = load_duel("joust").choices


def ride(env, a, b):
    return env.step({"a": CHOICES.index(a), "b": CHOICES.index(b)})


def test_a_lost_helm_is_seen_masked_and_told():
    env = parallel_env("joust", a={"name": "Ann"}, b={"name": "Bo"}, rules={"rides": 2}, render_mode="ansi")
    env.reset(seed=0)
    observations, rewards, _, _, infos = ride(env, "helm/shield-low", "helm/steady-seat")
    assert rewards == {"a": 0, "b": 0}
    seen = dict(zip(env.observation_names, observations["b"], strict=True))
    assert (seen["my_steady"], seen["their_steady"]) == (1, 0)
    assert seen["lead"] == pytest.approx(-3 / (3 + 4))
    assert infos["a"]["action_mask"].all()
    assert infos["b"]["action_mask"].tolist() == [choice.endswith("steady-seat") for choice in CHOICES]
    assert env.render().splitlines() == [
        "Ride 1: Ann played helm/shield-low, Bo played helm/steady-seat.",
        "Ann leads by 3 points.",
        "Bo must take the steady seat.",
        "This is the last ride.",
    ]


@pytest.mark.parametrize(
    ("choice_b", "reward", "ending"),
    [("helm/shield-high", 1, "Ann wins.\n"), ("helm/shield-low", 0, "The duel is a draw.\n")],
)
def test_the_end_is_told_and_has_no_view(choice_b, reward, ending):
    env = parallel_env("joust", a={"name": "Ann"}, rules={"rides": 1}, render_mode="ansi")
    env.reset(seed=0)
    _, rewards, terminated, _, _ = ride(env, "helm/shield-low", choice_b)
    assert rewards == {"a": reward, "b": -reward} and all(terminated.values())
    assert env.render().endswith(ending)
    with pytest.raises(ResetNeeded, match="That duel is over"):
        env.view("a")


def test_a_pool_of_rules_starts_anywhere_in_each_joust():
    rules = [{"rides": 1}, {"rides": 2}]
    env = gym.make_vec(JOUST, 2000, rules=rules, opponent="random", exploring_starts=1)
    env.reset(seed=0)
    views = [env.view(place) for place in range(env.num_envs)]
    for duel in {view.duel for view in views}:
        assert {view.position for view in views if view.duel == duel} == set(duel.stages)
    assert np.array_equal(
        env.action_masks()[:50], [[choice in view.legal for choice in CHOICES] for view in views[:50]]
    )


def test_it_says_that_no_network_is_bundled():
    with pytest.raises(InputError, match="the joust has no bundled network"):
        gym.make(JOUST, opponent="ppo")
    with pytest.raises(InputError, match="the joust has no bundled network"):
        measure(["joust"])
