"""Both duels as Gymnasium and PettingZoo environments."""

from .engine import ActionError
from .parallel import parallel_env
from .single import DuelEnv
from .vector import DuelVectorEnv

__all__ = ["ActionError", "DuelEnv", "DuelVectorEnv", "parallel_env"]
