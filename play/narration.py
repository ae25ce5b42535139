"""A duel as a story: a challenge, what both sides did in each round, how it stands, and a fitting end.

The words are in `lines/`. This module only chooses which lists are true of what happened.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from ..rules.duel import Duel
from ..rules.position import NOBODY, A, B, winner_of
from ..rules.rounds import Exchange, Round
from ..rules.text import counted, titled
from ..rules.words import Deed
from ..sheets.persona import pronouns_of, short_names
from ..sheets.style_files import Style
from .arc import Arc, Beat
from .npc import style_of
from .phrasebook import Phrasebook, bundled_sayings, lists_for
from .playthrough import Played, Ruling
from .rivalry import Rivalry

# How much good each kind of deed did, where that is any. The greater deed of an exchange is told last.
_WORTH = {
    **dict.fromkeys(("works", "outplays", "recovers", "breaks", "ties"), 1),
    **dict.fromkeys(("lands", "ripostes", "turns", "overwhelms", "unhelms"), 2),
    "unhorses": 3,
}
_SCORES = 2
# A blow is a hard one if it takes this share of all a duelist's hit points.
_HARD = 0.35
# Exchanges with no hit are told only while a round has fewer sentences than this.
_USUAL_EXCHANGES = 2
# The chance that the opponent speaks after a round, unless that was so of the last.
_TALKATIVE = 0.6
# The chance that a bundled style's `[says]` line is in a duel. They are few, and would soon be stale.
_SAYING_CHANCE = 0.04


class Narrator:
    """Tells one duel, whose rounds and rulings it must be given in order. One seed gives one telling.

    A duelist goes by the short name and the pronouns on their sheet, if it has any.

    Args:
        duel: What is played.
        style: The NPC's style. Without one, B does not speak.
        seed: Decides the order in which lines are used.
        stakes: What the duel is fought for, in the game master's words.
        rivalry: What B remembers of their earlier meetings, if B is a rival.

    Attributes:
        opening: The challenge, in two paragraphs.
    """

    def __init__(
        self,
        duel: Duel,
        style: Style | None,
        seed: int,
        *,
        stakes: str | None = None,
        rivalry: Rivalry | None = None,
    ) -> None:
        self._duel = duel
        self._stakes = stakes
        self._rng = Random(f"narration {seed}")
        # A rival always has a voice, to open with.
        voice = style.name if style else "plain" if rivalry else None
        past = rivalry or Rivalry()
        self._book = Phrasebook(lists_for(duel.words.scene, voice), self._rng, past.heard, past.lately)
        self._own_lines = self._lines_of(style) if style else {}
        self._names = short_names(duel.sheets, duel.names)
        self._pronouns = [pronouns_of(sheet) for sheet in duel.sheets]
        self._arc = Arc(duel)
        self._has_just_spoken = False
        self._has_ended = False
        self.opening = list(self._opening(rivalry))

    @classmethod
    def of(cls, duel: Duel, setup: Mapping[str, Any]) -> "Narrator":
        """The narrator of a saved duel with these settings."""
        rivalry = Rivalry.read(setup["rivalry"]) if "rivalry" in setup else None
        return cls(duel, style_of(setup["npc"]), setup["seed"], stakes=setup.get("stakes"), rivalry=rivalry)

    @property
    def told(self) -> list[int]:
        """A mark for each line that has been used, for a rival to remember."""
        return self._book.told

    def tell(self, entry: Played | Ruling) -> list[str]:
        """The paragraph that tells the next round or ruling. There is none for a ruling that ends nothing."""
        sentences = self._round(entry.round) if isinstance(entry, Played) else self._ruling(entry)
        paragraph = " ".join(filter(None, sentences))
        return [paragraph] if paragraph else []

    def _lines_of(self, style: Style) -> dict[str, list[str]]:
        """The style's own lines for this duel, by moment."""
        lines = {moment: list(texts) for moment, texts in style.lines}
        # The lines under `[says]` speak of blades and wounds, so they are used only where a blow costs life.
        for moment, texts in style.says if self._duel.meter.fields else ():
            for text in texts:
                is_bundled = text in bundled_sayings()
                if not is_bundled or (
                    self._duel.words.scene == "blades" and self._rng.random() < _SAYING_CHANCE
                ):
                    lines.setdefault(moment, []).append(text)
        return lines

    # The challenge.

    def _opening(self, rivalry: Rivalry | None) -> Iterator[str]:
        fields = self._about(B)
        scene = [self._book.sentence("setting", fields), self._book.sentence("hero", self._about(A))]
        if "bearing" in self._book:
            scene.append(self._book.sentence("villain", fields))
        scene.append(self._book.sentence("challenge", fields))
        if self._stakes:
            scene.append(self._book.sentence("stakes", fields))
        if rivalry is None or not rivalry.meetings:
            yield " ".join(scene)
            words = [self._own("challenge") or self._speech("challenge")]
        else:
            yield " ".join([self._record(rivalry), *scene])
            words = list(self._greeting(rivalry))
        yield " ".join(filter(None, [*words, self._book.sentence("signal", fields)]))

    def _greeting(self, rivalry: Rivalry) -> Iterator[str | None]:
        """What a rival says of the last meeting, and a hint at what it has noticed."""
        moment = {"won": "won_last", "lost": "lost_last", "": "challenge"}.get(rivalry.last, "unsettled")
        yield self._own("challenge") or self._speech(moment)
        if rivalry.noticed is not None:
            hint = "say_hint_when" if rivalry.noticed else "say_hint"
            yield self._book.sentence("aside", self._about(B), words=(hint, {"when": rivalry.noticed}))

    def _record(self, rivalry: Rivalry) -> str:
        counts = {
            f"{counted(rivalry.won, 'win')} to {self._names[B]}": rivalry.won,
            f"{counted(rivalry.lost, 'win')} to {self._names[A]}": rivalry.lost,
            counted(rivalry.drawn, "draw"): rivalry.drawn,
        }
        tally = ", ".join(text for text, count in counts.items() if count)
        met = {1: "once", 2: "twice"}.get(rivalry.meetings, f"{rivalry.meetings} times")
        fields = self._about(B) | {"met": met, "tally": tally}
        return self._book.sentence("record" if tally else "record_unknown", fields)

    # A round.

    def _round(self, played: Round) -> Iterator[str | None]:
        if len(self._duel.exchange_moves) == 1:
            yield self._book.sentence("prelude", self._about(B))
        yield from self._exchanges(played)
        if "interval" in self._book:
            yield self._book.sentence("interval", self._about(B))
        beat, score = self._arc.follow(played), self._duel.score(played.after)
        kind, move = self._duel.words.moment(played)
        moment = "hits" if kind == "both_hit" and score is None else kind
        own = self._own(moment, move)
        yield own
        if score is not None:
            yield from self._ending(self._arc.ending(played.after, score), winner_of(score))
            return
        if beat:
            on_turn = self._own("leads" if beat.side == B else "trails") if beat.kind == "turn" else None
            yield on_turn or self._remark("beat", beat)
        # One who has hit and been hit has no cause to gloat.
        may_speak = kind != "both_hit" and not (own or self._has_just_spoken)
        topic = kind if kind in ("hits", "is_hit", "misses") else "lull"
        speech = self._speech(topic) if may_speak and self._rng.random() < _TALKATIVE else None
        self._has_just_spoken = bool(own or speech)
        yield speech

    def _exchanges(self, played: Round) -> Iterator[str]:
        """A sentence for each exchange that has a hit, and for the first few in which both sides moved."""
        pairs = [(each, self._duel.words.deeds(played, each)) for each in played.exchanges]
        scoring = [max(map(_worth, deeds)) >= _SCORES for _, deeds in pairs]
        room, is_first = _USUAL_EXCHANGES - sum(scoring), True
        for (exchange, deeds), scores in zip(pairs, scoring, strict=True):
            both_moved = all(deed.kind != "idle" for deed in deeds)
            if scores or is_first or (both_moved and room > 0):
                room -= not scores
                yield self._exchange(exchange, deeds, is_first=is_first)
                is_first = False

    def _exchange(self, exchange: Exchange, deeds: Sequence[Deed], *, is_first: bool) -> str:
        lesser, greater = sorted((A, B), key=lambda side: _worth(deeds[side]))
        frame = "exchange"
        if _worth(deeds[lesser]) < _SCORES <= _worth(deeds[greater]):
            frame = {"works": "upset", "outplays": "upset", "plays": "contest"}.get(deeds[lesser].kind, frame)
        first, second = (self._deed(exchange, side, deeds[side]) for side in (lesser, greater))
        # The first half of the sentence has named the target of the second, if a pronoun tells them apart.
        about = second[1]
        if "them" in about and about.get("other_them", about["them"]) != about["them"]:
            about["target"] = about["other_them"]
        fields = self._about(B)
        fields["next"] = "" if is_first else f"{self._book.phrase('next', fields)} "
        return self._book.sentence(frame, fields, first=first, second=second)

    def _deed(self, exchange: Exchange, side: int, deed: Deed) -> tuple[str, dict[str, str]]:
        """The list that tells a deed, and the words for it."""
        meter, kind = self._duel.meter, deed.kind
        lost = meter.read(exchange.before)[1 - side] - meter.read(exchange.after)[1 - side]
        if kind == "lands" and meter.is_on_sheet and lost >= _HARD * meter.full[1 - side]:
            kind = "lands_hard" if "lands_hard" in self._book else kind
        fields = self._about(side) | {"move": deed.move, "target": self._names[1 - side]}
        return kind if kind in self._book else "plays", fields

    # The end.

    def _ruling(self, ruling: Ruling) -> Iterator[str | None]:
        if ruling.kind in ("yield", "spare"):
            winner = 1 - ruling.side
            yield from self._ending(Beat("yields" if ruling.kind == "yield" else "spares", winner), winner)
        elif (score := self._duel.score(ruling.after)) is not None:
            winner = winner_of(score)
            yield from self._ending(Beat("even", B) if winner == NOBODY else Beat("victory", winner), winner)
        else:
            self._has_ended = False

    def _ending(self, beat: Beat, winner: int) -> Iterator[str | None]:
        yield self._remark("ending", beat)
        # Mercy may follow an end that has been told.
        if self._has_ended:
            return
        self._has_ended = True
        moment = {A: "loses", B: "wins"}.get(winner, "draw")
        # One who has been struck down with the other has nothing to say.
        yield self._own(moment) or (None if beat.kind == "both_fall" else self._speech(moment))
        if self._stakes:
            yield self._book.sentence(
                "stakes_open" if winner == NOBODY else "stakes_won", self._about(beat.side)
            )
        if winner != NOBODY:
            yield self._book.sentence("winner", self._about(winner))
        yield self._book.sentence("curtain", self._about(B))

    # Sentences.

    def _remark(self, frame: str, beat: Beat) -> str:
        fields = self._about(beat.side)
        return self._book.sentence(frame, fields, first=(beat.kind, fields))

    def _speech(self, moment: str) -> str | None:
        """What B says at this moment. B keeps quiet rather than repeat what was said lately."""
        if "pleased" not in self._book or not self._book.has_unheard(f"say_{moment}"):
            return None
        manner = "pleased" if moment in ("challenge", "hits", "wins", "won_last", "lull") else "vexed"
        fields = self._about(B)
        return self._book.sentence("speech", fields, words=(f"say_{moment}", fields), manner=(manner, fields))

    def _own(self, moment: str, move: str | None = None) -> str | None:
        """A line from the style's own file, if it has a fresh one for this moment."""
        about = self._about(B)
        fields = {"name": about["who"], "foe": about["other"]} | ({"move": titled(move)} if move else {})
        for field in ("them", "their", "other_them", "other_their"):
            if field in about:
                fields[field.replace("other", "foe")] = about[field]
        return self._book.own_line(self._own_lines.get(moment, ()), fields)

    def _about(self, side: int) -> dict[str, str]:
        """The words for a line about this side."""
        fields = {"who": self._names[side], "other": self._names[1 - side], "stakes": self._stakes or ""}
        for prefix, each in (("", side), ("other_", 1 - side)):
            if pronouns := self._pronouns[each]:
                fields |= {f"{prefix}them": pronouns.object, f"{prefix}their": pronouns.possessive}
        return fields


def _worth(deed: Deed) -> int:
    return _WORTH.get(deed.kind, 0)
