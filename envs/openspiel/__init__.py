"""Any duel as an OpenSpiel game, and OpenSpiel's policies as agents. Only this package imports OpenSpiel.

`game` has the game and its states, `turns` the order of a round and its chances, and `policies` goes between
OpenSpiel's policies and Touché's agents. Importing the package registers the game as "touche".
"""

from importlib.util import find_spec

if find_spec("pyspiel") is None:
    raise ImportError("This needs OpenSpiel, which is not installed. Run: pip install open_spiel")

from .game import load_game
from .policies import PolicyGrade, as_agent, as_policy, grade_policy

__all__ = ["PolicyGrade", "as_agent", "as_policy", "grade_policy", "load_game"]
