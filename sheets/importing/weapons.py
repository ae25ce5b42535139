"""A character's attacks, and the damage of the one that they would duel with."""

import re
from bisect import bisect_right
from itertools import zip_longest
from typing import NamedTuple

from ...rules.dice import Dice, parse_dice
from ...rules.errors import InputError
from .characters import Draft
from .classes_and_weapons import WEAPONS
from .tidy import text_before
from .vitals import HD, HP

_UNKNOWN_DICE = "1d6"
_TWO_HANDED = r"(?:two|2)[ -]?h(?:and(?:ed)?)?"
# For each of `WEAPONS`, the ways to write it, such as "long sword" and "sword, long".
_SPELLINGS = {
    "two-handed sword": rf"{_TWO_HANDED} (?:great ?)?sword|sword(?:, | \(){_TWO_HANDED}|great[ -]?sword",
    **{
        name: rf"{kind}[ -]?sword|sword(?:, | \(){kind}(?![ -]?(?:bow|spear|sword))"
        for name in WEAPONS
        if (kind := name.removesuffix("sword").strip()) in ("short", "long", "broad", "bastard")
    },
    "main gauche": r"main[ -]?gauche",
    **{name: name for name in ("dagger", "rapier", "scimitar")},
}
# Other attacks, whose dice are not known: hand to hand, at a distance, and by magic or stealth.
_MELEE = (
    r"(?:battle|hand|pole|war)?[ -]?(?:axe?|hammer)|(?:quarter)?staff|morning ?star|sword|"
    r"sab(?:re|er)|cutlass|"
    r"falchion|mace|club|cudgel|flail|spear|pike|halberd|glaive|trident|maul|whip|knife|knives|dirk|blade|"
    r"bite|claw|slam|fist|tail|gore|horn|tusk|talon|hoof|hooves|tentacle|sting|beak|kick|touch"
)
_RANGED = r"(?:long|short|cross)?bow|sling|dart|javelin|arrow|bolt|rock|boulder|lance"
_SPECIAL = (
    r"breath|breathe|spell|fireball|missile|poison|venom|"
    r"back ?(?:stab|attack)|(?:sneak|death) attack|smite|wand|potion|scroll|trap"
)
_NAMES = list(_SPELLINGS)
# Any attack, with a magic bonus `before` or `after` it. The group `w0` is the first of `_NAMES`, and so on.
_WEAPON = re.compile(
    r"(?:(?<![\w)])\+(?P<before>\d) (?:[a-z]{3,12}(?<!hit)(?<!and)(?<!with) )??)?\b(?:"
    + "".join(f"(?P<w{place}>{pattern})|" for place, pattern in enumerate(_SPELLINGS.values()))
    + rf"(?P<melee>{_MELEE})|(?P<ranged>{_RANGED})|(?P<special>{_SPECIAL}))s?\b"
    r"(?:\)?(?: of [a-z]{3,14})? ?\(?\+(?P<after>\d)(?![\w/]| (?:bonus|to|dam|dmg|att)|"
    r",? (?:for )?\d{0,2}d\d))?"
)
_DIE = r"\d{0,4}d(?:\d{1,5}|%)"
# What may be damage: `dice` ("1d8+1"), a `range` ("2-12") or a `flat` number.
_ROLL = re.compile(
    rf"(?<![^ (\[:;,=/])(?:(?P<dice>(?:{_DIE}|\d{{1,2}} d ?\d{{1,3}})(?: ?[+-] ?(?:{_DIE}|"
    r"\d{1,6}+(?! to[ -]hit))){0,6})|"
    r"(?P<range>\d{1,3}(?: ?- ?| to )\d{1,3})(?P<plus> ?\+ ?\d{1,2})?|(?P<flat>\d{1,3}))"
    r"(?P<times> ?x ?\d{1,2})?(?!\w|\.\d)"
)
_DAMAGE = r"(?:damage|dmg|dam)"
# The word "damage" after a roll, or before it.
_SAYS_AFTER = re.compile(
    rf"\)? ?(?:(?:points?|pts?\.?|{HP}) )?(?:of )?(?:[a-z]{{3,12}} )?{_DAMAGE}\b(?! ?[:=]? ?\d{{0,2}}d?\d)"
)
_SAYS_BEFORE = re.compile(rf"\b(?:{_DAMAGE}(?:/attack)?(?: is| of)? ?[:=-]?|d:?) ?[(\[]?$")
# What often comes before damage, such as a bracket or "for".
_HINTS_BEFORE = re.compile(r"(?:[(\[]|\b(?:for|deal(?:s|ing)?|do(?:es|ing)?|inflict(?:s|ing)?|hit)[,;:]? )$")
# What shows a roll to be for something else, before it ("hd", "heals") or after it ("gp", "rounds").
_OTHER_ROLL = re.compile(
    rf"\b(?:{HD}|{HP}|ac|level|heal\w{{0,3}}|cur(?:es?|ing)|regenerates?|takes?|suffers?|appearing|"
    r"encountered)"
    r"(?: is| are| of)?[ :=]{0,2}(?:\d{1,4} ?)?[(\[]?$"
)
_OTHER_UNIT = re.compile(
    r"\)? ?(?:[gscpe]p|gold|silver|copper|coins|gems|rounds?|turns?|days?|hours?|f(?:ee)?t|"
    rf"times|{HD}(?![ :]{{1,2}}\d))\b"
)
# What comes before damage that is added to a blow's own.
_EXTRA = re.compile(r"\b(?:plus|extra|additional|another|further) $")
# "He fights with", where no word such as "carries" follows.
_WIELDS = re.compile(
    r"\b(?:wield|fight|attack|duel|armed|use|favou?r|prefer|brandish|draw)(?:(?!carr|keep|hid)[^.;]){0,110}$"
)
# "+3 damage", soon after a weapon.
_BONUS = re.compile(rf"[^.]{{0,30}}?\+(\d{{1,2}}) (?:to hit and |to )?{_DAMAGE}\b")
_WITH = re.compile(r"[a-z ]{0,20} (?:with|from|by) (?:an?|his|her|its|their) ")
_ATTACKING = re.compile(r"\b(?:attacks?|atk|att|weapons?|deals?|inflicts?|hits|strikes?)\b[^.;]{0,40}$")


class Attack(NamedTuple):
    """One way to deal damage.

    Attributes:
        name: The weapon, spelt as in `WEAPONS` if it is there.
        stated: The damage that the text gives for it, which is taken as complete.
        magic: Its magic bonus.
        in_melee: Whether it is a hand weapon or a natural one, and not a missile or a spell.
        wielded: Whether the text says that it is in use, and not just carried.
        bonus: A stated bonus to damage, which stands for strength and magic together.
        unread: Damage that is given but is not dice.
    """

    name: str
    stated: Dice | None = None
    magic: int = 0
    in_melee: bool = True
    wielded: bool = False
    bonus: int | None = None
    unread: str = ""


def _attack(found: re.Match[str]) -> Attack:
    known = [name for place, name in enumerate(_NAMES) if found[f"w{place}"]]
    name = known[0] if known else (found["melee"] or found["ranged"] or found["special"]).strip(" -")
    magic = int(found["before"] or found["after"] or 0)
    return Attack(name, magic=magic, in_melee=not (found["ranged"] or found["special"]))


def attack_named(name: str) -> Attack:
    """The attack of a weapon with a plain name such as "sword, long +1"."""
    found = _WEAPON.search(name)
    return _attack(found) if found else Attack(name[:40])


def find_attacks(text: str) -> list[Attack]:
    """Each weapon that a plain text names, with any stated damage, and each other roll of damage."""
    weapons = list(_WEAPON.finditer(text))
    attacks = [
        _named_attack(text, found, following) for found, following in zip_longest(weapons, weapons[1:])
    ]
    ends = [found.end() for found in weapons]
    for roll in _ROLL.finditer(text):
        # A roll belongs to the last weapon before it, if that is close by in the same sentence.
        last = bisect_right(ends, roll.start()) - 1
        since_weapon = None
        if last >= 0 and roll.start() - ends[last] <= 70 and "." not in text[ends[last] : roll.start()]:
            since_weapon = text[ends[last] : roll.start()]
        if not _is_damage(text, roll, since_weapon):
            continue
        owner = None if since_weapon is None else last
        if last + 1 < len(weapons) and _is_dealt_with(text, roll, weapons[last + 1]):
            owner = last + 1

        is_extra = bool(_EXTRA.search(text_before(text, roll.start(), 12)))
        if owner is not None and not is_extra and attacks[owner].stated is None:
            attacks[owner] = _with_roll(attacks[owner], roll)
        elif owner is not None or is_extra:
            attacks.append(_with_roll(Attack("further damage", in_melee=False, wielded=True), roll))
        else:
            attacks.append(_with_roll(Attack("attack", wielded=True), roll))
    # Spells and poisons matter only as the owners of rolls that are not a blow's.
    return [attack for attack in attacks if attack.stated or not re.fullmatch(_SPECIAL, attack.name)]


def _named_attack(text: str, weapon: re.Match[str], following: re.Match[str] | None) -> Attack:
    """The attack of a weapon, with what the words around it say of its use and its bonus."""
    end = min(following.start() if following else len(text), weapon.end() + 50)
    bonus = _BONUS.match(text, weapon.end(), end)
    wielded = bool(_WIELDS.search(text_before(text, weapon.start(), 120)))
    return _attack(weapon)._replace(wielded=wielded, bonus=int(bonus[1]) if bonus else None)


def _is_dealt_with(text: str, roll: re.Match[str], later_weapon: re.Match[str]) -> bool:
    """Whether a roll belongs to the weapon after it, as in "3 points of damage with his dagger"."""
    return bool(_WITH.fullmatch(text, roll.end(), later_weapon.start()))


def _is_damage(text: str, roll: re.Match[str], since_weapon: str | None) -> bool:
    """Whether a roll or a number is damage. `since_weapon` is the text since the weapon before it, if any."""
    before = text_before(text, roll.start(), 24)
    after = text[roll.end() : roll.end() + 40]
    if _OTHER_ROLL.search(before) or _OTHER_UNIT.match(after):
        return False
    if _SAYS_BEFORE.search(before) or _SAYS_AFTER.match(after):
        is_modifier = bool(roll["flat"]) and before.endswith(("+ ", "- "))
        return not is_modifier
    if roll["flat"]:
        # A bare number needs more proof than dice do: "bite (+2 to hit, 3)" or "bite for 3 points".
        follows_to_hit = before.endswith(("to hit; ", "to hit, ")) and after.startswith((")", "]"))
        return since_weapon is not None and bool(follows_to_hit or re.match(r" (?:points?|pts?)\b", after))
    if since_weapon is not None and len(since_weapon) <= 8:
        return True
    is_about_attack = since_weapon is not None or _ATTACKING.search(text_before(text, roll.start(), 50))
    return bool(is_about_attack and (roll["dice"] or _HINTS_BEFORE.search(before)))


def _with_roll(attack: Attack, roll: re.Match[str]) -> Attack:
    if roll["times"]:
        # "1d10 x2" is two blows or a doubled one. Either way, one roll is taken as one blow.
        attack = attack._replace(unread=roll["times"].strip())
    try:
        dice = parse_dice(roll["dice"] or roll["flat"] or roll["range"].replace(" to ", "-"))
        return attack._replace(stated=_plus(dice, int((roll["plus"] or "0").replace(" ", ""))))
    except InputError:
        return attack._replace(unread=roll[0])


def _plus(dice: Dice, amount: int) -> Dice:
    return Dice(dice.groups, dice.modifier + amount)


def _damage(attack: Attack, strength: int) -> Dice:
    bonus = strength + attack.magic if attack.bonus is None else attack.bonus
    return attack.stated or _plus(parse_dice(WEAPONS.get(attack.name, _UNKNOWN_DICE)), bonus)


def choose_attack(attacks: list[Attack], strength: int, draft: Draft) -> None:
    """Put in the draft the damage of the attack that suits a duel best. `strength` is the STR modifier.

    It prefers a hand weapon, then known dice, one in use, stated damage, and the hardest hitter.
    """
    wielded = {attack.name for attack in attacks if attack.wielded}

    def rank(attack: Attack) -> tuple[bool, bool, bool, bool, float]:
        dice = _damage(attack, strength)
        mean = dice.modifier + sum(count * (sides + 1) / 2 for count, sides in dice.groups)
        known = bool(attack.stated) or attack.name in WEAPONS
        return attack.in_melee, known, attack.name in wielded, bool(attack.stated), mean

    best = max(attacks, key=rank, default=Attack(""))
    draft.take("damage", _damage(best, strength))
    _note_source(best, strength, draft)
    _note_left_out(attacks, best, draft)


def _note_source(best: Attack, strength: int, draft: Draft) -> None:
    """Note how the damage was arrived at, unless the text simply states what is usual."""
    damage = _damage(best, strength)
    if not best.stated:
        source = f"the {best.name}'s {WEAPONS.get(best.name)}"
        if best.name not in WEAPONS:
            lack = f"the {best.name} is not in the table of weapons" if best.name else "no weapon is given"
            source = f"a guess of {_UNKNOWN_DICE} ({lack})"
        added = f"STR {strength:+}" + (f" and magic {best.magic:+}" if best.magic else "")
        added = added if best.bonus is None else f"the stated {best.bonus:+}"
        draft.note("damage", f"{damage}, from {source} with {added}.")
    elif not best.in_melee:
        draft.note("damage", f"took the {best.name}'s {damage}, as no hand weapon is given.")
    elif best.name in WEAPONS and damage.groups != parse_dice(WEAPONS[best.name]).groups:
        draft.note(
            "damage", f"took the stated {damage}, though a {best.name} usually rolls {WEAPONS[best.name]}."
        )


def _note_left_out(attacks: list[Attack], best: Attack, draft: Draft) -> None:
    if unread := next((attack.unread for attack in attacks if attack.unread), ""):
        draft.note("damage", f"left out '{unread[:40]}', which is not dice.")
    others = dict.fromkeys(
        f"{attack.name} {attack.stated or ''}".strip()
        for attack in attacks
        if attack.name != best.name or attack.stated not in (None, best.stated)
    )
    if others:
        rest = ", ".join(list(others)[:6]) + (" and more" if len(others) > 6 else "")
        draft.note("damage", f"one blow a hit, with the {best.name}; left out: {rest}.")
