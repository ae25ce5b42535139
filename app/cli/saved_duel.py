"""The saved duel that a command's NUMBER asks for."""

from typing import TYPE_CHECKING

from .console import warn

if TYPE_CHECKING:
    from ...play.service import DuelService, Sitting


def chosen_duel(service: "DuelService", number: int | None, *, unfinished: bool = False) -> "Sitting":
    """Open a saved duel.

    Args:
        service: Where the duels are saved.
        number: The duel's number. Without one, the latest duel is taken, passing over any that is damaged.
        unfinished: Whether that latest duel must be unfinished.

    Raises:
        MissingError: There is no such duel.
        DamagedError: The duel that was named is damaged.
    """
    from ...play.store import DamagedError, MissingError
    from ...sheets.kept_games import MissingGameError

    if number is not None:
        return service.open(number)
    for candidate in reversed(service.store.numbers()):
        try:
            sitting = service.open(candidate)
        except DamagedError:
            warn(f"Warning: duel {candidate} is damaged, and was passed over.")
            continue
        except MissingGameError as error:
            warn(f"Warning: {error} It was passed over.")
            continue
        if sitting.playthrough.score is None or not unfinished:
            return sitting
    kind = "unfinished" if unfinished else "saved"
    raise MissingError(f"there is no {kind} duel. Start one with touche play.")
