"""No hit points, a tuple in the position, and a score between a win and a loss."""

from typing import NamedTuple

from touche.games import Duel, Keys, Move, Number, Slot


class Hands(NamedTuple):
    cards_a: tuple[int, ...]
    cards_b: tuple[int, ...]
    points: int = 0


class CardHand(Duel):
    class Rules(Keys):
        cards = Number("Cards in a hand", 3, 2, 5)

    @property
    def slots(self):
        return (Slot("card", tuple(Move(str(card)) for card in self.start.cards_a)),)

    @property
    def start(self):
        hand = tuple(range(1, self.rules.cards + 1))
        return Hands(hand, hand)

    def barred(self, position, side, choice):
        return None if int(choice) in position[side] else "That card is played."

    def play(self, position, moves, roller):
        a, b = map(int, moves)
        prize = len(position.cards_a) * ((a > b) - (a < b))
        rest = [tuple(card for card in position[side] if card != int(moves[side])) for side in (0, 1)]
        return Hands(*rest, position.points + prize)

    def score(self, position):
        return None if position.cards_a else min(max(0.5 + position.points / 8, 0), 1)
