"""Every environment against the solver's exact odds. The learners here see nothing but their observations."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from agent_cases import FORMS, Echo, Moody, WatchingEcho, all_views, fencer, sly
from solver_cases import HOUSE_RULES, tiny_duelist

from touche import head_to_head, load_duel, make_agent, solve
from touche.agents.observations import Observer
from touche.envs import DuelVectorEnv, parallel_env

FEW, MANY = 1500, 4000
SIGMAS = 4


class Learner:
    """Plays an agent's mix, which it finds by the observation alone."""

    def __init__(self, agent):
        observer, views = Observer(agent.duel), all_views(agent.duel, agent.side)
        self.places = {row.tobytes(): place for place, row in enumerate(observer.observe(views))}
        assert len(self.places) == len(views)
        self.waiting = observer.names().index("waiting") if agent.duel.guesses else None
        self.sums, self.rng = agent.mix_batch(views).cumsum(axis=1), np.random.default_rng(agent.side)
        self.naming, self.branch, self.answers = views.naming.tolist(), views.branch.tolist(), [0, 0]

    def act(self, observation):
        """An action, and whether it only names a move."""
        if self.waiting and observation[self.waiting]:
            return self.rng.integers(self.sums.shape[1]), False
        place = self.places[observation.tobytes()]
        if self.branch[place]:
            self.answers[self.branch[place] % 2] += 1
        return self.sums[place].searchsorted(self.rng.random(), "right"), self.naming[place]


def against(duel, agents, side):
    return {"duels": duel, "seat": "ab"[side], "opponent": agents[1 - side]}


def single(duel, agents, learners, side):
    env = gym.make(f"touche/{duel.variant.title()}-v0", **against(duel, agents, side)).unwrapped
    env.reset(seed=1)
    for _ in range(FEW):
        observation, ended, rounds = env.reset()[0], False, 0
        while not ended:
            action, naming = learners[side].act(observation)
            observation, reward, ended, cut_short, _ = env.step(action)
            assert not cut_short and (ended or reward == 0)
            rounds += not naming
        yield reward * (1 - 2 * side), rounds


def pettingzoo(duel, agents, learners, side):
    env = parallel_env(duel.variant, duels=duel)
    env.reset(seed=1)
    for _ in range(FEW):
        seen, rounds = env.reset()[0], 0
        while env.agents:
            (a, a_names), (b, b_names) = learners[0].act(seen["a"]), learners[1].act(seen["b"])
            seen, rewards, *_ = env.step({"a": a, "b": b})
            assert rewards["a"] == -rewards["b"]
            rounds += not (a_names or b_names)
        yield rewards["a"], rounds


def in_batch(observations, step, learners, restarts_late):
    """The first four duels in each place; taking the first to end would favour the short."""
    count = len(observations) // len(learners)
    left, rounds, idle = np.full(count, 4), np.zeros(count, int), np.zeros(count, bool)
    while left.any():
        actions, naming = np.zeros((count, len(learners)), int), np.zeros((count, len(learners)), bool)
        for place in np.flatnonzero((left > 0) & ~idle).tolist():
            for n, learner in enumerate(learners):
                actions[place, n], naming[place, n] = learner.act(observations[place * len(learners) + n])
        observations, rewards, ended = step(actions.ravel())[:3]
        rewards, ended = rewards[:: len(learners)], ended[:: len(learners)]
        rounds += ~idle & ~naming.any(axis=1)
        counted = ended & (left > 0)
        yield from zip(rewards[counted], rounds[counted], strict=True)
        left, rounds, idle = left - counted, rounds * ~ended, ended & restarts_late


def vector(duel, agents, learners, side):
    env = gym.make_vec(f"touche/{duel.variant.title()}-v0", MANY // 4, **against(duel, agents, side))
    for reward, rounds in in_batch(env.reset(seed=1)[0], env.step, [learners[side]], True):
        yield reward * (1 - 2 * side), rounds


def stable_baselines_env(*arguments, **options):
    pytest.importorskip("stable_baselines3")
    from touche.training import DuelVecEnv

    return DuelVecEnv(*arguments, **options)


def vec_env(duel, agents, learners, side):
    env = stable_baselines_env(duel.variant, MANY // 4, **against(duel, agents, side))
    env.seed(2)
    for reward, rounds in in_batch(env.reset(), env.step, [learners[side]], False):
        yield reward * (1 - 2 * side), rounds


def self_play(duel, agents, learners, side):
    env = stable_baselines_env(duel.variant, MANY // 2, duels=duel, opponent="self")
    env.seed(3)
    return in_batch(env.reset(), env.step, learners, False)


def slow(env, side):
    return pytest.param(env, side, marks=pytest.mark.slow)


# All step the same kernel, so the quick tests take only the environment that is quickest and needs no torch.
ONE_LEARNER = [(vector, 0), (vector, 1), *(slow(env, side) for env in (single, vec_env) for side in (0, 1))]
each_env = pytest.mark.parametrize(
    ("env", "side"), [*ONE_LEARNER, slow(self_play, None), slow(pettingzoo, None)]
)


def check(env, side, duel, sources, exact):
    """Gives the learners that played."""
    agents = [make_agent(source, duel, seat) for source, seat in zip(sources, "ab", strict=True)]
    learners = {n: Learner(agents[n]) for n in ((0, 1) if side is None else (side,))}
    rewards, rounds = np.array(list(env(duel, agents, [learners.get(0), learners.get(1)], side))).T
    for reward, chance in ((1, exact.win), (0, exact.draw), (-1, exact.loss)):
        error = np.sqrt(chance * (1 - chance) / len(rewards))
        assert (rewards == reward).mean() == pytest.approx(chance, abs=SIGMAS * error)
    assert rounds.mean() == pytest.approx(exact.length, abs=SIGMAS * rounds.std() / np.sqrt(len(rounds)))
    return learners.values()


@each_env
@pytest.mark.parametrize("form", ["flurry", "spent", "margin", "effort", "duelist", "touches", "eight moves"])
def test_perfect_play_has_the_solved_odds(env, side, form, tmp_path):
    duel = FORMS[form](tmp_path)
    check(env, side, duel, ("nash", "nash"), solve(duel))


@pytest.mark.parametrize(("env", "side"), [(vector, 0), slow(vector, 1), slow(pettingzoo, None)])
@pytest.mark.parametrize(
    "rules", [{"wounded": 9}, {"rounds": 2}, HOUSE_RULES["every house rule"]], ids=" ".join
)
def test_house_rules_have_their_solved_odds(env, side, rules):
    duel = tiny_duelist(**rules)
    check(env, side, duel, ("nash", "nash"), solve(duel))


def test_each_duel_of_a_pool_keeps_its_own_wounds_and_limit():
    duels = [
        tiny_duelist(rounds=3, wounded=9),
        tiny_duelist(rounds=2, on_time="ahead").with_stats(0, hp=7),
        tiny_duelist(rounds=1, wounded=2, on_time="ahead").with_stats(1, hp=5, ac=5),
    ]
    env = DuelVectorEnv("duelist", 30_000, duels=duels, opponent=steady)
    env.reset(seed=1)
    rng, scores = np.random.default_rng(0), np.full(env.num_envs, np.nan)
    while np.isnan(scores).any():
        _, rewards, ended, *_ = env.step(rng.integers(2, size=env.num_envs))
        scores = np.where(np.isnan(scores) & ended, (rewards + 1) / 2, scores)
    exact = np.mean([head_to_head(steady, steady, duel).score for duel in duels])
    assert scores.mean() == pytest.approx(exact, abs=SIGMAS * scores.std() / np.sqrt(len(scores)))


@each_env
def test_a_perfect_joust_has_the_solved_odds(env, side):
    duel = load_duel("joust")
    check(env, side, duel, ("nash", "nash"), solve(duel))


@each_env
def test_a_lopsided_flurry_has_its_exact_odds(env, side):
    duel = load_duel("flurry", {}, {"dice": 2}, {"fumbles": "net", "card_bonus": "4,1,2"})
    sources = (
        (lambda view: np.eye(3)[view.lead % 2]),
        (lambda view: [0.2, 0, 0.8] if view.hp > 1 else [1, 0, 0]),
    )
    check(env, side, duel, sources, head_to_head(*sources, duel))


GUESSING = {
    "as written": load_duel(
        "duelist", fencer(hp=2, bth=7, ac=8), fencer(hp=3, yield_at=1, bth=7, ac=10, damage="1d3")
    ),
    "house rules": load_duel(
        "duelist",
        fencer(bth=5, ac=10),
        fencer(bth=6, ac=12),
        {"end": "touches", "hit": "meet", "counter_blocks": True, "naturals": True},
    ),
}


def misled(view):
    return sly(view if view.guess is None else replace(view, answer=not view.answer))


@each_env
@pytest.mark.parametrize("rules", GUESSING)
def test_duels_that_turn_on_the_guess_have_their_exact_odds(env, side, rules):
    duel = GUESSING[rules]
    exact = head_to_head(sly, sly, duel)
    # A wrong answer to either side would move the odds by twice the tolerance.
    for pair in ((misled, sly), (sly, misled)):
        assert abs(head_to_head(*pair, duel).win - exact.win) > 2 * SIGMAS * 0.5 / np.sqrt(FEW)
    for learner in check(env, side, duel, (sly, sly), exact):
        assert min(learner.answers) > 100


def steady(view):
    return np.eye(len(view.choices))[[0, 1]].mean(axis=0)


def seated(learner, opponent, side):
    return (opponent, learner) if side else (learner, opponent)


@pytest.mark.parametrize(("env", "side"), ONE_LEARNER)
@pytest.mark.parametrize("form", ["spent", "margin", "yield"])
def test_an_opponent_with_a_finite_memory_has_its_exact_odds(env, side, form, tmp_path):
    duel, sources = FORMS[form](tmp_path), seated(steady, Moody, side)
    check(env, side, duel, sources, head_to_head(*sources, duel))


@pytest.mark.parametrize(("env", "side"), [slow(single, 0), (vector, 1), slow(vec_env, 0)])
def test_an_opponent_that_watches_has_the_odds_of_its_finite_twin(env, side):
    duel = load_duel("flurry", rules={"card_bonus": "4,4,4"})

    def grapple(view):
        return [0, 1, 0]

    exact = head_to_head(*seated(grapple, Echo, side), duel)
    check(env, side, duel, seated(grapple, WatchingEcho, side), exact)
