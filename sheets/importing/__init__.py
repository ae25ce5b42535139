"""Characters from text: stat blocks, Foundry VTT exports and Touché's own TOML. Nothing here opens a file.

`reading` tells the three apart. In `pages`, a page is cleaned by `tables` and `tidy`, and cut up by `blocks`,
with `player_sheets` for sheets of many lines. Then `stat_block` fills in a `Draft` of each character, with
the readers in `vitals`, `levels`, `scores`, `weapons`, `index_card` and `own_labels`. Each notes in the
draft whatever it had to assume. Last, `finishing` holds the draft against what the chosen game needs.
"""

from .characters import Character, Imported, Unreadable, character_list, pick_character
from .finishing import Reading
from .reading import MAX_TEXT, read_characters, read_for_form

__all__ = [
    "MAX_TEXT",
    "Character",
    "Imported",
    "Reading",
    "Unreadable",
    "character_list",
    "pick_character",
    "read_characters",
    "read_for_form",
]
