"""The part of a duel's views that is the same from its start to its end."""

from typing import Any, NamedTuple

from ...play.service import Sitting
from ...play.story import opening
from ...rules.duel import Duel
from ...rules.position import A, B
from ...rules.text import capital
from ...sheets.records import sheet_record
from .replies import MoveView, ParagraphView, SlotView, TableView, WordsView
from .wording import heading_of, notes_on_moves


class Unchanging(NamedTuple):
    """The fields of a view, and of each of its duelists, that are the same all through a duel."""

    view: dict[str, Any]
    duelists: list[dict[str, Any]]


def unchanging_of(sitting: Sitting) -> Unchanging:
    """What every view of a duel has, however it stands."""
    duel = sitting.duel
    words, meter, slots = duel.words, duel.meter, _slots(duel)
    view = {
        "heading": heading_of(duel),
        "variant": duel.variant,
        "unit": meter.unit,
        "moves": slots[0].moves,
        "slots": slots,
        "choices": list(duel.choices),
        "words": WordsView(
            opening=words.opening,
            beats=words.beats,
            commit=words.commit,
            value=words.value,
            scoring=words.scoring,
        ),
        "move_table": _move_table(duel, slots),
        "move_notes": notes_on_moves(duel),
        "rule_summary": [ParagraphView(**paragraph._asdict()) for paragraph in duel.guide.primer()],
        "opening": opening(sitting),
    }
    duelists = [
        {
            "name": duel.names[side],
            "full": meter.full[side],
            "out_at": meter.out_at[side],
            "sheet": sheet_record(duel.sheets[side]),
            "figures": words.figures(side),
            "details": words.details(side),
        }
        for side in (A, B)
    ]
    return Unchanging(view, duelists)


def _move_table(duel: Duel, slots: list[SlotView]) -> TableView:
    """The game's own table. If it has none, the page still shows what beats what, once the hand is gone."""
    if table := duel.guide.move_table(duel.names):
        return TableView(**table._asdict())
    moves = {move.name: move for slot in slots for move in slot.moves}.values()
    rows = []
    for move in moves:
        beaten = ", ".join(map(capital, move.beats))
        beaters = ", ".join(capital(other.name) for other in moves if move.name in other.beats)
        rows.append([capital(move.name), beaten, beaters, move.about])
    header = [capital(duel.words.move), capital(duel.words.beats), "Loses to", "Notes"]
    return TableView(header=header, rows=rows)


def _slots(duel: Duel) -> list[SlotView]:
    # The moves that one beats are listed in the order of the hands, whatever order the game gave them in.
    every_name = dict.fromkeys(name for slot in duel.slots for name in slot.names)
    return [
        SlotView(
            title=slot.title,
            moves=[
                MoveView(name=move.name, beats=[n for n in every_name if n in move.beats], about=move.about)
                for move in slot.moves
            ],
        )
        for slot in duel.slots
    ]
