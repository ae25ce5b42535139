"""A stat block's bonus to hit: stated, or from its class and level, or from its hit dice."""

import re
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from .characters import Draft
from .classes_and_weapons import BTH, bonus_to_hit
from .tidy import text_before
from .vitals import AC, HD, HP, LINK, hit_dice

# Each class's abbreviations and other names.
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
    "rogue": "rog thf thief thieves",
    "assassin": "asn",
    "wizard": "wiz mu mage magicuser",
    "illusionist": "ill",
}
_CLASSES = {word: name for name in BTH for word in (name, *_OTHER_NAMES[name].split())}
# Abbreviations count only before a number: "ill" and "pal" are words too.
_CLASS_WORDS = "|".join(word if len(word) > 3 else rf"{word}(?=\.? ?\d)" for word in _CLASSES)
CLASS = rf"(?:{_CLASS_WORDS}|magic[ -]user)s?(?![a-z])"

# "5" or "5th".
_NTH = r"\d{1,2}(?: ?(?:st|nd|rd|th))?"
# One level or several: "5th", "3rd-5th", "4th/5th", "2 to 4".
_LEVELS = rf"{_NTH}(?:(?: ?[/-] ?|-? to |-? or |-? and ){_NTH}(?!\w)){{0,3}}"
_LEVEL_WORD = r"(?:levels?|lvl|lv|lev)"
# "5th level" (the group `before`) or "level 5" (`after`), but not the level of a spell.
_LEVEL = re.compile(
    rf"(?<![\w.+-])(?<!hp )(?<!ac )(?<!hd )(?P<before>{_LEVELS})[ -]?{_LEVEL_WORD}\b(?!{LINK}\d)"
    r"(?! spell| of the)\.?|"
    rf"\b(?<!spell )(?<!caster )(?<!per )(?<!next )(?:{_LEVEL_WORD}\.?{LINK}|"
    rf"l(?=\d))(?P<after>{_LEVELS})(?![\d]|"
    r" ?\(?d\d| spell)"
)
_CLASS = re.compile(rf"\b{CLASS}")
# "cleric 7" or "cleric (level 7)", where the number does not belong to a statistic.
_CLASS_AND_LEVEL = re.compile(
    rf"\b(?P<class>{CLASS})\.? ?(?:[(/,-] ?(?=\d\d?(?:[;).]|$))|"
    rf"\()?(?:{_LEVEL_WORD} )?(?P<level>{_NTH}(?:-\d{{1,2}})?)"
    rf"(?![\w+-]| ?(?:{HP}|{AC}|{HD})\b(?!{LINK}\d))"
)
# The possessive after a class, unless what is owned is the statistics: "this cleric's vital stats".
_OWNS = re.compile(r"'s? (?!$|vital|stat|hp|hit|ac\b|prim)")
# What ends a phrase such as "5th level human knight".
_END_OF_PHRASE = re.compile(
    r"[.;]|\b(?:who|whose|with|in|of|that|vital|carr\w{1,4}|wear\w{0,3}|wield\w{0,3}|armed|"
    rf"serv\w{{1,3}}|{HP}|{AC}|{HD})\b"
)
# What comes before someone else's level: "as a", "serves the".
_BORROWED = re.compile(r"\b(?:as|like|by|serves?|to|of|for) (?:an?|the|if an?) $|\bas $")
# "BtH +4", "base attack bonus 4" or "BAB +6/+1".
_STATED = re.compile(
    r"\b(?:bth|b\.t\.h\.?|bab|(?:base|basic|bonus)[ -]to[ -]hit(?: bonus)?|base attack(?: bonus)?|"
    rf"attack bonus){LINK}"
    r"(?P<bonus>[+-]? ?\d{1,4})(?!\w)(?P<second>/\+?\d{1,2})?"
)
# "+4 BtH".
_STATED_AFTER = re.compile(r"(?<![\w-])(?P<bonus>\+?\d{1,2}) (?:bth|base to hit)\b")
_TO_HIT = re.compile(r"\+ ?\d{1,2} (?:bonus )?to[ -]?hit")
_MOST_CLASSES = 4


class _Career(NamedTuple):
    """Levels as the text gives them, such as "4th/5th", and the classes that they are in."""

    levels: str
    classes: list[str]


def _class_name(word: str) -> str:
    """The class that a word means, which may be a plural or another name for it."""
    word = re.sub("[ -]", "", word)
    return _CLASSES.get(word) or _CLASSES[word[:-1]]


def _classes_in(text: str) -> list[str]:
    """The classes that a text names, but not as the owner of a thing, as in "a wizard's staff"."""
    return [_class_name(found[0]) for found in _CLASS.finditer(text) if not _OWNS.match(text, found.end())]


def _careers(text: str) -> list[_Career]:
    """The first statement of a level, and those that follow at once, as a second class's does."""
    levels = _own_matches(_LEVEL, text)[:_MOST_CLASSES]
    careers = _careers_with_level_first(text, levels)
    pairs = _own_matches(_CLASS_AND_LEVEL, text)[:_MOST_CLASSES]
    if pairs and (not levels or pairs[0].start() < levels[0].start() or not careers[0].classes):
        return _careers_with_class_first(text, pairs)
    if careers and not careers[0].classes:
        # The class has a label of its own, or stands earlier in the level's sentence.
        earlier = text_before(text, levels[0].start(), 40).rpartition(". ")[2]
        careers[0].classes.extend(_labelled_classes(text) or _classes_in(earlier))
    return careers


def _careers_with_level_first(text: str, levels: list[re.Match[str]]) -> list[_Career]:
    """As in "3rd level wizard/6th level fighter"."""
    careers: list[_Career] = []
    phrase_end = 0
    for found, following in zip_longest(levels, levels[1:]):
        if careers and found.start() > phrase_end:
            break
        stop = min(following.start() if following else len(text), found.end() + 90)
        phrase = _END_OF_PHRASE.split(text[found.end() : stop], maxsplit=1)[0]
        careers.append(_Career(found["before"] or found["after"], _classes_in(phrase)))
        phrase_end = found.end() + len(phrase)
    return careers


def _careers_with_class_first(text: str, pairs: list[re.Match[str]]) -> list[_Career]:
    """As in "wiz 8/ftr 3", or in "fighter/wizard 5/3", which gives its levels together."""
    first = pairs[0]
    if other_classes := re.search(rf"(?:{CLASS} ?/ ?){{1,2}}$", text_before(text, first.start(), 30)):
        other_levels = re.match(r"(?:/\d{1,2}){1,2}", text[first.end() : first.end() + 6])
        levels = first["level"] + (other_levels[0] if other_levels else "")
        return [_Career(levels, _classes_in(other_classes[0] + first[0]))]
    adjoining = [later for earlier, later in pairwise(pairs) if later.start() - earlier.end() <= 6]
    return [_Career(found["level"], [_class_name(found["class"])]) for found in (first, *adjoining)]


def _own_matches(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """A pattern's matches, but not those of another's level, as in "casts as a 5th level wizard"."""
    own = []
    for found in pattern.finditer(text):
        before = text_before(text, found.start(), 24)
        if not _BORROWED.search(before) or re.search(rf"{CLASS} of the $", before):
            own.append(found)
    return own


def _labelled_classes(text: str) -> list[str]:
    """The classes that follow "class:" or "is a", or that have a line to themselves."""
    found = re.search(
        r"(?<!armor )(?<!armour )\bclass(?:es)?\b([^.;:]{0,9}:?[^.;:]{1,50})|\bis an? ([^.;]{1,50})", text
    )
    if found:
        return _classes_in(_END_OF_PHRASE.split(found[1] or found[2])[0])
    alone = re.search(rf"(?:^|[;:] )(?:[a-z-]{{3,10}} )?{CLASS}(?:/{CLASS})?;", text)
    return _classes_in(alone[0]) if alone else []


def read_bth(text: str, heading: str, draft: Draft) -> None:
    """Put the BtH in the draft, from a block's plain `text`, or else from its plain `heading`."""
    if stated := _STATED.search(text) or _STATED_AFTER.search(text):
        bonus = int(stated["bonus"].replace(" ", ""))
        draft.take("bth", bonus)
        # An "attack bonus" may include strength, and "+6/+1" is two attacks.
        if stated.groupdict().get("second") or stated[0].startswith("attack"):
            draft.note("bth", f"took {bonus} from '{stated[0]}'.")
        for other in islice(_STATED.finditer(text), _MOST_CLASSES):
            if int(other["bonus"].replace(" ", "")) != bonus:
                draft.note("bth", f"took '{stated[0]}', and not '{other[0]}'.")
        return
    dice = hit_dice(text)
    careers = _careers(text)
    # In a heading that is only a name, such as "Fighter 2", the number is no level.
    if not careers and (_LEVEL.search(heading) or "," in heading or "(" in heading):
        careers = _careers(heading)
    if careers and not careers[0].classes and not dice and (named := _classes_in(heading)):
        careers[0].classes.append(named[-1])
        draft.note("bth", f"took the class, {named[-1]}, from the name.")
    if any(career.classes for career in careers):
        _from_classes(careers, draft)
        taken = {level for career in careers for level in _numbers(career.levels)}
        draft.unused += [found[0] for found in _LEVEL.finditer(text) if _numbers(found[0])[0] not in taken]
    elif dice:
        draft.take("bth", dice.number, f"{dice.number}, a monster's number of hit dice{dice.remark}.")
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
    """Put in the draft the best BtH that any of these classes has at its level."""
    pairs: list[tuple[str, int]] = []
    for career in careers:
        levels, classes = _numbers(career.levels), list(dict.fromkeys(career.classes))
        has_level_for_each_class = len(levels) == len(classes) and re.search("/|and", career.levels)
        if not has_level_for_each_class:
            if len(levels) > 1:
                draft.note("bth", f"took level {min(levels)}, the lowest of '{career.levels}'.")
            levels = [min(levels)] * len(classes)
        pairs += zip(classes, levels, strict=True)
    name, level = max(pairs, key=lambda pair: bonus_to_hit(*pair))
    bonus = bonus_to_hit(name, level)
    others = ", ".join(f"{pair[0]} {pair[1]}" for pair in pairs if pair != (name, level))
    best = f", the best of its classes (also {others})" if others else ""
    draft.take("bth", bonus, f"{bonus}, from the table for a level {level} {name}{best}.")
