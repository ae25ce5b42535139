"""Where `touche train` keeps a run: in a folder that the user gives, or by name among their models."""

from pathlib import Path

from ...agents.networks.user_models import folder_for_run
from ...rules.errors import InputError, located, shown


def run_place(out: Path | None, name: str | None, *, resume: bool) -> tuple[Path, str]:
    """The folder of a run, and the name of the agent that plays its result.

    Args:
        out: The folder that `--out` gives.
        name: The model's name that `--name` gives.
        resume: Whether the run has begun already.

    Raises:
        InputError: Both or neither are given, or the name is not allowed or is taken.
    """
    if out is not None and name is None:
        return out, f"ppo:path={out}"
    if name is None or out is not None:
        raise InputError("give either --out DIR, or --name NAME to keep the result among your models.")
    with located("--name"):
        folder = folder_for_run(name)
        if not resume and any(folder.glob("*")):
            raise InputError(
                f"you already have a model {shown(folder.name)}. Choose another name, go on with --resume, "
                f"or delete {folder}."
            )
    return folder, f"model:name={folder.name}"
