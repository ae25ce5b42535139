"""The damage of the attack that a character would duel with."""

import re
from collections.abc import Mapping

from ...games.duelist.abilities import modifier
from ...rules.dice import Dice, parse_dice
from .characters import Draft
from .classes_and_weapons import NEAREST_WEAPON, WEAPONS
from .rolls import plus
from .weapon_names import MAGIC, usual_dice
from .weapons import FURTHER, Attack

_UNKNOWN_DICE = "1d6"


def choose_attack(attacks: list[Attack], draft: Draft) -> None:
    """Put in the draft the damage of the attack that suits a duel best. The draft has its scores already.

    It prefers a hand weapon, then known dice, one in use, stated damage, and the hardest hitter.
    """
    scores = draft.values["abilities"]
    wielded = {attack.name for attack in attacks if attack.wielded}

    def rank(attack: Attack) -> tuple[float, ...]:
        dice = _damage(attack, scores)
        mean = dice.modifier + sum(count * (sides + 1) / 2 for count, sides in dice.groups)
        stated = bool(attack.stated) or _is_garbled(attack)
        known = stated or bool(usual_dice(attack.name))
        # Damage that cannot be read might be the greatest, so it must not lose to a lesser one.
        return (
            attack.in_melee,
            known,
            attack.name != "hoof",
            attack.name in wielded,
            stated,
            _is_garbled(attack),
            mean,
        )

    blows = [attack for attack in attacks if not re.fullmatch(f"{MAGIC}|{FURTHER}", attack.name)]
    best = max(blows, key=rank, default=Attack(""))
    if _is_garbled(best):
        draft.cannot_read("damage", f"'{best.unread[:40]}' cannot be read as dice such as 1d8+2")
        return
    draft.take("damage", _damage(best, scores))
    _note_source(best, scores, draft)
    _note_left_out(attacks, best, draft)


def _is_garbled(attack: Attack) -> bool:
    """Whether its damage is given in numbers that cannot be read, and not as a word such as "special"."""
    return bool(re.search(r"\d", attack.unread))


def _modifier(ability: str, scores: Mapping[str, int]) -> int:
    return modifier(scores.get(ability, 10))


def _damage(attack: Attack, scores: Mapping[str, int]) -> Dice:
    if attack.stated:
        return plus(attack.stated.dice, sum(_modifier(each, scores) for each in attack.stated.abilities))
    bonus = _modifier("str", scores) + attack.magic if attack.bonus is None else attack.bonus
    return plus(parse_dice(usual_dice(attack.name) or _UNKNOWN_DICE), bonus)


def _note_source(best: Attack, scores: Mapping[str, int], draft: Draft) -> None:
    """Note how the damage was arrived at, unless the text simply states what is usual."""
    damage, usual = _damage(best, scores), usual_dice(best.name)
    strength = _modifier("str", scores)
    if not best.stated:
        source = f"the {best.name}'s {usual}"
        if best.name in NEAREST_WEAPON:
            source = f"the {NEAREST_WEAPON[best.name]}'s {usual} (taken for '{best.name}')"
        elif not usual:
            lack = f"the {best.name} is not in the table of weapons" if best.name else "no weapon is given"
            source = f"a guess of {_UNKNOWN_DICE} ({lack})"
        added = f"STR {strength:+}" + (f" and magic {best.magic:+}" if best.magic else "")
        added = added if best.bonus is None else f"the stated {best.bonus:+}"
        draft.note("damage", f"{damage}, from {source} with {added}.")
        return
    if best.stated.abilities:
        added = " and ".join(f"{each.upper()} {_modifier(each, scores):+}" for each in best.stated.abilities)
        draft.note("damage", f"{damage}, from the stated {best.stated.dice} with {added}.")
    elif best.name in WEAPONS and best.in_melee and not damage.modifier and (strength or best.magic):
        draft.note("damage", f"took the stated {damage} as complete, and added nothing for STR or magic.")
    if best.times:
        draft.note("damage", f"took one roll of {damage} for a blow, and left out '{best.times}'.")
    if not best.in_melee:
        draft.note("damage", f"took the {best.name}'s {damage}, as no hand weapon is given.")
    elif best.name in WEAPONS and damage.groups != parse_dice(usual).groups:
        draft.note("damage", f"took the stated {damage}, though a {best.name} usually rolls {usual}.")


def _note_left_out(attacks: list[Attack], best: Attack, draft: Draft) -> None:
    if unread := next((attack.unread for attack in attacks if attack.unread), ""):
        draft.note("damage", f"left out '{unread[:40]}', which is not dice.")
    others = dict.fromkeys(
        f"{attack.name} {attack.stated.dice if attack.stated else ''}".strip()
        for attack in attacks
        if attack.name != best.name or attack.stated not in (None, best.stated)
    )
    if others:
        rest = ", ".join(list(others)[:6]) + (" and more" if len(others) > 6 else "")
        draft.note("damage", f"one blow a hit, with the {best.name or 'guess'}; left out: {rest}.")
