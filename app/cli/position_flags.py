"""The flags that name a position."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...rules import fields
from ...rules.errors import InputError, located
from .options import number_pair

if TYPE_CHECKING:
    from ...rules.duel import Duel

At = Annotated[str | None, typer.Option(metavar="HP_A,HP_B", help="Ask about the duel at these hit points.")]
Guesser = Annotated[str, typer.Option(metavar="a|b", help="The Duelist: who holds the guess.")]
Score = Annotated[str | None, typer.Option(metavar="A,B", help="Flurry: the bouts that each has won so far.")]
Spent = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Flurry: each side's spent cards, as in strike+grapple,strike+deflect."),
]


def position_from(
    duel: "Duel", at: str | None, guesser: str, score: str | None, spent: str | None, lead: int
) -> dict[str, Any]:
    """The arguments of `Solution.at`. Each is tried alone, so that an error names its flag."""
    from ...games.flurry import Flurry
    from ...sheets.positions import read_position

    with located("--guesser"):
        guesser = fields.one_of("none", "a", "b")(guesser)
    if isinstance(duel, Flurry):
        if guesser != "none":
            raise InputError("--guesser: nobody guesses in Flurry. Leave it out.")
        if spent and duel.rules.cards != "spent":
            raise InputError("--spent: no card is spent under these rules. Add --rule cards=spent.")
        leads = {stage.lead for stage in duel.stages}
        with located("--lead"):
            fields.whole(min(leads), max(leads))(lead)
            if lead not in leads:
                raise InputError(f"these dice never give a lead of {lead}. Give a nearby one.")
    else:
        for flag, given in (("--score", score), ("--spent", spent), ("--lead", lead)):
            if given:
                raise InputError(f"{flag}: it belongs to Flurry. In the Duelist, use --at and --guesser.")
        if guesser != "none" and duel.rules.guess == "off":
            raise InputError("--guesser: nobody guesses with guess=off. Leave out one or the other.")
    with located("--spent"):
        hands = fields.pair(lambda cards: cards.split("+"))(spent) if spent else ((), ())
        if len(hands[0]) != len(hands[1]) or len(hands[0]) > 2:
            raise InputError("these cards cannot be down at once. Give one for each side, or two for each.")
    where = {"hp": number_pair("--at", at), "score": number_pair("--score", score, 0), "spent": hands}
    for flag, (key, value) in zip(("--at", "--score", "--spent"), where.items(), strict=True):
        try:
            read_position(
                duel, **{key: value} if key != "spent" else {"columns": {key: value} if spent else {}}
            )
        except InputError as error:
            raise InputError(f"{flag}: {str(error).removeprefix(f'{key}: ')}") from None
    return where | {"guesser": guesser}
