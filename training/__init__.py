"""Stable-Baselines3: the only floor that imports torch. It needs the extra `train`."""

from .needs import require_training

require_training()

from .vec_env import DuelVecEnv  # noqa: E402

__all__ = ["DuelVecEnv"]
