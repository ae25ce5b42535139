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

# Each weapon's damage, before any modifier.
WEAPONS = {
    "dagger": "1d4",
    "main gauche": "1d4+1",
    "rapier": "1d6",
    "short sword": "1d6",
    "scimitar": "1d6",
    "longsword": "1d8",
    "broadsword": "2d4",
    "bastard sword": "1d10",
    "two-handed sword": "2d6",
}


def bonus_to_hit(class_name: str, level: int) -> int:
    """The BtH of one of the classes in `BTH` at a level."""
    return max(BTH[class_name](level), 0)
