"""Oshi-Zumo (Buro, 2004), as a designer's game file. Try it with `touche solve oshi_zumo.py`.

Both sides secretly bid some of their coins. The higher bid pushes the wrestler one step, and all bids are
spent. A side wins by pushing him out of the ring, or by having him in the other's half when the coins are
gone.
"""

from functools import cached_property
from typing import NamedTuple

from touche.games import Duel, Keys, Move, Number, Roller, Slot  # pyright: ignore[reportMissingImports]


class Rules(Keys):
    coins = Number("Coins", 10, 1, 50, usual=range(2, 8))
    size = Number("Steps to the edge", 2, 1, 10, usual=range(1, 3))
    least_bid = Number("Least bid", 1, 0, 5, usual=range(2))


class Position(NamedTuple):
    coins_a: int
    coins_b: int
    pushed: int = 0


class OshiZumo(Duel):
    variant = "oshi-zumo"
    Rules = Rules

    @property
    def start(self) -> Position:
        return Position(self.rules.coins, self.rules.coins)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return (Slot("bid", tuple(Move(str(bid)) for bid in range(self.rules.coins + 1))),)

    def barred(self, position: Position, side: int, choice: str) -> str | None:
        coins, least = position[side], self.rules.least_bid
        if coins < least:
            return None if choice == "0" else "You have too few coins to bid."
        return None if least <= int(choice) <= coins else f"Bid from {least} to {coins}."

    def play(self, position: Position, moves: tuple[str, str], roller: Roller) -> Position:
        a, b = int(moves[0]), int(moves[1])
        return Position(position.coins_a - a, position.coins_b - b, position.pushed + (a > b) - (a < b))

    def score(self, position: Position) -> float | None:
        if abs(position.pushed) <= self.rules.size and (position.coins_a or position.coins_b):
            return None
        return 1.0 if position.pushed > 0 else 0.0 if position.pushed < 0 else 0.5
