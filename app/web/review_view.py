"""A duel's review, as the pages show it."""

from typing import Any

from ...play.review import against_perfect_play, legend, markdown, review_of, review_table, verdict
from .live import Live


def review_view(live: Live) -> dict[str, Any]:
    """The review of a duel as it stands: in sentences, as a table with notes, and as Markdown."""
    sitting = live.current()
    duel, review = sitting.duel, review_of(sitting.playthrough, live.solution, sitting.npc)
    header, rows = review_table(duel, review)
    return {
        "verdict": list(verdict(duel, review)),
        "header": header,
        "rows": rows,
        "legend": legend(duel),
        "notes": list(against_perfect_play(duel, review)),
        "markdown": markdown(sitting, review),
    }
