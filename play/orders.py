"""What is typed at a duel's prompt, as an action: a move or dice, or one of the game master's orders."""

import re
import unicodedata
from itertools import groupby

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from ..rules.position import SIDES, A, read_side
from ..rules.rolling import Roll
from ..rules.text import titled
from .playthrough import Need, Playthrough
from .store import Event
from .typed import read_choice, read_one

ORDERS = "undo, hp NAME 7 (or +2, -3), yield NAME, spare NAME, odds, quit"


def question(playthrough: Playthrough, need: Need, *, alone: bool) -> str:
    """`alone` is for one person against the NPC, who is then "you"."""
    duel, name = playthrough.duel, playthrough.duel.names[need.side]
    whose = "Your" if alone and need.side == A else f"{name}'s"
    if need.roll:
        runs = [(len(list(run)), sides) for sides, run in groupby(need.roll.dice)]
        dice = ", ".join(f"{count if count > 1 else ''}d{sides}" for count, sides in runs)
        return f"{whose} {duel.words.roll_name(need.roll)} ({dice})"
    if need.kind == "guess":
        return f"{duel.names[1 - need.side]} has written. {whose} guess at the {duel.words.opening}"
    if len(duel.slots) > 1:
        return f"{whose} {duel.words.choice}"
    hand = [titled(duel.choices[choice]) for choice in duel.legal(playthrough.position, need.side)]
    return f"{whose} {duel.words.choice} ({', '.join(hand)})"


def read_answer(playthrough: Playthrough, need: Need, text: str) -> Event:
    duel, action = playthrough.duel, {"kind": need.kind, "side": SIDES[need.side]}
    if need.roll:
        return action | {"faces": _faces(playthrough, need.roll, text)}
    if need.kind == "guess":
        return action | {"move": read_one(text, duel.guesses)}
    choice = read_choice(text, duel)
    if reason := duel.barred(playthrough.position, need.side, duel.choices[choice]):
        raise InputError(reason)
    return action | {"choice": choice}


def _faces(playthrough: Playthrough, roll: Roll, text: str) -> list[int]:
    """Each die's face; or for damage their sum; or "roll", for the computer to roll them."""
    if text.strip().lower() in ("r", "roll"):
        return playthrough.drawn_faces(roll)
    parts = re.split(r"[\s,;+]+", text.strip(" \t,."))
    dice = "the die" if len(roll.dice) == 1 else f"the {len(roll.dice)} dice"
    mend = f"Type what {dice} showed, with no modifier, or type roll."
    try:
        if len(parts) == 1 < len(roll.dice):
            if roll.damage is None:
                parts = list(parts[0])
            elif all(count > 0 for count, _ in roll.damage.groups):
                return _shared_out(fields.whole(len(roll.dice), sum(roll.dice))(parts[0]), roll.dice)
        if len(parts) == len(roll.dice):
            return [fields.whole(1, sides)(part) for sides, part in zip(roll.dice, parts, strict=True)]
    except InputError as error:
        raise InputError(f"{error} {mend}") from None
    raise InputError(mend)


def _shared_out(total: int, dice: tuple[int, ...]) -> list[int]:
    faces = [0] * len(dice)
    for left, place in enumerate(sorted(range(len(dice)), key=dice.__getitem__)):
        faces[place] = min(dice[place], total // (len(dice) - left))
        total -= faces[place]
    return faces


def read_order(playthrough: Playthrough, text: str) -> Event | None:
    """None if it is no order."""
    word, _, rest = " ".join(text.split()).partition(" ")
    word = word.lower()
    if word in ("undo", "u") and not rest:
        return {"kind": "undo"}
    if word in ("yield", "spare"):
        loser = "" if playthrough.score in (None, 0.5) else SIDES[int(playthrough.score or 0)]
        if word == "spare" and not rest and playthrough.score is None:
            raise InputError(f"Say whom to spare, as in: spare {playthrough.duel.names[1]}")
        return {"kind": word, "side": SIDES[_side(playthrough.duel, rest or loser or "a")]}
    if word in ("hp", "touches"):
        found = re.fullmatch(r"(.+?)[ =:]*([+\-−]?) ?(\d{1,6})", rest)
        if not found:
            raise InputError(f"Write it as: hp {playthrough.duel.names[A]} 7, or with +2 or -3 for a change.")
        side, amount = _side(playthrough.duel, found[1]), int(found[3])
        now = playthrough.duel.meter.read(playthrough.position)[side]
        changed = (
            min(now + amount, playthrough.duel.meter.full[side]) if found[2] == "+" else max(now - amount, 0)
        )
        hp = changed if found[2] else amount
        return {"kind": "adjust", "side": SIDES[side], "hp": hp}
    return None


def undone(playthrough: Playthrough) -> str:
    """What an undo would take back. It does not say what was chosen, which may be secret."""
    action, duel = playthrough.actions[-1], playthrough.duel
    name = duel.names[read_side(action["side"])]
    nouns = {"choice": duel.words.choice, "guess": "guess", "dice": "roll"}
    return f"{name}'s {nouns[action['kind']]}" if action["kind"] in nouns else f"the ruling on {name}"


def _words(text: str) -> str:
    """As any keyboard can type it."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)
    )
    return " ".join(re.findall(r"\w+", letters)) or text


def _side(duel: Duel, text: str) -> int:
    word, names = _words(text), [_words(name) for name in duel.names]
    if word in (*SIDES, "me", "npc"):
        return int(word in ("b", "npc"))
    fits = [side for side, name in enumerate(names) if name == word] or [
        side for side, name in enumerate(names) if f" {word}" in f" {name}"
    ]
    if len(fits) != 1:
        raise InputError(
            f"{shown(text)} is not one duelist. Say a for {duel.names[A]}, or b for {duel.names[1]}."
        )
    return fits[0]
