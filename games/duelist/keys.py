"""The Duelist's rule keys, and the keys that it needs of a sheet."""

from collections.abc import Iterator
from random import Random

from ...rules.keys import OTHER_RULING, PROPOSAL, RULING, Choice, DiceKey, Keys, Number, Option, Switch
from ...rules.sheet import MAX_HP
from .abilities import AbilitiesKey, PrimesKey, modifier
from .moves import DuelistMove, MovesKey

MAX_PENALTY = 20
MAX_ROUNDS = 30


class _Extra(Number):
    """A house rule with a number, which 0 turns off."""

    def __init__(self, label: str, most: int, *, usual: range, meaning: str) -> None:
        super().__init__(label, 0, 0, most, usual=usual, meaning=meaning, always_stored=False)

    def draw(self, rng: Random) -> int:
        # As with a switch, a fair share of random duels must be without it.
        return super().draw(rng) if rng.random() < 1 / 3 else 0


class _Limit(_Extra):
    """The most rounds."""

    def nearby(self, value: int) -> Iterator[tuple[float, int]]:
        # A search brings in no limit of its own, since stopping at once would make any duel an even draw.
        return super().nearby(value) if value else iter(())


class DuelistRules(Keys):
    """The rulings and house rules of the Duelist."""

    hit = Choice(
        "To hit",
        {
            "exceed": Option("Exceed the AC", "An attack hits if its total is over the AC.", PROPOSAL),
            "meet": Option("Meet the AC", "Equalling the AC is enough."),
        },
    )
    hit_needs_pass = Switch(
        "An attack whose check fails",
        off=Option("May still hit", "Passing and hitting are judged apart.", RULING),
        on=Option("Misses", "Only a passed check can hit.", OTHER_RULING),
    )
    naturals = Switch(
        "Natural 1s and 20s",
        off=Option("Are ordinary", "Only the total counts.", PROPOSAL),
        on=Option(
            "Always decide", "A 20 on the die is a pass and a hit, and a 1 is neither, whatever the total."
        ),
    )
    counter_blocks = Switch(
        "A countered attack",
        off=Option("May still hit", "A countered attack only loses its bonus.", PROPOSAL),
        on=Option("Is blocked", "An attack that is countered misses. This overrides `naturals`."),
    )
    riposte = Switch(
        "A counter that is no attack",
        off=Option("Does no harm", "Only offensive moves hit.", PROPOSAL),
        on=Option(
            "Is a riposte",
            "Any other move hits, whatever the AC, if it counters the other's move and passes. "
            "A stumble draws no riposte.",
        ),
        always_stored=False,
    )
    repeats = Switch(
        "A script's two moves",
        off=Option("Must differ", "No script may hold the same move twice.", OTHER_RULING),
        on=Option("May be the same", "Any two moves are a script.", RULING),
        default=True,
        always_stored=False,
    )
    double = Choice(
        "When both hit at once",
        {
            "both": Option("Both hits count", "Both halves of an exchange happen at once.", RULING),
            "void": Option("Neither counts", "Two hits in one exchange cancel. The checks stand."),
        },
        always_stored=False,
    )
    wounded = _Extra(
        "Penalty when wounded",
        MAX_PENALTY,
        usual=range(1, 7),
        meaning="Whoever begins a round with half of their starting hp or fewer takes this from its totals.",
    )
    rounds = _Limit(
        "Most rounds",
        MAX_ROUNDS,
        usual=range(1, 6),
        meaning="The duel stops after so many rounds. 0 is no limit.",
    )
    on_time = Choice(
        "When the rounds run out",
        {
            "draw": Option("It is a draw", "If both still stand after the last round, nobody wins."),
            "ahead": Option(
                "Whoever is ahead wins",
                "The larger share of starting hp left wins, and equal shares draw. It needs `rounds`.",
            ),
        },
        needs_set="rounds",
        always_stored=False,
    )
    guess = Choice(
        "The guess",
        {
            "confirm": Option("Can be earned", "The guesser is told whether the guess is right.", RULING),
            "off": Option("Is off", "The guess is never earned."),
        },
    )
    end = Choice(
        "The duel ends",
        {
            "hp": Option("At 0 hit points", "The duel lasts until someone's hp are gone.", PROPOSAL),
            "touches": Option(
                "On touches",
                "Count hits and ignore damage. Touches left then take the place of hp everywhere.",
            ),
        },
    )
    touches = Number(
        "Touches to lose",
        1,
        1,
        MAX_HP,
        usual=range(1, 6),
        needs={"end": "touches"},
        meaning="How many hits lose the duel; 1 is first blood.",
    )
    prime_base = Number(
        "A prime check needs", 12, 0, 100, usual=range(6, 19, 2), meaning="The base for a prime ability."
    )
    other_base = Number(
        "Any other check needs",
        18,
        0,
        100,
        usual=range(12, 25, 2),
        meaning="The base for the other abilities.",
    )
    moves = MovesKey()

    def can_hit(self, move: DuelistMove) -> bool:
        """Whether a move is an attack, or can be a riposte."""
        return move.offensive or (self.riposte and bool(move.counters))


class DuelistStats(Keys):
    """What the Duelist needs of a sheet."""

    hp = Number("Hit points", None, 1, MAX_HP, usual=range(1, 13), example="12", meaning="Hit points.")
    ac = Number("AC", None, 0, 100, usual=range(5, 27), example="15", meaning="Armour class.")
    bth = Number("BtH", None, 0, 100, usual=range(11), example="3", meaning="The bonus to hit.")
    damage = DiceKey("Damage", None, example='"1d8+1"', meaning="What a hit deals, with any modifier.")
    primes = PrimesKey()
    abilities = AbilitiesKey()
    yield_at = Number(
        "Yields at",
        0,
        0,
        MAX_HP - 1,
        usual=range(1),
        below="hp",
        meaning="A house rule: the duelist gives up at so many hit points or fewer.",
    )

    def modifier(self, ability: str) -> int:
        """The modifier of one of the six abilities."""
        return modifier(getattr(self.abilities, ability))
