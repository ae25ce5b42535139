"""Flurry's rule keys, and the keys that it needs of a sheet."""

from collections.abc import Iterator, Mapping
from itertools import product
from random import Random
from typing import Any

from ...rules import fields
from ...rules.errors import InputError
from ...rules.keys import OTHER_RULING, PROPOSAL, RULING, Choice, DiceKey, Key, Keys, Number, Option
from ...rules.sheet import MAX_HP

MAX_BOUTS = 99
MAX_CARD_BONUS = 100
MAX_DICE = 20
MAX_STAT = 10

# Each beats the next, and the last beats the first.
CARDS = ("strike", "grapple", "deflect")


class _Bouts(Number):
    """An odd number."""

    def __init__(self) -> None:
        meaning = "Best of so many. Any odd number up to 99 will do."
        usual = range(1, 12, 2)
        super().__init__(
            "Best of", 3, 1, MAX_BOUTS, usual=usual, meaning=meaning, source=PROPOSAL, needs={"end": "bouts"}
        )
        self.limits = range(1, MAX_BOUTS + 1, 2)
        self.read = self._read_odd

    @staticmethod
    def _read_odd(value: object) -> int:
        bouts = fields.whole(1, MAX_BOUTS)(value)
        if bouts % 2 == 0:
            raise InputError(f"{bouts} is even. Give an odd number, such as {bouts + 1}.")
        return bouts


class _Damage(Choice):
    """A duel to the last hit point needs some damage, so the default depends on `end`."""

    def default_among(self, values: Mapping[str, Any]) -> str:
        return "effort" if values["end"] == "hp" else "none"

    def check_among(self, values: Mapping[str, Any]) -> None:
        if values["end"] == "hp" and values[self.name] not in ("effort", "margin"):
            raise InputError(f"with end=hp, '{values[self.name]}' ends no duel. Use effort or margin.")


class _CardBonus(Key[tuple[int, ...]]):
    """One number for each card."""

    is_list = True

    def __init__(self) -> None:
        meaning = "What Strike, Grapple and Deflect are worth when they win. Other numbers are a house rule."
        super().__init__(
            "Hits for Strike, Grapple, Deflect", (2, 2, 2), self._read, meaning=meaning, source=PROPOSAL
        )

    @staticmethod
    def _read(value: object) -> tuple[int, ...]:
        bonuses = [value] if isinstance(value, int) else fields.items(value)
        if len(bonuses) != len(CARDS):
            raise InputError("it needs three numbers, for Strike, Grapple and Deflect. Write them as 3,2,1.")
        return tuple(map(fields.whole(0, MAX_CARD_BONUS), bonuses))

    def nearby(self, value: tuple[int, ...]) -> Iterator[tuple[float, tuple[int, ...]]]:
        for changes in product((2, 1, 0, -1, -2), repeat=len(CARDS)):
            size = sum(map(abs, changes))
            bonuses = tuple(bonus + change for bonus, change in zip(value, changes, strict=True))
            if 0 < size <= 2 and min(bonuses) >= 0 and max(bonuses) <= MAX_CARD_BONUS:
                yield size, bonuses

    def draw(self, rng: Random) -> tuple[int, ...]:
        most = rng.choice((4, 4, MAX_CARD_BONUS))
        return tuple(rng.randint(0, most) for _ in CARDS)


class FlurryRules(Keys):
    """The rulings and house rules of Flurry."""

    fumbles = Choice(
        "Fumbles",
        {
            "each": Option(
                "Each 1 gives a hit", "When only one side fumbles, every 1 is a hit for the other.", RULING
            ),
            "once": Option(
                "One hit at most",
                "When only one side fumbles, its 1s together are one hit for the other.",
                OTHER_RULING,
            ),
            "net": Option(
                "1s cancel one for one",
                "The sides' 1s cancel in pairs, and those left over are hits.",
                OTHER_RULING,
            ),
        },
    )
    ties = Choice(
        "A tied bout",
        {
            "replay": Option("Counts for nobody", "Nobody takes a level bout.", RULING),
            "cards": Option(
                "Goes to the winning card",
                "The better card takes a level bout. If the cards match, nobody does.",
                OTHER_RULING,
            ),
        },
    )
    end = Choice(
        "The duel ends",
        {
            "bouts": Option("On bouts won", "The duel goes to whoever takes most of `bouts`.", PROPOSAL),
            "hp": Option(
                "At 0 hit points",
                "The duel lasts until someone's hp are gone. `damage` must be `effort` or `margin`.",
            ),
        },
    )
    bouts = _Bouts()
    damage = _Damage(
        "Damage",
        {
            "none": Option(
                "None", "Bouts do no harm. With `end=hp` the default is `effort` instead.", RULING
            ),
            "effort": Option(
                "The winner rolls effort",
                "Whoever takes a bout deals a roll of their sheet's `effort`.",
                PROPOSAL,
            ),
            "margin": Option(
                "The difference in hits",
                "Whoever takes a bout deals the number of hits that they took it by.",
                PROPOSAL,
            ),
            "coup": Option(
                "The loser is left helpless", "The duel ends with the loser at the winner's mercy.", PROPOSAL
            ),
        },
    )
    cards = Choice(
        "A played card",
        {
            "reusable": Option("Returns at once", "All three cards are there in every bout.", PROPOSAL),
            "spent": Option(
                "Stays down until all are",
                "Each card is used once, even in a level bout, and the hand comes back after the third.",
            ),
        },
    )
    card_bonus = _CardBonus()
    order = Choice(
        "The cards are chosen",
        {
            "dice-first": Option("After the dice", "Both know the hits when they choose.", PROPOSAL),
            "cards-first": Option("Before the dice", "Both choose their cards, and only then roll."),
        },
        always_stored=False,
    )
    stats = Choice(
        "A sheet's stat",
        {
            "off": Option("Counts for nothing", "Only the dice and the cards give hits.", PROPOSAL),
            "hits": Option("Adds hits", "In every bout, each adds half of their `stat`, rounded down."),
        },
        always_stored=False,
    )


class FlurryStats(Keys):
    """What Flurry needs of a sheet. Each has a default."""

    hp = Number("Hit points", 10, 1, MAX_HP, usual=range(1, 13), meaning="They count only with `end=hp`.")
    dice = Number(
        "Dice",
        3,
        1,
        MAX_DICE,
        usual=range(1, 5),
        meaning="The d6 of a flurry. Any number but 3 is a house rule.",
    )
    effort = DiceKey("Effort", "1d6", meaning="What a bout's winner deals with `damage=effort`.")
    stat = Number(
        "Stat",
        0,
        0,
        MAX_STAT,
        usual=range(7),
        meaning="The higher of the STR and DEX bonuses. It counts only with `stats=hits`.",
        needs_set="stats",
        always_stored=False,
    )
