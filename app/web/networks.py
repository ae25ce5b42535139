"""The networks that the page offers as opponents: the bundled ones, and the user's models."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel

from ...agents.networks.learned import has_bundled_network
from ...agents.networks.network import Network


class Bundled(NamedTuple):
    """The `model` that a bundled opponent plays, and what the menu calls it."""

    model: str
    label: str


BUNDLED = {
    "ppo": Bundled("rl", "A network that learned by playing itself"),
    "network": Bundled("best", "A network that learned from the solver"),
}


class NetworkListing(BaseModel):
    """One network that can play a game. `opponent` and `model` are as a request to start a duel has them."""

    opponent: str
    model: str | None = None
    label: str
    has_dial: bool = True
    """Whether it takes a style and a skill. One that sees past rounds does not."""


def networks_for(variant: str, models: Mapping[str, Network]) -> list[NetworkListing]:
    """The bundled networks that play a game, and then those of the user's `models` that do."""
    bundled = BUNDLED if has_bundled_network(variant) else {}
    listings = [NetworkListing(opponent=opponent, label=label) for opponent, (_, label) in bundled.items()]
    return listings + [
        NetworkListing(
            opponent="model", model=name, label=f"Your model: {name}", has_dial=not network.history
        )
        for name, network in models.items()
        if network.variant == variant
    ]
