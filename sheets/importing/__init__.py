"""Characters from text: stat blocks, Foundry VTT exports and Touché's own TOML. Nothing here opens a file.

`reading` tells the three apart. A page of stat blocks is cleaned by `tidy` and cut up by `blocks`. Then
`stat_block` fills in a `Draft` of each character, with the readers in `vitals`, `levels`, `scores` and
`weapons`. Each reader notes in the draft whatever it had to assume.
"""

from .characters import Character, Imported, Unreadable, character_list, pick_character
from .forms import Reading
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
