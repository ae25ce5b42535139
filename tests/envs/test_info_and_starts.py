"""Both revealed choices in `info`, and `reset` from a given position."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

from touche import InputError, load_duel
from touche.agents import Observer
from touche.envs import DuelEnv, DuelVectorEnv, parallel_env

DUEL = load_duel("duelist", "knight", "count")
GUESSING = {"position": {"hp": (3, 5), "guesser": "b"}}
NONE = {"my_choice": -1, "their_choice": -1}


def feinter(view):
    return {"feint/evade": 1}


def test_a_round_with_the_guess_reveals_both_choices_only_at_its_end():
    env = DuelEnv("duelist", duels=DUEL, seat="b", opponent=feinter)
    observation, info = env.reset(seed=0, options=GUESSING)
    view = env.view()
    assert (view.hp, view.their_hp, view.naming, info) == (5, 3, True, NONE)
    assert np.array_equal(observation, Observer(DUEL).observe(view))
    assert env.step(0)[4] == NONE
    assert env.step(7)[4] == {"my_choice": 7, "their_choice": DUEL.choices.index("feint/evade")}
    env.reset()
    assert env.view().hp == 12
    assert np.array_equal(env.reset(options={"position": view})[0], observation)
    assert np.array_equal(env.reset(options={"position": view.position})[0], observation)


def test_pettingzoo_tells_each_side_from_its_own_seat():
    env = parallel_env("duelist", duels=DUEL)
    env.reset(seed=0, options=GUESSING)
    assert env.view("a").hp == 3
    infos = env.step({"a": 4, "b": 0})[4]
    assert all(info.items() >= NONE.items() for info in infos.values())
    infos = env.step({"b": 9})[4]
    assert [(infos[side]["my_choice"], infos[side]["their_choice"]) for side in "ab"] == [(4, 9), (9, 4)]


def test_a_batch_reveals_what_its_history_shows_even_for_a_barred_action():
    env = DuelVectorEnv("flurry", 32, rules={"cards": "spent"}, opponent="random", seat=["a", "b"], history=1)
    env.reset(seed=0)
    first = env.observation_names.index("ago_1_my_strike")
    steps = [env.step(np.zeros(32, dtype=int)) for _ in range(6)]
    for observations, *_, info in steps:
        shown = observations[:, first : first + 6].reshape(32, 2, 3)
        expected = np.where(shown.any(axis=2), shown.argmax(axis=2), -1)
        assert np.array_equal([info["my_choice"], info["their_choice"]], expected.T)
    assert {int(choice) for step in steps for choice in step[4]["my_choice"]} == {-1, 0, 1, 2}
    assert gym.wrappers.vector.DictInfoToList(env).reset()[1] == [NONE] * 32


def test_dice_that_come_first_are_rolled_unless_they_are_given():
    env = DuelVectorEnv("flurry", 1000, opponent="random")
    env.reset(seed=0, options={"position": {"score": (1, 0)}})
    views = [env.view(n) for n in range(1000)]
    assert {view.hp - view.their_hp for view in views} == {1}
    duel, leads = views[0].duel, Counter(view.lead for view in views)
    for stage, chance in zip(duel.stages, duel.odds.chance, strict=True):
        assert leads[stage.lead] / 1000 == pytest.approx(chance, abs=0.05)
    env.reset(options={"position": {"wins_b": 1, "lead": -2}})
    assert {(view.hp - view.their_hp, view.lead) for view in map(env.view, range(50))} == {(-1, -2)}


def test_each_duel_of_a_pool_can_have_its_own_start_and_a_seed_repeats():
    env = DuelVectorEnv("duelist", 3, a=["knight", "garth"], b="count", opponent="random")
    options = {"position": [{"hp_b": 1}, None, {"hp": (2, 7)}]}
    runs = []
    for _ in range(2):
        env.reset(seed=1, options=options)
        assert [env.view(n).their_hp for n in range(3)] == [1, 12, 7]
        runs.append([env.step([0, 0, 0])[4]["their_choice"] for _ in range(5)])
    assert np.array_equal(*runs)


def test_an_opponent_that_watches_first_sees_the_given_position():
    seen = []

    class Watcher:
        def mix(self, view):
            seen.append(view.hp)
            return feinter(view)

        def observe(self, view, reveal):
            pass

    DuelEnv("duelist", duels=DUEL, opponent=Watcher).reset(options={"position": {"hp": (3, 5)}})
    assert seen == [5]


@pytest.mark.parametrize(
    ("variant", "position", "fault"),
    [
        ("duelist", {"hp": (0, 5)}, "cannot be fighting with 0 hp"),
        ("duelist", {"hp_a": 999}, "hp_a: "),
        ("duelist", {"hp": (1, 1), "hp_a": 1}, "the same thing"),
        ("duelist", {"gueser": "a"}, "gueser: .* guesser"),
        ("duelist", (3, 5), "not a position of"),
        ("duelist", [{}, {}], "one for each duel"),
        ("flurry", {"lead": 99}, "cannot arise"),
        ("flurry", {"hp": (1, 1)}, r"end nothing .* \(score\)"),
        ("flurry", DUEL.start, "not a position of"),
    ],
)
def test_a_wrong_position_is_refused_and_the_duel_goes_on(variant, position, fault):
    env = DuelEnv(variant, opponent="random")
    env.reset(seed=0)
    before = env.view()
    with pytest.raises(InputError, match=f"^position: .*{fault}"):
        env.reset(options={"position": position})
    assert env.view() == before


@pytest.mark.slow
def test_stable_baselines_environment_has_both_too():
    pytest.importorskip("stable_baselines3")
    from touche.training import DuelVecEnv

    env = DuelVecEnv("duelist", 4, duels=DUEL, opponent="self")
    env.set_options([GUESSING, GUESSING, {}, {}])
    env.reset()
    assert [env.view(n).hp for n in range(4)] == [3, 5, 12, 12]
    infos = env.step(np.array([1, 2, 3, 4]))[3]
    assert [(info["my_choice"], info["their_choice"]) for info in infos] == [
        (-1, -1),
        (-1, -1),
        (3, 4),
        (4, 3),
    ]
    env.set_options([GUESSING, {}, {}, {}])
    with pytest.raises(InputError, match="one duel"):
        env.reset()


def test_an_observer_takes_one_view_or_a_list_of_its_own_duel():
    env = DuelEnv("duelist", duels=DUEL, opponent="random")
    observation, _ = env.reset(seed=0)
    assert np.array_equal(Observer(DUEL).observe([env.view()] * 2), [observation] * 2)
    with pytest.raises(InputError, match="another duel"):
        Observer(load_duel("flurry")).observe(env.view())
