"""How the rules of Flurry are explained."""

from typing import TYPE_CHECKING

from ...rules.guide import Guide, Outcomes, Paragraph, PlayingCard
from ...rules.position import A
from ...rules.text import counted, listed, titled
from .keys import CARDS

if TYPE_CHECKING:
    from .duel import Flurry

_FUMBLES = {
    "each": "Each 1 gives the other a hit, unless both rolled a 1.",
    "once": "Any 1s give the other one hit, unless both rolled a 1.",
    "net": "The two sides’ 1s cancel one for one, and each that is left gives the other a hit.",
}
_TIES = {
    "replay": "A tie counts for nobody.",
    "cards": "A tie goes to the winning card, if there is one.",
}
_DAMAGE = {
    "effort": "The bout’s winner rolls effort as damage.",
    "margin": "The bout’s winner deals the difference in hits as damage.",
    "coup": "The loser is left helpless, to be finished or spared.",
}
_STATS = "Each adds half of their stat, rounded down, to their hits."
# A sword, two linked rings and a shield.
_DRAWINGS = {
    "strike": "M20 2l4 6v19h-8V8zM10 28h20M20 28v10",
    "grapple": "M15 10a10 10 0 1 0 .01 0zM25 10a10 10 0 1 0 .01 0z",
    "deflect": "M20 3l14 5v11c0 9-6 15-14 19C12 34 6 28 6 19V8zM20 3v35",
}


class FlurryGuide(Guide):
    """The dice, the three cards and the end of the duel, under the rules in force."""

    duel: "Flurry"

    covered_keys = ("fumbles", "ties", "end", "bouts", "damage", "cards", "card_bonus", "order", "stats")
    lead_meaning = "Your lead is your hits less the foe’s."

    def briefing(self) -> list[str]:
        wins = [f"{card} beats {beaten} (+{bonus})" for card, beaten, bonus in self._wins()]
        order = [] if self.duel.drawn else ["The cards are chosen before the dice are rolled."]
        stats = [_STATS] if self.duel.rules.stats == "hits" else []
        return [", ".join(wins) + ".", *order, *stats, "A card's first letter is enough."]

    def move_table(self, names: tuple[str, str]) -> None:
        # One line of the briefing says all that a table could.
        return None

    def terms(self) -> list[Paragraph]:
        rules = self.duel.rules
        sentences = ["A bout is one roll of six-sided dice (d6s) and one card each. Hits are its points."]
        if rules.end == "hp":
            sentences.append("Hit points (hp) are how much damage you can take.")
        if rules.damage == "effort":
            sentences.append("Effort is your weapon’s roll of damage.")
        if rules.stats == "hits":
            sentences.append("Your stat is the higher of your bonuses for strength and dexterity.")
        return [Paragraph("Bouts and hits", " ".join(sentences))]

    def paragraphs(self) -> list[Paragraph]:
        rules = self.duel.rules
        dice = f"Both roll their d6s. A 2 to 5 is one hit and a 6 is two. {_FUMBLES[rules.fumbles]}"
        steps = [
            Paragraph("The Flurry", f"{dice} {_STATS}" if rules.stats == "hits" else dice),
            Paragraph("The Decisive Move", self._decisive_move()),
        ]
        return [
            *(steps if self.duel.drawn else reversed(steps)),
            Paragraph("The bout", f"More hits takes it. {_TIES[rules.ties]}"),
            Paragraph("The end", self._end()),
        ]

    def card_figures(self, side: int) -> list[str]:
        dice, *others = self.duel.words.figures(side)
        life = [f"{self.duel.stats[side].hp} hp"] if self.duel.rules.end == "hp" else []
        return [dice, *life, *others]

    def playing_cards(self) -> list[PlayingCard]:
        beaten_by = {beaten: card for card, beaten, _ in self._wins()}
        return [
            PlayingCard(
                card, [f"Beats {beaten}: +{bonus}", f"Loses to {beaten_by[card]}"], _DRAWINGS[card.lower()]
            )
            for card, beaten, bonus in self._wins()
        ]

    def barred_advice(self) -> str:
        return (
            "The first rows are for a full hand, and the rest for one card down. "
            "With two down, play the last."
        )

    def lead_words(self) -> tuple[str, str]:
        if self.duel.drawn:
            return "you lead on the dice", "you trail on the dice"
        if self.duel.rules.end == "bouts":
            return "you have taken more bouts than the foe", "you have taken fewer bouts than the foe"
        return super().lead_words()

    def outcome_words(self) -> Outcomes:
        if self.duel.rules.end == "hp":
            return Outcomes("you dealt damage last bout", "you took damage last bout", "nobody took damage")
        return Outcomes("you took the last bout", "the foe took the last bout", "the last bout tied")

    def _wins(self) -> list[tuple[str, str, int]]:
        """Each card's name, that of the card which it beats, and the hits that it then adds."""
        names = [titled(card) for card in CARDS]
        return list(zip(names, names[1:] + names[:1], self.duel.rules.card_bonus, strict=True))

    def _decisive_move(self) -> str:
        rules = self.duel.rules
        if len(set(rules.card_bonus)) == 1:
            added = counted(rules.card_bonus[0], "hit")
        else:
            added = "hits: " + listed([f"{bonus} for {card}" for card, _, bonus in self._wins()])
        when = "Knowing the hits" if self.duel.drawn else "Before the dice are rolled"
        sentences = [
            f"{when}, both choose a card in secret.",
            listed([f"{card} beats {beaten}" for card, beaten, _ in self._wins()]) + ".",
            f"The winning card adds {added}.",
        ]
        if rules.cards == "spent":
            sentences.append("A played card stays down, even in a tie, until all three are; then all return.")
        return " ".join(sentences)

    def _end(self) -> str:
        rules = self.duel.rules
        if rules.end == "hp":
            end = "Bouts go on until a duelist has no hit points."
        else:
            end = f"The first to take {counted(self.duel.life[A], 'bout')} wins."
        return f"{end} {_DAMAGE[rules.damage]}" if rules.damage in _DAMAGE else end
