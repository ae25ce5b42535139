"""Reinforcement learning with Stable-Baselines3, for any game. It needs the extra `train`.

`vec_env` is the environment, and `grading` grades any model exactly while it learns. `trainer` is
`touche train` as Python: it takes `settings` and `tuning`, and uses `runs` and `learning`.
`importing` turns a user's own model into an agent.

Names are imported when first used, so that importing this package does not import torch.
"""

from typing import TYPE_CHECKING, Any

from ..lazy import lazy_names
from .needs import require_training

if TYPE_CHECKING:
    from .grading.callback import Graded, GradingCallback
    from .importing.agent import from_sb3
    from .trainer import resume, train
    from .vec_env import DuelVecEnv

__all__ = ["DuelVecEnv", "Graded", "GradingCallback", "from_sb3", "resume", "train"]
_find, __dir__ = lazy_names(
    __name__,
    {
        "DuelVecEnv": ".vec_env",
        "Graded": ".grading.callback",
        "GradingCallback": ".grading.callback",
        "from_sb3": ".importing.agent",
        "resume": ".trainer",
        "train": ".trainer",
    },
)


def __getattr__(name: str) -> Any:
    if name in __all__:
        require_training()
    return _find(name)
