"""Primes and ability scores in a stat block."""

import re

from ...games.duelist.abilities import ABILITIES
from .characters import Draft
from .tidy import ABILITY, labels_first
from .vitals import LINK

_GROUPS = {"p": ABILITIES[:3], "m": ABILITIES[3:], "both": ABILITIES, "all": ABILITIES, "none": ()}
_GROUPS |= {"physical": _GROUPS["p"], "phys": _GROUPS["p"], "mental": _GROUPS["m"], "ment": _GROUPS["m"]}
_GROUPS |= {"pm": ABILITIES, "mp": ABILITIES}
_ITEM = re.compile(
    rf"(?P<gap>(?:[ ,/&+(\[]|and\b|plus\b){{0,6}})(?P<word>{ABILITY}|{'|'.join(_GROUPS)})\b"
    r"(?P<score>:? ?\(?\d{1,2}\b\)?(?: ?\([+-]\d\))?)?(?:\.(?= ?(?:,|and\b)))?"
)
_PRIME = r"(?:primes?|primary|primaries)"
_KIND = r"(?: (?:attributes?|attrs?\.?|abilit(?:y|ies)|requisites?|stats?|scores?|saves?)(?![a-z]))?"
_IS = (
    r"(?:\(s\)| \(pa\))?(?: (?:is|are|of|in|as|being|include)\b)?(?: ?[:=-])? ?(?:(?:all|both|the) (?=[pm]))?"
)
_LABELS = (
    re.compile(rf"(?<!\()\b(?:{_PRIME}{_KIND}|pa|p\.a\.)(?![a-z]){_IS}"),
    re.compile(rf"\b(?:saves?|saving throws?|sv)\b(?: category)?{_IS}"),
)
_BEFORE_LABEL = re.compile(
    rf"\b(?:(?:{ABILITY}|physical|mental)\b(?:,? and |, | ?[/&] ?| )){{1,6}}"
    rf"(?:(?:is|are|as) (?:(?:his|her|its|their) )?)?(?:{_PRIME}|saves)\b"
)
_MARKED = re.compile(rf"\b({ABILITY})\b:? ?(?:\d{{1,2}} ?)?\((?:p|{_PRIME})\)")
_STARRED = re.compile(rf"\b({ABILITY})\b[^a-z,;]{{0,12}}\(starred\)")
_SCORE = re.compile(
    rf"\b({ABILITY}){LINK}[(\[]?(\d{{1,4}}+)(?!\w|%| (?:gp|ft|times|per))(/\d\d\b|\.\d| ?\(\d\d\))?"
)
_SCORE_AFTER = re.compile(
    rf"(?:^|[,;:(] ?|\b(?:an?|and|has|with|are|is|have) )(\d{{1,2}}) (?:in )?({ABILITY})\b"
)
_SCORE_ROW = re.compile(
    rf"\b((?:{ABILITY}[ ,/]{{1,2}}){{5}}{ABILITY}):? ((?:\d{{1,2}}(?: ?\([+-]?\d\))?[ ,/]{{0,2}}){{6}})"
)
_MODIFIER = re.compile(rf"\b{ABILITY}:? \(?[+-]\d\b")
_GEAR = re.compile(r"\b(?:belt|girdle|potion|gauntlets|gloves|ring|scroll|amulet)s? of [a-z ]{0,14}$")


def _short(word: str) -> str:
    return "cha" if word == "chr" else word[:3]


def primes_listed(text: str, start: int = 0, draft: Draft | None = None) -> tuple[str, ...] | None:
    """The list that starts here, or None if none does."""
    primes: list[str] = []
    first = item = _ITEM.match(text, start)
    while first and item and len(primes) < 18:
        named = _GROUPS.get(item["word"], (_short(item["word"]),))
        if item["score"] and not first["score"]:
            # The scores may follow the primes with nothing in between.
            if not item["gap"].strip() or set(named) <= set(primes):
                break
            if draft and "and" not in item["gap"]:
                draft.note("primes", f"took '{item['word']}{item['score']}' as one of the primes before it.")
        primes += named
        item = _ITEM.match(text, item.end()) if named else None
    return tuple(dict.fromkeys(primes)) if first else None


def read_primes(text: str, draft: Draft) -> None:
    for label in _LABELS:
        for found in label.finditer(text):
            if (primes := primes_listed(text, found.end(), draft)) is not None:
                _note_misspelling(text[found.end() : found.end() + 80], primes, draft)
                return draft.take("primes", primes)
    if marked := [_short(word) for word in _MARKED.findall(text)]:
        return draft.take("primes", marked)
    if found := _BEFORE_LABEL.search(text):
        return draft.take("primes", primes_listed(found[0]) or ())
    if starred := [_short(word) for word in _STARRED.findall(text)]:
        return draft.take("primes", tuple(dict.fromkeys(starred)), "took the abilities that have a star.")
    draft.take("primes", (), "none were found, so every check is against the higher number.")


def _note_misspelling(listed: str, primes: tuple[str, ...], draft: Draft) -> None:
    """A list that stops at a word like "dexterty", or at "or", was cut short."""
    for word in re.findall(r"[a-z]+", re.split(r"[.;]", listed)[0]):
        like = word[:3] in ABILITIES and word[:3] not in primes and not re.fullmatch(ABILITY, word)
        if like and not word.startswith(("chain", "chao", "into")):
            draft.note("primes", f"left out '{word}', which is not an ability.")
    if choice := re.match(rf"[a-z, ]{{1,50}} or {ABILITY}\b", listed):
        draft.note("primes", f"took only what comes before 'or' in '{choice[0]}'.")


def read_scores(text: str, draft: Draft) -> None:
    scores: dict[str, int] = {}
    if row := _SCORE_ROW.search(text):
        numbers = re.findall(r"\d+", re.sub(r"\([^)]*\)", " ", row[2]))
        if len(numbers) == len(ABILITIES):
            scores = dict(zip(map(_short, re.findall(ABILITY, row[1])), map(int, numbers), strict=False))
        text = text.replace(row[0], "; ", 1)
    text, doubts = labels_first(text, ABILITY), {}
    for found in _SCORE.finditer(text):
        ability, score = _short(found[1]), int(found[2])
        if _GEAR.search(text[max(found.start() - 30, 0) : found.start()]):
            doubts[ability] = f"left out an item's '{found[0]}'."
        elif scores.setdefault(ability, score) != score or found[3]:
            doubts[ability] = f"took {ability.upper()} {scores[ability]}, though it says '{found[0]}'."
    for score, word in _SCORE_AFTER.findall(text):
        scores.setdefault(_short(word), int(score))
    for found in _MODIFIER.finditer(text):
        if (ability := _short(found[0][:3])) not in scores:
            doubts[ability] = f"left out '{found[0]}', which is a modifier and not a score."
    for doubt in doubts.values():
        draft.note("abilities", doubt)
    draft.take_scores(scores)
