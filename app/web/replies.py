"""The fields of the replies about a duel, from which the API's schema is made."""

from typing import Any

from pydantic import BaseModel


class Problem(BaseModel):
    """Why a request was refused."""

    error: str
    """It names the request's fields and the game's keys."""
    message: str | None = None
    """The same as the page shows it, with the labels of its forms."""


class Unfinished(BaseModel):
    """The work goes on. Send the same request again."""

    progress: float
    """The share of the work that is done. It only rises."""
    compiling: bool = False
    """Whether the solver is being compiled, which the work may have to wait for. If not, it is left out."""


class MoveView(BaseModel):
    """One move, with the names of the opponent's moves that it beats."""

    name: str
    beats: list[str]
    about: str


class SlotView(BaseModel):
    """One part of a choice, which the page shows as a hand of cards."""

    title: str
    moves: list[MoveView]


class WordsView(BaseModel):
    """What the game calls things."""

    opening: str
    """The move in the first slot."""
    beats: str
    """What a move does to those that it beats."""
    commit: str
    """The button that sends a choice."""
    value: str
    """What an expected score is called: "chance", or "score" if a win may be worth less than 1."""
    scoring: str
    """How endings are scored, to follow "with"."""


class TableView(BaseModel):
    """A table of text, in which each row begins with the name of a move."""

    header: list[str]
    rows: list[list[str]]


class ParagraphView(BaseModel):
    """One rule in brief."""

    heading: str
    text: str


class Gauge(BaseModel):
    """A bar that reads "`count` of `most` `words`"."""

    count: int
    most: int
    words: str


class DuelistView(BaseModel):
    """One side of the duel."""

    name: str
    hp: int
    """The count of the game's meter. In a game that has none it is 1, as `full` is."""
    full: int
    out_at: int
    spent: list[str]
    """The moves that the side cannot open with now."""
    sheet: dict[str, Any]
    ready: bool
    """Whether they have chosen in this round."""
    gauge: Gauge | None
    """None in a game without a meter, where the view's `tally` tells how the sides stand."""
    figures: list[str]
    details: str
    marks: list[str]
    barred: dict[str, str]
    """Each choice that the side may not make now, with the reason."""


class NeedView(BaseModel):
    """Something that the duel is waiting for: a choice, a guess or dice."""

    turn: str
    topic: str
    """The same as `turn`, but an undo does not change it."""
    kind: str
    side: str
    question: str
    dice: list[int]
    """How many sides each die has."""
    least_success: int | None
    """The least face that is a success, if the answer may be the number of successes."""


class CorrectionView(BaseModel):
    """A typed roll that can be taken back, by sending any text as the answer to its `turn`."""

    turn: str
    side: str
    label: str


class PassageView(BaseModel):
    """One round of the story, or one ruling."""

    title: str
    before: list[str]
    rolls: list[str]
    narration: list[str]
    cues: list[str]
    """What the noble was seen to do before the choices."""
    result: list[str]
    """What came of a round, with no arithmetic."""
    choices: list[str]
    """A's and B's; empty for a ruling."""
    faces: list[list[int]]
    """A's and B's dice, damage aside. Empty for a ruling."""
    dice: list[list[int]]
    """How many sides each of those dice has."""
    handfuls: list[list[int]]
    """How many of those dice were in each of A's rolls, and in each of B's."""


class SeatView(BaseModel):
    """A duel as one seat may see it."""

    version: int
    seat: str
    alone: bool = False
    """Whether the duel is played with no game master."""
    heading: str
    variant: str
    unit: str
    moves: list[MoveView]
    """Those of the first slot, which are also what a guess may name."""
    slots: list[SlotView]
    choices: list[str]
    """The moves that go together, one from each slot, with slashes between."""
    words: WordsView
    move_table: TableView
    move_notes: list[str]
    """What goes with the table, such as how to read it."""
    rule_summary: list[ParagraphView]
    duelists: list[DuelistView]
    title: str
    tally: str
    """How both sides stand in whatever decides the duel."""
    guesser: str
    lines: list[str]
    """Of this round so far: the dice before the choices, the guess, and what typed dice have settled."""
    faces: list[list[int]]
    """A's and B's dice before this round's choices, once both have rolled."""
    dice: list[list[int]]
    """How many sides each of those dice has."""
    cues: list[str]
    """What the noble is seen to do before this round's choice."""
    revealed: list[str]
    """The tells that the game master has revealed."""
    result: list[str]
    """What came of this round's exchanges so far, with no arithmetic."""
    typed: list[str]
    """The dice that have been typed for an exchange which waits for more, with their totals."""
    corrections: list[CorrectionView]
    notice: str
    """What has just been undone, corrected or ruled. It is empty once anything else is done."""
    chosen: str | None
    """This seat's own choice."""
    needs: list[NeedView]
    waiting_for: list[str]
    opening: list[str]
    """The challenge, with any stakes and a rival's record."""
    story: list[PassageView]
    winner: str | None
    """Once it is over: a, b or draw."""
    closing: list[str]
    rematch_page: str | None = None
    """For a player, once a rematch has begun: the path of the same seat's page in it."""
    npc: str | None = None
    """For the GM alone: it holds the skill, and may name a file."""
    chances: list[float] | None = None
    """A's expected score at the start and after each entry of the story. The last is the score now, so it
    counts any dice that open this round. A player gets these only while they are shown."""


class AddressView(BaseModel):
    """One of this computer's addresses, and the network adapter that has it."""

    address: str
    adapter: str


class TellView(BaseModel):
    """One of the noble's tells."""

    habit: int
    """The order `reveal` names it by this."""
    cue: str
    """Empty if the style gives none."""
    meaning: str
    applies: bool
    """Whether it applies to this round's choice."""
    revealed: bool


class GmView(SeatView):
    """A duel with all that the players must not see."""

    number: int
    seed: int
    secrets: list[str | None]
    """Each side's choice in this round, as far as it is made."""
    tells: list[str]
    habits: list[TellView]
    """The same tells, with their cues."""
    tells_hold: bool
    """False where the noble's skill leaves nothing to gain from them."""
    noticed: list[str]
    links: dict[str, str]
    addresses: list[AddressView]
    """With --lan, the addresses that the links may use. They have the first."""
    showing: bool
    can_undo: bool
    can_spare: bool
    adjustable: str | None
    """The name of what the order `adjust` sets, or None if this duel refuses that order."""
    stunt: str | None
    """What the order `bonus` adds to, or None if this game refuses that order."""
    has_card: bool
    """Whether the NPC has a printable card."""
