"""Each roll of a round or bout, with its arithmetic."""

from collections.abc import Iterator

from ..rules.dice import Damage
from ..rules.duel import Duel
from ..rules.duelist import D20, Check, Duelist, Round
from ..rules.flurry import Bout, Flurry, Throw
from ..rules.odds import NOBODY
from ..rules.position import A, B, Position
from .words import counted, titled

_RELATIONS = {
    "counters": "counters",
    "countered": "is countered",
    "same type": "same type",
    "unrelated": "no bonus",
}


def _term(amount: int, label: str = "") -> str:
    return f" {'-' if amount < 0 else '+'} {abs(amount)} {label}".rstrip() if amount else ""


def damage_text(damage: Damage, dice: object) -> str:
    """`dice` is what was rolled, as the sheet has it."""
    rolled = f" ({dice})" if damage.faces else ""
    terms = [*damage.faces, *([damage.modifier] if damage.modifier or not damage.faces else [])]
    if len(terms) == 1 and terms[0] == damage.total:
        return f"{damage.total} damage{rolled}"
    least = "" if sum(terms) == damage.total else f"{sum(terms)}, raised to "
    return f"{terms[0]}{''.join(map(_term, terms[1:]))} = {least}{damage.total} damage{rolled}"


def round_lines(duel: Duelist, played: Round) -> Iterator[str]:
    yield (
        ", ".join(f"{duel.names[side]} wrote {titled(duel.choices[played.scripts[side]])}" for side in (A, B))
        + "."
    )
    for title, exchange in zip(("First", "Second"), played.exchanges, strict=False):
        yield f"{title} exchange"
        for side, check in enumerate(exchange.checks):
            if check is None:
                yield f"  {duel.names[side]} has stumbled, and rolls nothing."
                continue
            relation = "meets a stumble" if exchange.checks[1 - side] is None else _RELATIONS[check.relation]
            yield f"  {duel.names[side]}'s {titled(check.move.name)} ({relation})"
            yield f"    {_check_text(duel, check)}"
            if check.move.offensive:
                yield f"    {_attack_text(duel, side, check, exchange.damage[side])}"


def _natural(duel: Duelist, check: Check) -> str:
    return f" on a natural {check.die}" if duel.rules.naturals and check.die in (1, D20) else ""


def _check_text(duel: Duelist, check: Check) -> str:
    total = f"d20 {check.die}{_term(check.modifier, check.move.ability.upper())}{_term(check.bonus, 'BtH')}"
    needed = f"{check.base}{_term(check.difficulty, 'BtH')}"
    needed += f" = {check.base + check.difficulty}" if check.difficulty else ""
    result = "passes" if check.passed else "fails"
    return f"{total} = {check.total}, needs {needed}: {result}{_natural(duel, check)}."


def _attack_text(duel: Duelist, side: int, check: Check, damage: Damage | None) -> str:
    roll = f"{check.total} against AC {duel.fighters[1 - side].ac}"
    if damage is not None:
        if duel.unit == "touches":
            return f"{roll}: a touch{_natural(duel, check)}."
        return f"{roll}: a hit{_natural(duel, check)}, {damage_text(damage, duel.fighters[side].damage)}."
    if duel.rules.counter_blocks and check.relation == "countered":
        return "The counter blocks the attack."
    if duel.rules.hit_needs_pass and not check.passed:
        return "The check failed, so the attack misses."
    if check.total == duel.fighters[1 - side].ac and not _natural(duel, check):
        return f"{roll}: a miss, as a hit must exceed it."
    return f"{roll}: a miss{_natural(duel, check)}."


def throw_lines(duel: Flurry, throw: Throw) -> Iterator[str]:
    for side in (A, B):
        gift = f" + {throw.gifts[side]} from fumbles = {throw.hits[side]}" if throw.gifts[side] else ""
        scored = counted(throw.scored[side], "hit")
        yield f"  {duel.names[side]} rolls {', '.join(map(str, throw.faces[side]))}: {scored}{gift}."
    leader = duel.names[A if throw.lead > 0 else B]
    yield f"  {leader} leads by {abs(throw.lead)}." if throw.lead else "  The hits are level."


def bout_lines(duel: Flurry, bout: Bout) -> Iterator[str]:
    names, cards = duel.names, [titled(duel.choices[card]) for card in bout.cards]
    taker, winner = bout.decision.card_winner, bout.decision.winner
    if taker == NOBODY:
        yield f"  Both play {cards[A]}: no hits are added."
    else:
        yield (
            f"  {names[taker]}'s {cards[taker]} beats {names[1 - taker]}'s {cards[1 - taker]}: "
            f"{bout.throw.hits[taker]} + {bout.decision.bonus[taker]} = {counted(bout.hits[taker], 'hit')}."
        )
    if winner == NOBODY:
        yield f"  The bout is tied at {bout.hits[A]}, and counts for nobody."
        return
    how = f"{bout.hits[winner]} to {bout.hits[1 - winner]}" + (
        "" if bout.decision.margin else ", on the cards"
    )
    blow = f": {damage_text(bout.damage, duel.sheets[winner].effort)}" if bout.damage else ""
    yield f"  {names[winner]} takes the bout {how}{blow}."


def ending(duel: Duel, position: Position) -> str:
    score = duel.score(position)
    if score == 0.5:
        return "Both are out at once: the duel is a draw."
    winner = A if score == 1 else B
    loser = duel.names[1 - winner]
    yields = f"{loser} yields. " if position.hp[1 - winner] > 0 else ""
    coup = isinstance(duel, Flurry) and duel.rules.damage == "coup"
    mercy = f" {loser} is helpless, to be finished or spared." if coup else ""
    return f"{yields}{duel.names[winner]} wins the duel.{mercy}"
