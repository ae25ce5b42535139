"""Index Card RPG's hearts, effort and stats, as a card or a hero's sheet words them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...rules.dice import Dice, parse_dice
from .characters import Draft
from .rolls import ROLL, plus, read_roll
from .tidy import ABILITY, plain

WEAPON_EFFORT = parse_dice("1d6")
# Above this, a number beside STR is another game's score.
_MOST_BONUS = 10

_KIND_OF_EFFORT = r"(?: (?:effort|damage|dmg))?"
_LABEL = (
    rf"(?P<weapon>weapons?(?:(?: ?[&/] ?| and )tools?)?{_KIND_OF_EFFORT})|"
    rf"(?P<other>(?:basic|guns?|ultimate|(?:magic|energy)(?:(?: ?[&/] ?| and )(?:magic|"
    rf"energy))?){_KIND_OF_EFFORT}|"
    r"defen[cs]e|def|armou?r)|"
    rf"(?P<ability>{ABILITY})(?: rolls?| checks?)?|"
    r"(?P<effort>(?:all )?(?:efforts?|damage|dmg)(?: rolls?| bonus(?:es)?| dic?e)?)|"
    r"(?P<stats>(?:all )?(?:other )?(?:stats?|attributes|checks|attempts)(?: rolls?| bonus(?:es)?)?|"
    r"(?:all )?others)|"
    r"(?P<all>all(?: other)?(?: rolls?)?|rolls?|everything(?: else)?)"
)
_TOKEN = re.compile(
    rf"\b(?:{_LABEL})\b|(?P<dice>\b\d{{0,2}}d\d{{1,3}}\b(?:\)?:? ?[+-] ?\d{{0,2}}d?\d{{1,2}}\b){{0,3}}"
    r"(?: ?\+ ?[a-z]{1,12}| ?x ?\d|!)?)|"
    r"(?P<number>(?:[+-] ?|\b)\d{1,3}\b)|(?P<word>[a-z]++)"
)
_FILLERS = frozenset(("to", "on", "and", "with", "bonus", "of", "is", "has", "total"))
# A bonus that holds only now and then.
_CONDITION = re.compile(r"\b(?:if|when|while|until|for|next|all(?:y|ies)|against|vs|once|per|each|gains?)\b")
_MARKS = re.compile(r"\beffort\b[^.]{0,24}\d|\d (?:[a-z]{2,8} ){0,2}effort\b|\brolls:? \+\d")
_SIGNED_STAT = re.compile(
    r"(?<!\d )\b(?:str|dex)[a-z]{0,6}:? [+-]\d|(?<![\w(])\+\d (?:str|dex|stats|all)|"
    r"\bstr[a-z]{0,6}:? [0-5]\W{1,3}dex[a-z]{0,6}:? [0-5]\b"
)
# The end of a line that is only a label, whose value is on the next.
_BEFORE_A_VALUE = re.compile(
    r"(?im)(?<=[a-z)])[:;]?\n(?=(?:[+-]?\d{1,2}|\d?d\d{1,2}(?: ?[+-] ?\d{1,2})?);?$)"
)
# What a bonus is made of, as in "+3 (2 base, +1 loot)".
_BREAKDOWN = re.compile(r"(?<=\d) ?\((?=[^()]{0,40}(?:base|loot|life ?form))[^()]{1,60}\)")
_SUM = re.compile(r"[+-]?\d{1,2}(?:[ a-z]{0,10}\+ ?\d{1,2}){1,3}[ a-z]{0,10}= ?(?=[+-]?\d)")


class _Bonus(NamedTuple):
    """A number or dice for one `label`, as `said` in the text. It is `loose` if it is among other words."""

    label: str
    value: str
    said: str
    loose: bool


def is_index_card(text: str, *, has_ac: bool) -> bool:
    """Whether a plain text gives effort or stats as Index Card RPG does."""
    return bool(_MARKS.search(text) or (not has_ac and _SIGNED_STAT.search(text)))


def read_effort_and_stat(text: str, draft: Draft) -> None:
    """Put the weapon effort and the stat in the draft, from a block's tidy text."""
    bonuses: list[_Bonus] = []
    for line in _BEFORE_A_VALUE.sub(" ", text).split("\n"):
        line = _SUM.sub("", _BREAKDOWN.sub("", plain(line)))
        is_loot = bool(re.match(r"(?:loot|gear|equip|items?|abilit(?:y|ies):|powers?)", line))
        for item in re.split(r"[,;]|\.(?!\d)|\b(?:hearts|hp|ac):? [\d./]{1,7}", line):
            found = list(_bonuses_in(item, is_loot))
            if _CONDITION.search(item) and any(bonus.loose for bonus in found):
                draft.unused.append(item.strip())
            else:
                bonuses += found
    bonuses.sort(key=lambda bonus: bonus.loose)
    used = _read_effort(bonuses, draft) + _read_stat(bonuses, draft)
    said = {bonus.said for bonus in used}
    draft.unused += [bonus.said for bonus in bonuses if bonus.said not in said]


def take_effort(effort: Dice | int, draft: Draft) -> None:
    """Put in the draft the effort that is stated as dice, or as a bonus to a weapon's die."""
    if isinstance(effort, Dice):
        draft.take("effort", effort)
    else:
        dice = plus(WEAPON_EFFORT, effort)
        draft.take("effort", dice, f"{dice}, a weapon's {WEAPON_EFFORT} with a bonus of {effort:+}.")


def take_stat(strength: int, dexterity: int, draft: Draft) -> None:
    """Put in the draft the higher of the two bonuses."""
    stat = max(strength, dexterity, 0)
    draft.take("stat", stat, f"{stat}, from the higher of STR {strength:+} and DEX {dexterity:+}.")


def _bonuses_in(item: str, is_loot: bool) -> Iterator[_Bonus]:
    """The bonuses in one item of a list, which may be "str +3 dex +1" or "+3 str +1 dex"."""
    tokens = [token for token in _TOKEN.finditer(item) if token["word"] not in _FILLERS]
    loose = is_loot or any(token["word"] for token in tokens)
    runs: list[list[re.Match[str]]] = [[]]
    for token in tokens:
        if token["word"]:
            runs.append([])
        else:
            runs[-1].append(token)
    for run in filter(None, runs):
        number_first = not _is_value(run[-1]) and any(map(_is_value, run))
        labels: list[re.Match[str]] = []
        for token in reversed(run) if number_first else run:
            if not _is_value(token):
                labels.append(token)
                continue
            group = sorted([*labels, token], key=re.Match.start)
            said = item[group[0].start() : group[-1].end()]
            if not labels and token[0][0] in "+-":
                yield _Bonus("other", token[0], item.strip(), loose)
            for label in _meant(labels, said):
                # Among other words, only a sign shows a number to be a bonus.
                if not loose or token["dice"] or token[0][0] in "+-":
                    yield _Bonus(label, token[0].replace(" ", ""), said, loose)
            labels = []


def _is_value(token: re.Match[str]) -> bool:
    return token.lastgroup in ("dice", "number")


def _meant(labels: list[re.Match[str]], said: str) -> list[str]:
    """What some labels before one number stand for. In "effort: basic +1" the first is only a heading."""
    if not re.search(r" and |[&/]", said) or ":" in said:
        labels = labels[-1:] if len(labels) > 1 and labels[0].start() < labels[1].start() else labels
    return [label["ability"][:3] if label["ability"] else str(label.lastgroup) for label in labels[:6]]


def _first(bonuses: list[_Bonus], key: str, draft: Draft, *labels: str) -> _Bonus | None:
    """The bonus with the first of these labels that there is, and a note if another one disagrees."""
    fitting = [bonus for bonus in bonuses if bonus.label in labels]
    best = min(fitting, key=lambda bonus: (bonus.loose, labels.index(bonus.label)), default=None)
    if best is None:
        return None
    if best.loose:
        draft.note(key, f"took '{best.said}', though it stands among other words.")
    if other := next(
        (each for each in fitting if each.label == best.label and each.value != best.value), None
    ):
        draft.note(key, f"took '{best.said}', and not '{other.said}'.")
    return best


def _read_effort(bonuses: list[_Bonus], draft: Draft) -> list[_Bonus]:
    # The d20 of "roll d20+2" is no effort.
    bonuses = [bonus for bonus in bonuses if bonus.label != "all" or "d" not in bonus.value]
    best = _first(bonuses, "effort", draft, "weapon", "effort", "all")
    if best is None:
        draft.take("effort", WEAPON_EFFORT, f"no bonus is given; took a weapon's {WEAPON_EFFORT}.")
        return []
    if not re.match(r"\d*d", best.value):
        dice = _first([bonus for bonus in bonuses if "d" in bonus.value], "effort", draft, "effort")
        if dice and re.fullmatch(r"\d?d\d{1,2}", dice.value) and (die := _dice(dice.value)):
            draft.take("effort", plus(die, int(best.value)), f"added '{best.said}' to '{dice.said}'.")
            return [best, dice]
        take_effort(int(best.value), draft)
    elif dice := _dice(re.sub(r"[):]", "", best.value)):
        take_effort(dice, draft)
    else:
        draft.cannot_read("effort", f"'{best.said}' cannot be read as dice such as 1d6+2")
    return [best]


def _dice(text: str) -> Dice | None:
    found = ROLL.fullmatch(text)
    roll = found and read_roll(found)
    return roll.dice if found and roll and not (roll.abilities or found["times"]) else None


def _read_stat(bonuses: list[_Bonus], draft: Draft) -> list[_Bonus]:
    bonuses = [bonus for bonus in bonuses if _is_bonus(bonus.value)]
    both = [_first(bonuses, "stat", draft, ability, "stats", "all") for ability in ("str", "dex")]
    if any(both):
        strength, dexterity = (int(bonus.value) if bonus else 0 for bonus in both)
        take_stat(strength, dexterity, draft)
    return [bonus for bonus in both if bonus]


def _is_bonus(value: str) -> bool:
    return "d" not in value and (value[0] in "+-" or int(value) <= _MOST_BONUS)
