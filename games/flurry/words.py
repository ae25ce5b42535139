"""How a Flurry is told."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

from ...rules.dice import Damage
from ...rules.position import NOBODY, A, B, leader, winner_of
from ...rules.rolling import Rolled, faces_in
from ...rules.rounds import Exchange, Round
from ...rules.text import counted, listed, percent, titled
from ...rules.words import Deed, Moment, Words, damage_text, term
from .keys import CARDS, FlurryStats
from .odds import lead_chances

if TYPE_CHECKING:
    from .duel import Decision, Flurry, FlurryPosition, Tally


class FlurryWords(Words):
    """Each bout with its dice, its cards and their sums."""

    duel: "Flurry"
    scene = "blades"

    round = "bout"
    choice = move = opening = "card"
    commit = "Play the card"

    def sheet_rules(self) -> Iterator[str]:
        for name, stats in zip(self.duel.names, self.duel.stats, strict=True):
            if stats.dice != FlurryStats.dice.default:
                yield f"{name} rolls {counted(stats.dice, 'die')}"

    def figures(self, side: int) -> list[str]:
        stats = self.duel.stats[side]
        effort = [f"effort {stats.effort}"] if self.duel.rules.damage == "effort" else []
        added = counted(self.duel.stat_hits(side), "hit")
        stat = [f"stat {stats.stat} (+{added})"] if self.duel.rules.stats == "hits" else []
        return [counted(stats.dice, "die"), *effort, *stat]

    def stat(self, name: str, value: Any) -> str:
        return counted(value, "die") if name == "dice" else super().stat(name, value)

    @classmethod
    def sheet_lines(cls, stats: FlurryStats) -> list[str]:
        stat = f", stat {stats.stat}" if stats.stat else ""
        return [f"{counted(stats.dice, 'die')}, {stats.hp} hp, effort {stats.effort}{stat}"]

    def remarks_on_dice(self, chances: Mapping[int, float]) -> Iterator[str]:
        if self.duel.rules.end == "hp" and self.duel.rules.damage == "margin":
            # The cards then change the damage, even where they cannot change who takes the bout.
            return
        # Where the cards come first, no dice come before the choices, but the same dice follow.
        chances = chances or lead_chances(self.duel)
        share = sum(chance for lead, chance in chances.items() if self._is_settled(lead))
        if share:
            yield f"In {percent(share, 0)} of bouts the dice decide, and no card could change the result."

    @property
    def dice_result(self) -> str:
        return f"{self.duel.names[A]}'s lead"

    def notes(self, position: "FlurryPosition") -> Iterator[str]:
        for name, spent in zip(self.duel.names, position.spent, strict=True):
            if spent:
                yield f"{name} has spent {listed([titled(CARDS[card]) for card in spent])}"

    def marks(self, position: "FlurryPosition", side: int) -> list[str]:
        spent = [titled(CARDS[card]) for card in position.spent[side]]
        return [f"Spent: {', '.join(spent)}"] if spent else []

    def before_choices(self, begun: Round) -> Iterator[str]:
        if self.duel.drawn:
            yield from self._flurry(begun)
            if self._is_settled(self._lead_with_stunts(begun)):
                yield "  No card can change who takes this bout."

    def _flurry(self, played: Round) -> Iterator[str]:
        """Both sides' dice, and the lead that they give."""
        names, tallies = self.duel.names, self._tallies(played)
        for side, hits in enumerate(self.duel.hits(*tallies)):
            faces = ", ".join(map(str, faces_in(played.all_rolls, side, "flurry") or ()))
            scored, from_stat = tallies[side].scored, self.duel.stat_hits(side)
            added = term(hits - scored - from_stat, "from fumbles") + term(from_stat, "from stat")
            total = f"{added} = {hits}" if added else ""
            yield f"  {names[side]} rolls {faces}: {counted(scored, 'hit')}{total}."
        lead = self._lead(played)
        yield f"  {names[leader(lead)]} leads by {abs(lead)}." if lead else "  The hits are level."

    def after_choices(self, played: Round) -> Iterator[str]:
        names, cards = self.duel.names, [titled(CARDS[card]) for card in played.choices]
        if not self.duel.drawn:
            yield f"  {names[A]} plays {cards[A]}, {names[B]} plays {cards[B]}."
            if not played.exchanges:
                return
            yield from self._flurry(played)
        decision = self._decision(played)
        rolled = self.duel.hits(*self._tallies(played))
        for side, stunt in enumerate(played.bonus_given):
            if stunt:
                total = counted(rolled[side] + stunt, "hit")
                yield f"  {names[side]}'s stunt: {rolled[side]}{term(stunt)} = {total}."
        rolled = [rolled[side] + played.bonus_given[side] for side in (A, B)]
        hits = [rolled[side] + decision.bonus[side] for side in (A, B)]

        better, winner = decision.card_winner, decision.winner
        if better == NOBODY:
            yield f"  Both play {cards[A]}: no hits are added."
        else:
            yield (
                f"  {names[better]}'s {cards[better]} beats {names[1 - better]}'s {cards[1 - better]}: "
                f"{rolled[better]} + {decision.bonus[better]} = {counted(hits[better], 'hit')}."
            )
        if not played.exchanges:
            return
        if winner == NOBODY:
            yield f"  The bout is tied at {hits[A]}, and counts for nobody."
        else:
            how = "" if decision.margin else ", on the cards"
            damage = self._damage(played, decision)
            yield f"  {names[winner]} takes the bout {hits[winner]} to {hits[1 - winner]}{how}{damage}."

    def moment(self, played: Round) -> Moment:
        decision = self._decision(played)
        if decision.winner == NOBODY:
            return Moment("circles")
        card = CARDS[played.choices[decision.winner]]
        # A bout may be taken on the dice with a card that lost, and a Deflect is no attack.
        has_landed = decision.card_winner == decision.winner and card != "deflect"
        return Moment("hits" if decision.winner == B else "is_hit", card if has_landed else None)

    def deeds(self, played: Round, exchange: Exchange) -> list[Deed]:
        decision, cards = self._decision(played), [CARDS[card] for card in played.choices]
        better, winner = decision.card_winner, decision.winner
        kinds = ["plays", "plays"]
        if winner == NOBODY:
            kinds[B if better == NOBODY else better] = "ties"
        elif winner == better:
            kinds[winner] = "turns" if cards[winner] == "deflect" else "lands"
        else:
            kinds[winner] = "overwhelms"
            if better != NOBODY:
                kinds[better] = "outplays"
        return list(map(Deed, kinds, map(titled, cards)))

    def result(self, played: Round, exchange: Exchange) -> str:
        names, decision = self.duel.names, self._decision(played)
        better, winner = decision.card_winner, decision.winner
        cards = "The cards are the same." if better == NOBODY else f"{names[better]}'s card wins."
        if winner == NOBODY:
            return f"{cards} The bout is tied."
        how = f"by {counted(decision.margin, 'hit')}" if decision.margin else "on the cards"
        damage = decision.margin if self.duel.rules.damage == "margin" else 0
        if self.duel.rules.damage == "effort":
            faces = faces_in(exchange.rolls, winner, "effort") or ()
            damage = self.duel.stats[winner].effort.read(faces).total
        return f"{cards} {names[winner]} takes the bout {how}{f', for {damage} damage' if damage else ''}."

    def typed_roll(self, so_far: Round | None, rolled: Rolled, bonus: int) -> str:
        if rolled.roll.damage:
            return super().typed_roll(so_far, rolled, bonus)
        faces, tally = ", ".join(map(str, rolled.faces)), self.duel.tally(rolled.faces)
        fumbles = f" and {counted(tally.fumbles, 'fumble')}" if tally.fumbles else ""
        name = self.duel.names[rolled.roll.side]
        return f"{name}'s flurry: {faces} = {counted(tally.scored, 'hit')}{fumbles}."

    def ending(self, position: "FlurryPosition") -> str:
        score = self.duel.score(position)
        if not self.offers_mercy or score is None:
            return super().ending(position)
        loser = self.duel.names[1 - winner_of(score)]
        return f"{super().ending(position)} {loser} is helpless, to be finished or spared."

    @property
    def offers_mercy(self) -> bool:
        return self.duel.rules.damage == "coup"

    def _is_settled(self, lead: int) -> bool:
        """Whether the same side takes the bout at this lead, whatever the cards."""
        numbers = range(len(CARDS))
        return len({self.duel.decide(lead, cards).winner for cards in product(numbers, numbers)}) == 1

    def _tallies(self, played: Round) -> list["Tally"]:
        return [self.duel.tally(faces_in(played.all_rolls, side, "flurry") or ()) for side in (A, B)]

    def _lead(self, played: Round) -> int:
        if self.duel.drawn:
            return played.position.lead
        hits = self.duel.hits(*self._tallies(played))
        return hits[A] - hits[B]

    def _lead_with_stunts(self, played: Round) -> int:
        return self._lead(played) + played.bonus_given[A] - played.bonus_given[B]

    def _decision(self, played: Round) -> "Decision":
        return self.duel.decide(self._lead_with_stunts(played), (played.choices[A], played.choices[B]))

    def _damage(self, played: Round, decision: "Decision") -> str:
        if self.duel.rules.damage == "effort":
            effort = self.duel.stats[decision.winner].effort
            faces = faces_in(played.all_rolls, decision.winner, "effort") or ()
            return f": {damage_text(effort.read(faces), effort)}"
        if self.duel.rules.damage == "margin" and decision.margin:
            return f": {damage_text(Damage((), decision.margin), None)}"
        return ""
