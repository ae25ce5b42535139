"""What other libraries expect of an environment: pictures, a TypeError for a keyword, and `spec`."""

import gymnasium as gym
import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from pictures import bar_areas
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from touche import InputError
from touche.envs import parallel_env
from touche.envs.rendering.picture import HEIGHT, WIDTH
from touche.training import DuelVecEnv

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]

MAKERS = {
    "single": lambda variant, **options: gym.make(f"touche/{variant.title()}-v0", **options),
    "vector": lambda variant, **options: gym.make_vec(f"touche/{variant.title()}-v0", 2, **options),
    "sb3": lambda variant, **options: DuelVecEnv(variant, 2, opponent="self", **options),
    "pettingzoo": parallel_env,
}
each_kind = pytest.mark.parametrize("kind", MAKERS)
each_game = pytest.mark.parametrize("variant", ["flurry", "duelist"])


@each_game
def test_the_first_lines_of_the_stable_baselines_tutorial_work(variant):
    name = f"touche/{variant.title()}-v0"
    for env, count in ((name, 1), (make_vec_env(name, 4), 4)):
        model = PPO("MlpPolicy", env, n_steps=16, batch_size=16, n_epochs=1, device="cpu").learn(64)
        assert (model.num_timesteps, model.n_envs) == (64, count)
        assert model.get_env().render().size == count * HEIGHT * WIDTH * 3


@each_game
@each_kind
def test_every_environment_draws_a_picture(kind, variant):
    env = MAKERS[kind](variant, render_mode="rgb_array")
    env.reset()
    frames = env.render() if kind == "vector" else [env.render()]
    frames = [*frames, *(env.get_images() if kind == "sb3" else [])]
    assert len(frames) == {"vector": 2, "sb3": 3}.get(kind, 1)
    assert "rgb_array" in env.metadata["render_modes"] and env.metadata["render_fps"] == 1
    for frame in frames:
        assert (frame.shape, frame.dtype) == ((HEIGHT, WIDTH, 3), np.uint8)
        assert bar_areas(frame)[0] == bar_areas(frame)[1] > 0


@each_kind
def test_an_unknown_option_is_a_type_error_too(kind):
    # TorchRL looks for these words before it tries again without the keyword.
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as caught:
        MAKERS[kind]("flurry", frameskip=1)
    assert isinstance(caught.value, InputError)


@each_kind
def test_reset_warns_of_options_and_only_then(kind):
    env = MAKERS[kind]("flurry")

    def reset(options):
        if kind == "sb3":
            env.set_options(options)
            return env.reset()
        return env.reset(options=options)

    with pytest.warns(UserWarning, match="ignores 'hp', 'seat'"):
        reset({"hp": (1, 1), "seat": "b"})
    reset({})
    reset(None)


def test_the_vec_env_has_a_spec():
    env = DuelVecEnv("flurry", 2)
    assert env.get_attr("spec") == [None, None]
