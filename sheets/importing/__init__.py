"""Characters from text: stat blocks, Foundry VTT exports and Touché's own TOML. Nothing here opens a file."""

from .characters import Character, Imported, Unreadable, character_list, pick_character
from .reading import MAX_TEXT, read_characters

__all__ = [
    "MAX_TEXT",
    "Character",
    "Imported",
    "Unreadable",
    "character_list",
    "pick_character",
    "read_characters",
]
