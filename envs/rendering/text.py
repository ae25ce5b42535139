"""A duel as a few lines of text, in the game's own words. It shows nothing that a learner may not know."""

from collections.abc import Iterator

from ...rules.duel import Duel
from ...rules.position import NOBODY, A, B, Position, winner_of
from ...rules.text import capital
from ..engine import Engine
from ..stepping.kernel import BOTH


def describe(engine: Engine, place: int) -> str:
    """The last round and the position of the duel at `place` in the batch, a sentence a line.

    Raises:
        ResetNeeded: The engine has not been reset.
    """
    return "".join(f"{sentence}.\n" for sentence in _sentences(engine, place))


def _sentences(engine: Engine, place: int) -> Iterator[str]:
    duel, learner, _ = engine.setup(place)
    sides = (A, B) if learner == BOTH else (learner,)
    views = [engine.view(place, side) for side in sides] if engine.has_position(place) else []

    rounds, choices = engine.last_round(place)
    if rounds:
        played = ", ".join(f"{duel.names[side]} played {duel.choices[choices[side]]}" for side in (A, B))
        yield f"{capital(duel.words.round)} {rounds}: {played}"
    if views:
        yield from filter(None, [_tally(duel, views[0].position)])

    if (score := engine.score(place)) is not None:
        winner = winner_of(score)
        yield "The duel is a draw" if winner == NOBODY else f"{duel.names[winner]} wins"
        return

    yield from _drawn(duel, views[0].position)
    for note in duel.words.notes(views[0].position):
        yield note if note.startswith(duel.names) else capital(note)
    for view in views:
        if view.guess is not None:
            yield f"Is it {duel.guesses[view.guess]}? {'Yes' if view.answer else 'No'}"


def _tally(duel: Duel, position: Position) -> str:
    """What each side has left, as observations and the picture's bars count it."""
    meter = duel.meter
    if not meter.fields:
        return duel.words.tally(position)
    # Where users are otherwise shown another number than the count, the heading says which this one is.
    heading = meter.noun if meter.columns == meter.fields else f"{meter.unit} left to lose"
    counts = meter.read(position)
    return f"{capital(heading)}: {duel.names[A]} {counts[A]}, {duel.names[B]} {counts[B]}"


def _drawn(duel: Duel, position: Position) -> Iterator[str]:
    """What chance has shown both sides before they choose, if the game has such chance."""
    for column in duel.columns:
        if column.name == duel.drawn:
            label = column.label.format(a=duel.names[A], b=duel.names[B])
            show = column.show or column.write
            yield f"{label}: {show(getattr(position, column.name))}"
