"""A variant of a bundled game, which overrides one method and sets no name."""

from touche.games import Dice
from touche.games.duelist import Duelist


class Bloody(Duelist):
    def damage(self, side, roller):
        dice = self.stats[side].damage
        return roller.damage(side, "damage", Dice(dice.groups, dice.modifier + 3))
