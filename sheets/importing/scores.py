"""Primes and ability scores in a stat block."""

import re

from ...games.duelist.abilities import ABILITIES
from .characters import Draft
from .tidy import ABILITY, labels_first, text_before
from .vitals import LINK

# Words for several abilities at once, as in a monster's "saves: P".
_GROUPS = {
    **dict.fromkeys(("p", "phys", "physical"), ABILITIES[:3]),
    **dict.fromkeys(("m", "ment", "mental"), ABILITIES[3:]),
    **dict.fromkeys(("both", "all", "pm", "mp"), ABILITIES),
    "none": (),
}
# One item of a list of primes, such as ", strength 16": its separator, its word and any score.
_ITEM = re.compile(
    rf"(?P<gap>(?:[ ,/&+(\[]|and\b|plus\b){{0,6}})(?P<word>{ABILITY}|{'|'.join(_GROUPS)})\b"
    r"(?P<score>:? ?\(?\d{1,2}\b\)?(?: ?\([+-]\d\))?)?(?:\.(?= ?(?:,|and\b)))?"
)
_PRIME = r"(?:primes?|primary|primaries)"
# The noun in "prime attributes".
_KIND = r"(?: (?:attributes?|attrs?\.?|abilit(?:y|ies)|requisites?|stats?|scores?|saves?)(?![a-z]))?"
# What stands between a label and its list, such as " are " or ": ".
_IS = (
    r"(?:\(s\)| \(pa\))?(?: (?:is|are|of|in|as|being|include)\b)?(?: ?[:=-])? ?(?:(?:all|both|the) (?=[pm]))?"
)
# The labels of a list of primes. A character's own comes before a monster's saves.
_LABELS = (
    re.compile(rf"(?<!\()\b(?:{_PRIME}{_KIND}|pa|p\.a\.)(?![a-z]){_IS}"),
    re.compile(rf"\b(?:saves?|saving throws?|sv)\b(?: category)?{_IS}"),
)
# "Wisdom and charisma are her primes".
_BEFORE_LABEL = re.compile(
    rf"\b(?:(?:{ABILITY}|physical|mental)\b(?:,? and |, | ?[/&] ?| )){{1,6}}"
    rf"(?:(?:is|are|as) (?:(?:his|her|its|their) )?)?(?:{_PRIME}|saves)\b"
)
# "Int 17 (prime)", "Int (P) 17" or "Int 17 (+2) P".
_MARKED = re.compile(
    rf"\b({ABILITY})\b:? ?(?:\d{{1,2}} ?)?(?:\(?[+-]?\d\)?,? ?)?(?:- )?"
    rf"(?:[(\[](?:p|{_PRIME})[)\]]|(?<![a-z:] )(?<![a-z])(?:p|prime|primary)(?=[,;.)]|$))"
)
# "Str 14*", as `tidy` leaves it.
_STARRED = re.compile(rf"\b({ABILITY})\b[^a-z,;]{{0,12}}\(starred\)")
# "Str 16", with any `more` that puts it in doubt, as in "Str 18/50".
_SCORE = re.compile(
    rf"\b({ABILITY})(?: ?[(\[](?:p|{_PRIME}|{ABILITY})[)\]])?{LINK}[(\[]?(\d{{1,4}}+)(?!\w|%| (?:gp|ft|"
    rf"times|per))"
    r"(?P<more>/\d\d\b|\.\d| ?\(\d\d\))?"
)
# "a 15 strength".
_SCORE_AFTER = re.compile(
    rf"(?:^|[,;:(] ?|\b(?:an?|and|has|with|are|is|have) )(\d{{1,2}}) (?:in )?({ABILITY})\b"
)
# A table: a row of six abilities, and then a row of six scores.
_SCORE_ROW = re.compile(
    rf"\b((?:{ABILITY}[ ,/]{{1,2}}){{5}}{ABILITY}):? ((?:\d{{1,2}}(?: ?\([+-]?\d\))?[ ,/]{{0,2}}){{6}})"
)
# "Str +1", which is not a score.
_MODIFIER = re.compile(rf"\b{ABILITY}:? \(?[+-]\d\b")
# What comes before an item's score, as in "belt of giant strength 19".
_GEAR = re.compile(r"\b(?:belt|girdle|potion|gauntlets|gloves|ring|scroll|amulet)s? of [a-z ]{0,14}$")
# A list is read no further than this, so that a long run of abilities is not slow.
_LONGEST_LIST = 3 * len(ABILITIES)


def _short(word: str) -> str:
    """An ability's three letters, from any way of writing it."""
    return "cha" if word == "chr" else word[:3]


def primes_listed(text: str, start: int = 0, draft: Draft | None = None) -> tuple[str, ...] | None:
    """The primes in the list at `start` of a plain text, or None if there is none. Doubts go in `draft`."""
    primes: list[str] = []
    first = _ITEM.match(text, start)
    if first is None:
        return None
    item = first
    while item and len(primes) < _LONGEST_LIST:
        named = _GROUPS.get(item["word"], (_short(item["word"]),))
        if item["score"] and not first["score"]:
            # The scores may follow the primes with nothing in between.
            if not item["gap"].strip() or set(named) <= set(primes):
                break
            if draft and "and" not in item["gap"]:
                draft.note("primes", f"took '{item['word']}{item['score']}' as one of the primes before it.")
        primes += named
        item = _ITEM.match(text, item.end()) if named else None
    return tuple(dict.fromkeys(primes))


def read_primes(text: str, draft: Draft) -> None:
    """Put the primes in the draft, from a block's plain text. A labelled list comes before any other sign."""
    marked = [_short(word) for word in _MARKED.findall(text)]
    # A mark such as "prime," must not pass for the label of the abilities that follow it.
    text = _MARKED.sub("; ", text)
    for label in _LABELS:
        for found in label.finditer(text):
            if (primes := primes_listed(text, found.end(), draft)) is not None:
                _note_misspelling(text[found.end() : found.end() + 80], primes, draft)
                draft.take("primes", primes)
                return
    if marked:
        draft.take("primes", tuple(dict.fromkeys(marked)))
    elif found := _BEFORE_LABEL.search(text):
        draft.take("primes", primes_listed(found[0]) or ())
    elif starred := [_short(word) for word in _STARRED.findall(text)]:
        draft.take("primes", tuple(dict.fromkeys(starred)), "took the abilities that have a star.")
    else:
        draft.take("primes", (), "none were found, so every check is against the higher number.")


def _note_misspelling(listed: str, primes: tuple[str, ...], draft: Draft) -> None:
    """Note it if a list was cut short by a word like "dexterty", or by "or"."""
    for word in re.findall(r"[a-z]+", re.split(r"[.;]", listed)[0]):
        is_like_an_ability = (
            word[:3] in ABILITIES and word[:3] not in primes and not re.fullmatch(ABILITY, word)
        )
        # Words such as "chainmail" and "chaotic" only happen to begin as an ability does.
        if is_like_an_ability and not word.startswith(("chain", "chao", "into")):
            draft.note("primes", f"left out '{word}', which is not an ability.")
    if choice := re.match(rf"[a-z, ]{{1,50}} or {ABILITY}\b", listed):
        draft.note("primes", f"took only what comes before 'or' in '{choice[0]}'.")


def read_scores(text: str, draft: Draft) -> None:
    """Put the ability scores in the draft, from a block's plain text."""
    scores: dict[str, int] = {}
    if row := _SCORE_ROW.search(text):
        numbers = re.findall(r"\d+", re.sub(r"\([^)]*\)", " ", row[2]))
        if len(numbers) == len(ABILITIES):
            scores = dict(zip(map(_short, re.findall(ABILITY, row[1])), map(int, numbers), strict=False))
        text = text.replace(row[0], "; ", 1)
    text = labels_first(text, ABILITY)
    doubts: dict[str, str] = {}
    for found in _SCORE.finditer(text):
        ability, score = _short(found[1]), int(found[2])
        if _GEAR.search(text_before(text, found.start(), 30)):
            doubts[ability] = f"left out an item's '{found[0]}'."
            continue
        # The first score that is given stands.
        scores.setdefault(ability, score)
        if scores[ability] != score or found["more"]:
            doubts[ability] = f"took {ability.upper()} {scores[ability]}, though it says '{found[0]}'."
    for score, word in _SCORE_AFTER.findall(text):
        scores.setdefault(_short(word), int(score))
    for found in _MODIFIER.finditer(text):
        if (ability := _short(found[0][:3])) not in scores:
            doubts[ability] = f"left out '{found[0]}', which is a modifier and not a score."
    for doubt in doubts.values():
        draft.note("abilities", doubt)
    draft.take_scores(scores)
