"""How a duel of the Duelist is told."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...rules.position import NOBODY, A, B, winner_of
from ...rules.rolling import Roll, Rolled, faces_in
from ...rules.rounds import Exchange, Round
from ...rules.text import counted, titled
from ...rules.words import Deed, Moment, Words, damage_text, term
from .keys import DuelistStats
from .odds import D20

if TYPE_CHECKING:
    from .duel import Check, Duelist, DuelistPosition

_ORDINALS = ("first", "second")
_RELATIONS = {
    "counters": "counters",
    "countered": "is countered",
    "same type": "same type",
    "unrelated": "no bonus",
}


class DuelistWords(Words):
    """Each exchange with the arithmetic of its checks and attacks."""

    duel: "Duelist"
    scene = "blades"

    choice = "script"
    opening = "first move"
    plays = "writes"
    opens_with = "opens with"
    beats = "counters"
    commit = "Seal the script"

    def figures(self, side: int) -> list[str]:
        stats = self.duel.stats[side]
        damage = [f"damage {stats.damage}"] if self.duel.rules.end == "hp" else []
        return [f"AC {stats.ac}", f"BtH {stats.bth}", *damage]

    def details(self, side: int) -> str:
        stats = self.duel.stats[side]
        # The spaces do not break, so that a score stays beside its name.
        scores = (
            f"{ability.upper()}\xa0{score}{'*' if ability in stats.primes else ''}"
            for ability, score in stats.abilities._asdict().items()
        )
        return " ".join(scores) + (" (*\xa0prime)" if stats.primes else "")

    @classmethod
    def sheet_lines(cls, stats: DuelistStats) -> list[str]:
        yields = f", yields at {stats.yield_at} hp" if stats.yield_at else ""
        scores = (f"{ability.upper()} {score}" for ability, score in stats.abilities._asdict().items())
        return [
            f"{stats.hp} hp, AC {stats.ac}, BtH +{stats.bth}, damage {stats.damage}{yields}",
            ", ".join(scores),
            f"Primes: {', '.join(stats.primes).upper() or 'none'}",
        ]

    def warnings(self) -> Iterator[str]:
        duel = self.duel
        if not any(duel.rules.can_hit(move) for move in duel.rules.moves):
            yield "No move is offensive, so nobody can be hit."
            yield 'Give at least one move stance = "offensive".'
            return
        mend = "" if duel.rules.naturals else " With --rule naturals=true a natural 20 could hit."
        for side in (A, B):
            # The last axis of the odds is whether the check hits.
            can_hit = duel.check_odds[side, ..., 1].any()
            if not can_hit:
                target = f"{duel.names[1 - side]} (AC {duel.stats[1 - side].ac})"
                yield f"{duel.names[side]} can never hit {target}.{mend}"

    def notes(self, position: "DuelistPosition") -> Iterator[str]:
        duel = self.duel
        if duel.is_out_of_time(position):
            return
        if (guesser := duel.guesser(position)) != NOBODY:
            yield f"{duel.names[guesser]} holds the guess"
        if duel.score(position) is not None:
            return
        for name, is_wounded in zip(duel.names, duel.wounded(position), strict=True):
            if is_wounded:
                yield f"{name} is wounded (-{duel.rules.wounded})"
        if duel.rules.rounds:
            left = duel.rules.rounds - position.round + 1
            yield f"{counted(left, 'round')} left"

    def marks(self, position: "DuelistPosition", side: int) -> list[str]:
        duel = self.duel
        if duel.is_out_of_time(position):
            return []
        is_wounded = duel.score(position) is None and duel.wounded(position)[side]
        return super().marks(position, side) + ([f"Wounded: -{duel.rules.wounded}"] if is_wounded else [])

    def ending(self, position: "DuelistPosition") -> str:
        duel, meter = self.duel, self.duel.meter
        if not duel.is_out_of_time(position) or any(meter.is_out(position, side) for side in (A, B)):
            return super().ending(position)
        time = f"Time is up after {counted(duel.rules.rounds, 'round')}"
        if duel.rules.on_time == "draw":
            return f"{time}: the duel is a draw."
        shares = [f"{position.hp[side]} of {meter.amount(meter.full[side])}" for side in (A, B)]
        winner = winner_of(duel.score_on_time(*position.hp))
        if winner == NOBODY:
            return f"{time}, with equal shares left, {shares[A]} and {shares[B]}: the duel is a draw."
        return f"{time}, with {shares[winner]} left against {shares[1 - winner]}. {super().ending(position)}"

    @property
    def stalemate(self) -> str:
        return "This duel could only end in a draw on time." if self.duel.rules.rounds else super().stalemate

    def roll_name(self, roll: Roll) -> str:
        return f"{_ORDINALS[roll.nth]} check" if roll.purpose == "check" else roll.purpose

    def after_choices(self, played: Round) -> Iterator[str]:
        names, scripts = self.duel.names, [titled(self.duel.choices[choice]) for choice in played.choices]
        yield f"{names[A]} wrote {scripts[A]}, {names[B]} wrote {scripts[B]}."
        for ordinal, exchange in zip(_ORDINALS, played.exchanges, strict=False):
            yield f"{ordinal.capitalize()} exchange"
            checks = self.checks(exchange)
            is_void = self._is_void(checks)
            for side, check in enumerate(checks):
                if check is None:
                    yield f"  {names[side]} has stumbled, and rolls nothing."
                    continue
                relation = "meets a stumble" if checks[1 - side] is None else _RELATIONS[check.relation]
                yield f"  {names[side]}'s {titled(check.move.name)} ({relation})"
                yield f"    {self._check_text(check)}"
                if check.hit:
                    yield f"    {self._hit_text(side, check, exchange, is_void)}."
                elif check.move.offensive:
                    yield f"    {self._miss_text(side, check)}"
            if is_void:
                yield "  Both hit at once, so neither hit counts."

    def moment(self, played: Round) -> Moment:
        by_exchange = [self.checks(exchange) for exchange in played.exchanges]
        a, b = ([check for checks in by_exchange if (check := checks[side])] for side in (A, B))
        counting = [checks for checks in by_exchange if not self._is_void(checks)]
        hits_of_a, hits_of_b = (
            [_blow_name(check) for checks in counting if (check := checks[side]) and check.hit]
            for side in (A, B)
        )
        if hits_of_b:
            return Moment("both_hit" if hits_of_a else "hits", hits_of_b[-1])
        if hits_of_a:
            return Moment("is_hit", hits_of_a[-1])
        if len(counting) < len(by_exchange):
            return Moment("circles")
        for kind, checks in (("misses", b), ("foe_misses", a)):
            if attacks := [check.move.name for check in checks if check.move.offensive]:
                return Moment(kind, attacks[-1])
        if not b[0].passed:
            return Moment("stumbles")
        return Moment("circles" if a[0].passed else "foe_stumbles")

    def deeds(self, played: Round, exchange: Exchange) -> list[Deed]:
        checks = self.checks(exchange)
        is_void = self._is_void(checks)
        return [_deed(check, is_void=is_void) for check in checks]

    def result(self, played: Round, exchange: Exchange) -> str:
        checks = self.checks(exchange)
        is_void, sentences = self._is_void(checks), []
        for side, (name, check) in enumerate(zip(self.duel.names, checks, strict=True)):
            if check is None:
                sentences.append(f"{name} has stumbled.")
                continue
            blow = ", and misses" if check.move.offensive and check.passed else ""
            if check.hit:
                damage = exchange.before[1 - side] - exchange.after[1 - side]
                has_amount = damage and self.duel.rules.end == "hp"
                blow = f", and hits for {damage}" if has_amount else ", and hits"
            verb = "passes" if check.passed else "fails"
            sentences.append(f"{name}'s {titled(check.move.name)} {verb}{blow}.")
        return " ".join(sentences) + (" Neither hit counts." if is_void else "")

    def typed_roll(self, so_far: Round | None, rolled: Rolled, bonus: int) -> str:
        if so_far is None or rolled.roll.damage:
            return super().typed_roll(so_far, rolled, bonus)
        side, moves = rolled.roll.side, self.duel.meetings(so_far.choices)[len(so_far.exchanges)]
        check = self.checks(Exchange(so_far.after, moves, (rolled,), so_far.after, (bonus, bonus)))[side]
        assert check is not None
        return f"{self.duel.names[side]}'s {titled(check.move.name)}: {self._check_text(check)}"

    def checks(self, exchange: Exchange) -> list["Check | None"]:
        """Each side's check, worked out again from its die. It is None for a duelist who stumbled."""
        played = self.duel.played(exchange.before, exchange.moves)
        dice = [faces_in(exchange.rolls, side, "check") for side in (A, B)]
        wounded = self.duel.wounded(exchange.before)
        return [
            self.duel.check(side, move, played[1 - side], faces[0], wounded[side], exchange.bonus[side])
            if move and faces
            else None
            for side, (move, faces) in enumerate(zip(played, dice, strict=True))
        ]

    def _is_void(self, checks: list["Check | None"]) -> bool:
        """Whether an exchange has hits that do not count."""
        a, b = (check is not None and check.hit for check in checks)
        return self.duel.hits_that_count(a, b) != (a, b)

    def _natural(self, check: "Check") -> str:
        return f" on a natural {check.die}" if self.duel.rules.naturals and check.die in (1, D20) else ""

    def _check_text(self, check: "Check") -> str:
        total = f"d20 {check.die}{term(check.modifier, check.move.ability.upper())}{term(check.bonus, 'BtH')}"
        total += term(-check.penalty, "wounded") + term(check.stunt, "stunt")
        needed = str(check.base)
        if check.difficulty:
            needed += f"{term(check.difficulty, 'BtH')} = {check.base + check.difficulty}"
        result = "passes" if check.passed else "fails"
        return f"{total} = {check.total}, needs {needed}: {result}{self._natural(check)}."

    def _hit_text(self, side: int, check: "Check", exchange: Exchange, is_void: bool) -> str:
        is_touch = self.duel.rules.end == "touches"
        blow = "a touch" if is_touch else "a hit"
        if check.move.offensive:
            text = f"{check.total} against AC {self.duel.stats[1 - side].ac}: {blow}{self._natural(check)}"
        else:
            text = f"A riposte: {blow}"
        return text if is_touch or is_void else f"{text}, {self._damage_text(side, exchange)}"

    def _miss_text(self, side: int, check: "Check") -> str:
        rules, ac, natural = self.duel.rules, self.duel.stats[1 - side].ac, self._natural(check)
        attack = f"{check.total} against AC {ac}"
        if rules.counter_blocks and check.relation == "countered":
            return "The counter blocks the attack."
        if rules.hit_needs_pass and not check.passed:
            return "The check failed, so the attack misses."
        if check.total == ac and not natural:
            return f"{attack}: a miss, as a hit must exceed it."
        return f"{attack}: a miss{natural}."

    def _damage_text(self, side: int, exchange: Exchange) -> str:
        for roll, faces, _ in exchange.rolls:
            if roll.side == side and roll.damage:
                return damage_text(roll.damage.read(faces), roll.damage)
        before, after = (self.duel.meter.read(at)[1 - side] for at in (exchange.before, exchange.after))
        return f"{before - after} damage"


def _deed(check: "Check | None", *, is_void: bool) -> Deed:
    if check is None:
        return Deed("idle", "")
    move = check.move
    if check.hit:
        return Deed("void" if is_void else "lands" if move.offensive else "ripostes", titled(move.name))
    return Deed("misses" if move.offensive else "works" if check.passed else "fails", titled(move.name))


def _blow_name(check: "Check") -> str:
    return check.move.name if check.move.offensive else "riposte"
