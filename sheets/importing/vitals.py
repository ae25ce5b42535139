"""Hit points, hearts, armour class and hit dice in a stat block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .characters import Draft
from .own_format import HP_OF_A_HEART
from .tidy import text_before

HP = r"(?:hps?|hit[\s-]?points?|hit\spts)"
AC = r"(?:ac|armou?r[\s-]?class)"
HD = r"(?:hd|hit[\s-]?di[c]?e)"
# What may stand between a label and its number, as in "hp total is 9" or "ac: 15".
LINK = (
    r"(?: ?\((?:hp|ac|hd|bth|total|normal|armou?red|base to hit|bonus to hit|armou?r class|hit points)\))?"
    r"(?: (?:total|score|each))?(?: (?:is|are|of))?(?: ?[:=]|-| - )? ?"
)
ARMOUR = (
    r"(?:armou?r|(?:chain|ring|scale|plate)? ?mail|plate|leather|hauberk|shirt|shield|helm(?:et)?|"
    r"breastplate)"
)

# The label of hit points, armour class or hit dice. The name of the group that matches says which.
_STAT = re.compile(
    rf"(?<![a-z])(?:(?P<hp>{HP}|h\.p|hearts?(?=[: ]{{1,3}}\d)|(?<=\d )hearts?|(?<=one )heart|(?:(?<=two )|"
    rf"(?<=three )|(?<=four ))hearts|"
    rf"health(?=[: ]{{1,2}}\d))|(?P<ac>{AC}|a\.c)|(?P<hd>{HD}))(?![a-z])",
    re.IGNORECASE,
)
_HEARTS = re.compile(
    r"\bhearts?(?: ?[:=x]| -)? ?(?P<first>1/2|\d{1,3}(?:\.\d| ?1/2)?)(?![\w]| ?hp)(?P<rest>/\d{1,2})?"
)
_HEARTS_AFTER = re.compile(r"(?<![\w/+.])(?P<first>1/2|\d{1,3}(?:\.\d| ?1/2)?|half a)[ -]hearts?\b(?P<rest>)")
_MOST, _NOW = r"(?:max(?:imum)?\.?|total|full)", r"(?:current|curr?\.?|now|remaining)"
# "max hp 20", "hp (max): 20", or "max 20" after another number; and the same for the current hit points.
_MOST_HP, _HP_NOW = (
    re.compile(
        rf"(?:\b{word} {HP}|\b{HP}[ ,(/:-]{{1,3}}{word}\)?|(?<=\d[ ,;(/]){word}|(?<=\d[ ,;][ (]){word})"
        r"(?: ?[:=])? ?(\d{1,4})\b(?!d\d)"
    )
    for word in (_MOST, _NOW)
)
# Numbers that are labelled as hit points or armour class, and are not the character's usual ones.
_LESSER = (
    r"(?:touch|flat[ -]?footed|rear|flank|surprised?|shieldless|unarmou?red|(?:no|without|w/o) (?:shield|"
    r"armou?r|dex)|"
    r"vs\.? [a-z]{3,12}|temp(?:orary|\.)?|bonus|lost|subdual|nonlethal)"
)
_NOT_USUAL = re.compile(
    rf"\b(?:(?<!\d ){_LESSER} (?:{AC}|{HP})|(?<=\d )touch {AC}|(?:{AC}|"
    rf"{HP}),? \(?{_LESSER}\)?)(?: ?[:=])? ?[+-]?\d{{1,4}}\b|"
    rf"(?<![\w+-])[+-]\d{{1,2}} (?:to )?(?:{AC}|{HP})\b(?!{LINK}\d)|\b{AC}(?: bonus|"
    rf" mod[a-z]{{0,5}})?:? ?\+\d{{1,2}}\b"
)
# "ac: base 10; armor +4; total 14".
_AC_PARTS = re.compile(rf"\b{AC}: (?:[a-z ]{{3,16}}:? [+-]?\d{{1,2}}[;,] ){{1,8}}total:? (\d\d)\b")
# "ac 10 + 5 + 2", with any `total`.
_AC_SUM = re.compile(
    rf"\b{AC}{LINK}\d\d(?:[a-z ()]{{0,16}}\+ ?\d{{1,2}}){{1,6}}(?:[a-z ()]{{0,16}}= ?(?P<total>\d\d))?"
)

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
    r"drop|fall|tak|gets? back|recover|"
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


def stats_in(text: str) -> set[str]:
    """Which of hp, ac and hd a text gives, each with a number close by. Hearts count as hp."""
    return {str(found.lastgroup) for found in _STAT.finditer(text) if _has_number(text, found)}


def _has_number(text: str, label: re.Match[str]) -> bool:
    """Whether a label has a number of its own, and not just a modifier such as "+1 AC"."""
    before, after = text_before(text, label.start(), 8), text[label.end() : label.end() + 22]
    if re.match(r"[ :=]{0,3}\d", after):
        return True
    if re.search(r"(?<!\w)[+-]\d\d? (?:to )?$", before) or re.match(r"(?i)(?: bonus)?:? ?\+", after):
        return False
    return label[0].lower().startswith("heart") or bool(re.search(r"\d", before[-2:] + after))


def brackets(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost pair of brackets. One that is never closed is passed over."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for mark in re.finditer(r"[()\[\]]", text):
        if mark[0] in "([":
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, mark.end()))
    return iter(pairs)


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
        draft.note(key, f"took '{found[0][0]}', and not '{other[0]}'.")


def has_hearts(text: str) -> bool:
    """Whether a plain text gives Index Card RPG's hearts."""
    return bool(_hearts(text))


def _hearts(text: str) -> list[re.Match[str]]:
    return list(_HEARTS.finditer(text)) or _own_matches(_HEARTS_AFTER, text)


def _only_usual(text: str, draft: Draft) -> str:
    """A plain text without the likes of "touch ac 12" and "+1 hp", which are listed as unused."""
    draft.unused += _NOT_USUAL.findall(text)
    return _NOT_USUAL.sub("; ", text)


def _read_hearts(text: str, hearts: list[re.Match[str]], draft: Draft) -> None:
    number = hearts[0]["first"].replace("half a", "1/2")
    count = float(re.sub(" ?1/2", ".5", number))
    points = round(count * HP_OF_A_HEART)
    stated = next(iter(_own_matches(_HP, text)), None)
    now = int(stated["first"].replace(",", "")) if stated else points
    if stated and now != points:
        draft.take("hp", now, f"took '{stated[0]}', and not the {points} of '{hearts[0][0]}'.")
    else:
        draft.take("hp", points, f"{points}, from '{hearts[0][0]}' at {HP_OF_A_HEART} each.")
    _note_others("hp", hearts, draft)
    draft.unused += [found[0] for found in _HP_AFTER.finditer(text) if found["first"] != str(points)]


def read_hp(text: str, draft: Draft) -> None:
    """Put the hit points in the draft, from a block's plain text, or else why they cannot be read."""
    text = re.sub(r"\bhealth(?=[: ]{1,2}\d)", "hp", _only_usual(text, draft))
    # The current hit points may be left blank, as in "hp: __ / 15".
    text = re.sub(rf"\b({HP}):? ?/ ?(?=\d)", r"\1 ", text)
    if hearts := _hearts(text):
        return _read_hearts(text, hearts, draft)
    # In "hp (max/current): 20/12" the labels are in the order of the numbers.
    text = re.sub(
        rf"\b{HP} \(?({_MOST}|{_NOW}) ?/ ?({_MOST}|{_NOW})\)?:? (\d{{1,4}}) ?/ ?", r"\1 hp \3, \2 hp ", text
    )
    most, now = _MOST_HP.search(text), _HP_NOW.search(text)
    if now and int(now[1]) and "hp" in stats_in(text_before(text, now.end(), 40)):
        other = most or _HP.search(text.replace(now[0], "; "))
        differs = other and int(other[1].replace(",", "")) != int(now[1])
        return draft.take(
            "hp", int(now[1]), f"took '{now[0]}', and not '{other[0]}'." if other and differs else ""
        )
    if now:
        text = text.replace(now[0], "; ")
    found = list(_HP.finditer(text))
    if most and not found and "hp" in stats_in(text):
        return draft.take("hp", int(most[1]))
    if most and found and most[1] != found[0]["first"] and "hp" in stats_in(most[0]):
        draft.note("hp", f"took '{found[0][0]}', and not '{most[0]}'.")
    found = found or _own_matches(_HP_AFTER, text)
    if not found:
        return draft.lacks("hp", "only hit dice are given" if hit_dice(text) else "no hit points are given")
    said, rest = found[0][0], found[0]["rest"] or ""
    points = int(found[0]["first"].replace(",", ""))
    if rest.startswith(("d", ".")):
        return draft.cannot_read("hp", f"'{said}' is not a whole number of hit points")
    if re.search(rf"(?:per|/|a|each) ?(?:{HD}|die|level)\b", said):
        dice = _hit_dice_or_level(text.replace(said, " "))
        if not dice or not dice.number:
            return draft.cannot_read("hp", f"'{said}' needs a number of hit dice")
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
    text = re.sub(rf"\b({AC}) \(?(?:with|w/) [a-z]{{3,12}}\)?(?=:? \d)", r"\1", _NOT_USUAL.sub("; ", text))
    text = _AC_PARTS.sub(r"ac \1", text)
    if added := _AC_SUM.search(text):
        if not added["total"]:
            return draft.cannot_read("ac", f"'{added[0]}' is a sum with no total")
        text = text.replace(added[0], f"ac {added['total']}")
    found = list(_AC.finditer(text)) or _own_matches(_AC_AFTER, text)
    # An armour's own AC, or the base that others add to, comes after the character's.
    found.sort(
        key=lambda each: bool(re.search(rf"(?:{ARMOUR}:? \(?|base )$", text_before(text, each.start(), 16)))
    )
    if not found:
        return draft.lacks("ac", "no armour class is given")
    said, rest = found[0][0].strip(), found[0]["rest"] or ""
    armour = int(found[0]["first"])
    if rest.startswith("."):
        return draft.cannot_read("ac", f"'{said}' is not a whole number")
    has_condition = re.search("[a-z]", re.sub(" or | to ", "", rest))
    if has_condition:
        draft.take("ac", armour, f"took {armour}, the first number of '{said}'.")
    elif rest:
        armour = max(armour, *map(int, re.findall(r"\d+", rest)))
        draft.take("ac", armour, f"took {armour}, the highest of '{said}', as armed for a duel.")
    else:
        draft.take("ac", armour)
    _note_others("ac", found, draft)
