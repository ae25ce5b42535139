"""The joust, after the jousting rules of Chainmail (1971): an aim and a seat for each ride, and no dice."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..rules import fields
from ..rules.columns import Column, plain_column
from ..rules.duel import Duel
from ..rules.guide import Guide, MoveTable, Outcomes, Paragraph
from ..rules.keys import PROPOSAL, Keys, Number
from ..rules.moves import SEPARATOR, Move, Slot
from ..rules.position import A, B, leader, score_for
from ..rules.rolling import Roller
from ..rules.rounds import Exchange, Round
from ..rules.text import counted, listed, signed, titled
from ..rules.words import Deed, Moment, Words
from .registry import register

STEADY = "steady-seat"

# Each seat with its tags. To meet the lance is offensive, to use the shield defensive, and to dodge a switch.
SEATS = {
    "lower-helm": ("offensive", "mental"),
    "lean-right": ("switch", "mental"),
    "lean-left": ("switch", "mental"),
    STEADY: ("offensive", "physical"),
    "shield-high": ("defensive", "physical"),
    "shield-low": ("defensive", "physical"),
}


class Aim(NamedTuple):
    """One row of the table.

    Attributes:
        results: Its letters against each of the opponent's seats, in the order of SEATS.
        own_seats: The seats that a knight may take with it, numbered from 1.
        tags: Aims that unhorse most often are offensive, those that risk least defensive, and the rest are
            flourishes.
    """

    results: str
    own_seats: str
    tags: tuple[str, ...]


# The letters: M a miss, G a glancing blow, B a broken lance, H a lost helm, U unhorsed, I injured.
AIMS = {
    "helm": Aim("M M M H U M", "456", ("switch", "mental")),
    "dexter-chief": Aim("U B M B B M", "3456", ("switch", "physical")),
    "chief-pale": Aim("BUI U G B BU UI", "123456", ("offensive", "physical")),
    "sinister-chief": Aim("G M B G G U", "2456", ("defensive", "mental")),
    "dexter-fess": Aim("B BU M B M B", "456", ("switch", "physical")),
    "fess-pale": Aim("BU G B BU BUI B", "123456", ("offensive", "physical")),
    "sinister-fess": Aim("G M BU G G G", "456", ("defensive", "mental")),
    "base": Aim("B G U B BUI B", "1456", ("offensive", "mental")),
}

# What each letter is worth to the attacker. An injury takes 10 from the defender, which comes to the same.
POINTS = {"M": 0, "G": 0, "B": -1, "H": 3, "U": 20, "I": 10}


class JoustRules(Keys):
    """The one rule that can be changed."""

    rides = Number("Rides", 3, 1, 9, usual=range(1, 5), source=PROPOSAL, meaning="The most rides in a joust.")


class JoustPosition(NamedTuple):
    """Where a joust stands.

    Attributes:
        ride: The number of the coming ride, from 1.
        lead: A's points less B's.
        steady_a: Whether A lost a helm or broke a lance in the last ride, and so must take the steady seat.
        steady_b: The same for B.
        fallen: Whether anyone has been unhorsed.
    """

    ride: int = 1
    lead: int = 0
    steady_a: bool = False
    steady_b: bool = False
    fallen: bool = False

    @property
    def steady(self) -> tuple[bool, bool]:
        """Whether each side must take the steady seat."""
        return self.steady_a, self.steady_b


def result(aim: str, seat: str) -> str:
    """The letters of an aim against the opponent's seat."""
    return AIMS[aim].results.split()[list(SEATS).index(seat)]


def results(moves: tuple[str, str]) -> tuple[str, str]:
    """The letters of A's lance and of B's."""
    (aim_a, seat_a), (aim_b, seat_b) = (choice.split(SEPARATOR) for choice in moves)
    return result(aim_a, seat_b), result(aim_b, seat_a)


class JoustWords(Words):
    """Each ride, lance by lance."""

    scene = "lists"
    round = "ride"
    choice = "aim and seat"
    opening = "aim"
    opens_with = "aims at"
    beats = "unhorses"
    commit = "Ride"

    def tally(self, position: JoustPosition) -> str:
        if position.lead == 0:
            return "The points are level"
        return f"{self.duel.names[leader(position.lead)]} leads by {counted(abs(position.lead), 'point')}"

    def notes(self, position: JoustPosition) -> Iterator[str]:
        for name, is_steady in zip(self.duel.names, position.steady, strict=True):
            if is_steady:
                yield f"{name} must take the steady seat"
        if position.ride == self.duel.rules.rides:
            yield "this is the last ride"

    def marks(self, position: JoustPosition, side: int) -> list[str]:
        lead = position.lead if side == A else -position.lead
        marks = [f"Leads by {counted(lead, 'point')}"] if lead > 0 else []
        if position.steady[side] and self.duel.score(position) is None:
            marks.append("Must take the steady seat")
        return marks

    def after_choices(self, played: Round) -> Iterator[str]:
        for exchange in played.exchanges:
            picks = [titled(choice).split(SEPARATOR) for choice in exchange.moves]
            for side, letters in enumerate(results(exchange.moves)):
                name, foe = self.duel.names[side], self.duel.names[1 - side]
                effects = {
                    "M": "a miss",
                    "G": "a glancing blow",
                    "B": f"{name}'s lance breaks (-1)",
                    "H": f"{foe} loses the helm (+3)",
                    "U": f"{foe} is unhorsed (+20)",
                    "I": f"{foe} is injured (-10 to {foe})",
                }
                what = listed([effects[letter] for letter in letters])
                yield f"  {name}'s {picks[side][0]} meets {foe}'s {picks[1 - side][1]}: {what}."

    def result(self, played: Round, exchange: Exchange) -> str:
        sentences = []
        for side, letters in enumerate(results(exchange.moves)):
            name, foe = self.duel.names[side], self.duel.names[1 - side]
            deeds = {
                "M": "misses",
                "G": "lands a glancing blow",
                "B": "breaks a lance",
                "H": f"knocks off {foe}'s helm",
                "U": f"unhorses and injures {foe}" if "I" in letters else f"unhorses {foe}",
            }
            # Nobody is injured without being unhorsed, so the two are told together.
            sentences.append(f"{name} {', and '.join(deeds[each] for each in letters if each != 'I')}.")
        return " ".join([*sentences, f"{self.tally(exchange.after)}."])

    def moment(self, played: Round) -> Moment:
        by_a, by_b = (bool(set(letters) & set("HU")) for letters in results(played.exchanges[0].moves))
        if by_a or by_b:
            return Moment("both_hit" if by_a and by_b else "hits" if by_b else "is_hit", "lance")
        return Moment("misses", "lance")

    def deeds(self, played: Round, exchange: Exchange) -> list[Deed]:
        # A lance may do several things, and is told by the greatest.
        kinds = {"U": "unhorses", "H": "unhelms", "B": "breaks", "G": "glances"}
        return [
            Deed(
                next((kind for letter, kind in kinds.items() if letter in letters), "misses"),
                choice.partition(SEPARATOR)[0].replace("-", " "),
            )
            for letters, choice in zip(results(exchange.moves), exchange.moves, strict=True)
        ]

    def leader(self, position: JoustPosition) -> int:
        return leader(position.lead)


class JoustGuide(Guide):
    """The table of results, the seats that each aim allows, and the points."""

    covered_keys = ("rides",)
    card_table_note = "read each aim against the other’s seat"
    lead_meaning = "Your lead is your points less the foe’s."

    def briefing(self) -> list[str]:
        rules = [f"{heading}: {text}" for heading, text in self.paragraphs()]
        example = titled(self.duel.choices[0])
        return [*rules, f"Give an aim and a seat, such as {example}. Their beginnings are enough."]

    def move_table(self, names: tuple[str, str]) -> MoveTable:
        seats = [f"{number} {titled(seat)}" for number, seat in enumerate(SEATS, 1)]
        rows = [
            [
                titled(name),
                *aim.results.split(),
                "any" if len(aim.own_seats) == len(SEATS) else " ".join(aim.own_seats),
            ]
            for name, aim in AIMS.items()
        ]
        return MoveTable(["Aim", *seats, "Allows seats"], rows)

    def terms(self) -> list[Paragraph]:
        return [
            Paragraph(
                "Aim and seat",
                "Your aim is where your lance points, and your seat is how you sit to meet the other's. "
                "On a shield, chief is the top, fess the middle and base the bottom; "
                "dexter is its bearer's right, sinister the left and pale the centre.",
            )
        ]

    def paragraphs(self) -> list[Paragraph]:
        return [
            Paragraph(
                "A ride",
                "Both secretly choose an aim and one of the seats that it allows. "
                "Read each aim against the other knight's seat. Every letter applies.",
            ),
            Paragraph(
                "Points",
                "M a miss and G a glancing blow: none. B your lance breaks: -1. "
                "H the other loses the helm: +3. U the other is unhorsed: +20. "
                "I the other is injured, and loses 10.",
            ),
            Paragraph(
                "The steady seat",
                "After a broken lance or a lost helm, a knight must take it in the next ride, with any aim.",
            ),
            Paragraph(
                "The end",
                f"Stop after {counted(self.duel.rules.rides, 'ride')}, or when anyone is unhorsed. "
                "More points win, even for a fallen knight. Equal points are a draw.",
            ),
        ]

    def barred_advice(self) -> str:
        return "The first rows are for when both knights may take any seat."

    def hurt_words(self, side: int) -> tuple[str, str]:
        who = "you" if side == B else "the foe"
        return f"{who} must take the steady seat", f"{who} may take any seat"

    def lead_words(self) -> tuple[str, str]:
        return "you lead on points", "you trail on points"

    def outcome_words(self) -> Outcomes:
        return Outcomes(
            "you gained on the foe last ride", "the foe gained on you last ride", "neither gained"
        )


@register
class Joust(Duel):
    """Up to `rides` rides. In each, both knights' aims are read against the other's seat at once."""

    variant = "joust"
    title = "the joust"
    about = "An aim and a seat for each ride, and no dice, after the jousting rules of Chainmail."

    Rules = JoustRules
    Words = JoustWords
    Guide = JoustGuide
    rules: JoustRules

    @property
    def start(self) -> JoustPosition:
        return JoustPosition()

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (
            plain_column("ride", 1),
            Column("lead", "{a}'s lead in points", fields.whole(-1000, 1000), show=signed),
            plain_column("steady_a", False)._replace(label="{a} must take the steady seat"),
            plain_column("steady_b", False)._replace(label="{b} must take the steady seat"),
        )

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        aims = (
            Move(name, aim.tags, beats=tuple(seat for seat in SEATS if "U" in result(name, seat)))
            for name, aim in AIMS.items()
        )
        seats = (Move(name, tags) for name, tags in SEATS.items())
        return Slot("aim", tuple(aims)), Slot("seat", tuple(seats))

    def goes_together(self, moves: tuple[str, ...]) -> bool:
        aim, seat = moves
        return str(list(SEATS).index(seat) + 1) in AIMS[aim].own_seats

    def barred(self, position: JoustPosition, side: int, choice: str) -> str | None:
        if position.steady[side] and not choice.endswith(STEADY):
            return f"After a broken lance or a lost helm, the seat must be {titled(STEADY)}."
        return None

    def play(self, position: JoustPosition, moves: tuple[str, str], roller: Roller) -> JoustPosition:
        by_a, by_b = results(moves)
        gain = sum(POINTS[letter] for letter in by_a) - sum(POINTS[letter] for letter in by_b)
        return JoustPosition(
            ride=position.ride + 1,
            lead=position.lead + gain,
            steady_a="B" in by_a or "H" in by_b,
            steady_b="B" in by_b or "H" in by_a,
            fallen="U" in by_a or "U" in by_b,
        )

    def score(self, position: JoustPosition) -> float | None:
        is_over = position.fallen or position.ride > self.rules.rides
        return score_for(leader(position.lead)) if is_over else None

    def struck(self, before: JoustPosition, after: JoustPosition) -> tuple[bool, bool]:
        # So a knight has `won` a ride by getting more points from it.
        return after.lead < before.lead, after.lead > before.lead

    def shaken(self, position: JoustPosition, side: int) -> bool:
        # So a knight is `hurt` after a broken lance or a lost helm.
        return position.steady[side]

    def lead(self, position: JoustPosition) -> int:
        return position.lead

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        return *AIMS, *SEATS
