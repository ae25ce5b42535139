"""The ways in which a text names a weapon or another attack."""

import re

from .classes_and_weapons import NEAREST_WEAPON, WEAPONS

_TWO_HANDED = r"(?:two|2)[ -]?h(?:and(?:ed)?)?"
# Spellings that cannot be made from the name itself.
_OTHER_SPELLINGS = {
    "two-handed sword": rf"{_TWO_HANDED} (?:great ?)?sword|sword(?:, | \(){_TWO_HANDED}|great[ -]?sword|"
    r"zweih[aä]nder",
    "two-handed axe": rf"{_TWO_HANDED} (?:battle[ -]?)?axe?|axe?(?:, | \(){_TWO_HANDED}|great[ -]?axe?",
    "bastard sword": r"hand[ -]and[ -]a[ -]half sword",
    "hand axe": r"throwing axe?",
    "heavy mace": r"(?:footman'?s|heavy (?:iron|steel|bronze|silver|flanged|spiked)) mace",
    "light mace": r"horseman'?s mace",
    "heavy flail": r"(?:footman'?s|heavy (?:iron|steel|bronze|silver|flanged|spiked)) flail",
    "lucerne hammer": r"lucern hammer",
    "war pick": r"military pick|pick[ -]?axe?",
    "great hammer": rf"{_TWO_HANDED} (?:war ?)?hammer|sledge ?hammer",
    "morningstar": r"morning[ -]star",
    "billhook": r"bill[ -](?:hook|guisarme)|(?:a|his|her) bill(?! of| for)",
    "guisarme": r"glaive[ -]guisarme",
    "halberd": r"halbard|halbert",
    "staff": r"quarter[ -]?sta(?:ff|ve)|stave",
    "spear": r"short[ -]?spear",
    **{name: f"sword, {name}" for name in ("rapier", "scimitar", "falchion")},
    "knife": r"knive",
    "sabre": r"saber",
    "polearm": r"pole[ -]arm",
    "poleaxe": r"pole?[ -]?l?axe?",
    "axe": r"ax",
}
NATURAL = r"bite|claw|slam|fist|tail|gore|horn|tusk|talon|hoof|hoove|tentacle|sting|beak|kick|touch|trample"
# Other attacks, whose dice are not known: hand to hand, at a distance, and by magic or stealth.
_MELEE = rf"blade|{NATURAL}"
_RANGED = r"(?:long|short|cross)?bow|sling|dart|javelin|arrow|bolt|rock|boulder"
MAGIC = r"spell|fireball|missile|wand|potion|scroll|trap"
SPECIAL = rf"{MAGIC}|breath|breathe|poison|venom|back ?(?:stab|attack)|(?:sneak|death) attack|smite"


def _spellings(name: str) -> str:
    """A pattern for a name, such as "long sword", "longsword" and "sword, long"."""
    ways = [_OTHER_SPELLINGS[name]] if name in _OTHER_SPELLINGS else []
    words = re.sub(r"(?<=[a-z])sword", " sword", name).replace(" axe", " axe?").split()
    ways.append("[ -]?".join(words))
    if len(words) == 2:
        # In "mace, light crossbow" the second word belongs to the next thing.
        ways.append(
            rf"{words[1]}(?:, | \(){words[0]}(?=[^ a-z-]|$| (?:[^a-z]|(?:d\d|for|and|of|dam|dmg|to hit|bth)))"
        )
    return "|".join(ways)


# Longer names come first, so that "sword, short" is not taken for a sword.
_NAMES = sorted([*WEAPONS, *NEAREST_WEAPON], key=lambda name: (" " not in name, -len(name)))
_PATTERNS = {name: re.compile(_spellings(name)) for name in _NAMES}
# A spell, a tool or a person that only sounds like a weapon.
_NOT_AFTER = "".join(
    f"(?<!{word} )" for word in ("spiritual", "chill", "flame", "kitchen", "household", "pitons,", "spikes,")
)
_NOT_BEFORE = r"(?!(?:,| and| &) (?:\d+ )?(?:iron )?(?:pitons|spikes|nails|chisel|tongs)| ac\b)"
# Any attack, with a magic bonus `before` or `after` it.
WEAPON = re.compile(
    r"(?:(?<![\w)])\+(?P<before>\d) (?:[a-z]{3,12}(?<!hit)(?<!and)(?<!with) )??)?\b(?=[a-z2])"
    rf"{_NOT_AFTER}(?:(?P<known>{'|'.join(pattern.pattern for pattern in _PATTERNS.values())})|"
    rf"(?P<melee>{_MELEE})|(?P<ranged>{_RANGED})|(?P<special>{SPECIAL}))(?:s|(?<=ss)es)?\b"
    rf"(?:(?<!hammer)|{_NOT_BEFORE})"
    r"(?:\)?(?: of [a-z]{3,14})? ?\(?\+(?P<after>\d)(?![\w/]| (?:bonus|to|dam|dmg|att)|"
    r",? (?:for )?\d{0,2}d\d))?"
)


def weapon_name(found: re.Match[str]) -> str:
    """The plain name of what `WEAPON` found."""
    if found["known"]:
        return next(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(found["known"]))
    return (found["melee"] or found["ranged"] or found["special"]).replace("hoove", "hoof")


def usual_dice(name: str) -> str | None:
    """The dice of a weapon with a plain name, if they are known."""
    return WEAPONS.get(NEAREST_WEAPON.get(name, name))
