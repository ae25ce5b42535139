"""Reading the stat blocks and player sheets on a page of text."""

from itertools import islice

from .blocks import find_blocks
from .characters import MAX_CHARACTERS, Draft, too_many
from .own_labels import labelled_blocks
from .stat_block import read_block
from .tables import without_tables
from .tidy import tidy
from .vitals import stats_in


def read_page(text: str, name: str) -> list[Draft]:
    """A draft of each character in `text`, with `name` for one who has none. InputError for too many."""
    page = tidy(without_tables(text))
    blocks = list(islice(find_blocks(page), MAX_CHARACTERS + 1))
    blocks = blocks or list(islice(labelled_blocks(page), MAX_CHARACTERS + 1))
    if len(blocks) > MAX_CHARACTERS:
        raise too_many()
    return [read_block(block, name) for block in blocks]


def has_stats(text: str) -> bool:
    """Whether a text has enough vital statistics to be a stat block."""
    return len(stats_in(tidy(text))) >= 2
