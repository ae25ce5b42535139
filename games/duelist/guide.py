"""How the rules of the Duelist are explained."""

from typing import TYPE_CHECKING

from ...rules.guide import Guide, MoveTable, Paragraph, with_sign
from ...rules.position import A, B
from ...rules.text import counted, titled
from .moves import DuelistMove

if TYPE_CHECKING:
    from .duel import Duelist

_NUMBERS = (
    "BtH is your bonus to hit, which says how good you are with a weapon. "
    "AC is your armour class: the higher it is, the harder you are to hit."
)
_ABILITIES = (
    "Each move uses strength (STR), dexterity (DEX), constitution (CON), intelligence (INT), wisdom (WIS) or "
    "charisma (CHA), which adds its modifier to a twenty-sided die (d20). A prime ability (*) is one that "
    "you are trained in."
)
_SCRIPTS = (
    "A script is your two moves for a round. Each meets the other’s in an exchange, "
    "where a move that counters the other has the upper hand."
)
_ROUND = (
    "Both write two moves in secret. Reveal the first moves and roll checks. Whoever passed plays "
    "the second move and checks again; whoever failed has stumbled. Then show both scripts."
)
_CHECK = (
    "Roll d20 + modifier, and reach the base (see Moves). "
    "Countering, or against a stumble: add your BtH. "
    "Countered: add the other’s BtH to the base, as difficulty. "
    "If neither counters and the moves share a type: do both."
)
_GUESS = (
    "Pass both checks when the other does not, with a second move that is not offensive, and you hold it "
    "next round. The other scripts first; name a move, hear truly if it is their first, then script."
)


class DuelistGuide(Guide):
    """The moves with each side's modifiers, and the checks, attacks and guess under the rules in force."""

    duel: "Duelist"

    covered_keys = (
        "hit",
        "hit_needs_pass",
        "naturals",
        "counter_blocks",
        "riposte",
        "repeats",
        "double",
        "wounded",
        "rounds",
        "on_time",
        "guess",
        "end",
        "touches",
        "prime_base",
        "other_base",
        "moves",
    )
    card_table_note = "with each side’s modifier / base"

    def briefing(self) -> list[str]:
        duel, rules = self.duel, self.duel.rules
        first, second = duel.openings[:2]
        return [
            *(f"{duel.names[side]}: {', '.join(duel.words.figures(side))}" for side in (A, B)),
            f"A check needs {rules.prime_base} with a prime ability (*), and {rules.other_base} without.",
            f"A script is two moves, such as {titled(first)}/{titled(second)}. Their beginnings are enough.",
            *filter(None, [self._repeats(), self._riposte(), self._double(), self._wounded(), self._time()]),
        ]

    def move_table(self, names: tuple[str, str]) -> MoveTable:
        rows = [
            [
                titled(move.name),
                f"{move.nature} {move.stance}",
                ", ".join(map(titled, move.counters)),
                move.ability.upper(),
                *(self._starred_modifier(side, move) for side in (A, B)),
            ]
            for move in self.duel.rules.moves
        ]
        return MoveTable(["Move", "Type", "Counters", "Ability", *names], rows)

    def terms(self) -> list[Paragraph]:
        life = "Hit points (hp) are how much damage you can take." if self.duel.rules.end == "hp" else ""
        return [
            Paragraph("Your numbers", _joined(_NUMBERS, life)),
            Paragraph("Abilities", _ABILITIES),
            Paragraph("Scripts", _SCRIPTS),
        ]

    def paragraphs(self) -> list[Paragraph]:
        end = f"Stop after any exchange when a duelist {self._is_out()}. Both at once is a draw."
        return [
            Paragraph("A round", _joined(_ROUND, self._repeats())),
            Paragraph("A check", _joined(_CHECK, self._wounded())),
            Paragraph("Attacks", _joined(self._attacks(), self._riposte(), self._double())),
            Paragraph("The guess", "Nobody ever guesses." if self.duel.rules.guess == "off" else _GUESS),
            Paragraph("The end", _joined(end, self._time())),
        ]

    def card_figures(self, side: int) -> list[str]:
        stats = self.duel.stats[side]
        figures = [f"AC {stats.ac}", f"BtH {with_sign(stats.bth)}"]
        if self.duel.rules.wounded:
            figures.append(f"wounded at {self.duel.meter.left(self.duel.wounded_at(side))}")
        if self.duel.rules.end == "touches":
            return figures
        yields = [f"yields at {stats.yield_at} hp"] if stats.yield_at else []
        return [f"{stats.hp} hp", *figures, f"damage {stats.damage}", *yields]

    def card_table(self) -> MoveTable:
        rows = [
            [
                titled(move.name),
                f"{move.nature}, {move.stance}",
                ", ".join(map(titled, move.counters)) or "nothing",
                *(self._modifier_and_base(side, move) for side in (B, A)),
            ]
            for move in self.duel.rules.moves
        ]
        return MoveTable(["Move", "Types", "Counters", "You", "Foe"], rows)

    def _starred_modifier(self, side: int, move: DuelistMove) -> str:
        stats = self.duel.stats[side]
        star = "*" if move.ability in stats.primes else ""
        return f"{stats.modifier(move.ability):+}{star}"

    def _modifier_and_base(self, side: int, move: DuelistMove) -> str:
        # Neither number depends on the other's move or on the die.
        check = self.duel.check(side, move, theirs=None, die=1)
        return f"{with_sign(check.modifier)}\xa0/\xa0{check.base}"

    def _attacks(self) -> str:
        rules = self.duel.rules
        reaches = "meets or beats" if rules.hit == "meet" else "is above"
        proviso = "but only if the check passed" if rules.hit_needs_pass else "pass or fail"
        sentences = [
            f"An offensive move hits if its total {reaches} the target’s AC, {proviso}.",
            "Difficulty does not affect it.",
        ]
        if rules.counter_blocks:
            sentences.append("A countered attack never hits.")
        if rules.naturals:
            sentences.append("A natural 20 passes and hits; a natural 1 fails and misses.")
        if rules.end == "hp":
            sentences.append("Damage is at least 1.")
        return " ".join(sentences)

    # Each of these five gives a house rule's sentences, or nothing if it is off.

    def _repeats(self) -> str:
        return "" if self.duel.rules.repeats else "A script’s two moves must differ."

    def _riposte(self) -> str:
        if not self.duel.rules.riposte:
            return ""
        return (
            "Riposte: a move that is not offensive hits, whatever the AC, if it counters the other’s move "
            "(not a stumble) and passes."
        )

    def _double(self) -> str:
        is_void = self.duel.rules.double == "void"
        return "If both hit in one exchange, neither hit counts." if is_void else ""

    def _wounded(self) -> str:
        if not self.duel.rules.wounded:
            return ""
        return (
            f"Wounded: whoever begins a round with at most half of their starting {self.duel.meter.unit} "
            f"takes {self.duel.rules.wounded} from every total of that round."
        )

    def _time(self) -> str:
        rules = self.duel.rules
        if not rules.rounds:
            return ""
        result = "it is a draw"
        if rules.on_time == "ahead":
            result = f"the larger share of starting {self.duel.meter.unit} left wins, and equal shares draw"
        return f"If both still stand after {counted(rules.rounds, 'round')}, {result}."

    def _is_out(self) -> str:
        if self.duel.rules.end == "touches":
            return f"has taken {counted(self.duel.rules.touches, 'hit')}"
        return "is at 0 hp or less or yields" if any(self.duel.meter.out_at) else "is at 0 hp or less"


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
