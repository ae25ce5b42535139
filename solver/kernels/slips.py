"""Keeping a mix's rare chances, its **slips**, large enough for the best reply to see.

A replier who circles through several phases may be waiting for a slip in each of them, so its gain in one
circle can be as small as the product of their chances. If that were lost in rounding, the mixes would seem
to guarantee more than they do. Slips are raised and not dropped, since they keep the replier from stalling.
"""

from ..jit import inner
from .double_oracle import Restricted, normalise
from .model import Model
from .reply import RARE

# This is far above what `reply` charges for a change of phase when it works finely, which is about 1e-30.
LEAST_PRODUCT = 1e-25


@inner
def raise_slips(model: Model, games: Restricted, side: int) -> None:
    """Raise a side's rarest chances to a floor, at which those of all phases multiply to LEAST_PRODUCT."""
    floor = LEAST_PRODUCT
    while _product_of_slips(model, games, side, floor) < LEAST_PRODUCT:
        floor *= 2
    for stage in range(len(model.stages)):
        weight = games.weight[stage, side]
        for place in range(games.size[stage, side]):
            if 0 < weight[place] < floor:
                weight[place] = floor
        normalise(games, stage, side)


@inner
def _product_of_slips(model: Model, games: Restricted, side: int, floor: float) -> float:
    """The product of each phase's rarest slip, if none were below `floor`."""
    product = 1.0
    for phase in range(model.phases):
        rarest = 1.0
        for stage in range(len(model.stages)):
            if model.stages[stage].phase == phase:
                weight = games.weight[stage, side]
                for place in range(games.size[stage, side]):
                    if weight[place] > 0:
                        rarest = min(rarest, max(weight[place], floor))
        if rarest < RARE:
            product *= rarest
    return product
