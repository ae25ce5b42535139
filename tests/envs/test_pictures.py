"""The picture of the render mode "rgb_array"."""

import gymnasium as gym
import pytest
from pictures import bar_areas

from touche.envs.rendering.picture import draw_duel

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("variant", ["flurry", "duelist"])
def test_the_bars_follow_the_lives_to_the_end(variant):
    env = gym.make(f"touche/{variant.title()}-v0", render_mode="rgb_array", opponent="random")
    observation, _ = env.reset(seed=1)
    places = [env.unwrapped.observation_names.index(name) for name in ("my_life", "their_life")]
    full, ended = bar_areas(env.render()), False
    while not ended:
        observation, _, ended, _, _ = env.step(0)
        lives = 20 * observation[places] / (1 - observation[places])
        assert bar_areas(env.render()) / full == pytest.approx(
            lives / env.unwrapped.view().duel.life, abs=0.01
        )
    assert bar_areas(env.render()).min() == 0


def test_names_and_text_are_drawn_within_the_margins():
    plain = draw_duel(["Ann", "Bo"], [1, 1], [2, 2], "Hits are level.\n")
    assert (plain != draw_duel(["Ann", "Cy"], [1, 1], [2, 2], "Hits are level.\n")).any()
    assert (plain != draw_duel(["Ann", "Bo"], [1, 1], [2, 2], "Ann leads by 1.\n")).any()
    crowded = draw_duel(["W" * 80] * 2, [1, 1], [2, 2], ("W" * 200 + "\n") * 3)
    assert (crowded[:, -20:] == 255).all()


def test_a_game_without_lives_has_no_bars():
    env = gym.make("touche/Joust-v0", render_mode="rgb_array", opponent="random", rules={"rides": 1})
    env.reset(seed=0)
    first = env.render()
    assert env.step(0)[2]
    last = env.render()
    assert not bar_areas(first).any() and not bar_areas(last).any()
    assert (first != last).any()


def test_letters_that_the_font_lacks_are_warned_of_once(caplog):
    draw_duel(["Zoë", "Иван"], [1, 1], [2, 2], "Zoë wins.\n")
    assert not caplog.text
    env = gym.make("touche/Flurry-v0", a={"name": "Sir 武蔵"}, opponent="random", render_mode="rgb_array")
    env.reset(seed=0)
    env.render()
    env.step(0)
    env.render()
    (warning,) = caplog.messages
    assert "boxes for '武蔵'" in warning
