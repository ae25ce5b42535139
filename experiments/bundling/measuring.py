"""What an agent gives away on contests that no bundled network has seen."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ...agents.grading.grade import grade
from ...rules.odds import Floats
from ...rules.position import SIDES
from .pairs import contests


def given_away(variant: str, agents: Sequence[str], pairs: int, purpose: str = "test") -> Floats:
    """[agent, pair, seat] Exact exploitability in points, on the first so many `contests` of a purpose."""
    table = [
        [[100 * grade(agent, duel, seat=seat).exploitability for seat in SIDES] for agent in agents]
        for duel, _ in islice(contests(variant, purpose), pairs)
    ]
    return np.array(table).transpose(1, 0, 2)
