"""What each seat is told. A player's view is built up from what is public, never cut down from the GM's."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from ...agents.nobles.habits import beats
from ...games.duelist import Duelist
from ...games.flurry import Flurry
from ...play.orders import question
from ...play.playthrough import Need, Played, Playthrough
from ...play.service import Sitting
from ...play.story import Passage, closing, present
from ...rules.duel import Duel
from ...rules.position import SIDES, A, B, read_side
from ...rules.rolling import Rolled
from ...sheets.records import sheet_record


class Problem(BaseModel):
    error: str


class Unfinished(BaseModel):
    """The work goes on. Send the same request again."""

    progress: float


class MoveView(BaseModel):
    name: str
    beats: list[str]
    about: str


class Duelling(BaseModel):
    name: str
    hp: int
    full: int
    out_at: int
    spent: list[str]
    sheet: dict[str, Any]
    ready: bool
    """Whether they have chosen in this round."""


class NeedView(BaseModel):
    turn: str
    kind: str
    side: str
    question: str
    dice: list[int]


class PassageView(BaseModel):
    title: str
    before: list[str]
    rolls: list[str]
    narration: list[str]
    choices: list[str]
    """A's and B's; empty for a ruling."""
    faces: list[list[int]]
    """A's and B's dice: the Flurry, or each check's d20. Empty for a ruling."""


class SeatView(BaseModel):
    version: int
    seat: str
    heading: str
    variant: str
    unit: str
    moves: list[MoveView]
    duelists: list[Duelling]
    title: str
    guesser: str
    lines: list[str]
    """Of this round so far: Flurry's dice or the guess, and what typed dice have settled."""
    faces: list[list[int]]
    """A's and B's dice in this bout's Flurry, once both have rolled."""
    chosen: str | None
    """This seat's own choice."""
    needs: list[NeedView]
    waiting_for: list[str]
    story: list[PassageView]
    winner: str | None
    """Once it is over: a, b or draw."""
    closing: list[str]
    npc: str | None = None
    """For the GM alone: it holds the skill, and may name a file."""
    chances: list[float] | None = None
    """A's expected score at the start and after each entry of the story. The last is the score now, so it
    counts the dice of a Flurry that has been rolled. A player gets these only while they are shown."""


class AddressView(BaseModel):
    """One of this computer's addresses, and the network adapter that has it."""

    address: str
    adapter: str


class GmView(SeatView):
    number: int
    seed: int
    secrets: list[str | None]
    """Each side's choice in this round, as far as it is made."""
    tells: list[str]
    noticed: list[str]
    links: dict[str, str]
    addresses: list[AddressView]
    """With --lan, the addresses that the links may use. They have the first."""
    showing: bool
    can_undo: bool
    can_spare: bool


def turn_of(game: Playthrough, need: Need) -> str:
    """It names one need for good: after an undo the same question has another."""
    undos = sum(event["kind"] == "undo" for event in game.events)
    roll = f"{need.roll.purpose}{need.roll.nth}" if need.roll else "0"
    return f"{game.round}-{undos}-{need.kind}-{SIDES[need.side]}-{roll}"


def is_showing(game: Playthrough) -> bool:
    return next((event["on"] for event in reversed(game.events) if event["kind"] == "show"), False)


def moves_of(duel: Duel) -> list[MoveView]:
    names = duel.guesses or duel.choices
    if isinstance(duel, Duelist):
        about = [f"{move.ability.upper()}, {move.nature}, {move.stance}" for move in duel.rules.moves]
    else:
        assert isinstance(duel, Flurry)
        about = [f"+{bonus} if it wins" for bonus in duel.rules.card_bonus]
    return [
        MoveView(name=name, beats=[other for other, wins in zip(names, row, strict=True) if wins], about=text)
        for name, row, text in zip(names, beats(duel), about, strict=True)
    ]


@lru_cache(maxsize=256)
def _unchanging(duel: Duel) -> tuple[str, list[MoveView], list[dict[str, Any]]]:
    return duel.words.heading(), moves_of(duel), [sheet_record(sheet) for sheet in duel.sheets]


def public_view(sitting: Sitting, seat: str, passages: list[Passage]) -> SeatView:
    """`seat` is a, b or gm."""
    duel, game = sitting.duel, sitting.playthrough
    side = read_side(seat) if seat in SIDES else None
    now = present(game) if game.score is None else Passage("", [], [], [])
    title, moves, sheets = _unchanging(duel)
    return SeatView(
        version=len(game.events),
        seat=seat,
        heading=title,
        variant=duel.variant,
        unit=duel.meter.unit,
        moves=moves,
        duelists=[_duelling(game, each, sheets[each]) for each in (A, B)],
        title=now.title,
        guesser=game.position.guesser if game.score is None else "none",
        lines=[line.strip() for line in (*now.before, *now.rolls)],
        faces=_faces(game.so_far.rolls) if game.so_far and game.so_far.rolls and game.score is None else [],
        chosen=duel.choices[game.chosen[side]] if side in game.chosen else None,
        needs=[_need(game, need, alone=side == A) for need in game.needs if side in (None, need.side)],
        waiting_for=[SIDES[need.side] for need in game.needs],
        story=[
            PassageView(
                **passage._asdict(),
                choices=[duel.choices[c] for c in entry.round.choices] if isinstance(entry, Played) else [],
                faces=_faces(entry.round.all_rolls) if isinstance(entry, Played) else [],
            )
            for entry, passage in zip(game.story, passages, strict=True)
        ],
        winner=None if game.score is None else {1.0: "a", 0.0: "b"}.get(game.score, "draw"),
        closing=[] if game.score is None else closing(game),
    )


def secrets_of(game: Playthrough) -> list[str | None]:
    duel, plan = game.duel, game.plan
    secrets = [duel.choices[game.chosen[side]] if side in game.chosen else None for side in (A, B)]
    if plan and plan.guess is not None and secrets[B] is None:
        yes, no = duel.choices[plan.yes], duel.choices[plan.no]
        secrets[B] = f"will ask about {duel.guesses[plan.guess]}: {yes} if yes, {no} if no"
    return secrets if game.score is None else [None, None]


def _faces(rolls: Sequence[Rolled]) -> list[list[int]]:
    """Each side's dice, damage aside."""
    shown = [rolled for rolled in rolls if rolled.roll.damage is None]
    return [[face for roll, faces in shown if roll.side == side for face in faces] for side in (A, B)]


def _duelling(game: Playthrough, side: int, sheet: dict[str, Any]) -> Duelling:
    duel = game.duel
    return Duelling(
        name=duel.names[side],
        hp=max(game.position.hp[side], 0),
        full=duel.meter.full[side],
        out_at=duel.meter.out_at[side],
        spent=[duel.choices[card] for card in game.position.spent[side]],
        sheet=sheet,
        ready=side in game.chosen and game.score is None,
    )


def _need(game: Playthrough, need: Need, *, alone: bool) -> NeedView:
    asked = question(game, need, alone=alone)
    return NeedView(
        turn=turn_of(game, need),
        kind=need.kind,
        side=SIDES[need.side],
        question=asked,
        dice=[*need.roll.dice] if need.roll else [],
    )
