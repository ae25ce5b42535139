"""A saved duel in the terminal: the player is A, and the same keyboard takes the game master's orders."""

import sys
from functools import cached_property

from ..rules.duelist import Duelist
from ..rules.errors import InputError
from ..rules.flurry import Flurry
from ..rules.position import A, B
from ..solver.solution import Solution, solve
from .arithmetic import throw_lines
from .console import print_table, say, warn
from .progress import progress_shown
from .table.game import Need, Played
from .table.orders import ORDERS, question, read_answer, read_order
from .table.review import chance_now
from .table.service import Sitting, Table
from .table.store import Event
from .table.story import Passage, closing, guess_line, passages, round_title
from .words import percent, standing, titled


class _LeftError(Exception):
    """The player has left the duel."""


class TerminalDuel:
    """With `showing`, the NPC's skill and the odds are in view."""

    def __init__(self, table: Table, sitting: Sitting, *, showing: bool = False) -> None:
        self._table, self._sitting, self._showing = table, sitting, showing
        self._duel, self._alone = sitting.duel, sitting.npc is not None
        self._told = max(len(sitting.game.story) - 1, 0)
        self._shown: list[str] = []
        """The lines of the present round that have been printed."""

    def run(self) -> None:
        duel, sitting = self._duel, self._sitting
        say(
            f"You are {duel.names[A]}. " * self._alone
            + f"Type ? for help, or quit to leave. To repeat: --seed {sitting.seed}"
        )
        if self._showing and sitting.npc:
            say(f"{duel.names[B]} is played by {sitting.npc.prepare().name}.")
        try:
            _print_help(duel)
            self._go_on()
        except (_LeftError, EOFError, KeyboardInterrupt):
            say()
            if self._sitting.game.score is None:
                say(f"You leave the duel: {standing(duel, self._sitting.game.position)}.")
        reader = self._sitting.reader
        for habit in reader.noticed() if reader else ():
            say(f"{duel.names[B]} has noticed: {habit}.")
        if self._table.store.path:
            # Not among the results, which a seed repeats exactly.
            verb = "resume" if self._sitting.game.score is None else "review"
            warn(f"Saved as duel {sitting.number}. Next: touche {verb} {sitting.number}")

    def _go_on(self) -> None:
        # A slip in typed dice may be what ended the duel, so then it asks once more.
        may_amend = self._sitting.game.score is not None or bool(self._sitting.setup["typed"])
        while True:
            self._catch_up()
            game = self._sitting.game
            if game.score is None:
                self._take(game.needs[0])
            elif not may_amend:
                return
            else:
                self._take(None)

    def _catch_up(self) -> None:
        game, duel = self._sitting.game, self._duel
        for entry, passage in list(zip(game.story, passages(self._sitting), strict=True))[self._told :]:
            if isinstance(entry, Played):
                print_passage(passage, self._shown)
            else:
                say(passage.title)
            self._shown = []
        self._told = len(game.story)
        if game.score is not None:
            lines = ["", *closing(game)]
        else:
            lines = ["", round_title(duel, game.round, game.position)]
            lines += throw_lines(duel, game.throw) if isinstance(duel, Flurry) and game.throw else ()
            if game.guess is not None and game.answer is not None:
                lines.append(guess_line(duel, game.position, game.guess, game.answer))
            lines += [self._odds()] if self._showing and (game.throw or duel.guesses) else ()
        for line in lines:
            if line not in self._shown:
                say(line)
                self._shown.append(line)

    def _take(self, need: Need | None) -> None:
        """Ask until one deed has been done."""
        game = self._sitting.game
        while True:
            text = _asked(
                question(game, need, alone=self._alone) if need else "Enter to finish, or undo, or spare"
            )
            try:
                if deed := self._read(need, text):
                    self._sitting = self._table.act(self._sitting, deed)
                    break
            except InputError as error:
                if type(error) is not InputError:  # the fault is the database's or the agent's, not a typo
                    raise
                say(str(error)[:1].upper() + str(error)[1:])
        if deed["kind"] == "undo":
            say(f"Undone. {'Nothing is drawn again.' if self._alone else ''}".strip())
            self._told, self._shown = len(self._sitting.game.story), []

    def _read(self, need: Need | None, text: str) -> Event | None:
        """A move comes before an order of the same name."""
        game, word = self._sitting.game, text.lower()
        refusal = InputError("The duel is over. Type undo or spare, or nothing to finish.")
        if need and text:
            try:
                return read_answer(game, need, text)
            except InputError as error:
                refusal = error
        if word in ("q", "quit", "exit") or not (need or text):
            raise _LeftError
        if word in ("", "?", "h", "help"):
            _print_help(self._duel)
            say(f"The game master may also type: {ORDERS}.")
        elif word == "odds":
            say(self._odds())
        elif order := read_order(game, text):
            return order
        else:
            raise refusal
        return None

    def _odds(self) -> str:
        chance = chance_now(self._solution, self._sitting.game)
        return f"With perfect play from here, {self._duel.names[A]} scores {percent(chance, 0)}."

    @cached_property
    def _solution(self) -> Solution:
        with progress_shown("Solving") as progress:
            return solve(self._duel, progress=progress)


def print_passage(passage: Passage, shown: list[str]) -> None:
    """Leaves out the opening lines that are `shown` already."""
    opening = [line for line in ["", passage.title, *passage.before] if line not in shown]
    for line in opening + passage.rolls + passage.narration:
        say(line)


def _asked(prompt: str) -> str:
    if sys.stdin is None:  # it was closed before the start
        raise _LeftError
    text = input(f"{prompt}: ").lstrip("\ufeff").strip()
    if not sys.stdin.isatty():  # nothing echoes piped input
        say("".join(letter for letter in text[:200] if letter.isprintable()))
    return text


def _print_help(duel: Duelist | Flurry) -> None:
    if isinstance(duel, Flurry):
        cards = [titled(card) for card in duel.choices]
        beats = zip(cards, cards[1:] + cards[:1], duel.rules.card_bonus, strict=True)
        say(", ".join(f"{card} beats {other} (+{bonus})" for card, other, bonus in beats) + ".")
        say("A card's first letter is enough.")
        return
    rows = [
        [
            titled(move.name),
            f"{move.nature} {move.stance}",
            ", ".join(map(titled, move.counters)),
            move.ability.upper(),
            *(f"{s.modifier(move.ability):+}{'*' * (move.ability in s.primes)}" for s in duel.sheets),
        ]
        for move in duel.rules.moves
    ]
    say()
    for name, fighter in zip(duel.names, duel.fighters, strict=True):
        say(
            f"{name}: AC {fighter.ac}, BtH {fighter.bth}" + f", damage {fighter.damage}" * (duel.unit == "hp")
        )
    print_table(["Move", "Type", "Counters", "Ability", "You", "Foe"], rows, left=6)
    prime, other = duel.rules.prime_base, duel.rules.other_base
    say(f"A check needs {prime} with a prime ability (*), and {other} without.")
    first, second = duel.guesses[:2]
    say(f"A script is two moves, such as {titled(first)}/{titled(second)}. Their beginnings are enough.")
