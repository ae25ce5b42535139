"""Stable-Baselines3's PPO with every setting at its default, playing both seats of one duel."""

from stable_baselines3 import PPO

from ...agents.networks.learned import Learned
from ...rules.duel import Duel
from ...training.grading.exporting import export_network
from ...training.vec_env import DuelVecEnv
from .protocol import Checkpoint, learn_by_the_clock


def learn(duel: Duel, seed: int, seconds: float) -> list[Checkpoint]:
    """Train for so many seconds of processor time, and return the curve."""
    env = DuelVecEnv(duel.variant, 2, duels=duel, opponent="self")
    model = PPO("MlpPolicy", env, seed=seed, device="cpu")
    rollout = model.n_steps * model.n_envs

    def learn_from_a_rollout() -> int:
        model.learn(rollout, reset_num_timesteps=False)
        return rollout

    def seated(side: int) -> Learned:
        return Learned("PPO", export_network(model, [duel], [side]), duel, side)

    return learn_by_the_clock(learn_from_a_rollout, seated, seconds)
