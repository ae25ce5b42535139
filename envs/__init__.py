"""Every game as a Gymnasium or PettingZoo environment.

`single`, `vector` and `parallel` are the libraries' interfaces. Each is a thin adapter of `engine`, which
holds a batch of duels and steps them with the compiled code in `stepping`. `setups`, `options` and `starts`
read the keywords, `rendering` shows a duel as text or a picture, and `scoring` rolls many duels of a network.
`openspiel` stands apart, since it needs that library.
"""

from .engine import ActionError
from .parallel import parallel_env
from .single import DuelEnv
from .vector import DuelVectorEnv

__all__ = ["ActionError", "DuelEnv", "DuelVectorEnv", "parallel_env"]
