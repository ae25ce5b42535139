"""Checks of what a game declares, so that a slip is named before it can upset anything else."""

from collections.abc import Mapping
from typing import Any

from ...rules.duel import Duel
from ...rules.errors import shown
from ...rules.features import Features
from ...rules.guide import Guide
from ...rules.keys import Keys
from ...rules.moves import SEPARATOR, Move, Slot
from ...rules.words import Words
from .faults import GameError

_BASES = {"Rules": Keys, "Stats": Keys, "Words": Words, "Guide": Guide, "Features": Features}
# A sheet's file has these besides a game's own keys.
_TAKEN_KEYS = ("name", "source", "values", "version", "changed")
_FIELDS = "A position holds whole numbers, truths and words, and tuples of them."


def check_class(game: type[Duel]) -> None:
    """Raise GameError if one of a game's class attributes is of the wrong kind."""
    for name, base in _BASES.items():
        given = getattr(game, name)
        if not (isinstance(given, type) and issubclass(given, base)):
            raise GameError(
                f"{name}: it is not a subclass of {base.__name__}. Write class {name}({base.__name__})."
            )
    for name in ("title", "about"):
        if not isinstance(getattr(game, name), str):
            raise GameError(f"{name}: {shown(getattr(game, name))} is not text. Put it in quotes.")
    for name in game.Stats.declared.keys() & _TAKEN_KEYS:
        raise GameError(f"Stats: every sheet has a {name} already. Call that key something else.")
    for name in (*game.Rules.declared, *game.Stats.declared):
        if name != name.lower():
            raise GameError(f"{name}: a key's name is in lower case. Call it {name.lower()}.")
    sheets: Any = game.default_sheets
    is_pair = isinstance(sheets, tuple | list) and len(sheets) == 2
    if not (is_pair and all(isinstance(each, str | Mapping) for each in sheets)):
        raise GameError('default_sheets: give two names, or two mappings such as {"name": "Ann", "hp": 5}.')


def check_duel(duel: Duel) -> None:
    """Raise GameError if a duel's `start`, `slots` or `drawn` is of the wrong kind."""
    for name in ("start", "slots", "guesses"):
        if callable(getattr(duel, name)):
            raise GameError(f"{name}: it must be a value. Put @property above a method, or () after a class.")
    start: Any = duel.start
    if not (issubclass(type(start), tuple) and hasattr(type(start), "_fields")):
        raise GameError(
            f"start: {shown(start)} is not a named tuple. Declare class Position(NamedTuple) with a field "
            "for each thing that can change, and give one of those."
        )
    if fault := wrong_field(start):
        raise GameError(f"start: {fault}")
    if ("hp_a" in start._fields) != ("hp_b" in start._fields):
        raise GameError("start: it has only one of hp_a and hp_b. Give it both, or call that one otherwise.")
    if duel.drawn is not None and duel.drawn not in start._fields:
        raise GameError(f"drawn: {shown(duel.drawn)} is no field of {start}. Name the one that begin sets.")
    if "hp_a" not in start._fields and type(duel).score is Duel.score and type(duel).meter is Duel.meter:
        raise GameError("score: it is missing, so no duel could end. Add it, or the fields hp_a and hp_b.")
    _check_slots(duel.slots)


def wrong_field(position: Any) -> str | None:
    """What is wrong with the first field of a position that holds what no field may, if one does."""
    for name, value in position._asdict().items():
        if not _is_plain(value):
            return f"its {name} is {shown(value)}. {_FIELDS}"
    return None


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_plain, value))
    return not isinstance(value, float | list | dict | set) and type(value).__hash__ is not None


def _check_slots(slots: Any) -> None:
    if not (_holds_only(slots, Slot) and all(_holds_only(slot.moves, Move) for slot in slots)):
        raise GameError(
            f"slots: {shown(slots)} is not a tuple of slots, each with its moves. "
            'Write it as (Slot("move", (Move("cut"), Move("parry"))),), with that last comma.'
        )
    if len({slot.name for slot in slots}) < len(slots):
        raise GameError("slots: two of them have one name. Give each its own.")
    for slot in slots:
        for move in slot.moves:
            name = move.name
            if not isinstance(name, str) or not name or name != name.strip().lower() or SEPARATOR in name:
                raise GameError(
                    f"slots: {shown(name)} is no name for a move. Use lower-case text, with no slash."
                )
            if slot.names.count(name) > 1:
                raise GameError(f"slots: {slot.name} has the move {name} twice. Remove one.")
            if isinstance(move.tags, str) or isinstance(move.beats, str):
                raise GameError(f'slots: the tags and beats of {name} are tuples, as in ("offensive",).')


def _holds_only(given: object, kind: type) -> bool:
    return isinstance(given, tuple | list) and bool(given) and all(isinstance(each, kind) for each in given)
