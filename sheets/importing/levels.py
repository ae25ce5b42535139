"""A stat block's bonus to hit: stated, or from its class and level, or from its hit dice."""

import re
from itertools import pairwise
from typing import NamedTuple

from .characters import Draft
from .classes_and_weapons import BTH, bonus_to_hit
from .vitals import AC, HD, HP, LINK, hit_dice

_OTHER_NAMES = {
    "fighter": "ftr fgt",
    "ranger": "rgr rng",
    "barbarian": "bbn brb",
    "monk": "mnk",
    "knight": "knt kni",
    "paladin": "pal pdn",
    "bard": "brd",
    "cleric": "clr priest priestess",
    "druid": "drd druidess",
    "rogue": "rog thief thieves",
    "assassin": "asn",
    "wizard": "wiz mage magicuser",
    "illusionist": "ill",
}
_CLASSES = {word: name for name in BTH for word in (name, *_OTHER_NAMES[name].split())}
# Abbreviations count only before a number: "ill" and "pal" are words too.
_WORDS = "|".join(word if len(word) > 3 else rf"{word}(?=\.? ?\d)" for word in _CLASSES)
CLASS = rf"(?:{_WORDS}|magic[ -]user)s?(?![a-z])"

_PLACE = r"\d{1,2}(?: ?(?:st|nd|rd|th))?"
_LEVELS = rf"{_PLACE}(?:(?: ?[/-] ?|-? to |-? or |-? and ){_PLACE}(?!\w)){{0,3}}"
_WORD = r"(?:levels?|lvl|lv|lev)"
_LEVEL = re.compile(
    rf"(?<![\w.+-])(?<!hp )(?<!ac )(?<!hd )(?P<before>{_LEVELS})[ -]?{_WORD}\b(?!{LINK}\d)"
    r"(?! spell| of the)\.?|"
    rf"\b(?<!spell )(?<!caster )(?<!per )(?:{_WORD}\.?{LINK}|l(?=\d))(?P<after>{_LEVELS})(?![\d]|"
    r" ?\(?d\d| spell)"
)
_CLASS = re.compile(rf"\b{CLASS}")
_CLASS_AND_LEVEL = re.compile(
    rf"\b({CLASS})\.? ?\(?(?:{_WORD} )?({_PLACE}(?:-\d{{1,2}})?)(?![\w+-]| ?(?:{HP}|{AC}|{HD})\b(?!{LINK}\d))"
)
_OWNS = re.compile(r"'s? (?!$|vital|stat|hp|hit|ac\b|prim)")
_END_OF_PHRASE = re.compile(
    r"[.;]|\b(?:who|whose|with|in|of|that|vital|carr\w{1,4}|wear\w{0,3}|wield\w{0,3}|armed|"
    rf"serv\w{{1,3}}|{HP}|{AC}|{HD})\b"
)
_BORROWED = re.compile(r"\b(?:as|like|by|serves?|to|of|for) (?:an?|the|if an?) $|\bas $")
_STATED = re.compile(
    r"\b(?:bth|b\.t\.h\.?|bab|(?:base|bonus)[ -]to[ -]hit(?: bonus)?|base attack(?: bonus)?|"
    rf"attack bonus){LINK}"
    r"([+-]? ?\d{1,4})(?!\w)(/\+?\d{1,2})?"
)
_STATED_AFTER = re.compile(r"(?<![\w-])(\+?\d{1,2})() (?:bth|base to hit)\b")
_TO_HIT = re.compile(r"\+ ?\d{1,2} (?:bonus )?to[ -]?hit")


class _Career(NamedTuple):
    levels: str
    classes: list[str]


def _class_name(word: str) -> str:
    word = re.sub("[ -]", "", word)
    return _CLASSES.get(word) or _CLASSES[word[:-1]]


def _classes_in(text: str) -> list[str]:
    """Without the owner of a thing, as in "thieves' tools" or "a wizard's staff"."""
    return [_class_name(found[0]) for found in _CLASS.finditer(text) if not _OWNS.match(text, found.end())]


def _careers(text: str) -> list[_Career]:
    """The first statement of a level, and those that follow at once, as two classes' do."""
    careers: list[_Career] = []
    levels = _own(_LEVEL, text)
    end = 0
    for found, following in zip(levels[:4], [*levels[1:4], None], strict=False):
        if careers and found.start() > end:
            break
        stop = min(following.start() if following else len(text), found.end() + 90)
        phrase = _END_OF_PHRASE.split(text[found.end() : stop], maxsplit=1)[0]
        careers.append(_Career(found["before"] or found["after"], _classes_in(phrase)))
        end = found.end() + len(phrase)
    paired = _own(_CLASS_AND_LEVEL, text)[:4]
    if paired and (not levels or paired[0].start() < levels[0].start() or not careers[0].classes):
        chain = paired[:1] + [b for a, b in pairwise(paired) if b.start() - a.end() <= 6]
        # "fighter/wizard 5/3" gives its levels together.
        before = re.search(
            rf"(?:{CLASS} ?/ ?){{1,2}}$", text[max(chain[0].start() - 30, 0) : chain[0].start()]
        )
        if before:
            more = re.match(r"(?:/\d{1,2}){0,2}", text[chain[0].end() : chain[0].end() + 6])
            return [_Career(chain[0][2] + (more[0] if more else ""), _classes_in(before[0] + chain[0][0]))]
        return [_Career(found[2], [_class_name(found[1])]) for found in chain]
    if careers and not careers[0].classes:
        start = levels[0].start()
        near = _classes_in(text[max(start - 40, 0) : start].rpartition(". ")[2])
        careers[0].classes.extend(_labelled_classes(text) or near)
    return careers


def _own(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Without another's level, as in "casts spells as a 5th level wizard"."""
    own = []
    for found in pattern.finditer(text):
        before = text[max(found.start() - 24, 0) : found.start()]
        if not _BORROWED.search(before) or re.search(rf"{CLASS} of the $", before):
            own.append(found)
    return own


def _labelled_classes(text: str) -> list[str]:
    found = re.search(
        r"(?<!armor )(?<!armour )\bclass(?:es)?\b([^.;:]{0,9}:?[^.;:]{1,50})|\bis an? ([^.;]{1,50})", text
    )
    return _classes_in(_END_OF_PHRASE.split(found[1] or found[2])[0]) if found else []


def read_bth(text: str, heading: str, draft: Draft) -> None:
    if stated := _STATED.search(text) or _STATED_AFTER.search(text):
        bonus = int(stated[1].replace(" ", ""))
        doubt = stated[2] or stated[0].startswith("attack")
        return draft.take("bth", bonus, f"took {bonus} from '{stated[0]}'." if doubt else "")
    dice = hit_dice(text)
    careers = _careers(text) or (
        _careers(heading) if _LEVEL.search(heading) or "," in heading or "(" in heading else []
    )
    if careers and not careers[0].classes and not dice and (named := _classes_in(heading)):
        careers[0].classes.append(named[-1])
        draft.note("bth", f"took the class, {named[-1]}, from the name.")
    if any(career.classes for career in careers):
        _from_classes(careers, draft)
    elif dice:
        draft.take("bth", dice[0], f"{dice[0]}, a monster's number of hit dice{dice[1]}.")
    elif careers:
        level = _numbers(careers[0].levels)[0]
        draft.take("bth", level // 2, f"no known class is given; took {level // 2}, half of level {level}.")
    elif classes := _labelled_classes(text):
        draft.note("bth", "no level is given; took level 1.")
        _from_classes([_Career("1", classes)], draft)
    else:
        draft.take("bth", 0, "no BtH, level or hit dice are given; took 0.")
    if to_hit := _TO_HIT.search(text):
        draft.note("bth", f"'{to_hit[0]}' includes other bonuses, so it is not taken as BtH.")


def _numbers(levels: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", levels)]


def _from_classes(careers: list[_Career], draft: Draft) -> None:
    pairs: list[tuple[str, int]] = []
    for career in careers:
        levels, classes = _numbers(career.levels), list(dict.fromkeys(career.classes))
        if len(levels) != len(classes) or not re.search("/|and", career.levels):
            if len(levels) > 1:
                draft.note("bth", f"took level {min(levels)}, the lowest of '{career.levels}'.")
            levels = [min(levels)] * len(classes)
        pairs += zip(classes, levels, strict=True)
    name, level = max(pairs, key=lambda pair: bonus_to_hit(*pair))
    bonus = bonus_to_hit(name, level)
    others = ", ".join(f"{pair[0]} {pair[1]}" for pair in pairs if pair != (name, level))
    best = f", the best of its classes (also {others})" if others else ""
    draft.take("bth", bonus, f"{bonus}, from the table for a level {level} {name}{best}.")
