"""How a game's rules are explained: before a duel in the terminal, on the page, and on a noble's card.

The defaults here explain any game plainly, from what it declares. A game subclasses `Guide` to do better.
"""

from typing import TYPE_CHECKING, ClassVar, NamedTuple

from .moves import SEPARATOR
from .position import A, B
from .text import capital, listed, titled

if TYPE_CHECKING:
    from .duel import Duel


class Paragraph(NamedTuple):
    """One rule in brief. The heading has no full stop."""

    heading: str
    text: str


class MoveTable(NamedTuple):
    """A table of text, in which each row begins with the name of a move."""

    header: list[str]
    rows: list[list[str]]


class PlayingCard(NamedTuple):
    """A move as a card to cut out.

    Attributes:
        name: The move's name, as it is printed.
        lines: A few short lines on what it does.
        drawing: The data of an SVG path, in a square of side 40.
    """

    name: str
    lines: list[str]
    drawing: str


class Outcomes(NamedTuple):
    """Clauses that tell a noble how the last round went, as `Game.struck` judges it."""

    won: str
    lost: str
    even: str


class Guide:
    """The explanations of one duel. Words for a card speak to B, the noble, as "you"."""

    # The rule keys that `paragraphs` or `card_table` explain. `summary` tells of any other by itself.
    covered_keys: ClassVar[tuple[str, ...]] = ()
    # The small print beside the heading of `card_table`.
    card_table_note: ClassVar[str] = ""
    # A sentence that says what `Game.lead` counts, if the game has a lead.
    lead_meaning: ClassVar[str] = "Your lead is by how much you are ahead of the foe."

    def __init__(self, duel: "Duel") -> None:
        self.duel = duel

    # Before a duel.

    def briefing(self) -> list[str]:
        """What a player needs to know before the first choice, a line each. It follows `move_table`."""
        lines = [
            f"{slot.title}: {listed([titled(name) for name in slot.names], 'or')}."
            for slot in self.duel.slots
        ]
        if len(self.duel.slots) == 1:
            return [*lines, "The beginning of a name is enough."]
        form = SEPARATOR.join(slot.title.lower() for slot in self.duel.slots)
        return [*lines, f"Give {form}, such as {titled(self.duel.choices[0])}. Their beginnings are enough."]

    def move_table(self, names: tuple[str, str]) -> MoveTable | None:
        """The moves and what they do, or None if there is no more to tell than their names.

        Args:
            names: The headings of any columns that are for A and for B, such as "You" and "Foe".
        """
        moves = dict.fromkeys(move for slot in self.duel.slots for move in slot.moves)
        columns = {
            capital(self.duel.words.move): [titled(move.name) for move in moves],
            capital(self.duel.words.beats): [", ".join(map(titled, move.beats)) for move in moves],
            "Notes": [move.about for move in moves],
        }
        filled = {heading: cells for heading, cells in columns.items() if any(cells)}
        if len(filled) == 1:
            return None
        return MoveTable(list(filled), [list(row) for row in zip(*filled.values(), strict=True)])

    def terms(self) -> list[Paragraph]:
        """What the game's own words mean, for a newcomer. By default, each sheet key that has a meaning."""
        keys = self.duel.Stats.declared.values()
        return [Paragraph(key.label, key.meaning.replace("`", "")) for key in keys if key.meaning]

    def primer(self) -> list[Paragraph]:
        """All that a newcomer needs: `terms`, and then `summary`. A card has room only for the summary."""
        return [*self.terms(), *self.summary()]

    # The rules in brief.

    def paragraphs(self) -> list[Paragraph]:
        """The game's own account of the rules in force. It should explain every one of `covered_keys`."""
        duel = self.duel
        parts = listed([slot.title.lower() for slot in duel.slots])
        paragraphs = [Paragraph("The game", duel.about)] if duel.about else []
        return [*paragraphs, Paragraph(f"Each {duel.words.round}", f"Both choose in secret: {parts}.")]

    def summary(self) -> list[Paragraph]:
        """`paragraphs`, and then each rule that they do not cover and that is not at its default."""
        rules = self.duel.rules
        summary = self.paragraphs()
        for name, value in rules.unusual().items():
            if name in self.covered_keys:
                continue
            key = rules.declared[name]
            option = key.options.get(key.text(value))
            meaning = option.meaning if option and option.meaning else key.meaning
            # A meaning is written for the manual, which sets the names of keys between backticks.
            text = f"{capital(key.words(value))}. {meaning}".replace("`", "")
            summary.append(Paragraph(key.label, text.strip()))
        return summary

    # A noble's card.

    def card_figures(self, side: int) -> list[str]:
        """What a game master needs of a side's sheet, its life included, in a few short items."""
        meter = self.duel.meter
        figures = self.duel.words.figures(side)
        if meter.is_on_sheet:
            figures = [meter.amount(meter.full[side]), *figures]
        return figures

    def card_table(self) -> MoveTable | None:
        """The table of moves for a card, or None if the card needs none."""
        return self.move_table(("Foe", "You"))

    def playing_cards(self) -> list[PlayingCard]:
        """One side's hand, if the game is played with cards. Otherwise a card has slips to write on."""
        return []

    def barred_advice(self) -> str:
        """Sentences that follow a card's tables, if they have rows for when some choices are barred."""
        return "The first rows are for when neither side has a choice barred. With one choice left, take it."

    def conditions(self) -> dict[str, str]:
        """For each word that a style's `when` may hold, apart from "always", a clause that says it.

        A clause that offers alternatives joins them with ", or ".
        """
        hurt, unhurt = self.hurt_words(B)
        foe_hurt, foe_unhurt = self.hurt_words(A)
        ahead, behind = self.lead_words()
        won, lost, even = self.outcome_words()
        neither = f"it is {self.duel.words.round} 1, or {even}"
        return {
            "hurt": hurt,
            "unhurt": unhurt,
            "foe-hurt": foe_hurt,
            "foe-unhurt": foe_unhurt,
            "ahead": ahead,
            "behind": behind,
            "won": won,
            "lost": lost,
            "even": neither,
            "not-won": f"{neither}, or {lost}",
            "not-lost": f"{neither}, or {won}",
        }

    def hurt_words(self, side: int) -> tuple[str, str]:
        """Clauses for a side that a style counts as hurt, and for one that it does not."""
        duel = self.duel
        has, is_ = ("you have", "you are") if side == B else ("the foe has", "the foe is")
        shaken, unshaken = f"{is_} shaken", f"{is_} not shaken"
        if not duel.meter.fields:
            return shaken, unshaken
        low, high = (f"{has} {words}" for words in duel.meter.hurt_words(side))
        if any(duel.shaken(stage, side) for stage in duel.stages):
            return f"{low}, or {shaken}", f"{high} and {unshaken}"
        return low, high

    def lead_words(self) -> tuple[str, str]:
        """Clauses for a noble that is ahead, and for one that is behind."""
        if self.duel.lead(self.duel.start) is not None:
            return "you lead", "you trail"
        share = "share of your starting life left than the foe"
        return f"you have a larger {share}", f"you have a smaller {share}"

    def outcome_words(self) -> Outcomes:
        """Clauses for a noble that won the last round, that lost it, and that did neither."""
        last = f"last {self.duel.words.round}"
        return Outcomes(f"only you hit {last}", f"only the foe hit {last}", "both or neither hit")


def with_sign(number: int) -> str:
    """A modifier as it is printed: always with its sign, and with a true minus."""
    return f"{number:+}".replace("-", "−")
