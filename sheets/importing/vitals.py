"""Hit points, armour class and hit dice in a stat block."""

import re

from .characters import Draft

HP = r"(?:hps?|hit[\s-]?points?|hit\spts)"
AC = r"(?:ac|armou?r[\s-]?class)"
HD = r"(?:hd|hit[\s-]?di[c]?e)"
LINK = r"(?: \((?:hp|ac|hd|bth)\))?(?: (?:total|score|each))?(?: (?:is|are|of))?(?: ?[:=]|-| - )? ?"
"""What may stand between a label and its number."""

_NUMBER = r"(?:\d{1,3},\d{3}(?!,?\d)|\d{1,9}+)"
_ENDS_AN_ITEM = rf"(?= ?[,;)]|\.(?!\d)|$| (?:and|or|each|respectively|{AC})\b| &)"
_MORE = rf"(?:(?:, ?(?:and |or )?| and | or | & | )\d{{1,4}}(?: ?x ?\d{{1,2}})?{_ENDS_AN_ITEM}){{0,30}}"
_HP = re.compile(
    rf"\b{HP}{LINK}(?:\d{{1,3}}d\d{{1,3}}(?: ?[+-] ?\d{{1,3}})? ?[(\[])?(?P<first>{_NUMBER})(?!st|nd|rd|th)"
    rf"(?P<rest>d\d{{1,3}}|\.\d{{1,3}}| ?(?:per|/|a|for each) ?(?:{HD}|die|level)\b(?!{LINK}\d)|"
    rf"(?: ?[-/+x] ?| to | of | out of )\d{{1,4}}+(?!st|nd|rd|th){_MORE}|"
    rf" ?\([a-z ]{{0,12}}\d{{1,4}}[a-z ]{{0,24}}\)|{_MORE})"
)
_HP_AFTER = re.compile(
    rf"(?<![\w/+.])(?P<first>{_NUMBER})(?P<rest>(?:-| to |, | and |/)\d{{1,4}}){{0,9}} ?{HP}\b"
    rf"(?P<each> per (?:{HD}|die|level))?(?! (?:of )?damage| (?:per|a|each|every) (?:round|turn|day|hour))"
)
_NOT_OWN = re.compile(
    r"\b(?:heal|cur|restor|regain|regenerat|drain|los|deal|inflict|reduc|below|under|fewer|less|"
    r"drop|fall|tak|"
    r"flee|surrender|yield|grant|bonus|extra)[a-z ]{0,24}$"
)
_AC = re.compile(
    rf"\b{AC}(?: (?=-\d)|{LINK})(?P<first>-?\d{{1,9}}+)(?!st|nd|rd|th)(?P<rest>\.\d{{1,3}}|"
    r"(?:(?: ?[/-] ?| or | to )\d{1,2}\b){1,3}| ?[(\[]\d{1,2}[)\]]|"
    r"(?: ?[(\[]|,? or |, (?=\d\d (?:with|in|when|if|un))|,? but )[a-z ]{0,24}(?<![+-])"
    r"\d\d\b[a-z ]{0,30}[)\]]?)?"
)
_AC_AFTER = re.compile(rf"(?<![\w+.-])(?P<first>\d{{1,2}})(?P<rest>/\d{{1,2}})? ?{AC}\b")
_HIT_DICE = re.compile(
    rf"(?:\b{HD}{LINK}|\blevel (?=\d{{1,3}} ?\(?d\d))(?P<first>1/[248]|\d{{1,3}}+|(?=d\d))"
    r"(?P<rest>-\d{1,2}\b)?"
)
_HIT_DICE_AFTER = re.compile(
    r"(?<![\w/+.-])(?P<first>1/[248]|\d{1,3})"
    rf"(?P<rest>-\d{{1,2}})?(?: ?\(?d\d{{1,2}}\)?)?(?:\+\d{{1,2}})?[ -]?{HD}\b"
)


def hit_dice(text: str) -> tuple[int, str] | None:
    """Their number, and a remark if that is in doubt."""
    found = _HIT_DICE.search(text) or _HIT_DICE_AFTER.search(text)
    if not found:
        return None
    if "/" in found["first"]:
        return 0, f" (it has only {found['first']})"
    return int(found["first"] or 1), f" (the first number of '{found[0]}')" if found["rest"] else ""


def _own(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Without what a potion heals, or the point at which the character flees."""
    return [
        f for f in pattern.finditer(text) if not _NOT_OWN.search(text[max(f.start() - 36, 0) : f.start()])
    ]


def _note_others(key: str, found: list[re.Match[str]], draft: Draft) -> None:
    if other := next((each for each in found if each["first"] != found[0]["first"]), None):
        draft.note(key, f"took '{found[0][0]}', the first given, and not '{other[0]}'.")


def read_hp(text: str, draft: Draft) -> None:
    found = list(_HP.finditer(text)) or _own(_HP_AFTER, text)
    if not found:
        return draft.lacks("hp", "only hit dice are given" if hit_dice(text) else "no hit points are given")
    said, rest = found[0][0], found[0]["rest"] or ""
    points = int(found[0]["first"].replace(",", ""))
    if rest.startswith(("d", ".")):
        return draft.lacks("hp", f"'{said}' is not a whole number of hit points")
    if re.search(rf"(?:per|/|a|each) ?(?:{HD}|die|level)\b", said):
        level = re.search(
            r"\b(\d{1,2})(?:st|nd|rd|th)?[ -]?level|\blevel:? (\d{1,2})", text.replace(said, " ")
        )
        dice = hit_dice(text.replace(said, " ")) or (level and (int(level[1] or level[2]), ""))
        if not dice or not dice[0]:
            return draft.lacks("hp", f"'{said}' needs a number of hit dice")
        draft.take(
            "hp", points * dice[0], f"took '{said}' as {points} x {dice[0]}{dice[1]} = {points * dice[0]}."
        )
    else:
        draft.take("hp", points, f"took {points}, the first number of '{said}'." if rest else "")
    _note_others("hp", found, draft)


def read_ac(text: str, draft: Draft) -> None:
    found = list(_AC.finditer(text)) or _own(_AC_AFTER, text)
    if not found:
        return draft.lacks("ac", "no armour class is given")
    said, rest, armour = found[0][0].strip(), found[0]["rest"] or "", int(found[0]["first"])
    if rest.startswith("."):
        return draft.lacks("ac", f"'{said}' is not a whole number")
    if re.search("[a-z]", re.sub(" or | to ", "", rest)):
        draft.take("ac", armour, f"took {armour}, the first number of '{said}'.")
    elif rest:
        armour = max(armour, *map(int, re.findall(r"\d+", rest)))
        draft.take("ac", armour, f"took {armour}, the highest of '{said}', as armed for a duel.")
    else:
        draft.take("ac", armour)
    if 0 <= armour < 9:
        draft.note("ac", f"took {armour} as it stands, though it may be from a game where a low AC is good.")
    _note_others("ac", found, draft)
