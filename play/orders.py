"""A duel's prompt: what it asks, and the event that a typed answer or a game master's order stands for."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from ..rules.position import NOBODY, SIDES, A, B
from ..rules.rolling import Roll
from ..rules.text import titled
from .events import Event
from .playthrough import Need, Playthrough
from .typed import read_choice, read_one

_NUMBER = re.compile(r"(?P<sign>[+\-−–]?) ?(?P<amount>\d{1,6})")
# What follows `hp` or `bonus`: a duelist, and then a number that may have a sign.
_DUELIST_AND_NUMBER = re.compile(rf"(?P<duelist>.+?)[ =:]*(?P<number>{_NUMBER.pattern})")
_SIDE_WORDS = {"a": A, "me": A, "b": B, "npc": B}
_ROLL_FOR_ME = ("r", "roll")


def orders_of(duel: Duel, *, typing: bool = False) -> str:
    """The orders that a game master may type in a duel, as a list for the help. `typing` is for real dice."""
    adjust = ["hp NAME 7 (or +2, -3)"] if duel.meter.is_adjustable else []
    bonus = ["bonus NAME +2 (or -1)"] if duel.stunt else []
    correct = ["correct NAME"] if typing else []
    return ", ".join(["undo", *correct, *adjust, *bonus, "yield NAME", "spare NAME", "odds", "quit"])


def question(playthrough: Playthrough, need: Need, *, alone: bool, own: bool = False) -> str:
    """The prompt for a need.

    `alone` is for one person against the NPC, who is then called "you". So is either side on its `own` page.
    """
    duel = playthrough.duel
    whose = "Your" if own or (alone and need.side == A) else f"{duel.names[need.side]}'s"
    if roll := need.roll:
        asked = "" if roll.least_success is None else ", how many successes"
        return f"{whose} {duel.words.roll_name(roll)} ({_dice_text(roll)}){asked}"
    if need.kind == "guess":
        return f"{duel.names[1 - need.side]} has written. {whose} guess at the {duel.words.opening}"
    if len(duel.slots) > 1:
        # There are too many combinations to list.
        return f"{whose} {duel.words.choice}"
    legal = [titled(duel.choices[choice]) for choice in duel.legal(playthrough.position, need.side)]
    return f"{whose} {duel.words.choice} ({', '.join(legal)})"


def read_answer(playthrough: Playthrough, need: Need, text: str) -> Event:
    """The action that a typed answer to a need stands for.

    Raises:
        InputError: The text is no answer, or names a choice that is barred.
    """
    duel = playthrough.duel
    action = {"kind": need.kind, "side": SIDES[need.side]}
    if need.roll and need.roll.least_success is not None:
        return action | _read_pool(playthrough, need.roll, text)
    if need.roll:
        return action | {"faces": _read_dice(playthrough, need.roll, text)}
    if need.kind == "guess":
        return action | {"move": read_one(text, duel.guesses)}
    choice = read_choice(text, duel)
    if reason := duel.barred(playthrough.position, need.side, duel.choices[choice]):
        raise InputError(reason)
    return action | {"choice": choice}


def read_order(playthrough: Playthrough, text: str, called: Sequence[str] = ("", "")) -> Event | None:
    """The undo, correction or ruling that a typed order stands for, or None if the text is no order.

    `called` has another name for each side, such as its name in the roster.

    Raises:
        InputError: It begins as an order, but does not say whom or how much.
    """
    word, _, rest = " ".join(text.split()).partition(" ")
    word = word.lower()
    meter = playthrough.duel.meter
    if word in ("undo", "u") and not rest:
        return {"kind": "undo"}
    if word in ("yield", "spare"):
        return {"kind": word, "side": SIDES[_side_that_gives_up(playthrough, word, rest, called)]}
    if word == "correct":
        return {"kind": word, "side": SIDES[_read_duelist(playthrough.duel, rest, called) if rest else A]}
    if word == "bonus":
        side, number = _duelist_and_number(
            playthrough.duel, rest, called, "bonus {} +2, or with -1 for a penalty"
        )
        return read_bonus(side, number)
    if word == "hp" or (meter.is_adjustable and word in (meter.field, meter.unit)):
        side, number = _duelist_and_number(
            playthrough.duel, rest, called, "hp {} 7, or with +2 or -3 for a change"
        )
        return read_adjustment(playthrough, side, number)
    return None


def read_adjustment(playthrough: Playthrough, side: int, text: str) -> Event:
    """The ruling that sets a side's hit points to a typed number, or changes them by one that has a sign.

    Raises:
        InputError: The text is no such number.
    """
    meter = playthrough.duel.meter
    count, has_sign = _read_number(text, "Type 7 to set it, or +2 or -3 to change it.")
    if has_sign:
        count = min(max(meter.read(playthrough.position)[side] + count, 0), meter.full[side])
    return {"kind": "adjust", "side": SIDES[side], "hp": count}


def read_bonus(side: int, text: str) -> Event:
    """The ruling that gives a side a typed bonus or penalty. Raises InputError if the text is no number."""
    amount, _ = _read_number(text, "Type +2 for a bonus, or -1 for a penalty.")
    return {"kind": "bonus", "side": SIDES[side], "amount": amount}


def _dice_text(roll: Roll) -> str:
    """Such as "2d6, d4"."""
    runs = [(len(list(run)), sides) for sides, run in groupby(roll.dice)]
    return ", ".join(f"{count}d{sides}" if count > 1 else f"d{sides}" for count, sides in runs)


def _read_pool(playthrough: Playthrough, roll: Roll, text: str) -> Event:
    """What is typed for a roll that counts successes: their number, or else what `_read_dice` takes."""
    count = len(roll.dice)
    number = re.sub(r"\s*(success(es)?)?\.?$", "", text.strip().lower())
    with suppress(InputError):
        return {"kind": "successes", "count": fields.whole(0, count)(0 if number == "none" else number)}
    # One die's face is not taken, since a 1 would then mean both a success and a failure.
    if count > 1 or number in _ROLL_FOR_ME:
        with suppress(InputError):
            return {"faces": _read_dice(playthrough, roll, text)}
    raise InputError(
        f"Type how many dice showed {roll.least_success} or more, from 0 to {count}, or type roll."
    )


def _read_dice(playthrough: Playthrough, roll: Roll, text: str) -> list[int]:
    """The faces of a roll, from each die's face, from the sum of damage dice, or from the word "roll"."""
    if text.strip().lower() in _ROLL_FOR_ME:
        return playthrough.drawn_faces(roll)
    parts = re.split(r"[\s,;+]+", text.strip(" \t,."))
    count = len(roll.dice)
    dice = "the die" if count == 1 else f"the {count} dice"
    advice = f"Type what {dice} showed, with no modifier, or type roll."
    try:
        if len(parts) == 1 and count > 1:
            if roll.damage is None:
                # The faces were typed with nothing between them, as in 256.
                parts = list(parts[0])
            elif all(number > 0 for number, _ in roll.damage.groups):
                # No die is subtracted, so only the sum matters.
                return _faces_with_sum(fields.whole(count, sum(roll.dice))(parts[0]), roll.dice)
        if len(parts) == count:
            return [fields.whole(1, sides)(part) for sides, part in zip(roll.dice, parts, strict=True)]
    except InputError as error:
        raise InputError(f"{error} {advice}") from None
    raise InputError(advice)


def _faces_with_sum(total: int, dice: tuple[int, ...]) -> list[int]:
    """Faces that add up to `total`, as even as the dice allow. The smallest dice are filled first."""
    faces = [0] * len(dice)
    smallest_first = sorted(range(len(dice)), key=lambda place: dice[place])
    for filled, place in enumerate(smallest_first):
        faces[place] = min(dice[place], total // (len(dice) - filled))
        total -= faces[place]
    return faces


def _side_that_gives_up(playthrough: Playthrough, order: str, duelist: str, called: Sequence[str]) -> int:
    """Who yields or is spared: the duelist who is named, or else the loser, or else the player."""
    duel = playthrough.duel
    if duelist:
        return _read_duelist(duel, duelist, called)
    if order == "spare" and playthrough.score is None:
        raise InputError(f"Say whom to spare, as in: spare {duel.names[B]}")
    return A if playthrough.winner == NOBODY else 1 - playthrough.winner


def _read_number(text: str, advice: str) -> tuple[int, bool]:
    """A typed number, and whether it had a sign."""
    found = _NUMBER.fullmatch(text.strip())
    if not found:
        raise InputError(f"{shown(text)} is not a whole number. {advice}")
    amount = int(found["amount"])
    return amount if found["sign"] in ("", "+") else -amount, bool(found["sign"])


def _duelist_and_number(duel: Duel, text: str, called: Sequence[str], example: str) -> tuple[int, str]:
    found = _DUELIST_AND_NUMBER.fullmatch(text)
    if not found:
        raise InputError(f"Write it as: {example.format(duel.names[A])}.")
    return _read_duelist(duel, found["duelist"], called), found["number"]


def _read_duelist(duel: Duel, text: str, called: Sequence[str]) -> int:
    """The side that is meant by a word such as "npc", by a name, or by the start of any word of a name."""
    typed = _plain_words(text)
    if typed in _SIDE_WORDS:
        return _SIDE_WORDS[typed]
    names = [_plain_words(name) for name in duel.names]
    sides = [side for side in (A, B) if names[side] == typed]
    if not sides:
        sides = [side for side in (A, B) if called[side] and _plain_words(called[side]) == typed]
    if not sides:
        sides = [side for side in (A, B) if f" {typed}" in f" {names[side]}"]
    if len(sides) != 1:
        raise InputError(
            f"{shown(text)} is not one duelist. Say a for {duel.names[A]}, or b for {duel.names[B]}."
        )
    return sides[0]


def _plain_words(text: str) -> str:
    """A name without capitals, accents or punctuation, as any keyboard can type it."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return " ".join(re.findall(r"\w+", letters)) or text
