"""One best reply on two cores. No cell depends on one where B has more life, so a row can be cut in two."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ..mixes import Strategy
from ..progress import Progress
from .model import Blows, Model
from .reply import Reply

# The first part's share of a row. It is under a half, because its thread also makes the other side's rows.
_FIRST_SHARE = 0.45


def reply_on_two_threads(
    odds: BlowOdds, model: Model, blows: Blows, side: int, theirs: Strategy, progress: Progress | None
) -> Floats:
    """`Method.reply_values`, with a second thread that finishes each row while this one begins the next.

    Only this thread calls `theirs`, which may be a user's own code.
    """
    first_cells = max(round(_FIRST_SHARE * odds.life[B]), 1)
    first = Reply(replace(odds, life=(odds.life[A], first_cells)), model, blows, side)
    whole = Reply(odds, model, blows, side)
    finishing: Future[Ints] | None = None
    with ThreadPoolExecutor(1) as second_thread:
        for life_a in range(1, odds.life[A] + 1):
            row = theirs(life_a).for_kernel()
            options = first.advance(life_a, row).copy()
            if finishing:
                finishing.result()
            finishing = second_thread.submit(whole.advance, life_a, row, (first.values[life_a], options))
            if progress:
                progress(life_a, odds.life[A])
        if finishing:
            finishing.result()
    return whole.values
