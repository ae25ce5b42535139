"""A saved duel in the terminal: the player is A, and the same keyboard takes the game master's orders."""

import sys
from functools import cached_property

from ...play.orders import ORDERS, question, read_answer, read_order, undone
from ...play.playthrough import Need, Playthrough, Ruling
from ...play.review import chance_now
from ...play.service import DuelService, Sitting
from ...play.store import Event
from ...play.story import closing, passages, present
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.position import A, B
from ...rules.text import percent
from ...solver.solution import Solution, solve
from .console import print_table, say, warn
from .progress import progress_shown


class _LeftError(Exception):
    """The player has left the duel."""


class TerminalDuel:
    """With `showing`, the NPC's skill and the odds are in view."""

    def __init__(self, table: DuelService, sitting: Sitting, *, showing: bool = False) -> None:
        self._table, self._sitting, self._showing = table, sitting, showing
        self._duel, self._alone = sitting.duel, sitting.npc is not None
        self._told = max(len(sitting.playthrough.story) - 1, 0)
        self._shown: list[str] = []
        """The lines of the present round that have been printed."""
        self._odds_due = showing

    def run(self) -> None:
        duel, sitting = self._duel, self._sitting
        say(
            f"You are {duel.names[A]}. " * self._alone
            + f"Type ? for help, or quit to leave. To repeat: --seed {sitting.seed}"
        )
        if self._showing and sitting.npc:
            say(f"{duel.names[B]} is played by {sitting.npc.prepare().name}.")
        try:
            _print_help(duel, alone=self._alone)
            self._go_on()
        except (_LeftError, EOFError, KeyboardInterrupt):
            say()
            if self._sitting.playthrough.score is None:
                say(f"You leave the duel: {duel.words.standing(self._sitting.playthrough.position)}.")
        reader = self._sitting.reader
        for habit in reader.noticed() if reader else ():
            say(f"{duel.names[B]} has noticed: {habit}.")
        if self._table.store.path:
            # Not among the results, which a seed repeats exactly.
            verb = "resume" if self._sitting.playthrough.score is None else "review"
            warn(f"Saved as duel {sitting.number}. Next: touche {verb} {sitting.number}")

    def _go_on(self) -> None:
        duel, sitting = self._duel, self._sitting
        # The end waits for the game master where it may be a slip of theirs, or where mercy is theirs.
        waits = sitting.playthrough.score is not None or bool(sitting.setup["typed"])
        waits |= duel.words.offers_mercy
        while True:
            self._catch_up()
            game = self._sitting.playthrough
            if game.score is None:
                self._take(game.needs[0])
            elif waits or isinstance(game.story[-1], Ruling):
                self._take(None)
            else:
                return

    def _catch_up(self) -> None:
        game = self._sitting.playthrough
        for passage in passages(self._sitting)[self._told :] if len(game.story) > self._told else ():
            self._show(passage.lines)
            self._shown, self._odds_due = [], self._showing
        self._told = len(game.story)
        self._show(present(game).lines if game.score is None else closing(game))
        if self._odds_due and game.needs and game.needs[0].kind != "dice":
            self._odds_due = False
            say(self._odds())

    def _show(self, lines: list[str]) -> None:
        """Print a paragraph, or the rest of the one that is begun."""
        if not self._shown or lines[: len(self._shown)] != self._shown:
            self._shown = []
            say()
        for line in lines[len(self._shown) :]:
            say(line)
        self._shown = lines

    def _take(self, need: Need | None) -> None:
        """Ask until one deed has been done."""
        game = self._sitting.playthrough
        while True:
            text = _asked(
                question(game, need, alone=self._alone) if need else f"Enter to finish, or {_amends(game)}"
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
            say(f"Undone: {undone(game)}.")
            self._told, self._shown, self._odds_due = len(self._sitting.playthrough.story), [], self._showing

    def _read(self, need: Need | None, text: str) -> Event | None:
        """A move comes before an order of the same name."""
        game, word = self._sitting.playthrough, text.lower()
        refusal = InputError(f"The duel is over. Type {_amends(game)}, or nothing to finish.")
        if need and text:
            try:
                return read_answer(game, need, text)
            except InputError as error:
                refusal = error
        if word in ("q", "quit", "exit") or not (need or text):
            raise _LeftError
        if word in ("", "?", "h", "help"):
            _print_help(self._duel, alone=self._alone)
            say(f"The game master may also type: {ORDERS}.")
        elif word == "odds":
            say(self._odds())
        elif order := read_order(game, text):
            return order
        else:
            raise refusal
        return None

    def _odds(self) -> str:
        chance = chance_now(self._solution, self._sitting.playthrough)
        return f"With perfect play from here, {self._duel.names[A]} scores {percent(chance, 0)}."

    @cached_property
    def _solution(self) -> Solution:
        with progress_shown("Solving") as progress:
            return solve(self._duel, progress=progress)


def _amends(game: Playthrough) -> str:
    return "undo or spare" if game.may_spare else "undo"


def _asked(prompt: str) -> str:
    if sys.stdin is None:  # it was closed before the start
        raise _LeftError
    text = input(f"{prompt}: ").lstrip("\ufeff").strip()
    if not sys.stdin.isatty():  # nothing echoes piped input
        say("".join(letter for letter in text[:200] if letter.isprintable()))
    return text


def _print_help(duel: Duel, *, alone: bool) -> None:
    table = duel.guide.move_table(("You", "Foe") if alone else duel.names)
    if table:
        say()
        print_table(table.header, table.rows, left=len(table.header))
    for line in duel.guide.briefing():
        say(line)
