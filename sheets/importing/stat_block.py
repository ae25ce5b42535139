"""One character's stat block, as an adventure words it."""

import re

from ...games.duelist.abilities import modifier
from .blocks import Block, brackets, stats_in
from .characters import Draft
from .levels import read_bth
from .scores import read_primes, read_scores
from .tidy import LOST_DASH, labels_first, plain
from .vitals import AC, HD, HP, read_ac, read_hp
from .weapons import choose_attack, find_attacks

# Phrases that show a block to be for another game, whose numbers would mean something else.
_OTHER_GAMES = {
    "fifth-edition D&D": r"passive perception|proficiency bonus|melee weapon attack|"
    r"challenge \d{1,2}(?:/\d)? \(",
    "third-edition D&D or Pathfinder": r"flat-?footed \d|\bfort \+\d{1,2}[,;] ref \+",
    "an older D&D, where a low AC is good": r"\bthac[0o]\b",
}


def read_block(block: Block, name: str) -> Draft:
    """A draft of the character in a block. `name` is for one who has none."""
    draft = Draft()
    draft.take("name", block.name or name, "" if block.name else f"none is given; took {name}.")
    if lost := LOST_DASH.search(block.body):
        draft.note("text", f"took {lost[0]!a} between two numbers for a dash that the encoding lost.")
    body = _without_companions(labels_first(plain(block.body), f"{HP}|{AC}|{HD}"), draft)
    for game, sign in _OTHER_GAMES.items():
        if re.search(sign, body):
            draft.problems["text"] = (
                f"it is a block for {game}. Give one for Castles & Crusades, or use touche roster new."
            )
            return draft
    after = plain(block.after)
    read_hp(body, draft)
    read_ac(body, draft)
    read_bth(body, plain(block.heading), draft)
    read_primes(f"{body}. {after}", draft)
    read_scores(f"{body}. {after}", draft)
    strength = modifier(draft.values["abilities"].get("str", 10))
    choose_attack(find_attacks(body) or find_attacks(after), strength, draft)
    return draft


def _without_companions(body: str, draft: Draft) -> str:
    """A block without the statistics of a mount or a pet, which may follow its owner's."""
    own = _without_companions_sentences(_without_companions_brackets(body))
    if own != body:
        draft.note("text", "left out a second set of statistics, as a mount's or a companion's.")
    return own


def _without_companions_brackets(body: str) -> str:
    kept: list[str] = []
    kept_to = 0
    for start, end in brackets(body):
        if len(stats_in(body[start:end])) < 2:
            continue
        # Until the owner's statistics have been given, those in brackets are the owner's own.
        if kept or stats_in(body[:start]):
            kept.append(body[kept_to:start])
            kept_to = end
    return "".join([*kept, body[kept_to:]])


def _without_companions_sentences(body: str) -> str:
    kept: list[str] = []
    stats_so_far: set[str] = set()
    is_companions = False
    for sentence in re.split(r"(?<=\.) ", body):
        stats = stats_in(sentence)
        if len(stats & stats_so_far) > 1:
            is_companions = True
        elif re.match(r"(?:he|she|his|her)\b", sentence):
            is_companions = False
        if not is_companions:
            kept.append(sentence)
            stats_so_far |= stats
    return " ".join(kept)
