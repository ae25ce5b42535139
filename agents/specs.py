"""Agents by name: `NAME[:key=value,...]`."""

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import located
from ..rules.position import read_side
from ..solver.equilibrium import Progress
from .basic import Nash, Random
from .player import Player


def make_agent(agent: str, duel: Duel, side: str | int = "b", *, progress: Progress | None = None) -> Player:
    with located("agent"):
        name = fields.one_of("nash", "random")(agent)
    return Nash(duel, read_side(side), progress) if name == "nash" else Random(duel, read_side(side))
