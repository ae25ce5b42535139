"""A roll as a text writes it, which is read whole or not at all."""

import re
from typing import NamedTuple

from ...games.duelist.abilities import ABILITIES
from ...rules.dice import Dice, parse_dice
from ...rules.errors import InputError
from .tidy import ABILITY

_DIE = r"(?:\d{0,4}d(?:\d{1,5}+|%)|\d{1,2} d ?\d{1,3}+)"
_MODIFIER = rf"(?:(?:his|her|its|their) )?{ABILITY}\b(?: (?:modifier|mod|bonus)\b)?"
# What a bonus is for, as in "+2 str" or "+1 (magic)".
_CAUSE = rf"(?:(?:from |for )?(?:{_MODIFIER}|magic(?:al)?|spec[a-z]{{0,11}}|enchant[a-z]{{0,4}}))"
_WHY = rf"(?: ?\({_CAUSE}\)| {_CAUSE}\b(?= ?[+)]|[,;.]|$))?"
# A bonus that follows a roll and is no part of it.
_FOR_ELSE = r"(?! (?:bonus )?(?:to[ -](?:hit|att|ac)|hit\b|vs|versus|against|ac\b|bth))"
_DAMAGE = r"(?: points)?(?: of)? (?:damage|dmg)"
_FURTHER_TERM = (
    rf"(?: ?[+-] ?(?:{_DIE}|\d{{1,6}}+{_FOR_ELSE}{_WHY})| ?\+ ?{_MODIFIER}(?: ?\([+-]?\d\))?|"
    rf",? \+\d{{1,2}} {_CAUSE}\b|{_DAMAGE} \+ ?\d{{1,2}}(?=[,;.)]|$)|"
    rf"(?:{_DAMAGE})?,? plus (?:{_MODIFIER}|\d{{1,2}}(?= ?[,;.)]|$| points| dam| {_CAUSE}){_WHY})|"
    rf"\),? \+\d{{1,2}} (?:damage|dmg)\b| ?\( ?[+-] ?(?:\d{{1,2}}(?: {_CAUSE}| damage| dmg)?|{_MODIFIER})\))"
)
# What may be damage: `dice` ("1d8+1", "3+2d6"), a `range` ("2-12") or a `flat` number, with any `more` terms.
# `rest` is whatever is joined to it and cannot be read, such as "+level".
ROLL = re.compile(
    rf"(?:(?<![^ (\[:;,=/])|(?<=\dx)|(?<=[a-z]-))(?P<whole>(?:(?P<dice>(?:(?:\d{{1,3}}|"
    rf"{ABILITY}) ?\+ ?)?{_DIE})|"
    rf"(?P<range>\d{{1,3}}+(?: ?- ?| to )\d{{1,3}}+(?!d\d))|(?P<flat>\d{{1,3}}+(?!\w)(?! ?x ?\d{{0,2}}d\d)))"
    rf"(?P<more>{_FURTHER_TERM}{{0,6}}+))(?P<times>\)? ?x ?\d{{1,2}}\b)?"
    rf"(?P<rest> ?- ?{ABILITY}\b|"
    r"[\w!]{1,12}|\.\d{1,3}|,\d{1,2}\b(?![-d])| ?\+ ?(?!\d|poison|special|disease|paraly|drain|"
    r"see )[^ ,;.]{1,20}|"
    r"/\d\b(?![/-]| ?d\d)| (?:per|x|times) (?:level|hd)\b|/level|[+-](?= ?[,;.)]|$))?"
)


class Roll(NamedTuple):
    """Damage as it is stated: `dice`, to which the modifiers of some `abilities` are to be added."""

    dice: Dice
    abilities: tuple[str, ...] = ()


def read_roll(found: re.Match[str]) -> Roll | None:
    """The roll that `ROLL` found, or None if any part of it cannot be read."""
    if found["rest"]:
        return None
    # In "+str (+2)" and in "+2 str" the number stands for the ability.
    text = re.sub(rf"\+ ?{_MODIFIER} ?\(\+?(-?\d)\)", r"+\1", found["whole"]).replace("+-", "-")
    text = re.sub(rf"(?<=\d)(?: ?\({_CAUSE}\)| {_CAUSE}|{_DAMAGE})", "", text)
    text = re.sub(r"[(),]", "", text.replace(" plus ", "+").replace(" to ", "-"))
    abilities = tuple(word[:3] for word in re.findall(ABILITY, text) if word[:3] in ABILITIES)
    text = re.sub(rf"^{ABILITY} ?\+|\+ ?{_MODIFIER}", "", text)
    try:
        return Roll(parse_dice(text), abilities)
    except InputError:
        return None


def plus(dice: Dice, amount: int) -> Dice:
    """Dice with so much more added."""
    return Dice(dice.groups, dice.modifier + amount)
