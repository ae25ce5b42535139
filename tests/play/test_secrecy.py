"""Until a script or card is revealed, changing it changes nothing that the other side is shown."""

import gymnasium as gym
import numpy as np
import pytest
from commands import output

from touche import load_duel, make_agent
from touche.agents.grading.matchup import roll_duel
from touche.envs import parallel_env

LOG = []
DUELS = {"flurry": load_duel("flurry"), "duelist": load_duel("duelist", hp=(40, 40))}
each_game = pytest.mark.parametrize("variant", DUELS)


class Spy:
    """It notes all that it is ever given."""

    def mix(self, view):
        LOG.append(("mix", dict(vars(view))))
        return np.ones(len(view.choices)) / len(view.choices)

    def observe(self, view, reveal):
        LOG.append(("observe", reveal))


def vec_env(*arguments, **options):
    """Stable-Baselines3's kind of environment. It is imported late, because that imports torch."""
    pytest.importorskip("stable_baselines3")
    from touche.training import DuelVecEnv

    return DuelVecEnv(*arguments, **options)


def in_terminal(duel, choices):
    lines = "".join(duel.choices[choice] + "\n" for choice in choices)
    output("play", duel.variant, "--npc", "python:test_secrecy.Spy", "--seed", 3, typed=lines)


def in_rolled_duel(duel, choices):
    class Scripted:
        rounds = 0

        def mix(self, view):
            return np.eye(len(view.choices))[choices[min(self.rounds, 1)]]

        def observe(self, view, reveal):
            self.rounds += 1

    roll_duel(make_agent(Scripted, duel, "a"), make_agent(Spy, duel, "b"), 3)


def in_single(duel, choices):
    env = gym.make(f"touche/{duel.variant.title()}-v0", duels=duel, opponent=Spy)
    env.reset(seed=3)
    for choice in choices:
        env.step(choice)


def in_vector(duel, choices):
    env = gym.make_vec(f"touche/{duel.variant.title()}-v0", 1, duels=duel, opponent=Spy, seat="b")
    env.reset(seed=3)
    for choice in choices:
        env.step([choice])


def in_vec_env(duel, choices):
    env = vec_env(duel.variant, duels=duel, opponent=Spy)
    env.seed(3)
    env.reset()
    for choice in choices:
        env.step(np.array([choice]))


@each_game
@pytest.mark.parametrize(
    "arena",
    [in_terminal, in_rolled_duel, in_single, in_vector, pytest.param(in_vec_env, marks=pytest.mark.slow)],
)
def test_an_agent_learns_a_choice_only_from_the_reveal(arena, variant):
    def told(second):
        """Up to the second reveal, and both reveals."""
        LOG.clear()
        arena(DUELS[variant], [0, second])
        first, last = [place for place, (kind, _) in enumerate(LOG) if kind == "observe"][:2]
        assert 0 < first < last - 1
        return LOG[:last], LOG[first][1], LOG[last][1]

    other = len(DUELS[variant].choices) - 1
    (before, first, one), (same, _, two) = told(1), told(other)
    assert before == same
    assert (first.theirs, one.theirs, two.theirs) == (0, 1, other)
    assert one.mine == two.mine


@each_game
@pytest.mark.parametrize("seat", "ab")
def test_a_learner_is_not_shown_the_opponents_plan(variant, seat):
    shown = []
    for choice in (0, len(DUELS[variant].choices) - 1):
        env = gym.make(
            f"touche/{variant.title()}-v0",
            seat=seat,
            opponent=lambda view, choice=choice: {view.choices[choice]: 1},
            history=2,
            render_mode="ansi",
        )
        observation, info = env.reset(seed=0)
        shown.append((observation.tolist(), info, env.render(), env.unwrapped.view()))
    assert shown[0] == shown[1]


PARRY_PARRY, NAME_PARRY, NAME_EVADE = 7, 6, 24


def after_guess_in_parallel(guesser, guess, script):
    env = parallel_env("duelist", duels=DUELS["duelist"], history=2)
    other = "ab"[guesser == "a"]
    env.reset(seed=0)
    while not env.view(guesser).naming:
        env.step({"a": PARRY_PARRY, "b": PARRY_PARRY})
    observations, _, _, _, infos = env.step({guesser: guess, other: script})
    return [
        (observations[side].tolist(), str(infos[side]), env.view(side), env.view(side).answer)
        for side in (guesser, other)
    ]


def after_guess_in_self_play(guesser, guess, script):
    env, side = vec_env("duelist", 2, duels=DUELS["duelist"], opponent="self", history=2), guesser == "b"
    env.seed(0)
    env.reset()
    while not env.view(int(side)).naming:
        env.step(np.full(2, PARRY_PARRY))
    observations, _, _, infos = env.step(np.array([script, guess] if side else [guess, script]))
    return [(observations[n].tolist(), infos[n], env.view(n), env.view(n).answer) for n in (+side, 1 - side)]


@pytest.mark.parametrize("guesser", "ab")
@pytest.mark.parametrize(
    "after_guess", [after_guess_in_parallel, pytest.param(after_guess_in_self_play, marks=pytest.mark.slow)]
)
def test_a_guesser_learns_the_answer_and_no_more(after_guess, guesser):
    seen = [after_guess(guesser, NAME_PARRY, script) for script in range(36)]
    yes, no = seen[6][0], seen[0][0]
    assert (yes[-1], no[-1]) == (True, False) and yes[0] != no[0]
    assert [mine for mine, _ in seen] == [no] * 6 + [yes] * 6 + [no] * 24
    assert all(theirs == after_guess(guesser, NAME_EVADE, 0)[1] for _, theirs in seen[::6])
