import copy
import pickle
import subprocess
import sys
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from agent_cases import Moody, WatchingEcho, sly
from commands import STATUE
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from touche import InputError, load_duel
from touche.agents import AgentError
from touche.envs import DuelVectorEnv, parallel_env
from touche.envs.stepping import opponents

FLURRY, DUELIST = "touche/Flurry-v0", "touche/Duelist-v0"
ENDLESS = {"a": STATUE, "b": STATUE, "rules": {"guess": "off"}}
PARRY_PARRY, EVADE_EVADE = 7, 28
CASES = [
    (FLURRY, {}),
    (FLURRY, {"seat": "b", "rules": {"cards": "spent"}, "opponent": WatchingEcho, "history": 2}),
    (DUELIST, {}),
    (
        DUELIST,
        {"a": ["knight", "garth"], "seat": ["a", "b"], "opponent": [sly, Moody, "random"], "history": 3},
    ),
]
each_case = pytest.mark.parametrize(("name", "options"), CASES)
strict = pytest.mark.filterwarnings("error")


def trace(env, seed, steps=60):
    """All that an environment gives for one fixed run of actions."""
    many = isinstance(env, gym.vector.VectorEnv)
    choices = (env.single_action_space if many else env.action_space).n
    seen = [] if seed is None else [env.reset(seed=seed)]
    for action in np.random.default_rng(0).integers(choices, size=(steps, *env.action_space.shape)):
        seen.append(env.step(action))
        if not many and any(seen[-1][2:4]):
            seen.append(env.reset())
    return seen


def same(first, second):
    return data_equivalence(tuple(first), tuple(second), exact=True)


@strict
@each_case
def test_gymnasiums_checker_passes(name, options):
    check_env(gym.make(name, **options).unwrapped)


@pytest.mark.slow
@pytest.mark.parametrize("imports", ["touche, gymnasium", "gymnasium, touche"])
def test_importing_registers_and_never_imports_torch(imports):
    code = (
        f"import sys, {imports}\n"
        f"assert {{'{FLURRY}', '{DUELIST}'}} <= set(gymnasium.registry)\n"
        f"gymnasium.make('{FLURRY}', opponent='random'), touche.grade\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@each_case
@pytest.mark.parametrize("make", [gym.make, lambda name, **options: gym.make_vec(name, 8, **options)])
def test_a_seed_repeats_with_a_cold_or_warm_cache(make, name, options, monkeypatch):
    env = make(name, **options)
    cold, other, warm = trace(env, 1), trace(env, 2), trace(env, 1)
    assert same(cold, warm) and not same(cold, other)
    monkeypatch.setattr(opponents, "_MOST_BUCKETS", 10)
    assert same(cold, trace(make(name, **options), 1))


@each_case
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("make", [gym.make, lambda name, **options: gym.make_vec(name, 3, **options)])
def test_a_copy_plays_on_alike_and_apart(make, clone, name, options):
    env = make(name, **options)
    trace(env, 1, steps=5)
    assert same(trace(clone(env), None), trace(env, None))


@pytest.mark.parametrize(
    "opponent", ["python:agent_cases.WatchingEcho", "best-reply:to=nash", WatchingEcho()]
)
def test_any_opponent_can_be_pickled(opponent):
    env = gym.make(FLURRY, opponent=opponent)
    assert same(trace(pickle.loads(pickle.dumps(env)), 1), trace(env, 1))


@strict
@each_case
def test_gymnasiums_own_vector_env_has_the_same_spaces(name, options):
    native, sync = gym.make_vec(name, 3, **options), gym.make_vec(name, 3, "sync", **options)
    assert isinstance(native, DuelVectorEnv) and isinstance(sync, gym.vector.SyncVectorEnv)
    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)
    assert same(trace(sync, 1), trace(sync, 1))


def test_a_duel_that_is_cut_short_is_truncated():
    env = gym.make(DUELIST, max_rounds=3, **ENDLESS)
    env.reset(seed=0)
    assert [env.step(0)[1:4] for _ in range(3)] == [(0, False, False)] * 2 + [(0, False, True)]
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_an_endless_duel_is_truncated_by_default():
    env = gym.make(DUELIST, **ENDLESS)
    env.reset(seed=0)
    limit = 500 + 10 * sum(env.unwrapped.view().duel.life)
    assert [env.step(0)[3] for _ in range(limit)] == [False] * (limit - 1) + [True]


def test_a_duel_that_ends_in_its_last_round_is_terminated():
    env = gym.make_vec(FLURRY, 200, rules={"bouts": 1}, max_rounds=1)
    env.reset(seed=0)
    _, rewards, terminated, truncated, _ = env.step(np.zeros(200, int))
    assert (terminated == (rewards != 0)).all() and (truncated == ~terminated).all() and truncated.any()


@pytest.mark.parametrize("limit", [{"max_rounds": 2}, {"max_episode_steps": 2}])
def test_the_vector_env_resets_on_the_next_step(limit):
    env = gym.make_vec(DUELIST, 2, history=1, **ENDLESS, **limit)
    assert env.metadata["autoreset_mode"] == gym.vector.AutoresetMode.NEXT_STEP
    start = env.reset(seed=0)[0]
    steps = [env.step([5, 5]) for _ in range(5)]
    assert [step[3].all() for step in steps] == [False, True, False, False, True]
    assert [np.array_equal(step[0], start) for step in steps] == [False, False, True, False, False]


def test_gymnasiums_statistics_wrapper_counts_the_episodes():
    env = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(FLURRY, 4))
    trace(env, 0)
    assert set(env.return_queue) == {-1, 1} and min(env.length_queue) == 2


OUTSIDE = [1.0, 0.5, True, np.True_, -1, 3, 2**40, 10**30, np.uint64(2**63), None, "1", [1], np.array([0, 1])]


@pytest.mark.parametrize("action", OUTSIDE, ids=repr)
def test_an_action_outside_the_space_is_refused_and_changes_nothing(action):
    for make, wrong, right in (
        (lambda: gym.make(FLURRY).unwrapped, action, 1),
        (lambda: gym.make_vec(FLURRY, 2), [0, action], [0, 1]),
        (lambda: parallel_env("flurry"), {"a": 0, "b": action}, {"a": 0, "b": 1}),
    ):
        env, twin = make(), make()
        env.reset(seed=1), twin.reset(seed=1)
        with pytest.raises(InvalidAction, match=r"outside the action space.* from 0 to 2"):
            env.step(wrong)
        assert all(same(env.step(right), twin.step(right)) for _ in range(2))


@pytest.mark.parametrize("action", [np.int32(2), np.uint8(2), np.array(2)], ids=repr)
def test_any_whole_number_is_an_action(action):
    env = gym.make(FLURRY, history=1)
    env.reset(seed=0)
    assert env.step(action)[0][env.unwrapped.observation_names.index("ago_1_my_deflect")] == 1


@pytest.mark.parametrize("actions", [0, [0], [[0], [1]], [0, 1, 2]])
def test_a_batch_of_another_shape_is_refused(actions):
    env = gym.make_vec(FLURRY, 2)
    env.reset()
    with pytest.raises(InvalidAction, match="Give 2 whole numbers"):
        env.step(actions)


def test_nothing_is_played_or_shown_before_a_reset():
    env = gym.make_vec(FLURRY, 1, render_mode="ansi")
    for call in (
        lambda: env.step([0]),
        env.render,
        lambda: env.view(0),
        lambda: parallel_env("flurry").step({}),
    ):
        with pytest.raises(ResetNeeded):
            call()


def test_a_spent_card_is_masked_and_gives_way():
    env = gym.make_vec(FLURRY, 400, rules={"cards": "spent"}, seat="b", history=1)
    env.reset(seed=0)
    env.step(np.zeros(400, int))
    assert env.action_masks().tolist() == [[False, True, True]] * 400
    first = env.observation_names.index("ago_1_my_strike")
    played = env.step(np.zeros(400, int))[0][:, first : first + 3].sum(axis=0)
    assert played[0] == 0 and 160 < played[1] < 240


def test_render_tells_the_duel(capsys):
    options = {"a": "knight", "b": "count", "opponent": lambda view: {"feint/evade": 1}}
    env = gym.make(DUELIST, render_mode="ansi", **options)
    env.reset(seed=0)
    assert env.render() == "Hit points: Knight 12, Count 12.\n"
    while not env.unwrapped.view().naming:
        env.step(EVADE_EVADE)
    env.step(30)
    assert "Knight played evade/evade, Count played feint/evade.\n" in env.render()
    assert env.render().endswith("Knight holds the guess.\nIs it feint? Yes.\n")
    while not env.step(0)[2]:
        pass
    assert env.render().endswith("Knight wins.\n") and capsys.readouterr().out == ""
    for shown in (gym.make(FLURRY, render_mode="human"), gym.make_vec(FLURRY, 1, render_mode="human")):
        shown.reset(seed=0)
        assert capsys.readouterr().out.startswith("Bouts left to lose: Captain 2, Baron 2.\n")


def test_pools_are_drawn_evenly_at_each_reset():
    rules = ["as-written", {"hit": "meet"}]
    options = {"a": ["knight", "garth"], "seat": ["a", "b"], "rules": rules, "opponent": ["random", sly]}
    env, drawn = gym.make(DUELIST, **options).unwrapped, Counter()
    env.reset(seed=0)
    for _ in range(1600):
        env.reset()
        view = env.view()
        assert (env.opponent.duel, env.opponent.side) == (view.duel, 1 - view.side)
        drawn[view.duel.a.name, view.side, view.duel.rules.hit, env.opponent.name] += 1
    assert len(drawn) == 16 and all(60 < count < 140 for count in drawn.values())


def test_each_duel_of_a_pool_is_rolled_with_its_own_odds_and_opponent():
    pool = [load_duel("flurry", {"dice": a}, {"dice": b}, {"bouts": 1}) for a, b in ((20, 1), (1, 20))]
    env = gym.make_vec(FLURRY, 200, duels=pool, history=1, opponent=lambda v: np.eye(3)[v.duel.a.dice % 3])
    env.reset(seed=0)
    strong = np.array([env.view(n).duel == pool[0] for n in range(200)])
    observations, rewards, *_ = env.step(np.zeros(200, int))
    assert 60 < strong.sum() < 140 and (rewards == np.where(strong, 1, -1)).all()
    assert (observations[:, env.observation_names.index("ago_1_their_deflect")] == strong).all()


def test_an_opponent_that_watches_is_told_each_round_once_and_keeps_it():
    told = []

    class Diarist(WatchingEcho):
        rounds = 0

        def observe(self, view, reveal):
            self.rounds += 1
            told.append((self.rounds, reveal.theirs, reveal.taken))

    env = gym.make(FLURRY, opponent=Diarist, history=1)
    dealt = [step[0][-2] for step in trace(env, 0, steps=20) if len(step) == 5]
    actions = np.random.default_rng(0).integers(3, size=20)
    assert told == list(zip(range(1, 21), actions, dealt, strict=True))


def test_an_opponents_fault_is_named_and_needs_a_reset():
    def faulty(view):
        return [1, 0, 0] if view.position.hp == (2, 2) else None

    env = gym.make(FLURRY, opponent=faulty).unwrapped
    with pytest.raises(AgentError, match=r"agent faulty: at \(side b, bouts"):
        trace(env, 0)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"oponent": "nash"}, "Did you mean 'opponent'"),
        ({"opponent": []}, "the pool is empty"),
        ({"seat": "c"}, "seat: "),
        ({"history": -1}, "history: "),
        ({"max_rounds": 0}, "max_rounds: "),
        ({"render_mode": "video"}, "render_mode: "),
        ({"duels": load_duel("duelist")}, "is not a duel of flurry"),
        ({"duels": load_duel("flurry"), "a": "knight"}, "has its own sheets"),
        ({"a": [{}] * 150, "b": [{}] * 150}, "22,500 combinations"),
    ],
)
def test_wrong_options_are_refused(options, fault):
    with pytest.raises(InputError, match=fault):
        DuelVectorEnv("flurry", **options)


@strict
@pytest.mark.parametrize(
    ("variant", "options"),
    [
        ("flurry", {}),
        ("flurry", {"rules": {"cards": "spent"}, "history": 2}),
        ("duelist", {"a": ["knight", "garth"], "b": "count"}),
        ("duelist", {"max_rounds": 4, **ENDLESS}),
    ],
)
def test_pettingzoos_tests_pass(variant, options):
    with pytest.warns(UserWarning, match="ignores 'options'"):  # The test makes up an option for reset.
        parallel_api_test(parallel_env(variant, **options), num_cycles=200)
    parallel_seed_test(lambda: parallel_env(variant, **options))


def test_pettingzoo_ignores_the_seat_that_waits():
    env = parallel_env("duelist", history=1)
    env.reset(seed=0)
    while not env.view("b").naming:
        env.step({"a": PARRY_PARRY, "b": PARRY_PARRY})
    observations, _, _, _, infos = env.step({"a": 35, "b": 0})
    assert [observations[side][env.observation_names.index("waiting")] for side in "ab"] == [1, 0]
    assert [infos[side]["waiting"] for side in "ab"] == [True, False] and env.state() in env.state_space
    first, *others = (copy.deepcopy(env).step(action | {"b": 3}) for action in ({}, {"a": 0}, {"a": 20}))
    assert all(same(first, other) for other in others)
    assert first[0]["a"][env.observation_names.index("ago_1_my_first_feint")] == 1


@pytest.mark.parametrize("actions", [{"a": 0}, {"a": 0, "b": 0, "c": 0}, [0, 1]])
def test_pettingzoo_needs_an_action_for_each_seat(actions):
    env = parallel_env("flurry")
    env.reset()
    with pytest.raises(InvalidAction, match="the actions are"):
        env.step(actions)


def test_pettingzoo_truncates_both_seats():
    env = parallel_env("duelist", max_rounds=1, **ENDLESS)
    env.reset()
    assert env.step({"a": 0, "b": 0})[2:4] == ({"a": False, "b": False}, {"a": True, "b": True})
    assert env.agents == []
