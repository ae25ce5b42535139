"""Random duels of any game, over the whole range of its keys. Hopeless and stalling duels are among them."""

from random import Random
from typing import Any

from ..games import find_game
from ..games.registry import GameSource
from ..rules.duel import Duel
from ..rules.errors import InputError
from ..rules.keys import Number
from ..rules.position import A, B
from ..sheets.sheet_keys import make_sheet, reading_for

_MOST_DRAWS = 200


def random_duel(variant: GameSource, seed: int, most_life: int = 12) -> Duel:
    """A duel whose rules and sheets are drawn from the keys that its game declares.

    Args:
        variant: The game, as `find_game` takes it.
        seed: The same seed gives the same duel, for as long as the game's keys stay the same.
        most_life: The most life that a side starts with. If the game's rules allow no duel so short, the
            shortest that was drawn is given.

    Returns:
        A duel of "A" against "B".

    Raises:
        InputError: There is no such game, or its keys clash in every draw.
    """
    game, rng = find_game(variant), Random(seed)
    too_long: list[Duel] = []
    clash = None
    for _ in range(_MOST_DRAWS):
        try:
            duel = _draw(game, rng, most_life)
        except InputError as error:
            # Each key is drawn by itself, so some draws hold values that do not go together.
            clash = error
            continue
        if max(duel.life) <= most_life:
            return duel
        too_long.append(duel)
    if not too_long:
        raise InputError(f"{game.variant}: no random duel could be drawn. The last was refused thus: {clash}")
    return min(too_long, key=lambda duel: max(duel.life))


def drawn_duel(game: type[Duel], rng: Random) -> Duel:
    """A duel of any length with each key drawn from `rng`. Raises InputError if the values clash."""
    rules = game.Rules(**{name: key.draw(rng) for name, key in game.Rules.declared.items()})
    stats_a, stats_b = game.random_stats(rng)
    with reading_for(game):
        return game(make_sheet("A", **stats_a), make_sheet("B", **stats_b), rules)


def _draw(game: type[Duel], rng: Random, most_life: int) -> Duel:
    duel = drawn_duel(game, rng)
    if duel.meter.is_on_sheet:
        for side in (A, B):
            duel = duel.with_stats(side, **_rescaled_stats(duel, side, rng.randint(1, most_life)))
    return duel


def _rescaled_stats(duel: Duel, side: int, count: int) -> dict[str, Any]:
    """The changes that give a side this count of life. Keys that must stay below it keep their share."""
    field, stats = duel.meter.field, duel.stats[side]
    changes = {field: count}
    for name, key in stats.declared.items():
        if isinstance(key, Number) and key.below == field:
            changes[name] = getattr(stats, name) * count // getattr(stats, field)
    return changes
