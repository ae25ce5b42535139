"""One character's stat block, sheet or card."""

from .characters import Block, Draft
from .companions import without_companions
from .damage import choose_attack
from .index_card import is_index_card, read_effort_and_stat
from .leftovers import list_leftovers
from .levels import read_bth
from .older_games import check_ac_ascends, other_game, spelt_out
from .own_labels import read_labelled
from .scores import read_primes, read_scores
from .tidy import LOST_DASH, labels_first, plain
from .vitals import AC, HD, HP, has_hearts, read_ac, read_hp, stats_in
from .weapons import find_attacks


def read_block(block: Block, name: str) -> Draft:
    """A draft of the character in a block. `name` is for one who has none."""
    draft = Draft(unused=list(block.set_aside))
    draft.take("name", block.name or name, block.doubt if block.name else f"none is given; took {name}.")
    if lost := LOST_DASH.search(block.body):
        draft.note("text", f"took {lost[0]!a} between two numbers for a dash that the encoding lost.")
    labelled = Draft()
    typed = read_labelled(block.body, labelled)
    text = spelt_out(typed)
    body = without_companions(labels_first(plain(text), f"{HP}|{AC}|{HD}"), draft)
    if game := other_game(body):
        draft.refusal = f"it is a block for {game}. Give one for Castles & Crusades or Index Card RPG."
        return draft
    read_hp(body, draft)
    read_ac(body, draft)
    check_ac_ascends(body, text != typed, draft)
    has_ac = "ac" not in draft.absent
    is_card = has_hearts(body) or is_index_card(body, has_ac=has_ac)
    if is_card:
        read_effort_and_stat(typed, draft)
    if has_ac or (stats_in(body) and (not is_card or "level" in body)):
        _read_castles_and_crusades(block, body, draft)
    list_leftovers(typed, body, draft, is_card=is_card)
    draft.overlay(labelled)
    return draft


def _read_castles_and_crusades(block: Block, body: str, draft: Draft) -> None:
    after = plain(block.after)
    # Before a name, the likes of "C3" are the key of a room.
    heading = block.heading.replace(block.name, "\0", 1).partition("\0")
    read_bth(body, plain(heading[0] + block.name + spelt_out(heading[2])), draft)
    read_primes(f"{body}. {after}", draft)
    read_scores(f"{body}. {after}", draft)
    attacks = find_attacks(body, draft.unused) or find_attacks(without_companions(after, draft), [])
    choose_attack(attacks, draft)
