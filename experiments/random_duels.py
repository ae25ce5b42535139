"""Random duels over the whole range of sheets, rules and move tables, hopeless and stalling ones included."""

from itertools import combinations
from random import Random

from ..games.duelist import Duelist
from ..games.duelist.abilities import ABILITIES
from ..games.duelist.keys import DuelistRules
from ..games.duelist.moves import MAX_MOVES, MIN_MOVES, MOVES, DuelistMove
from ..games.flurry import Flurry
from ..games.flurry.keys import MAX_DICE as MAX_FLURRY_DICE
from ..games.flurry.keys import FlurryRules
from ..rules.sheet import Sheet


def _damage(rng: Random) -> str:
    return f"{rng.choice((1, 1, 1, 2, 3))}d{rng.choice((1, 2, 4, 6, 8, 12, 20))}{rng.randint(-3, 4):+}"


def _moves(rng: Random) -> tuple[DuelistMove, ...]:
    names = [f"move {number}" for number in range(rng.randint(MIN_MOVES, MAX_MOVES))]
    counters = [rng.sample(pair, 2) for pair in combinations(names, 2) if rng.random() < 0.5]
    return tuple(
        DuelistMove(
            name,
            rng.choice(ABILITIES),
            rng.choice(("physical", "mental")),
            rng.choice(("offensive", "defensive", "switch")),
            tuple(loser for winner, loser in counters if winner == name),
        )
        for name in names
    )


def random_duelist(seed: int, most_hp: int = 12) -> Duelist:
    rng = Random(seed)
    # Sheets of like power make the hard duels, so both are drawn around one level.
    level = rng.choice((0, 3, 6, 9, 12, 15, 20, 30, 100))

    def sheet(name: str) -> Sheet:
        hp, bth = rng.randint(1, most_hp), min(max(level + rng.randint(-5, 5), 0), 100)
        return Sheet(
            name=name,
            hp=hp,
            ac=min(rng.randint(5, 26) + rng.choice((0, level // 2, level)), 100),
            bth=bth,
            damage=_damage(rng),
            primes=tuple(rng.sample(ABILITIES, rng.choice((0, 2, 3, 3, 3, 6)))),
            abilities={ability: rng.randint(*rng.choice(((6, 18), (1, 25)))) for ability in ABILITIES},
            yield_at=rng.choice((0, 0, 0, rng.randrange(hp))),
        )

    rules = DuelistRules(
        hit=rng.choice(("exceed", "meet")),
        hit_needs_pass=rng.random() < 0.5,
        naturals=rng.random() < 0.25,
        counter_blocks=rng.random() < 0.4,
        guess=rng.choice(("confirm", "confirm", "off")),
        end=rng.choice(("hp", "hp", "hp", "touches")),
        touches=rng.randint(1, min(most_hp, 5)),
        prime_base=rng.choice((12, 12, 12, rng.randint(0, 25))),
        other_base=rng.choice((18, 18, 18, rng.randint(0, 30))),
        moves=_moves(rng) if rng.random() < 0.3 else MOVES,
    )
    return Duelist(sheet("A"), sheet("B"), rules)


def random_flurry(seed: int, most_hp: int = 12) -> Flurry:
    rng = Random(seed)
    most_dice, most_bonus = rng.choice((4, 4, MAX_FLURRY_DICE)), rng.choice((4, 4, 100))
    a, b = (
        Sheet(name=name, hp=rng.randint(1, most_hp), dice=rng.randint(1, most_dice), effort=_damage(rng))
        for name in "AB"
    )
    end = rng.choice(("bouts", "hp"))
    rules = FlurryRules(
        fumbles=rng.choice(("each", "once", "net")),
        ties=rng.choice(("replay", "cards")),
        end=end,
        bouts=2 * rng.randrange(min(most_hp, 50)) + 1,
        damage=rng.choice(("effort", "margin") if end == "hp" else ("none", "effort", "margin", "coup")),
        cards=rng.choice(("reusable", "spent")),
        card_bonus=tuple(rng.randint(0, most_bonus) for _ in range(3)),
    )
    return Flurry(a, b, rules)
