"""Hit points, armour class and hit dice in a stat block."""

import re
from typing import NamedTuple

from .characters import Draft
from .tidy import text_before

HP = r"(?:hps?|hit[\s-]?points?|hit\spts)"
AC = r"(?:ac|armou?r[\s-]?class)"
HD = r"(?:hd|hit[\s-]?di[c]?e)"
# What may stand between a label and its number, as in "hp total is 9" or "ac: 15".
LINK = r"(?: \((?:hp|ac|hd|bth)\))?(?: (?:total|score|each))?(?: (?:is|are|of))?(?: ?[:=]|-| - )? ?"

# In each pattern below, the group `first` is the number, and `rest` is whatever puts it in doubt.
_NUMBER = r"(?:\d{1,3},\d{3}(?!,?\d)|\d{1,9}+)"
_ENDS_AN_ITEM = rf"(?= ?[,;)]|\.(?!\d)|$| (?:and|or|each|respectively|{AC})\b| &)"
# Further numbers in a list for a group, as in "hp 12, 9 and 7".
_MORE = rf"(?:(?:, ?(?:and |or )?| and | or | & | )\d{{1,4}}(?: ?x ?\d{{1,2}})?{_ENDS_AN_ITEM}){{0,30}}"
# "hp 12", "hp 2d12 (13)", "hp 5 per hd", "hp 20-30", or a wrong "hp 4d8".
_HP = re.compile(
    rf"\b{HP}{LINK}(?:\d{{1,3}}d\d{{1,3}}(?: ?[+-] ?\d{{1,3}})? ?[(\[])?(?P<first>{_NUMBER})(?!st|nd|rd|th)"
    rf"(?P<rest>d\d{{1,3}}|\.\d{{1,3}}| ?(?:per|/|a|for each) ?(?:{HD}|die|level)\b(?!{LINK}\d)|"
    rf"(?: ?[-/+x] ?| to | of | out of )\d{{1,4}}+(?!st|nd|rd|th){_MORE}|"
    rf" ?\([a-z ]{{0,12}}\d{{1,4}}[a-z ]{{0,24}}\)|{_MORE})"
)
# "38 hit points", but not "4 hp of damage" or "1 hp per round".
_HP_AFTER = re.compile(
    rf"(?<![\w/+.])(?P<first>{_NUMBER})(?P<rest>(?:-| to |, | and |/)\d{{1,4}}){{0,9}} ?{HP}\b"
    rf"(?P<each> per (?:{HD}|die|level))?(?! (?:of )?damage| (?:per|a|each|every) (?:round|turn|day|hour))"
)
# Words after which a number of hit points is a change or a threshold, and not the character's own.
_NOT_OWN = re.compile(
    r"\b(?:heal|cur|restor|regain|regenerat|drain|los|deal|inflict|reduc|below|under|fewer|less|"
    r"drop|fall|tak|"
    r"flee|surrender|yield|grant|bonus|extra)[a-z ]{0,24}$"
)
# "ac 15", "ac 13/17" or "ac 15 (17 with shield)".
_AC = re.compile(
    rf"\b{AC}(?: (?=-\d)|{LINK})(?P<first>-?\d{{1,9}}+)(?!st|nd|rd|th)(?P<rest>\.\d{{1,3}}|"
    r"(?:(?: ?[/-] ?| or | to )\d{1,2}\b){1,3}| ?[(\[]\d{1,2}[)\]]|"
    r"(?: ?[(\[]|,? or |, (?=\d\d (?:with|in|when|if|un))|,? but )[a-z ]{0,24}(?<![+-])"
    r"\d\d\b[a-z ]{0,30}[)\]]?)?"
)
# "17 ac".
_AC_AFTER = re.compile(rf"(?<![\w+.-])(?P<first>\d{{1,2}})(?P<rest>/\d{{1,2}})? ?{AC}\b")
# "hd 3", "hd 1/2", "hd d8" or "level 1(d6)".
_HIT_DICE = re.compile(
    rf"(?:\b{HD}{LINK}|\blevel (?=\d{{1,3}} ?\(?d\d))(?P<first>1/[248]|\d{{1,3}}+|(?=d\d))"
    r"(?P<rest>-\d{1,2}\b)?"
)
# "2 hd" or "2d8 hit dice".
_HIT_DICE_AFTER = re.compile(
    r"(?<![\w/+.-])(?P<first>1/[248]|\d{1,3})"
    rf"(?P<rest>-\d{{1,2}})?(?: ?\(?d\d{{1,2}}\)?)?(?:\+\d{{1,2}})?[ -]?{HD}\b"
)


class HitDice(NamedTuple):
    """A `number` of hit dice, and a `remark` in brackets to follow it if it is in doubt."""

    number: int
    remark: str = ""


def hit_dice(text: str) -> HitDice | None:
    """The hit dice in a block's plain text, if it gives any."""
    found = _HIT_DICE.search(text) or _HIT_DICE_AFTER.search(text)
    if not found:
        return None
    if "/" in found["first"]:
        return HitDice(0, f" (it has only {found['first']})")
    remark = f" (the first number of '{found[0]}')" if found["rest"] else ""
    return HitDice(int(found["first"] or 1), remark)


def _own_matches(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """A pattern's matches, but not what a potion heals or the point at which the character flees."""
    return [
        found for found in pattern.finditer(text) if not _NOT_OWN.search(text_before(text, found.start(), 36))
    ]


def _note_others(key: str, found: list[re.Match[str]], draft: Draft) -> None:
    """Note it if the text goes on to give another number for the same key."""
    if other := next((each for each in found if each["first"] != found[0]["first"]), None):
        draft.note(key, f"took '{found[0][0]}', the first given, and not '{other[0]}'.")


def read_hp(text: str, draft: Draft) -> None:
    """Put the hit points in the draft, from a block's plain text, or else why they cannot be read."""
    found = list(_HP.finditer(text)) or _own_matches(_HP_AFTER, text)
    if not found:
        return draft.lacks("hp", "only hit dice are given" if hit_dice(text) else "no hit points are given")
    said, rest = found[0][0], found[0]["rest"] or ""
    points = int(found[0]["first"].replace(",", ""))
    if rest.startswith(("d", ".")):
        return draft.lacks("hp", f"'{said}' is not a whole number of hit points")
    if re.search(rf"(?:per|/|a|each) ?(?:{HD}|die|level)\b", said):
        dice = _hit_dice_or_level(text.replace(said, " "))
        if not dice or not dice.number:
            return draft.lacks("hp", f"'{said}' needs a number of hit dice")
        total = points * dice.number
        draft.take("hp", total, f"took '{said}' as {points} x {dice.number}{dice.remark} = {total}.")
    else:
        draft.take("hp", points, f"took {points}, the first number of '{said}'." if rest else "")
    _note_others("hp", found, draft)


def _hit_dice_or_level(text: str) -> HitDice | None:
    if dice := hit_dice(text):
        return dice
    level = re.search(r"\b(\d{1,2})(?:st|nd|rd|th)?[ -]?level|\blevel:? (\d{1,2})", text)
    return HitDice(int(level[1] or level[2])) if level else None


def read_ac(text: str, draft: Draft) -> None:
    """Put the armour class in the draft, from a block's plain text, or else why it cannot be read."""
    found = list(_AC.finditer(text)) or _own_matches(_AC_AFTER, text)
    if not found:
        return draft.lacks("ac", "no armour class is given")
    said, rest = found[0][0].strip(), found[0]["rest"] or ""
    armour = int(found[0]["first"])
    if rest.startswith("."):
        return draft.lacks("ac", f"'{said}' is not a whole number")
    has_condition = re.search("[a-z]", re.sub(" or | to ", "", rest))
    if has_condition:
        draft.take("ac", armour, f"took {armour}, the first number of '{said}'.")
    elif rest:
        armour = max(armour, *map(int, re.findall(r"\d+", rest)))
        draft.take("ac", armour, f"took {armour}, the highest of '{said}', as armed for a duel.")
    else:
        draft.take("ac", armour)
    if 0 <= armour < 9:
        draft.note("ac", f"took {armour} as it stands, though it may be from a game where a low AC is good.")
    _note_others("ac", found, draft)
