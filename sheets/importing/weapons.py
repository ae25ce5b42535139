"""A character's attacks, and the damage of the one that they would duel with."""

import re
from bisect import bisect_right
from typing import NamedTuple

from ...rules.dice import Dice, parse_dice
from ...rules.errors import InputError
from .characters import Draft
from .classes_and_weapons import WEAPONS
from .vitals import HD, HP

_UNKNOWN_DICE = "1d6"
_TWO_HANDED = r"(?:two|2)[ -]?h(?:and(?:ed)?)?"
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
_WEAPON = re.compile(
    r"(?:(?<![\w)])\+(?P<before>\d) (?:[a-z]{3,12}(?<!hit)(?<!and)(?<!with) )??)?\b(?:"
    + "".join(f"(?P<w{place}>{pattern})|" for place, pattern in enumerate(_SPELLINGS.values()))
    + rf"(?P<melee>{_MELEE})|(?P<ranged>{_RANGED})|(?P<special>{_SPECIAL}))s?\b"
    r"(?:\)?(?: of [a-z]{3,14})? ?\(?\+(?P<after>\d)(?![\w/]| (?:bonus|to|dam|dmg|att)|"
    r",? (?:for )?\d{0,2}d\d))?"
)
_DIE = r"\d{0,4}d(?:\d{1,5}|%)"
_ROLL = re.compile(
    rf"(?<![^ (\[:;,=/])(?:(?P<dice>(?:{_DIE}|\d{{1,2}} d ?\d{{1,3}})(?: ?[+-] ?(?:{_DIE}|"
    r"\d{1,6}+(?! to[ -]hit))){0,6})|"
    r"(?P<range>\d{1,3}(?: ?- ?| to )\d{1,3})(?P<plus> ?\+ ?\d{1,2})?|(?P<flat>\d{1,3}))"
    r"(?P<times> ?x ?\d{1,2})?(?!\w|\.\d)"
)
_DAMAGE = r"(?:damage|dmg|dam)"
_SAYS_AFTER = re.compile(
    rf"\)? ?(?:(?:points?|pts?\.?|{HP}) )?(?:of )?(?:[a-z]{{3,12}} )?{_DAMAGE}\b(?! ?[:=]? ?\d{{0,2}}d?\d)"
)
_SAYS_BEFORE = re.compile(rf"\b(?:{_DAMAGE}(?:/attack)?(?: is| of)? ?[:=-]?|d:?) ?[(\[]?$")
_HINTS_BEFORE = re.compile(r"(?:[(\[]|\b(?:for|deal(?:s|ing)?|do(?:es|ing)?|inflict(?:s|ing)?|hit)[,;:]? )$")
_OTHER_ROLL = re.compile(
    rf"\b(?:{HD}|{HP}|ac|level|heal\w{{0,3}}|cur(?:es?|ing)|regenerates?|takes?|suffers?|appearing|"
    r"encountered)"
    r"(?: is| are| of)?[ :=]{0,2}(?:\d{1,4} ?)?[(\[]?$"
)
_OTHER_UNIT = re.compile(
    r"\)? ?(?:[gscpe]p|gold|silver|copper|coins|gems|rounds?|turns?|days?|hours?|f(?:ee)?t|"
    rf"times|{HD}(?![ :]{{1,2}}\d))\b"
)
_EXTRA = re.compile(r"\b(?:plus|extra|additional|another|further) $")
_WIELDS = re.compile(
    r"\b(?:wield|fight|attack|duel|armed|use|favou?r|prefer|brandish|draw)(?:(?!carr|keep|hid)[^.;]){0,110}$"
)
_BONUS = re.compile(rf"[^.]{{0,30}}?\+(\d{{1,2}}) (?:to hit and |to )?{_DAMAGE}\b")


class Attack(NamedTuple):
    name: str
    stated: Dice | None = None
    magic: int = 0
    in_melee: bool = True
    wielded: bool = False
    bonus: int | None = None
    """A stated bonus to damage, which stands for strength and magic together."""
    unread: str = ""
    """Damage that is given but is not dice."""


def _attack(found: re.Match[str]) -> Attack:
    known = [name for place, name in enumerate(_NAMES) if found[f"w{place}"]]
    name = known[0] if known else (found["melee"] or found["ranged"] or found["special"]).strip(" -")
    magic = int(found["before"] or found["after"] or 0)
    return Attack(name, magic=magic, in_melee=not (found["ranged"] or found["special"]))


def attack_named(name: str) -> Attack:
    found = _WEAPON.search(name)
    return _attack(found) if found else Attack(name[:40])


def find_attacks(text: str) -> list[Attack]:
    """Each weapon that a plain text names, and each roll of damage with the weapon that it follows."""
    weapons = list(_WEAPON.finditer(text))
    attacks: list[Attack] = []
    for found, following in zip(weapons, [*weapons[1:], None], strict=False):
        end = min(following.start() if following else len(text), found.end() + 50)
        bonus = _BONUS.match(text, found.end(), end)
        wielded = bool(_WIELDS.search(text[max(found.start() - 120, 0) : found.start()]))
        attacks.append(_attack(found)._replace(wielded=wielded, bonus=int(bonus[1]) if bonus else None))
    ends = [found.end() for found in weapons]
    for roll in _ROLL.finditer(text):
        place = bisect_right(ends, roll.start()) - 1
        near = place >= 0 and roll.start() - ends[place] <= 70
        between = text[ends[place] : roll.start()] if near else "."
        if not _is_damage(text, roll, between):
            continue
        owner = place if "." not in between else None
        if place + 1 < len(weapons) and weapons[place + 1].start() - roll.end() < 40:
            link = text[roll.end() : weapons[place + 1].start()]
            owner = (
                place + 1
                if re.fullmatch(r"[a-z ]{0,20} (?:with|from|by) (?:an?|his|her|its|their) ", link)
                else owner
            )
        extra = bool(_EXTRA.search(text[max(roll.start() - 12, 0) : roll.start()]))
        if owner is not None and not extra and attacks[owner].stated is None:
            attacks[owner] = _with_roll(attacks[owner], roll)
        else:
            more = extra or owner is not None
            attacks.append(
                _with_roll(Attack("further damage" if more else "attack", None, 0, not more, True), roll)
            )
    # Spells and poisons matter only as the owners of rolls that are not a blow's.
    return [attack for attack in attacks if attack.stated or not re.fullmatch(_SPECIAL, attack.name)]


def _is_damage(text: str, roll: re.Match[str], since_weapon: str) -> bool:
    before, after = text[max(roll.start() - 24, 0) : roll.start()], text[roll.end() : roll.end() + 40]
    if _OTHER_ROLL.search(before) or _OTHER_UNIT.match(after):
        return False
    if _SAYS_BEFORE.search(before) or _SAYS_AFTER.match(after):
        return not before.endswith(("+ ", "- ")) or not roll["flat"]
    if roll["flat"]:
        bracketed = before.endswith(("to hit; ", "to hit, ")) and after.startswith((")", "]"))
        return bool(bracketed or re.match(r" (?:points?|pts?)\b", after)) and "." not in since_weapon
    attacking = re.search(
        r"\b(?:attacks?|atk|att|weapons?|deals?|inflicts?|hits|strikes?)\b[^.;]{0,40}$",
        text[max(roll.start() - 50, 0) : roll.start()],
    )
    if "." not in since_weapon and (len(since_weapon) <= 8 or roll["dice"]):
        return True
    return bool((attacking or "." not in since_weapon) and (roll["dice"] or _HINTS_BEFORE.search(before)))


def _with_roll(attack: Attack, roll: re.Match[str]) -> Attack:
    if roll["times"]:  # two blows, or a doubled one: one roll is a single blow either way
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
    """A hand weapon before a missile; then one in use, one with stated damage, and the hardest hitter."""
    wielded = {attack.name for attack in attacks if attack.wielded}

    def rank(attack: Attack) -> tuple[bool, bool, bool, bool, float]:
        dice = _damage(attack, strength)
        mean = dice.modifier + sum(count * (sides + 1) / 2 for count, sides in dice.groups)
        known = bool(attack.stated) or attack.name in WEAPONS
        return attack.in_melee, known, attack.name in wielded, bool(attack.stated), mean

    best = max(attacks, key=rank, default=Attack(""))
    damage = _damage(best, strength)
    draft.take("damage", damage)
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
