"""A character's attacks, as a text gives them."""

import re
from bisect import bisect_right
from itertools import zip_longest
from typing import NamedTuple

from .rolls import ROLL, Roll, read_roll
from .tidy import text_before
from .vitals import HD, HP
from .weapon_names import SPECIAL, WEAPON, usual_dice, weapon_name

# The names of attacks that the text does not name: a blow, and what is added to one.
UNNAMED, FURTHER = "attack", "further damage"

_DAMAGE = r"(?:damage|dmg|dam)"
# The word "damage" after a roll, or before it.
_SAYS_AFTER = re.compile(
    rf"\)? ?(?:(?:points?|pts?\.?|{HP}) )?(?:of )?(?:[a-z]{{3,12}} )?{_DAMAGE}\b(?! ?[:=]? ?\d{{0,2}}d?\d)"
)
_DAMAGE_LABEL = rf"\b{_DAMAGE}(?:/att(?:ack)?| per attack| roll| dic?e| \([a-z/ -]{{1,12}}\))?(?: is| of)?"
_SAYS_BEFORE = re.compile(rf"(?:{_DAMAGE_LABEL} ?[:=-]?|\b(?P<letter>d):?) ?[(\[]?(?:\d ?x ?)?$")
# A label whose value has a digit in it, and so must be a roll.
_LABELLED = re.compile(rf"{_DAMAGE_LABEL} ?[:=] ?[(\[]?(?P<value>(?![+-])[^ ,;\d]{{0,3}}\d[^ ,;]{{0,20}})")
# What often comes before damage, such as a bracket or "for".
_HINTS_BEFORE = re.compile(
    r"(?:[(\[]|(?:\b(?:for|deal(?:s|ing)?|do(?:es|ing)?|inflict(?:s|ing)?|hit)|\+\d{1,2})[,;:]? )$"
)
# What shows a roll to be for something else, before it ("hd", "heals") or after it ("gp", "rounds").
_OTHER_ROLL = re.compile(
    rf"\b(?:{HD}|{HP}|ac|level|heal\w{{0,3}}|cur(?:es?|ing)|regenerates?|takes?|suffers?|appearing|"
    r"encountered|effort|init(?:iative)?|crit(?:ical)?|range|slots|per day|treasure)"
    r"(?: is| are| of)?[ :=]{0,2}(?:\d{1,4} ?)?[(\[]?$"
)
_OTHER_UNIT = re.compile(
    r"\)? ?(?:[gscpe]p|gold|silver|copper|coins|gems|rounds?|turns?|days?|hours?|f(?:ee)?t|lbs?|spells|"
    rf"times|{HD}(?![ :]{{1,2}}\d))\b"
)
# What comes before damage that is added to a blow's own.
_EXTRA = re.compile(r"\b(?:plus|extra|additional|another|further) $")
# What stands between the rolls of a list of blows, as in "1d3/1d3/1d8".
_IN_A_LIST = re.compile(r" ?/ ?|,? (?:or|and|&) |, ?")
# "He fights with", where no word such as "carries" follows.
_WIELDS = re.compile(
    r"\b(?:wield|fight(?!er)|attack|duel|armed|use|favou?r|prefer|brandish|draw)"
    r"(?:(?!carr|keep|hid)[^.;]){0,110}$|\bweapons?(?::| is| are) [^.;]{0,60}$"
)
# "+3 damage" or "damage +3", soon after a weapon.
_BONUS = re.compile(
    rf"[^.]{{0,30}}?(?:\+(\d{{1,2}}) (?:to hit and |to )?{_DAMAGE}\b(?!:? ?[+\dd])|"
    rf"{_DAMAGE}:? \+(\d{{1,2}})\b)"
)
# "Damage: by weapon +2".
_BY_WEAPON = re.compile(rf"(?:{_DAMAGE_LABEL}|\bd):? (?:by |as )?weapon(?: type)? ?\+ ?(\d{{1,2}})\b")
_WITH = re.compile(r"[a-z ]{0,20} (?:with|from|by) (?:an?|his|her|its|their) ")
_ATTACKING = re.compile(
    r"\b(?:attacks?|atk|att?|melee|weapons?|deals?|inflicts?|hits|strikes?)\b[^.;]{0,40}$"
)
# After the bare letter D, a greater number is a score, or a range that has lost its dash.
_MOST_FLAT_AFTER_D = 6


class Attack(NamedTuple):
    """One way to deal damage.

    Attributes:
        name: The weapon's plain name.
        stated: The damage that the text gives for it, which is taken as complete.
        magic: Its magic bonus.
        in_melee: Whether it is a hand weapon or a natural one, and not a missile or a spell.
        wielded: Whether the text says that it is in use, and not just carried.
        bonus: A stated bonus to damage, which stands for strength and magic together.
        unread: Damage that is given but is not dice.
        times: What follows the stated damage to say that it comes more than once, as "x2" does.
    """

    name: str
    stated: Roll | None = None
    magic: int = 0
    in_melee: bool = True
    wielded: bool = False
    bonus: int | None = None
    unread: str = ""
    times: str = ""


def _attack(found: re.Match[str]) -> Attack:
    name = weapon_name(found)
    in_melee = not (found["ranged"] or found["special"] or name.endswith("lance"))
    return Attack(name, magic=int(found["before"] or found["after"] or 0), in_melee=in_melee)


def attack_named(name: str) -> Attack:
    """The attack of a weapon with a plain name such as "sword, long +1"."""
    found = WEAPON.search(name)
    return _attack(found) if found else Attack(name[:40])


def find_attacks(text: str, unused: list[str]) -> list[Attack]:
    """Each weapon that a plain text names, and each other roll of damage. Other dice go in `unused`."""
    weapons = list(WEAPON.finditer(text))
    attacks = [
        _named_attack(text, found, following) for found, following in zip_longest(weapons, weapons[1:])
    ]
    ends = [found.end() for found in weapons]
    unclaimed = {found.start("value"): found["value"] for found in _LABELLED.finditer(text)}
    previous: tuple[Attack, int] | None = None
    for roll in ROLL.finditer(text):
        if previous and _goes_on_a_list(text, previous[1], roll):
            attacks.append(_next_in_list(previous[0], roll))
            previous = previous[0], roll.end()
            continue
        last = bisect_right(ends, roll.start()) - 1
        since_weapon = _since(text, weapons[last], roll) if last >= 0 else None
        if not _is_damage(text, roll, since_weapon):
            if roll["dice"] and not re.search(
                rf"(?:{HD}|{HP}|effort|level)\W", text_before(text, roll.start(), 14)
            ):
                unused.append(_in_context(text, roll))
            continue
        # The roll may follow a count, as in "damage: 2 x 1d6".
        for start in range(roll.start() - 4, roll.start() + 1):
            unclaimed.pop(start, None)
        owner = None if since_weapon is None else last
        if last + 1 < len(weapons) and _WITH.fullmatch(text, roll.end(), weapons[last + 1].start()):
            owner = last + 1
        previous = _give(roll, owner, attacks, text), roll.end()
    attacks += [Attack(UNNAMED, wielded=True, unread=value.strip(".)]")) for value in unclaimed.values()]
    if added := _BY_WEAPON.search(text):
        attacks = [attack._replace(bonus=int(added[1])) for attack in attacks or [Attack("")]]
    # Spells and poisons matter only as the owners of rolls that are not a blow's.
    return [attack for attack in attacks if attack.stated or not re.fullmatch(SPECIAL, attack.name)]


def _give(roll: re.Match[str], owner: int | None, attacks: list[Attack], text: str) -> Attack:
    """Give a roll to the attack at the place `owner`, or else add an attack for it. Return that attack."""
    before = text_before(text, roll.start(), 30)
    is_extra = bool(_EXTRA.search(before))
    if owner is not None and not is_extra and not (attacks[owner].stated or attacks[owner].unread):
        attacks[owner] = _with_roll(attacks[owner], roll)
        return attacks[owner]
    is_own_blow = owner is None or (attacks[owner].in_melee and _SAYS_BEFORE.search(before))
    kind = UNNAMED if is_own_blow and not is_extra else FURTHER
    attacks.append(_with_roll(Attack(kind, in_melee=kind == UNNAMED, wielded=owner is None), roll))
    return attacks[-1]


def _since(text: str, weapon: re.Match[str], roll: re.Match[str]) -> str | None:
    """The text from a weapon to a roll, if the roll is close enough to belong to it."""
    if roll.start() - weapon.end() > 70:
        return None
    gap = text[weapon.end() : roll.start()]
    is_after_spells = weapon["special"] and re.search(rf"[;,] (?:{_DAMAGE}|attacks?|weapon)\b", gap)
    # In "Longsword. Damage: 1d8" the full stop parts nothing.
    is_parted = "." in gap and not re.fullmatch(rf"\. {_DAMAGE}:? ", gap)
    return None if is_parted or is_after_spells else gap


def _goes_on_a_list(text: str, end_of_last: int, roll: re.Match[str]) -> bool:
    if roll.start() - end_of_last > 6 or not _IN_A_LIST.fullmatch(text, end_of_last, roll.start()):
        return False
    after = text[roll.end() : roll.end() + 40]
    if text[roll.start() - 1] == "/":
        # "19-20" is the range of a critical hit.
        return not roll[0].endswith("-20") or roll[0].startswith(("2-", "5-"))
    return not roll["flat"] and bool(re.match(r" ?(?:[,;.)/]|$)| (?:and|or)\b", after))


def _next_in_list(first: Attack, roll: re.Match[str]) -> Attack:
    if usual_dice(first.name):
        # A weapon's second roll is for large foes, or for two hands.
        return _with_roll(Attack(FURTHER, in_melee=False), roll)
    return _with_roll(Attack(UNNAMED, in_melee=first.in_melee, wielded=first.wielded), roll)


def _in_context(text: str, roll: re.Match[str]) -> str:
    """A roll with the words next to it, by which a user can tell what it is."""
    before = re.search(r"(?:\b[a-z]{1,15}:? ){0,2}\(?$", text_before(text, roll.start(), 36))
    after = re.match(r"\)| [a-z]{2,12}|", text[roll.end() : roll.end() + 14])
    return f"{before[0] if before else ''}{roll[0]}{after[0] if after else ''}"


def _named_attack(text: str, weapon: re.Match[str], following: re.Match[str] | None) -> Attack:
    """The attack of a weapon, with what the words around it say of its use and its bonus."""
    end = min(following.start() if following else len(text), weapon.end() + 50)
    bonus = _BONUS.match(text, weapon.end(), end)
    wielded = bool(_WIELDS.search(text_before(text, weapon.start(), 120)))
    return _attack(weapon)._replace(wielded=wielded, bonus=int(bonus[1] or bonus[2]) if bonus else None)


def _is_damage(text: str, roll: re.Match[str], since_weapon: str | None) -> bool:
    """Whether a roll or a number is damage. `since_weapon` is the text since the weapon before it, if any."""
    before = text_before(text, roll.start(), 30)
    after = text[roll.end() : roll.end() + 40]
    if _OTHER_ROLL.search(before) or _OTHER_UNIT.match(after):
        return False
    label = _SAYS_BEFORE.search(before)
    if label and label["letter"] and roll["flat"]:
        return int(roll["flat"]) <= _MOST_FLAT_AFTER_D and "#at" in before
    if label or _SAYS_AFTER.match(after) or re.search(_DAMAGE, roll["more"]):
        is_modifier = bool(roll["flat"]) and before.endswith(("+ ", "- ")) and not label
        return not is_modifier
    if roll["flat"]:
        # A bare number needs more proof than dice do: "bite (+2 to hit, 3)" or "bite for 3 points".
        follows_to_hit = before.endswith(("to hit; ", "to hit, ")) and after.startswith((")", "]"))
        return since_weapon is not None and bool(follows_to_hit or re.match(r" (?:points?|pts?)\b", after))
    counts_spells = re.search(r"spell[^.;]{0,20}$", before)
    counts_things = since_weapon in (", ", "; ") and re.match(r" (?!and|or|each|plus)[a-z]", after)
    if roll["range"] and (counts_spells or counts_things):
        return False
    if since_weapon is not None and len(since_weapon) <= 8:
        return True
    is_about_attack = since_weapon is not None or _ATTACKING.search(text_before(text, roll.start(), 50))
    return bool(is_about_attack and (roll["dice"] or _HINTS_BEFORE.search(before)))


def _with_roll(attack: Attack, roll: re.Match[str]) -> Attack:
    stated = read_roll(roll)
    return attack._replace(
        stated=stated, unread="" if stated else roll[0], times=(roll["times"] or "").strip(") ")
    )
