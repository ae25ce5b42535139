"""The rules in force, in a few short paragraphs. Each is a heading and its text."""

from ...games.duelist import Duelist
from ...games.flurry import Flurry
from ...games.flurry.keys import CARDS
from ...rules.duel import Duel
from ...rules.position import A, B
from ...rules.text import counted, listed, titled
from .wording import plus

Paragraph = tuple[str, str]


def rule_summary(duel: Duel) -> list[Paragraph]:
    if isinstance(duel, Duelist):
        return _duelist(duel)
    assert isinstance(duel, Flurry)
    return _flurry(duel)


def figures(duel: Duel, side: int) -> str:
    """What the rules need of a sheet."""
    if isinstance(duel, Duelist):
        me, by_hp = duel.stats[side], duel.meter.unit == "hp"
        parts = [
            by_hp and f"{me.hp} hp",
            f"AC {me.ac}",
            f"BtH {plus(me.bth)}",
            by_hp and f"damage {me.damage}",
        ]
    else:
        assert isinstance(duel, Flurry)
        parts = [
            counted(duel.sheets[side].dice, "die"),
            duel.meter.unit == "hp" and f"{duel.meter.full[side]} hp",
            duel.rules.damage == "effort" and f"effort {duel.sheets[side].effort}",
        ]
    yields = duel.meter.out_at[side] > 0 and f"yields at {duel.meter.out_at[side]} hp"
    return ", ".join(part for part in (*parts, yields) if part)


def move_rows(duel: Duel) -> list[list[str]]:
    """Each move, its types, what it counters, and the noble's and the foe's modifier and base."""
    if not isinstance(duel, Duelist):
        return []
    rows = []
    for move in duel.rules.moves:
        checks = (duel.check(side, move, None, 1) for side in (B, A))
        rows.append(
            [
                titled(move.name),
                f"{move.nature}, {move.stance}",
                ", ".join(map(titled, move.counters)) or "nothing",
                *(f"{plus(check.modifier)}\xa0/\xa0{check.base}" for check in checks),
            ]
        )
    return rows


def _duelist(duel: Duelist) -> list[Paragraph]:
    rules = duel.rules
    attack = [
        f"An offensive move hits if its total {'meets or beats' if rules.hit == 'meet' else 'is above'} the "
        f"target’s AC, {'but only if the check passed' if rules.hit_needs_pass else 'pass or fail'}.",
        "Difficulty does not affect it.",
        rules.counter_blocks and "A countered attack never hits.",
        rules.naturals and "A natural 20 passes and hits; a natural 1 fails and misses.",
        rules.end == "hp" and "Damage is at least 1.",
    ]
    out = "is at 0 hp or less" + " or yields" * any(duel.meter.out_at)
    if rules.end == "touches":
        out = f"has taken {counted(rules.touches, 'hit')}"
    guess = (
        "Pass both checks when the other does not, with a second move that is not offensive, and you hold it "
        "next round. The other scripts first; name a move, hear truly if it is their first, then script."
    )
    return [
        (
            "A round",
            "Both write two moves in secret. Reveal the first moves and roll checks. Whoever passed plays "
            "the second move and checks again; whoever failed has stumbled. Then show both scripts.",
        ),
        (
            "A check",
            "Roll d20 + modifier, and reach the base (see Moves). "
            "Countering, or against a stumble: add your BtH. "
            "Countered: add the other’s BtH to the base, as difficulty. If neither counters and the moves "
            "share a type: do both.",
        ),
        ("Attacks", " ".join(part for part in attack if part)),
        ("The guess", "Nobody ever guesses." if rules.guess == "off" else guess),
        ("The end", f"Stop after any exchange when a duelist {out}. Both at once is a draw."),
    ]


def _flurry(duel: Flurry) -> list[Paragraph]:
    rules = duel.rules
    fumbles = {
        "each": "Each 1 gives the other a hit, unless both rolled a 1.",
        "once": "Any 1s give the other one hit, unless both rolled a 1.",
        "net": "The two sides’ 1s cancel one for one, and each that is left gives the other a hit.",
    }
    bonuses = listed(
        [f"{bonus} for {titled(card)}" for card, bonus in zip(CARDS, rules.card_bonus, strict=True)]
    )
    bonus = counted(rules.card_bonus[0], "hit") if len(set(rules.card_bonus)) == 1 else f"hits: {bonuses}"
    spent = " A played card stays down, even in a tie, until all three are; then all return."
    ties = {"replay": "A tie counts for nobody.", "cards": "A tie goes to the winning card, if there is one."}
    damage = {
        "none": "",
        "effort": " The bout’s winner rolls effort as damage.",
        "margin": " The bout’s winner deals the difference in hits as damage.",
        "coup": " The loser is left helpless, to be finished or spared.",
    }
    end = f"The first to take {counted(duel.life[A], 'bout')} wins."
    if rules.end == "hp":
        end = f"Bouts go on until a duelist has no hit points{' or yields' * any(duel.meter.out_at)}."
    return [
        ("The Flurry", f"Both roll their d6s. A 2 to 5 is one hit and a 6 is two. {fumbles[rules.fumbles]}"),
        (
            "The Decisive Move",
            "Knowing the hits, both choose a card in secret. Strike beats Grapple, Grapple beats Deflect and "
            f"Deflect beats Strike. The winning card adds {bonus}.{spent * (rules.cards == 'spent')}",
        ),
        ("The bout", f"More hits takes it. {ties[rules.ties]}"),
        ("The end", end + damage[rules.damage or "none"]),
    ]
