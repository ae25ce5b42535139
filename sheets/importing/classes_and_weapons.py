"""What Castles & Crusades gives a class and a weapon. The BtH is from fan-made tables, unchecked."""

from collections.abc import Callable

# Each class's bonus to hit, as a function of its level.
BTH: dict[str, Callable[[int], int]] = {
    "fighter": lambda level: level,
    **dict.fromkeys(("ranger", "barbarian", "monk", "knight", "paladin", "bard"), lambda level: level - 1),
    **dict.fromkeys(("cleric", "druid"), lambda level: level // 2),
    **dict.fromkeys(("rogue", "assassin"), lambda level: (level + 1) // 3),
    **dict.fromkeys(("wizard", "illusionist"), lambda level: (level + 2) // 4),
}

# Each hand weapon's damage, before any modifier. The dice are those in the weapon list of C&C Companion, a
# fan-made character keeper whose source is public.
_BY_DICE = {
    "1d2": "knife, whip",
    "1d3": "sap, brass knuckles, spiked gauntlet",
    "1d4": "dagger, cleaver, hatchet, light hammer, light pick, sickle",
    "1d4+1": "main gauche, dirk, katar, poniard",
    "1d6": "rapier, short sword, scimitar, tulwar, club, hand axe, light mace, heavy pick, spear, staff, "
    "fauchard, light lance",
    "1d8": "longsword, battle axe, heavy mace, light flail, war hammer, long spear, trident, glaive, "
    "partisan, pike, military fork, heavy lance",
    "2d4": "broadsword, falchion, morningstar, bardiche, billhook, guisarme, ranseur, scythe, voulge",
    "2d4+2": "flamberge",
    "1d10": "bastard sword, heavy flail, large mace, maul, halberd, bec de corbin",
    "1d12": "two-handed axe, lucerne hammer",
    "2d6": "two-handed sword, great scimitar",
    "3d4": "bearded axe",
}
WEAPONS = {name: dice for dice, names in _BY_DICE.items() for name in names.split(", ")}

# Words that the list lacks, or has several kinds of, with the weapon that is taken for each.
NEAREST_WEAPON = {
    "sword": "longsword",
    "axe": "battle axe",
    "war axe": "battle axe",
    "mace": "light mace",
    "flail": "light flail",
    "hammer": "war hammer",
    "great hammer": "maul",
    "great club": "maul",
    "lance": "heavy lance",
    "polearm": "halberd",
    "poleaxe": "halberd",
    "war pick": "heavy pick",
    "cudgel": "club",
    "sabre": "scimitar",
    "cutlass": "scimitar",
    "stiletto": "dagger",
    "claymore": "two-handed sword",
}


def bonus_to_hit(class_name: str, level: int) -> int:
    """The BtH of one of the classes in `BTH` at a level."""
    return max(BTH[class_name](level), 0)
