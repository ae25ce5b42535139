"""The environments against Gymnasium's CartPole, in steps a second with random actions."""

from collections.abc import Iterator
from typing import Any

import gymnasium

from .measure import Row, Settings, Trial, compare, seconds


def vector_steps(settings: Settings) -> Iterator[Row]:
    """The vector environments of the Duelist and Flurry, against vector CartPole."""
    count, steps = (64, 5) if settings.quick else (4096, 1000)
    peer = _vector_trial("CartPole-v1", count, steps)
    for game in ("Duelist", "Flurry"):
        ours = _vector_trial(f"touche/{game}-v0", count, steps, opponent="nash")
        work = f"Vector {game}, {count:,} duels against nash"
        target = 1 if game == "Duelist" else None
        yield compare(work, ours, "vector CartPole", peer, unit="steps/s", target=target, settings=settings)


def single_steps(settings: Settings) -> Iterator[Row]:
    """One environment of the Duelist, against one CartPole."""
    steps = 50 if settings.quick else 30_000
    ours, peer = (_single_trial(name, steps) for name in ("touche/Duelist-v0", "CartPole-v1"))
    yield compare(
        "One Duelist environment", ours, "CartPole", peer, unit="steps/s", target=0.5, settings=settings
    )


def _vector_trial(name: str, count: int, steps: int, **options: Any) -> Trial:
    env = gymnasium.make_vec(name, count, **options)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(20)]

    def work() -> None:
        for step in range(steps):
            env.step(actions[step % len(actions)])

    work()
    return lambda: count * steps / seconds(work)


def _single_trial(name: str, steps: int) -> Trial:
    env = gymnasium.make(name)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(steps)]

    def work() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    work()
    return lambda: steps / seconds(work)
