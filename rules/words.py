"""How a duel is told: its nouns, its positions, and each round with its arithmetic.

The defaults here tell any game plainly. A game subclasses `Words` to tell itself better.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .dice import Damage, Dice
from .position import NOBODY, SIDES, A, B, Position, leader, winner_of
from .rolling import Roll, Rolled
from .rounds import Exchange, Round
from .text import capital, counted, plural, titled

if TYPE_CHECKING:
    from .duel import Duel


class Moment(NamedTuple):
    """What a round was for B, the NPC, so that narration can be chosen.

    Attributes:
        kind: "hits", "is_hit", "both_hit", "misses", "foe_misses", "stumbles", "foe_stumbles" or "circles".
        move: The attack that made it so, if one did.
    """

    kind: str
    move: str | None = None


class Deed(NamedTuple):
    """What one side did in an exchange and what came of it, so that narration can be chosen.

    Attributes:
        kind: A list of the game's `scene`. Every scene has "lands", "misses", "recovers" and "plays", which
            claims neither success nor failure.
        move: The move, as the line should name it.
    """

    kind: str
    move: str


class Words:
    """The words of one duel. A line that starts with two spaces is shown one level in."""

    # What the game calls a round, a whole choice, one move, and the move in the first slot.
    round = "round"
    choice = "choice"
    move = "move"
    opening = "move"
    # What a duelist does with a choice and with its first move, and what a move does to those it beats.
    plays = "plays"
    opens_with = "plays"
    beats = "beats"
    # The button that sends a choice.
    commit = "Play it"
    # How a win is scored, if it may be worth less than 1. It follows "with".
    partial_win = "some wins as less than 1"
    # The narration's lines: "blades", "lists" for riders with lances, or "common", which suits any contest.
    scene = "common"

    def __init__(self, duel: "Duel") -> None:
        self.duel = duel

    @property
    def choices(self) -> str:
        """The plural of `choice`. A phrase such as "aim and seat" has none, so it becomes "choices"."""
        return "choices" if " " in self.choice else plural(self.choice)

    @property
    def value(self) -> str:
        """What to call an expected score. It is a "chance" only if every win counts the same."""
        return "score" if self.duel.has_partial_wins else "chance"

    @property
    def scoring(self) -> str:
        """How endings are scored, to follow "with"."""
        return "a draw as half" + (f" and {self.partial_win}" if self.duel.has_partial_wins else "")

    # The duel and its sheets.

    def heading(self) -> str:
        """The game, the duelists, and each rule that is not the default."""
        duel = self.duel
        changed = " ".join(self.changed_rules())
        rules = "; ".join(filter(None, [changed, *self.sheet_rules()])) or "rules as written"
        return f"{capital(duel.title)}: {duel.names[A]} against {duel.names[B]}, {rules}"

    def changed_rules(self) -> list[str]:
        """Each rule that is not as written, as KEY=VALUE."""
        rules, as_written = self.duel.rules, self.duel.Rules()
        return [
            f"{name}={text}"
            for name, text in rules.texts().items()
            if getattr(rules, name) != getattr(as_written, name)
        ]

    def sheet_rules(self) -> Iterator[str]:
        """The house rules that a sheet turns on, rather than a rules file."""
        for name, out_at in zip(self.duel.names, self.duel.meter.out_at, strict=True):
            if out_at:
                yield f"{name} yields at {self.duel.meter.amount(out_at)}"

    def figures(self, side: int) -> list[str]:
        """What a side's sheet gives the game, its life aside, in a few short items."""
        stats = self.duel.stats[side]
        return [
            f"{key.label.lower()} {key.words(getattr(stats, name))}"
            for name, key in stats.declared.items()
            if name != self.duel.meter.field
        ]

    def details(self, side: int) -> str:
        """The rest of a side's sheet, for where there is room."""
        return ""

    def stat(self, name: str, value: Any) -> str:
        """A value of one of the game's sheet keys, in words such as "12 hp"."""
        if name == self.duel.meter.field and self.duel.meter.is_on_sheet:
            return self.duel.meter.amount(value)
        key = self.duel.Stats.declared[name]
        return f"{key.label.lower()} {key.words(value)}"

    @classmethod
    def sheet_lines(cls, stats: Any) -> list[str]:
        """All of a character's `Stats`, apart from any duel, in one line or a few."""
        items = [
            f"{key.label.lower()} {key.words(getattr(stats, name))}" for name, key in stats.declared.items()
        ]
        return [", ".join(items)]

    # Remarks on the duel as a whole.

    def warnings(self) -> Iterator[str]:
        """Sentences on what spoils this duel, such as a side that can never hit, and on the mend."""
        return iter(())

    def remarks_on_dice(self, chances: Mapping[Any, float]) -> Iterator[str]:
        """Sentences on the dice that come before the choices, given the chance of each result."""
        return iter(())

    # A position.

    @property
    def dice_result(self) -> str:
        """In a game that rolls before the choices, what those dice give. By default, its column's label."""
        duel = self.duel
        labels = (column.label for column in duel.columns if column.name == duel.drawn)
        return next(labels, "").format(a=duel.names[A], b=duel.names[B])

    def standing(self, position: Position) -> str:
        """How both sides stand, and all else that carries over to the next round."""
        return "; ".join(filter(None, [self.tally(position), *self.notes(position)]))

    def tally(self, position: Position) -> str:
        """How both sides stand in whatever decides the duel."""
        meter = self.duel.meter
        return meter.standing(self.duel.names, meter.read(position))

    def notes(self, position: Position) -> Iterator[str]:
        """What else carries over, in clauses such as "Garth holds the guess". By default, every column."""
        duel = self.duel
        for column in duel.columns:
            if column.name != duel.drawn:
                label = column.label.format(a=duel.names[A], b=duel.names[B])
                yield f"{label}: {(column.show or column.write)(getattr(position, column.name))}"

    def marks(self, position: Position, side: int) -> list[str]:
        """Short badges for a side's panel on the page, such as "Holds the guess".

        Unless a game has `notes` of its own, they also give each column that is not the other side's.
        """
        duel = self.duel
        marks = ["Holds the guess"] if duel.guesser(position) == side else []
        if type(self).notes is Words.notes:
            for column in duel.columns:
                if column.name != duel.drawn and not column.name.endswith(f"_{SIDES[1 - side]}"):
                    label = column.label.removeprefix(f"{{{SIDES[side]}}}'s ")
                    value = (column.show or column.write)(getattr(position, column.name))
                    marks.append(f"{capital(label.format(a=duel.names[A], b=duel.names[B]))} now: {value}")
        return marks

    # A round.

    def roll_name(self, roll: Roll) -> str:
        """What a person is asked to roll, as in "Your second check"."""
        return roll.purpose

    def before_choices(self, begun: Round) -> Iterator[str]:
        """The lines that both sides see before they choose."""
        yield from self._rolls(begun.rolls)
        for column in self.duel.columns:
            if column.name == self.duel.drawn:
                result = (column.show or column.write)(getattr(begun.position, column.name))
                yield f"  {self.dice_result}: {result}."

    def after_choices(self, played: Round) -> Iterator[str]:
        """The lines of a round from the reveal on. For a round that is half played, the first of them."""
        duel = self.duel
        a, b = (titled(duel.choices[choice]) for choice in played.choices)
        yield f"{duel.names[A]} {self.plays} {a}, {duel.names[B]} {self.plays} {b}."
        for exchange in played.exchanges:
            for name, amount in zip(duel.names, exchange.bonus, strict=True):
                if amount:
                    yield f"  {name}'s stunt: {amount:+}."
            yield from self._rolls(exchange.rolls)

    def result(self, played: Round, exchange: Exchange) -> str:
        """What came of one exchange of a round, in a sentence or two with no arithmetic."""
        duel, meter = self.duel, self.duel.meter
        if not meter.fields:
            return f"{self.tally(exchange.after) or self.standing(exchange.after) or 'It is played'}."
        counts = zip(duel.names, meter.read(exchange.before), meter.read(exchange.after), strict=True)
        changes = [
            f"{name} {'loses' if now < was else 'regains'} {meter.amount(abs(now - was))}."
            for name, was, now in counts
            if now != was
        ]
        return " ".join(changes) or "Neither loses anything."

    def typed_roll(self, so_far: Round | None, rolled: Rolled, bonus: int) -> str:
        """A roll that has just been typed, with its total, while its exchange waits for other dice.

        Args:
            so_far: The round up to that exchange, or None if the roll comes before the choices.
            rolled: The roll.
            bonus: What the game master has given the side, and no earlier exchange has used.
        """
        (line,) = self._rolls([rolled])
        is_plain = rolled.roll.damage is None and rolled.successes is None
        total = f" = {sum(rolled.faces)}" if is_plain and len(rolled.faces) > 1 else ""
        return f"{line.strip().removesuffix('.')}{total}."

    def moment(self, played: Round) -> Moment:
        """What a finished round was for B."""
        a_is_hit, b_is_hit = played.struck(self.duel)
        if not (a_is_hit or b_is_hit):
            return Moment("circles")
        kind = "both_hit" if a_is_hit and b_is_hit else "hits" if a_is_hit else "is_hit"
        return Moment(kind, self.duel.openings[self.duel.opening_of(played.choices[B if a_is_hit else A])])

    def deeds(self, played: Round, exchange: Exchange) -> list[Deed]:
        """What A and B each did in one exchange of a finished round."""
        struck = self.duel.struck(exchange.before, exchange.after)
        return [
            Deed("lands" if struck[1 - side] else "plays", titled(exchange.moves[side])) for side in (A, B)
        ]

    def leader(self, position: Position) -> int:
        """Who seems to be ahead, or NOBODY. By default, who has the greater share of life left."""
        meter = self.duel.meter
        a, b = (max(meter.read(position)[side] - meter.out_at[side], 0) for side in (A, B))
        return leader(a * meter.life[B] - b * meter.life[A])

    # The end.

    def ending(self, position: Position) -> str:
        """How a duel that is over has ended."""
        duel = self.duel
        score = duel.score(position)
        winner = NOBODY if score is None else winner_of(score)
        if winner == NOBODY:
            both_are_out = duel.meter.is_out(position, A) and duel.meter.is_out(position, B)
            return "Both are out at once: the duel is a draw." if both_are_out else "The duel is a draw."
        loser = 1 - winner
        has_yielded = duel.meter.is_out(position, loser) and duel.meter.read(position)[loser] > 0
        yields = f"{duel.names[loser]} yields. " if has_yielded else ""
        return f"{yields}{self.victory(position, winner)}"

    def victory(self, position: Position, winner: int) -> str:
        """Who has won, and on what terms. It is also asked where the loser has given up."""
        return f"{self.duel.names[winner]} wins the duel."

    @property
    def stalemate(self) -> str:
        """A sentence on how a duel goes that nobody could win."""
        return "This duel would never end: it is a draw."

    @property
    def offers_mercy(self) -> bool:
        """Whether the winner must decide the loser's fate, so that the table waits at the end."""
        return False

    def _rolls(self, rolls: Iterable[Rolled]) -> Iterator[str]:
        for roll, faces, successes in rolls:
            if roll.damage:
                result = damage_text(roll.damage.read(faces), roll.damage)
            elif successes is not None:
                result = successes_text(faces, successes)
            else:
                result = ", ".join(map(str, faces))
            yield f"  {self.duel.names[roll.side]}'s {self.roll_name(roll)}: {result}."


def term(amount: int, label: str = "") -> str:
    """One more term of a sum, such as " + 2 STR". A term of 0 is left out."""
    if amount == 0:
        return ""
    return f" {'-' if amount < 0 else '+'} {abs(amount)} {label}".rstrip()


def successes_text(faces: Sequence[int], successes: int) -> str:
    """A roll that counts successes, such as "6, 1, 4 = 2 successes". Its faces may not be known."""
    count = counted(successes, "success")
    return f"{', '.join(map(str, faces))} = {count}" if faces else count


def damage_text(damage: Damage, dice: Dice | None) -> str:
    """A roll of damage with its arithmetic. `dice` is what was rolled, if anything was."""
    rolled = f" ({dice})" if damage.faces else ""
    terms = list(damage.faces)
    if damage.modifier or not terms:
        terms.append(damage.modifier)
    if terms == [damage.total]:
        return f"{damage.total} damage{rolled}"
    raised = "" if sum(terms) == damage.total else f"{sum(terms)}, raised to "
    return f"{terms[0]}{''.join(map(term, terms[1:]))} = {raised}{damage.total} damage{rolled}"
