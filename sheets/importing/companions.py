"""Keeping the statistics of a mount or a pet apart from its owner's."""

import re

from .characters import Draft
from .vitals import brackets, stats_in
from .weapon_names import NATURAL

COMPANION = (
    r"(?:(?:war[ -]?)?(?:horse|dog|pony)|destrier|charger|courser|palfrey|steed|stallion|mare|mule|camel|"
    r"mount|griffon|hippogriff|pegasus|hound|mastiff|wolf|worg|hawk|falcon|familiar|companion|pet)s?"
)
# "riding a", "on a grey destrier", "his horse" or "mount:".
_INTRODUCED = re.compile(
    r"\b(?:astride|rides?|riding|mounted on) (?:an?|his|her)\b|"
    r"\b(?:(?:on|upon|astride|atop|rides?|riding|with|has|by|his|her|their)\b(?: [a-z0-9-]{1,12}){0,3}? "
    rf"{COMPANION}\b|(?:mount|steed|familiar|companion|pet):|(?<=[,;.] )(?:the |heavy |light )?{COMPANION}\b)"
)
_ITEM = re.compile(r"(?:[^,;.()]|\([^()]{0,200}\)){0,200}+[,;.]? ?")
_OWNERS_AGAIN = re.compile(r"\b(?:he|she|his|her|level|wields?|carries|wears)\b")
_BEASTS_OWN = re.compile(rf"\b(?:{NATURAL})s?\b|^(?:its?|mv|move|saves?)\b")
_LABELLED_ROLL = re.compile(r"(?:damage|dmg|dam|d|#at|attacks?)\b|\d{0,2}d\d")
_MOST_ITEMS = 12
_LONGEST_ITEM = 300


def without_companions(body: str, draft: Draft) -> str:
    """A block's plain text without the statistics of a mount or a pet. They are listed as unused."""
    own = _without_phrases(_without_sentences(_without_brackets(body, draft), draft), draft)
    if own != body:
        draft.note("text", "left out a second set of statistics, as a mount's or a companion's.")
    return own


def _without_brackets(body: str, draft: Draft) -> str:
    kept: list[str] = []
    kept_to = 0
    first_stat_seen = False
    searched_to = 0
    for start, end in brackets(body):
        first_stat_seen = first_stat_seen or bool(stats_in(body[searched_to:start]))
        searched_to = start
        inside = stats_in(body[start:end])
        follows_beast = re.search(rf"\b{COMPANION} $", body[max(start - 20, 0) : start])
        # Until the owner's statistics have been given, those in brackets are the owner's own.
        if (len(inside) > 1 and first_stat_seen) or (inside and follows_beast):
            kept.append(body[kept_to:start])
            draft.unused.append(body[start + 1 : end - 1])
            kept_to = end
    return "".join([*kept, body[kept_to:]])


def _without_sentences(body: str, draft: Draft) -> str:
    kept: list[str] = []
    stats_so_far: set[str] = set()
    is_companions = False
    for sentence in re.split(r"(?<=\.) ", body):
        stats = stats_in(sentence)
        if len(stats & stats_so_far) > 1:
            is_companions = True
        elif re.match(r"(?:he|she|his|her)\b", sentence):
            is_companions = False
        if is_companions:
            draft.unused.append(sentence.rstrip("."))
        else:
            kept.append(sentence)
            stats_so_far |= stats
    return " ".join(kept)


def _without_phrases(body: str, draft: Draft) -> str:
    """Without the likes of "on a destrier HP 40, AC 19, 2 hooves 1d4", which has no brackets."""
    kept: list[str] = []
    kept_to = searched_to = 0
    owners_stats: set[str] = set()
    for found in _INTRODUCED.finditer(body):
        if found.start() < searched_to:
            continue
        owners_stats |= stats_in(body[searched_to : found.start()])
        searched_to = _end_of_beast(body, found.end(), owners_stats)
        if re.search(r"\d", body[found.end() : searched_to]):
            kept.append(body[kept_to : found.start()] + "; ")
            draft.unused.append(body[found.start() : searched_to].strip(",;. "))
            kept_to = searched_to
    return "".join([*kept, body[kept_to:]])


def _end_of_beast(body: str, start: int, owners_stats: set[str]) -> int:
    """Where the items end that describe the beast which was named just before `start`."""
    end, has_statistics = start, False
    for count in range(_MOST_ITEMS):
        found = _ITEM.match(body, end, end + _LONGEST_ITEM)
        item = found[0] if found else ""
        stats = stats_in(item)
        # In "a knight on a horse, HP 35" the hit points are the knight's, who has had none yet.
        is_beasts = "hp" in owners_stats if stats else bool(_BEASTS_OWN.search(item))
        is_its_roll = has_statistics and _LABELLED_ROLL.match(item) and not body.endswith(". ", 0, end)
        only_ends_the_name = count == 0 and not re.search(r"\d| and ", item)
        is_second_stat = not stats or stats <= owners_stats | {"hd"} or has_statistics
        if _OWNERS_AGAIN.search(item) or not (
            (is_beasts and is_second_stat) or is_its_roll or only_ends_the_name
        ):
            break
        has_statistics = has_statistics or is_beasts
        end += len(item)
    return end
