"""Flurry's rules: the dice, the cards, and what a bout does."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

from ...rules import fields
from ...rules.columns import Column
from ...rules.duel import Duel
from ...rules.meters import Meter, Wins
from ...rules.moves import Move, Slot
from ...rules.odds import Derived
from ...rules.position import NOBODY, A, B, leader
from ...rules.rolling import Faces, Roller
from ...rules.text import listed, signed, titled
from ..registry import register
from .features import FlurryFeatures
from .guide import FlurryGuide
from .keys import CARDS, MAX_DICE, FlurryRules, FlurryStats
from .odds import flurry_odds
from .words import FlurryWords

D6 = 6
_STANCES = {"strike": "offensive", "grapple": "switch", "deflect": "defensive"}

# The numbers of the cards that a duelist has down, in rising order.
Spent = tuple[int, ...]


class FlurryPosition(NamedTuple):
    """Where a Flurry stands.

    Attributes:
        hp_a: A's hit points. In a Flurry of so many bouts, the bouts that A has yet to lose.
        hp_b: The same for B.
        lead: A's hits less B's, once the dice are rolled. It stays 0 if the cards come first.
        spent_a: A's cards that are down.
        spent_b: B's cards that are down.
    """

    hp_a: int
    hp_b: int
    lead: int = 0
    spent_a: Spent = ()
    spent_b: Spent = ()

    @property
    def spent(self) -> tuple[Spent, Spent]:
        """Each side's cards that are down."""
        return self.spent_a, self.spent_b

    @property
    def hp(self) -> tuple[int, int]:
        """`hp_a` and `hp_b`."""
        return self.hp_a, self.hp_b

    @property
    def guesser(self) -> str:
        """Nobody guesses in Flurry, but an agent for both of the first two games may ask."""
        return "none"


class Tally(NamedTuple):
    """What one duelist's dice show."""

    scored: int
    fumbles: int


class Decision(NamedTuple):
    """What the cards make of a lead.

    Attributes:
        card_winner: The side whose card is the better, or NOBODY.
        bonus: The hits that each side's card adds.
        winner: The side that takes the bout, or NOBODY.
        margin: By how many hits.
    """

    card_winner: int
    bonus: tuple[int, int]
    winner: int
    margin: int


def card_winner(card_a: int, card_b: int) -> int:
    """The side whose card beats the other's, or NOBODY."""
    return (NOBODY, A, B)[(card_b - card_a) % len(CARDS)]


@register
class Flurry(Duel):
    """A series of bouts. In each, both roll for hits, and then choose a card that may add more."""

    variant = "flurry"
    about = "Dice, and then rock-paper-scissors with cards, for Index Card RPG."
    stunt = "the next flurry's hits"
    # The cards always need mixing, unless the dice have settled the bout.
    mind_game_needs = ("skill",)
    livelier_preset = "swashbuckler"

    Rules = FlurryRules
    Stats = FlurryStats
    Words = FlurryWords
    Guide = FlurryGuide
    Features = FlurryFeatures
    rules: FlurryRules

    # The position.

    @cached_property
    def meter(self) -> Meter:
        if self.rules.end == "hp":
            return Meter((self.stats[A].hp, self.stats[B].hp))
        needed = self.rules.bouts // 2 + 1
        return Wins((needed, needed))

    @property
    def start(self) -> FlurryPosition:
        return FlurryPosition(*self.meter.full)

    @property
    def drawn(self) -> str | None:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The lead is known before the choices, unless the cards come first."""
        return "lead" if self.rules.order == "dice-first" else None

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        spent = (
            Column("spent_a", "{a}'s spent cards", _read_spent, _spent_cell, _spent_words),
            Column("spent_b", "{b}'s spent cards", _read_spent, _spent_cell, _spent_words),
        )
        lead = Column("lead", "{a}'s lead in hits", fields.whole(-1000, 1000), show=signed)
        return (*spent, lead) if self.drawn else spent

    def other_starts(self) -> Iterable[FlurryPosition]:
        # Play reaches all of these. They are listed to fix the order of a policy's lines.
        for down in range(len(CARDS) if self.rules.cards == "spent" else 1):
            for spent_a, spent_b in product(combinations(range(len(CARDS)), down), repeat=2):
                yield self.start._replace(spent_a=spent_a, spent_b=spent_b)

    # The choice.

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        beaten = CARDS[1:] + CARDS[:1]
        cards = (
            Move(card, (_STANCES[card],), (loser,), f"+{bonus} if it wins")
            for card, loser, bonus in zip(CARDS, beaten, self.rules.card_bonus, strict=True)
        )
        return (Slot("card", tuple(cards)),)

    def barred(self, position: FlurryPosition, side: int, choice: str) -> str | None:
        spent = position.spent[side]
        if CARDS.index(choice) not in spent:
            return None
        hand = [titled(card) for number, card in enumerate(CARDS) if number not in spent]
        return f"{titled(choice)} is spent. Play {listed(hand, 'or')}."

    # The bout.

    def begin(self, position: FlurryPosition, roller: Roller) -> FlurryPosition:
        return position._replace(lead=self._roll_lead(roller)) if self.drawn else position

    def _roll_lead(self, roller: Roller) -> int:
        a, b = (roller.roll(side, "flurry", self.stats[side].dice, D6, self.tally) for side in (A, B))
        hits = self.hits(a, b)
        return hits[A] - hits[B]

    @staticmethod
    def tally(faces: Faces) -> Tally:
        """A 2 to 5 is one hit, a 6 is two, and a 1 is a fumble."""
        fumbles = faces.count(1)
        return Tally(len(faces) - fumbles + faces.count(D6), fumbles)

    def hits(self, a: Tally, b: Tally) -> tuple[int, int]:
        """Each side's hits before the cards, with those that the other's fumbles and its own stat give."""
        return (
            a.scored + self.gift(b.fumbles, a.fumbles) + self.stat_hits(A),
            b.scored + self.gift(a.fumbles, b.fumbles) + self.stat_hits(B),
        )

    def stat_hits(self, side: int) -> int:
        """The hits that a side's stat adds in every bout."""
        return self.stats[side].stat // 2 if self.rules.stats == "hits" else 0

    def gift(self, their_fumbles: int, my_fumbles: int) -> int:
        """The hits that the opponent's fumbles give me."""
        if self.rules.fumbles == "net":
            return max(0, their_fumbles - my_fumbles)
        if my_fumbles:
            return 0
        return min(their_fumbles, 1) if self.rules.fumbles == "once" else their_fumbles

    def play(self, position: FlurryPosition, moves: tuple[str, str], roller: Roller) -> FlurryPosition:
        cards = CARDS.index(moves[A]), CARDS.index(moves[B])
        lead = position.lead if self.drawn else self._roll_lead(roller)
        # A stunt counts once the cards are shown, so the sides never choose at a lead that was not solved.
        decision = self.decide(lead + roller.bonus(A) - roller.bonus(B), cards)
        hp = [position.hp_a, position.hp_b]
        if decision.winner != NOBODY:
            # In a Flurry of so many bouts the damage is rolled too, but only to be told.
            damage = self.damage(decision, roller)
            hp[1 - decision.winner] -= damage if self.rules.end == "hp" else 1
        spent_a, spent_b = (self.spend(position.spent[side], cards[side]) for side in (A, B))
        return FlurryPosition(hp[A], hp[B], 0, spent_a, spent_b)

    def decide(self, lead: int, cards: tuple[int, int]) -> Decision:
        """Who takes a bout in which A leads by so many hits, once these cards are shown."""
        better = card_winner(*cards)
        a, b = (self.rules.card_bonus[cards[side]] if side == better else 0 for side in (A, B))
        margin = lead + a - b
        winner = better if margin == 0 and self.rules.ties == "cards" else leader(margin)
        return Decision(better, (a, b), winner, abs(margin))

    def damage(self, decision: Decision, roller: Roller) -> int:
        """What the winner of a bout deals."""
        if self.rules.damage == "effort":
            return roller.damage(decision.winner, "effort", self.stats[decision.winner].effort)
        return decision.margin if self.rules.damage == "margin" else 0

    def spend(self, spent: Spent, card: int) -> Spent:
        """A duelist's cards that are down after playing this one."""
        if self.rules.cards == "reusable" or len(spent) + 1 == len(CARDS):
            return ()
        return tuple(sorted((*spent, card)))

    def fast_odds(self) -> Derived:
        return flurry_odds(self)

    # Styles, readers and random duels.

    def lead(self, position: FlurryPosition) -> int | None:
        return position.lead if self.drawn else None

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        return CARDS

    @property
    def notebook(self) -> str:
        # Spent cards force changes of card, which would pass for a habit when they are reusable.
        return "flurry-spent" if self.rules.cards == "spent" else "flurry"

    @classmethod
    def random_stats(cls, rng: Random) -> tuple[dict[str, Any], dict[str, Any]]:
        a, b = super().random_stats(rng)
        if rng.random() < 1 / 3:
            a["dice"], b["dice"] = rng.randint(1, MAX_DICE), rng.randint(1, MAX_DICE)
        return a, b


def _read_spent(value: object) -> Spent:
    names = filter(str.strip, value.split("+")) if isinstance(value, str) else fields.items(value)
    return tuple(sorted({CARDS.index(fields.one_of(*CARDS)(name)) for name in names}))


def _spent_cell(spent: Spent) -> str:
    return "+".join(CARDS[card] for card in spent)


def _spent_words(spent: Spent) -> str:
    return listed([titled(CARDS[card]) for card in spent]) or "None"
