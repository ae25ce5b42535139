"""One best reply on two cores. No cell depends on one where B has more life, so a row can be cut in two."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from ...rules.odds import Floats, Ints
from ...rules.odds.blows import BlowOdds
from ...rules.position import A, B
from ..mixes import Strategy
from ..progress import Progress
from .model import Blows, Model
from .pipeline import ROWS_AHEAD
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
    finishing = deque[Future[Ints]]()
    with ThreadPoolExecutor(1) as second_thread:
        for life_a in range(1, odds.life[A] + 1):
            row = theirs(life_a).for_kernel()
            options = first.advance(life_a, row).copy()
            finishing.append(
                second_thread.submit(whole.advance, life_a, row, (first.values[life_a], options))
            )
            if len(finishing) > ROWS_AHEAD:
                finishing.popleft().result()
            if progress:
                progress(life_a, odds.life[A])
        for each in finishing:
            each.result()
    return whole.values
