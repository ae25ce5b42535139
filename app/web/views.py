"""What each seat is told. A player's view is built up from what is public, never cut down from the GM's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...play.cues import cues_now, revealed_tells
from ...play.events import RULINGS
from ...play.orders import question
from ...play.playthrough import Need, Played, Playthrough, Ruling
from ...play.results import bonus_words, result_of, result_so_far, taken_back, typed_lines
from ...play.service import Sitting
from ...play.story import Passage, closing, present
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.position import NOBODY, SIDES, A, B, read_side, winner_of
from ...rules.rolling import Rolled
from ...rules.text import capital
from .access import GM
from .replies import (
    CorrectionView,
    DuelistView,
    Gauge,
    NeedView,
    PassageView,
    SeatView,
)
from .unchanging import Unchanging


class _Dice(NamedTuple):
    """For each side: the faces that came up, how many sides each die has, and how many dice each roll had."""

    faces: list[list[int]]
    sides: list[list[int]]
    handfuls: list[list[int]]


def side_name(side: int) -> str:
    """A side as the API names it: a, b or none."""
    return "none" if side == NOBODY else SIDES[side]


def turn_of(playthrough: Playthrough, need: Need) -> str:
    """A name for one need that is never used again: after an undo, the same question has another."""
    return f"{playthrough.round}-{playthrough.retractions}-{_need_name(need)}"


def _need_name(need: Need) -> str:
    roll = f"{need.roll.purpose}{need.roll.nth}" if need.roll else "0"
    return f"{need.kind}-{SIDES[need.side]}-{roll}"


def corrections_of(playthrough: Playthrough, seat: str) -> list[CorrectionView]:
    """The typed rolls that a seat may take back. Only the game master may open a finished round again."""
    duel, corrections = playthrough.duel, []
    is_gm = seat not in SIDES
    for side in (A, B) if is_gm else (read_side(seat),):
        if roll := playthrough.correctable(side, reopening=is_gm):
            whose = f"{duel.names[side]}'s" if is_gm else "your"
            turn = turn_of(playthrough, Need("correct", side, roll))
            label = f"Correct {whose} {duel.words.roll_name(roll)}"
            corrections.append(CorrectionView(turn=turn, side=SIDES[side], label=label))
    return corrections


def is_showing(playthrough: Playthrough) -> bool:
    """Whether the game master has ordered that the players be shown the odds."""
    return next((event["on"] for event in reversed(playthrough.events) if event["kind"] == "show"), False)


def adjustable_name(duel: Duel) -> str | None:
    """What the game master's form calls the count that may be set, or None if none may."""
    return capital(duel.meter.noun) if duel.meter.is_adjustable else None


def passage_view(duel: Duel, entry: Played | Ruling, passage: Passage) -> PassageView:
    """An entry of the story, with the passage that tells it."""
    choices, result, dice = [], [], _Dice([], [], [])
    if isinstance(entry, Played):
        result = result_of(duel, entry)
        choices = [duel.choices[choice] for choice in entry.round.choices]
        dice = _shown_dice(entry.round.all_rolls)
    return PassageView(
        **passage._asdict(),
        result=result,
        choices=choices,
        faces=dice.faces,
        dice=dice.sides,
        handfuls=dice.handfuls,
    )


def public_view(sitting: Sitting, unchanging: Unchanging, story: list[PassageView]) -> SeatView:
    """What anyone may see of a duel. It has no seat, so it is asked for nothing and has chosen nothing.

    Args:
        sitting: The duel as it stands.
        unchanging: What `unchanging_of` gave for it.
        story: A `passage_view` of each entry of the duel's story.
    """
    duel, playthrough = sitting.duel, sitting.playthrough
    is_over = playthrough.score is not None
    now = Passage("", [], [], []) if is_over else present(playthrough)
    opening_rolls = playthrough.so_far.rolls if playthrough.so_far else ()
    dice = _shown_dice(opening_rolls) if opening_rolls and not is_over else _Dice([], [], [])
    return SeatView(
        **unchanging.view,
        version=len(playthrough.events),
        seat="",
        duelists=[_duelist(playthrough, each, unchanging.duelists[each]) for each in (A, B)],
        title=now.title,
        tally=duel.words.tally(playthrough.settled),
        guesser=side_name(playthrough.guesser),
        lines=[line.strip() for line in (*now.before, *now.rolls)],
        faces=dice.faces,
        dice=dice.sides,
        cues=list(cues_now(sitting)),
        revealed=revealed_tells(sitting),
        result=result_so_far(duel, playthrough.so_far),
        typed=typed_lines(playthrough),
        corrections=[],
        notice=taken_back(playthrough) or (story[-1].title if _has_just_ruled(playthrough) else ""),
        chosen=None,
        needs=[],
        waiting_for=[SIDES[need.side] for need in playthrough.needs],
        story=story,
        winner=_winner(playthrough.score),
        closing=closing(playthrough) if is_over else [],
    )


def seat_view(public: SeatView, playthrough: Playthrough, seat: str, *, is_alone: bool) -> SeatView:
    """A public view, with what is one seat's own.

    Args:
        public: The duel's `public_view`.
        playthrough: The duel.
        seat: "a", "b" or "gm". The game master is given both sides' needs, but no secret yet.
        is_alone: Whether the player has no game master, and so is also asked for the NPC's real dice.
    """
    side = read_side(seat) if seat in SIDES else None
    needs = [need for need in playthrough.needs if is_alone or side in (None, need.side)]
    own = {
        "seat": seat,
        "alone": is_alone,
        "corrections": corrections_of(playthrough, GM if is_alone else seat),
        "chosen": playthrough.duel.choices[playthrough.chosen[side]] if side in playthrough.chosen else None,
        "needs": [_need(playthrough, need, own=side == need.side) for need in needs],
    }
    return public.model_copy(update=own)


def secrets_of(playthrough: Playthrough) -> list[str | None]:
    """For the game master: what each side has committed to in this round, or None where it has not."""
    if playthrough.score is not None:
        return [None, None]
    duel, plan = playthrough.duel, playthrough.plan
    secrets = [
        duel.choices[playthrough.chosen[side]] if side in playthrough.chosen else None for side in (A, B)
    ]
    if plan and plan.guess is not None and secrets[B] is None:
        yes, no = duel.choices[plan.yes], duel.choices[plan.no]
        secrets[B] = f"will ask about {duel.guesses[plan.guess]}: {yes} if yes, {no} if no"
    return secrets


def _has_just_ruled(playthrough: Playthrough) -> bool:
    return bool(playthrough.actions) and playthrough.actions[-1]["kind"] in RULINGS


def _winner(score: float | None) -> str | None:
    if score is None:
        return None
    winner = winner_of(score)
    return "draw" if winner == NOBODY else SIDES[winner]


def _shown_dice(rolls: Sequence[Rolled]) -> _Dice:
    """Each side's dice, apart from those for damage and those whose faces nobody gave."""
    dice = _Dice([[], []], [[], []], [[], []])
    for roll, faces, _ in rolls:
        if roll.damage is None and faces:
            dice.faces[roll.side].extend(faces)
            dice.sides[roll.side].extend(roll.dice)
            dice.handfuls[roll.side].append(len(faces))
    return dice


def _duelist(playthrough: Playthrough, side: int, unchanging: dict[str, Any]) -> DuelistView:
    duel, position = playthrough.duel, playthrough.position
    counts = duel.meter.read(playthrough.settled)
    bonus = playthrough.bonus_left[side]
    stunt = [f"Stunt: {bonus_words(duel, bonus)}"] if bonus else []
    count, most, words = duel.meter.gauge(counts, side)
    barred = _barred(playthrough, side)
    return DuelistView(
        **unchanging,
        hp=max(counts[side], 0),
        spent=_closed_openings(duel, barred) if barred else [],
        ready=side in playthrough.chosen and playthrough.score is None,
        gauge=Gauge(count=count, most=most, words=words) if duel.meter.fields else None,
        marks=duel.words.marks(position, side) + stunt if playthrough.score is None else [],
        barred=barred,
    )


def _barred(playthrough: Playthrough, side: int) -> dict[str, str]:
    """The reason for each choice that a side may not make."""
    duel, position = playthrough.duel, playthrough.position
    try:
        return {choice: why for choice in duel.choices if (why := duel.barred(position, side, choice))}
    except InputError:
        # A game need have no answer once the duel is over.
        if playthrough.score is None:
            raise
        return {}


def _closed_openings(duel: Duel, barred: dict[str, str]) -> list[str]:
    """The moves with which no legal choice opens."""
    possible = {duel.opening_of(number) for number, name in enumerate(duel.choices) if name not in barred}
    return [name for opening, name in enumerate(duel.openings) if opening not in possible]


def _need(playthrough: Playthrough, need: Need, *, own: bool) -> NeedView:
    return NeedView(
        turn=turn_of(playthrough, need),
        topic=f"{playthrough.round}-{_need_name(need)}",
        kind=need.kind,
        side=SIDES[need.side],
        question=question(playthrough, need, alone=False, own=own),
        dice=list(need.roll.dice) if need.roll else [],
        least_success=need.roll.least_success if need.roll else None,
    )
